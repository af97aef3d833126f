import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scenarios.documents import MAX_BYTES
from scenarios.format.loading import load_scenario, parse_scenario
from scenarios.format.problems import InvalidScenario
from scenarios.format.step import CHECKS, STEPS

BOOT = {"do": "boot"}
ROUTE = {"steps": [{"do": "walk", "to": [1, 2]}]}


def write(path, document):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(document if isinstance(document, str) else json.dumps(document), "utf-8")
    return path


def refusal(path):
    with pytest.raises(InvalidScenario) as caught:
        load_scenario(path)
    return str(caught.value)


@pytest.mark.parametrize(
    ("step", "place", "hint"),
    [
        ({"do": "wait_untill", "expr": "True"}, "field do", "did you mean 'wait_until'"),
        ({"Do": "wait"}, "field do", "'Do'"),
        ({"do": "wait_until", "expr": "1", "timeoutMS": 5}, "field timeoutMS", "'timeoutMs'"),
        ({"do": "wait", "ms": "500"}, "field ms", "remove the quotes"),
        ({"do": "wait", "ms": True}, "field ms", "must be a number"),
        ({"do": "wait", "ms": -1}, "field ms", "at least 0"),
        ({"do": "warp", "world": 4}, "field room", "is missing"),
        ({"do": "runtime", "role": "friend"}, "field role", "did you mean 'friend1'"),
        ({"do": "runtime", "role": "player", "link": {"latency": 5}}, "link.latency", "latencyMs"),
        ({"do": "capture", "instance": 1}, "field instance", "seat 1 is not launched yet"),
        ({"do": "fight", "clips": [{"instance": 2}]}, "clips[0].instance", "not launched"),
        ({"do": "boot", "instance": 2}, "field instance", "this one is 1"),
        ({"do": "assert", "expr": "log_cnt('x')"}, "field expr", "did you mean 'log_count'"),
        ({"do": "assert", "expr": "true"}, "field expr", "did you mean 'True'"),
        ({"do": "assert", "expr": "room(1)"}, "field expr", "seat 1 is not launched"),
        ({"do": "assert", "expr": "room(seat=0)"}, "field expr", "room(index)"),
        ({"do": "assert", "expr": "peek(1, 'u46')"}, "field expr", "unknown kind"),
        ({"do": "assert", "expr": "log_matches('(')"}, "field expr", "bad regular expression"),
        ({"do": "assert", "expr": "not log_matches('[hit] x')"}, "field expr", r"write \[hit\]"),
        ({"do": "assert", "expr": "not log_count('hit.*x')"}, "field expr", "`.*` in"),
        ({"do": "assert", "expr": "not log_count('hit|drop')"}, "field expr", "regex syntax"),
        ({"do": "assert", "expr": r"not log_matches(r'^\[hit\]')"}, "field expr", "(?m)"),
        ({"do": "assert", "expr": r"not log_matches('\bhit')"}, "field expr", "backspace"),
        ({"do": "assert", "expr": "hp != 0"}, "field expr", "call it"),
        ({"do": "check", "name": "hp", "instance": 0}, "field instance", "`seats`"),
        ({"do": "assert", "expr": "saved['x'] > 1"}, "field expr", "saved['x']"),
        ({"do": "assert", "expr": "(hp() > 1, 'hurt')"}, "field expr", "always true"),
        ({"do": "assert", "expr": "me().hp"}, "field expr", "is written ['hp']"),
        ({"do": "assert", "expr": "1 +"}, "field expr", "not an expression"),
        ({"do": "assert", "expr": "chests()"}, "field expr", "chests() is not supported"),
        ({"do": "wait", "skipIf": "nope"}, "field skipIf", "unknown name 'nope'"),
        ({"do": "checkpoint", "name": "a", "skipIf": "1"}, "field skipIf", "cannot be skipped"),
        ({"do": "friend_heartbeat_pause", "pauseMs": 7}, "field pauseMs", "cannot be 7"),
        ({"do": "kh2ctl"}, "field args", "exactly one"),
        ({"do": "press", "button": "tirangle"}, "field button", "did you mean 'triangle'"),
        ({"do": "hp_assist", "seats": [0]}, "field do", "player_hp_refill"),
        ({"do": "pilot_until"}, "field do", "'pilot_until' is not supported"),
        ({"do": "progress_snapshot", "only": ["form"]}, "field only", "unknown range"),
        ({"do": "progress_snapshot", "compare": "old"}, "field compare", "saved['old']"),
        ({"do": "check", "name": "admision"}, "field name", "did you mean 'admission'"),
        ({"do": "check", "name": "hp", "window": "w"}, "field window", "window 'w'"),
        ({"do": "pilot", "route": "nowhere.json"}, "field route", "'nowhere.json' is not under"),
    ],
)
def test_a_bad_step_is_refused_with_file_step_field_and_hint(tmp_path, step, place, hint):
    message = refusal(write(tmp_path / "bad.json", {"steps": [BOOT, step]}))
    assert f"{tmp_path / 'bad.json'}: step 1" in message
    assert place in message
    assert hint in message


