"""Each baseline does the work that the product does. Nothing here is timed."""

import json
from ast import literal_eval

import pytest

from tools.benchmarks import commands, inputs, live, processes, rig_time, rows, scaling
from tools.benchmarks.plain import plainly

SNAPSHOT = {"do": "progress_snapshot", "instances": [0, 1], "only": ["munny", "characters"]}
READS = (
    "[[*room(1)], location(0), peek('0x2A105D0', 'u64', 1), [a['name'] for a in actors(1)], "
    "peek_at(int(actors(0)[0]['status'], 16), 'i32'), log_count('[warp] load complete', 1), "
    "log_matches(r'client arrived epoch=(?P<epoch>\\d+)', 1)]"
)


def both_ways(step, name):
    return [step | {"as": name}, plainly(step | {"as": f"plain {name}"})]


def test_the_plain_method_saves_what_the_product_saves():
    poke = {"do": "kh2ctl", "args": ["poke", "--rva", "0x9ABCF0", "--value", "77"]}
    steps = [
        *map(plainly, scaling.SESSION),
        *both_ways({"do": "save", "expr": READS}, "reads"),
        plainly(poke),
        *both_ways(SNAPSHOT | {"compare": "booted"}, "save"),
        {"do": "assert", "expr": "saved['reads'] == saved['plain reads'] and saved['reads'][-1]"},
        {"do": "assert", "expr": "saved['save'] == saved['plain save']"},
        {"do": "assert", "expr": "saved['save']['instances']['0']['diffs']['munny']"},
    ]
    verdict = rig_time.simulate(steps, rig_time.BOTH_WORK, seed=1)
    assert [step.finding.status for step in verdict.steps] == ["pass"] * len(steps)


def test_a_run_that_does_not_pass_gives_no_figure():
    steps = [{"do": "launch"}, plainly({"do": "assert", "expr": "log_count('unwritten') > 0"})]
    with pytest.raises(RuntimeError, match="the plain method's assert failed"):
        rig_time.simulate(steps, rig_time.BOTH_WORK, seed=1)


def test_the_judge_and_the_field_loop_find_the_same_hold_in_grown_logs(tmp_path):
    source = inputs.simulated_run(inputs.BARRIER, tmp_path / "runs", seed=1)
    judge, _, loop = commands.log_commands(source, tmp_path, megabytes=0.6)
    assert [round(log.stat().st_size, -4) for log in inputs.game_logs(tmp_path)] == [600_000] * 2
    check, *_ = json.JSONDecoder().raw_decode(processes.run([*judge, "--json"], tmp_path).output)[
        0
    ]["checks"]
    fields = literal_eval(processes.run(loop, tmp_path).output.splitlines()[0])
    assert f"held {fields['elapsedMs']} ms" in check["message"]


@pytest.mark.slow
def test_both_waits_end_only_after_their_line():
    waits = [live.wake_steps(f"late {plain}", 0.1, plain=plain) for plain in (False, True)]
    records = live.play(
        [{"do": "launch"}, {"do": "fill_log", "megabytes": 0.1}, *waits[0], *waits[1]]
    )
    assert [records[number].result["seconds"] > 0 for number in (4, 7)] == [True, True]


def test_the_table_says_which_targets_are_missed():
    figures = [rows.shorter("a", 2, 30, "s", 10), rows.within("b", 400, 100, "ms", 3)]
    assert list(rows.lines("name", figures)) == [
        "| `name` | a | 2 s | 30 s | 15x less | 10x less: met |",
        "| `name` | b | 400 ms | 100 ms | 4x | at most 3x: **missed** |",
    ]
