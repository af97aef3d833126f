from ast import literal_eval

from tests.runner.steps.scenes import ROXAS, passes, poke, results, step

UNUSED = {"flags": 1, "max": 0, "value": 0}


def poke_mission(offset, value, kind):
    address = f"int(peek(0x2A0FF68, 'u64'), 16) + {offset}"
    args = f"['poke', '--addr', {address}, '--type', '{kind}', '--value', {value}]"
    return step("kh2ctl", argsExpr=args)


def keep(name):
    return step("save", as_=name, expr="mission(0)")


def test_a_mission_is_read_from_its_start_to_its_end(tmp_path):
    steps = [
        ROXAS,
        keep("none"),
        step("warp", world=2, room=20),
        keep("fresh"),
        poke_mission(0x120, 2, "u32"),
        poke_mission(0x160 + 0x50 + 0x24, 9, "i32"),
        poke_mission(0x160 + 0x50 + 0x38, -3, "i32"),
        poke_mission(0x250 + 2 * 0x48 + 0x18, 7, "u32"),
        poke_mission(0x250 + 2 * 0x48 + 0x38, 12.34567, "f32"),
        poke(0xABB860, 1800),
        poke(0xABB864, 2),
        poke(0xABB868, 1, "u8"),
        keep("changed"),
        step("wait", ms=6000),
        step("hit_all", amount=999),
        step("wait_until", expr="mission(0)['flags'] == 0x15", timeoutMs=2000),
        step("wait_until", expr="mission(0) is None", timeoutMs=8000),
    ]
    kept = results(passes(steps, tmp_path), "save")
    saved = {name: literal_eval(value) for result in kept for name, value in result.items()}
    assert saved["none"] is None
    assert saved["fresh"] == {
        "name": "msn/us/TT20_MS603.bar",
        "file": "TT20_MS603.bar",
        "flags": 1,
        "result": 0,
        "counters": [UNUSED] * 3,
        "gauges": [UNUSED] * 3,
        "timer": {"value": 0, "state": 0, "mode": 0},
    }
    assert saved["changed"] == saved["fresh"] | {
        "result": 2,
        "counters": [UNUSED, {"flags": 1, "max": 9, "value": -3}, UNUSED],
        "gauges": [UNUSED, UNUSED, {"flags": 7, "max": 0, "value": 12.346}],
        "timer": {"value": 1800, "state": 2, "mode": 1},
    }