def places(message):
    return [line.split(": ")[1] for line in message.splitlines()]


def test_every_problem_of_a_file_and_its_routes_is_named_at_once(tmp_path):
    legs = [{"do": "wlak"}, {"do": "press", "key": "confrim"}]
    write(tmp_path / "r.json", {"steps": legs, "retries": -1})
    steps = [
        BOOT,
        {"do": "pilot_until"},
        "wait",
        {"do": "wait_until", "timeoutMs": "5", "expr": "room(7)"},
        {"do": "assert", "expr": "chests(0)"},
        {"do": "pilot", "route": "r.json", "input": "keys"},
        {"do": "pilot", "route": "nowhere.json"},
    ]
    document = {"deadlineSec": 0, "protect": [5], "steps": steps, "cleanup": [{"do": "kh2ctl"}]}
    assert places(refusal(write(tmp_path / "s.json", document))) == [
        "field deadlineSec",
        "step 1 (pilot_until), field do",
        "step 2",
        "step 3 (wait_until), field timeoutMs",
        "step 3 (wait_until), field expr",
        "step 4 (assert), field expr",
        "step 5 (pilot), field input",
        "cleanup step 0 (kh2ctl), field args",
        "field protect",
        "field retries",
        "step 0 (wlak), field do",
        "field steps",
        "step 6 (pilot), field route",
    ]


def test_no_problem_is_left_out_of_a_long_list(tmp_path):
    path = write(tmp_path / "s.json", {"steps": [{"do": "wait", "ms": -1}] * 50})
    assert len(places(refusal(path))) == 50


def uses(expr):
    return {"do": "assert", "expr": expr}


OPEN, CLOSE = ({"do": do, "name": "w"} for do in ("open_window", "close_window"))
ON_WINDOW = {"do": "check", "name": "hp", "window": "w"}


@pytest.mark.parametrize(
    "steps",
    [
        [{"do": "bot"}, {**BOOT, "instance": 2}, uses("room(2)")],
        [{**BOOT, "env": 1}, {**BOOT, "instance": 2}, uses("room(2)")],
        [{"do": "pilot_until"}, uses("saved['pilot_until']")],
        [{"do": "save", "as": "x"}, uses("saved['x']")],
        [{"do": "save", "as": 1, "expr": "1"}, uses("saved['1']")],
        [{"do": "fight", "as": "f", "sample": 1}, uses("saved['f_samples']")],
        [{**OPEN, "setup": 1}, CLOSE, ON_WINDOW],
        [{**OPEN, "do": "open_windo"}, CLOSE, ON_WINDOW],
        [OPEN, {**CLOSE, "setup": 1}, ON_WINDOW],
    ],
)
def test_a_step_that_cannot_be_read_makes_no_later_one_look_wrong(tmp_path, steps):
    assert len(places(refusal(write(tmp_path / "s.json", {"steps": [BOOT, *steps]})))) == 1


