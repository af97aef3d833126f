"""Compare an edited scenario with what was played on the kept games."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any

from judge.evidence.log import Log
from scenarios.format.step import Step
from scenarios.format.steps.games import Launch, Relay, Runtime, RuntimeStop
from scenarios.game.log_marks import LOAD_COMPLETE

REMARKS = ("note", "message", "setup")
# What makes no difference to a program once it is up.
PASSING = (
    *REMARKS,
    "instance",
    "skipIf",
    "env",
    "expect",
    "timeoutMs",
    "timeoutSec",
    "initTimeoutMs",
)

# What is running, such as "seat 1", each with its settings.
Programs = dict[str, dict[str, Any]]


def _gist(step: Step, left_out: Sequence[str]) -> dict[str, Any]:
    return {key: value for key, value in step.as_written().items() if key not in left_out}


def align(old: Sequence[Step], new: Sequence[Step]) -> tuple[dict[int, int], dict[int, int]]:
    """By each new step's number: the old number of the unchanged ones, and the old place of all."""
    was, now = ([json.dumps(_gist(step, REMARKS)) for step in steps] for steps in (old, new))
    unchanged: dict[int, int] = {}
    places: dict[int, int] = {}
    for kind, first, stop, *span in SequenceMatcher(None, was, now, autojunk=False).get_opcodes():
        moved = {n: min(first + n - span[0], stop) for n in range(*span)}
        places |= moved
        unchanged |= moved if kind == "equal" else {}
    return unchanged, places


def programs_after(before: Programs, steps: Iterable[Step], env: Mapping[str, str]) -> Programs:
    """What is running after these steps. `env` is what every game and runtime is given."""
    programs = dict(before)
    for step in steps:
        own = {f"env {name}": str(value) for name, value in {**env, **step.added_env}.items()}
        match step:
            case Launch():
                seat = sum(name.startswith("seat ") for name in programs)
                programs[f"seat {seat}"] = _gist(step, PASSING) | own
            case Relay():
                programs["the relay"] = _gist(step, PASSING)
            case Runtime():
                programs[_runtime(step)] = _gist(step, PASSING) | own
            case RuntimeStop():
                programs.pop(_runtime(step), None)
    return programs


def _runtime(step: Runtime | RuntimeStop) -> str:
    return f"the runtime {step.name or f'runtime_{step.instance}'!r}"


def differences(kept: Programs, wanted: Programs) -> Iterator[str]:
    for name in kept | wanted:
        if name not in wanted:
            yield f"{name} is kept, but the earlier steps do not start it"
        elif name not in kept:
            yield f"the earlier steps start {name}, but it is not kept"
        else:
            for key in kept[name] | wanted[name]:
                was, now = (
                    repr(s[name][key]) if key in s[name] else "unset" for s in (kept, wanted)
                )
                if was != now:
                    yield f"{name}: {key} is {now} now, and was {was}"


def room_in(log: Log) -> str:
    """Where the log's last load led."""
    line = next(log.after(log.last_number(LOAD_COMPLETE) - 1).find(LOAD_COMPLETE), None)
    return (
        line.text.partition(" room=")[2].partition(" ")[0] if line else "the one that it booted in"
    )
