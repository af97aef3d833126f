"""Short scenarios for the tests of steps and bots, and ways to read what came of them."""

import json

from runner.rig.simulated.rig import SimulatedRig
from tests.runner.playing import play, rejudge


def step(do, **fields):
    return {"do": do, **{key.rstrip("_"): value for key, value in fields.items()}}


def holds(expr):
    return step("assert", expr=expr)


def wait(ms):
    return step("wait", ms=ms)


def poke(rva, value, kind="u32", seat=0):
    args = ["poke", "--rva", hex(rva), "--type", kind, "--value", value]
    return step("kh2ctl", args=args, instance=seat)


def place(x, z, seat=0, y=0):
    return step("place", x=x, y=y, z=z, instance=seat)


def hurt(amount, seat=0):
    args = f"['hit', 'damage', '--victim', me({seat})['address'], '--amount', {amount}]"
    return step("kh2ctl", argsExpr=args, instance=seat)


DOWNABLE = {f"KH2COOP_{name}": 1 for name in ("DOWNED_SPIKE", "DOWNED_SPIKE_FIXTURE")}
REVIVABLE = DOWNABLE | {"KH2COOP_REVIVE_PROMPT": 1, "KH2COOP_REVIVE_POLICY": "beginner"}
SORA, ROXAS = step("boot"), step("boot", slotMoves=-1)
TO_SHADOWS = [step("warp", world=5, room=6, btl=1), place(-14, 1300, y=-286), wait(1000)]
TO_SOLDIERS = [step("warp", world=5, room=6, btl=2), place(-2850, -1650), wait(1000)]


def session(seats=2, env=None, link=None):
    """Seats that have joined, in an empty room where the party's bodies show the others."""
    roles = ("player", "friend1", "friend2")[:seats]
    arrived = " and ".join(f"log_count('client arrived', {seat})" for seat in range(1, seats))
    return [
        *(step("boot", env=env or {}) for _ in roles),
        step("relay"),
        *(step("runtime", instance=n, role=role, link=link or {}) for n, role in enumerate(roles)),
        step("wait_until", expr=arrived, timeoutMs=60000),
        wait(1000),
    ]


def run(steps, tmp_path, *flags, video=False, **top):
    """Also requires the judge to say of the folder what the runner said."""
    played = play({"steps": steps, **top}, tmp_path, *flags, *([] if video else ["--no-video"]))
    assert played.folder, played.output
    assert rejudge(played.folder)[1]["steps"] == played.report["steps"]
    return played


def passes(steps, tmp_path, *flags, **top):
    played = run(steps, tmp_path, *flags, **top)
    assert played.report["status"] == "pass", played.output
    return played


def mishaps(setup, cases, tmp_path, *flags, **top):
    """Plays each case as a segment. A case is (steps, the last one's status, part of its error)."""
    steps, lasts = list(setup), []
    for number, (case, _, _) in enumerate(cases):
        steps += [step("checkpoint", name=f"case {number}"), *case]
        lasts.append(len(steps) - 1)
    played = run(steps, tmp_path, *flags, **top)
    entries = {entry["index"]: entry for entry in played.report["steps"]}
    for last, (_, status, words) in zip(lasts, cases, strict=True):
        assert last in entries, played.output
        assert entries[last]["status"] == status, entries[last]
        assert words in entries[last].get("error", ""), entries[last]
    return played


def results(played, do):
    return [entry.get("result") for entry in played.report["steps"] if entry["do"] == do]


def warned(played, words):
    return any(words in warning for warning in played.report["warnings"])


def calls(played, do):
    """The arguments, less the pid, of the commands that steps of one kind ran."""
    numbers = {entry["index"] for entry in played.report["steps"] if entry["do"] == do}
    made = (r for r in played.journal if r["kind"] == "call" and r["step"] in numbers)
    return [record["args"][:-2] for record in made]


def read_json(path):
    return json.loads(path.read_bytes())


def spoil_tool(monkeypatch, *words, reply='{"ok":false,"error":"spoilt"}'):
    """Have every command that holds all these words do nothing, and give this reply."""
    real = SimulatedRig.run

    async def spoilt(rig, tool, args, env):
        return reply if set(words) <= {tool, *args} else await real(rig, tool, args, env)

    monkeypatch.setattr(SimulatedRig, "run", spoilt)