@pytest.mark.parametrize("unread", [{"do": "pilot_until", "as": "p"}, {"do": "wait", "ms": "1"}])
def test_nor_does_it_hide_what_it_could_not_have_provided(tmp_path, unread):
    steps = [BOOT, unread, uses("saved['x']"), uses("room(1)"), ON_WINDOW]
    assert len(places(refusal(write(tmp_path / "s.json", {"steps": steps})))) == 4


def test_a_value_must_be_saved_before_it_is_used_not_after(tmp_path):
    use, store = {"do": "assert", "expr": "saved['hp']"}, {"do": "save", "as": "hp", "expr": "1"}
    load_scenario(write(tmp_path / "good.json", {"steps": [store, use]}))
    assert "step 0" in refusal(write(tmp_path / "bad.json", {"steps": [use, store]}))


def test_an_expression_may_ask_whether_a_value_was_saved():
    step = {"do": "assert", "expr": "'x' not in saved or saved['x']"}
    assert len(parse_scenario({"steps": [step]}, "file")[0].steps) == 1


def test_a_key_that_resembles_no_field_is_only_a_warning(tmp_path):
    file = load_scenario(write(tmp_path / "a.json", {"steps": [{**BOOT, "ticket": 7}]}))
    (warning,) = file.warnings
    assert "step 0 (boot), field ticket: unknown field, which is ignored" in warning


def test_two_swapped_letters_in_a_short_key_are_a_misspelling(tmp_path):
    path = write(tmp_path / "a.json", {"steps": [{**BOOT, "evn": {"A": 1}}]})
    assert "did you mean 'env'" in refusal(path)


@pytest.mark.parametrize(("rest", "is_for_logs"), [([], True), ([BOOT], False)])
def test_a_file_that_only_judges_is_sent_to_the_judge(tmp_path, rest, is_for_logs):
    never = {"do": "check", "name": "never", "what": {"seat": 0, "line": "[lamp] broke"}}
    message = refusal(write(tmp_path / "a.json", {"steps": [never, *rest]}))
    assert "seat 0 is not launched yet" in message
    assert ("judge --log HOST --log FRIEND --scenario" in message) == is_for_logs


def test_a_misspelt_switch_is_a_warning_and_an_unlisted_one_is_not():
    names = ["KH2COOP_ENEMY_MIRORR", "KH2COOP_ENEMY_TARGET_TRACE", "kh2coop_profile", "PATH"]
    steps = [{**BOOT, "env": dict.fromkeys(names, 1)}]
    (warning,) = parse_scenario({"steps": steps}, "file")[1]
    assert "MIRORR' is not a known switch; did you mean 'KH2COOP_ENEMY_MIRROR'?" in warning


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.json", '{"steps": [{"do": "wait", "ms": 1, "ms": 2}]}', "step 0, field ms: this key"),
        ("a.yaml", "steps:\n- do: wait\n  ms: 1\n  ms: 2\n", "step 0, field ms: this key"),
        ("a.json", '{"steps": [{"do": "wait"},]}', "remove the comma"),
        ("a.json", '{"steps": [] // none\n}', "no comments"),
        ("a.json", '{"name": "C:\\users"}', "backslash"),
        ("a.json", '{"steps": [{"do": "wait", "ms": NaN}]}', "not a usable number"),
        ("a.json", "", "is empty"),
        ("a.json", "[]", "must be an object"),
        ("a.json", '{"steps": []}', "at least 1"),
        ("a.json", '{"Steps": [{"do": "wait"}]}', "did you mean 'steps'"),
        ("a.json", "[" * 100_000, "nested deeper"),
        ("a.json", " " * MAX_BYTES + "{}", "larger than the limit"),
        ("a.yaml", "steps: [" + "1," * 2**19 + "]", "larger than the limit of 1 MB"),
        ("a.yaml", "steps: !!python/object/apply:os.getcwd []", "is not YAML"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, text, cause):
    assert cause in refusal(write(tmp_path / name, text))


def test_yaml_aliases_cannot_blow_up(tmp_path):
    levels = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))
    assert "more than the limit" in refusal(write(tmp_path / "a.yaml", f"a0: &a0 [1]\n{levels}"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '{"name": "é",\r\n"steps": [{"do": "boot"}, {"do": "protect", "on": false}]}'),
        ("a.YML", "name: é\r\nsteps:\r\n- do: boot\r\n- do: protect\r\n  on: off\r\n"),
    ],
)
def test_files_as_windows_saves_them(tmp_path, encoding, name, text):
    (tmp_path / name).write_bytes(text.encode(encoding))
    scenario = load_scenario(tmp_path / name).scenario
    assert (scenario.name, scenario.steps[1].on) == ("é", False)


def test_yaml_gives_the_mod_its_switches_as_typed(tmp_path):
    path = write(tmp_path / "a.yaml", "steps:\n- {do: boot, env: {PROFILE: 0x54, TRACE: 1}}")
    assert load_scenario(path).scenario.steps[0].env == {"PROFILE": "0x54", "TRACE": "1"}


def test_remarks_never_keep_a_file_from_running(tmp_path):
    step = {**BOOT, "note": ["a", "b"], "notes": "c", "description": None}
    document = {"expected": "a crash", "steps": [step]}
    assert len(load_scenario(write(tmp_path / "a.json", document)).warnings) == 2


def test_a_legacy_code_page_is_named_as_the_cause(tmp_path):
    (tmp_path / "a.json").write_bytes('{"name": "é"}'.encode("cp1252"))
    assert "save it as UTF-8" in refusal(tmp_path / "a.json")


def test_a_route_is_tried_from_the_checkout_and_then_upward_from_the_scenario(tmp_path):
    steps = [BOOT, {"do": "pilot", "route": "routes\\r.json"}]
    path = write(tmp_path / "a" / "b" / "s.json", {"steps": steps})
    write(tmp_path / "routes" / "r.json", ROUTE | {"name": "parent"})
    write(tmp_path / "mod" / "routes" / "r.json", ROUTE | {"name": "checkout"})
    found = [
        load_scenario(path, each).routes.popitem()[1].name for each in (None, tmp_path / "mod")
    ]
    assert found == ["parent", "checkout"]


def test_a_bad_route_is_refused_by_its_own_name(tmp_path):
    write(tmp_path / "r.json", {"steps": [{"do": "walk", "to": [1]}]})
    path = write(tmp_path / "s.json", {"steps": [BOOT, {"do": "pilot", "route": "r.json"}]})
    assert "r.json: step 0 (walk), field to" in refusal(path)


def test_each_sample_loads_without_a_warning(shared):
    files = list(map(load_scenario, (shared / "samples/scenarios").glob("*.json")))
    assert files and not any(file.warnings for file in files)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e9, 1e9) | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=2)
    ),
    max_leaves=5,
)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.data())
def test_any_values_give_a_scenario_or_a_refusal(data):
    from scenarios.declaration import declared_fields

    kind = data.draw(st.sampled_from([*STEPS.values(), *CHECKS.values()]))
    keys = st.sampled_from([field.key for field in declared_fields(kind)])
    head = {"do": "check", "name": kind.called} if kind in CHECKS.values() else {"do": kind.called}
    step = data.draw(st.dictionaries(keys, VALUES, max_size=3)) | head
    try:
        scenario, _ = parse_scenario({"steps": [BOOT, step]}, "file")
    except InvalidScenario as error:
        assert str(error).startswith("file: step 1")
    else:
        assert type(scenario.steps[1]) is kind
