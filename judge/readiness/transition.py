"""Whether the seats have arrived in one room and show each other there."""

import math
from collections.abc import Iterator, Mapping
from itertools import permutations
from typing import Any

from judge.checks.coop.session import Member
from judge.evidence.lines.grammar import read
from judge.evidence.lines.readiness import TransitionAck
from judge.evidence.model import Evidence, seat_name
from judge.evidence.records import RELAY_LOG
from judge.finding import Cause, Concluded, Finding, failed, inconclusive, passed
from scenarios.format.steps.sync import TransitionCheck
from scenarios.game.session import HOST_SLOT

POSE_WITHIN = 100

# By seat: its `slot` in the session, its `location`, its `bridge` and its `nativePuppets`.
Sightings = Mapping[str, Mapping[str, Any]]


def assess_transition(
    step: TransitionCheck, evidence: Evidence, seen: Sightings, saved: Mapping[str, Any]
) -> tuple[Finding, dict[str, Any]]:
    """The step's finding if the wait ended now, and the value for `saved`."""
    seats = {seat: _described(evidence, int(seat), each) for seat, each in seen.items()}
    epochs = {seat["epoch"] for seat in seats.values()}
    epoch = next(iter(epochs)) if len(epochs) == 1 else None
    acks = read(evidence.log(RELAY_LOG), TransitionAck)
    acked = sorted({ack.slot for ack in acks if ack.epoch == epoch and ack.arrived})
    problems = [*_about_rooms(step, seats), *_about_puppets(seats)]
    if len(epochs) > 1:
        problems.append(f"the seats' epochs differ: {[s['epoch'] for s in seats.values()]}")
    if epoch is not None:
        if step.after is not None and epoch <= (earlier := _epoch_of(step.after, saved)):
            problems.append(f"epoch {epoch} is not newer than {step.after}'s {earlier}")
        problems += [
            f"the relay has no TransitionAck of the {seat_name(int(seat))} in epoch {epoch}"
            for seat, each in seats.items()
            if each["slot"] not in (HOST_SLOT, *acked)
        ]
    summary = {"ready": not problems, "problems": problems, "epoch": epoch, "acks": acked}
    late = failed(f"not ready after {step.timeout_ms:g} ms: {'; '.join(problems[:5])}")
    return late if problems else passed(), summary | {"instances": seats}


def _epoch_of(name: str, saved: Mapping[str, Any]) -> int:
    try:
        return int(saved[name]["epoch"])
    except LookupError, TypeError, ValueError:
        message = f"`after` names {name!r}, which holds no epoch"
        raise Concluded(inconclusive(message, Cause.HARNESS)) from None


def _described(evidence: Evidence, seat: int, seen: Mapping[str, Any]) -> dict[str, Any]:
    arrival = Member(evidence, seat, hosts=seen["slot"] == HOST_SLOT).last_arrival
    return {
        **seen,
        "arrival": list(arrival.location) if arrival else None,
        "epoch": arrival.epoch if arrival else None,
        "puppetErrors": _puppet_errors(seen),
    }


def _puppet_errors(seen: Mapping[str, Any]) -> dict[str, float | None]:
    """By owner's slot, the distance from its pose to its puppet. No puppet counts twice."""
    puppets = (seen["bridge"].get(key) for key in ("puppet0", "puppet1"))
    poses = {
        str(puppet["pose"]["owner"]): puppet["pose"]["pos"]
        for puppet in puppets
        if puppet and puppet["active"] and puppet["pose"]["room"] == seen["location"][:2]
    }
    bodies = [[actor["position"][axis] for axis in "xyz"] for actor in seen["nativePuppets"]]
    pairings = (
        [math.dist(*pair) if pair[1] else math.inf for pair in zip(poses.values(), to, strict=True)]
        for to in permutations([*bodies, *[[]] * len(poses)], len(poses))
    )
    best = min(pairings, key=lambda errors: sum(min(error, 10 * POSE_WITHIN) for error in errors))
    errors = (round(error, 1) if math.isfinite(error) else None for error in best)
    return dict(zip(poses, errors, strict=True))


def _about_rooms(step: TransitionCheck, seats: Sightings) -> Iterator[str]:
    for seat, each in seats.items():
        name, location = seat_name(int(seat)), each["location"]
        if each["arrival"] is None:
            yield f"the {name} has logged no arrival"
        elif each["arrival"] != location:
            yield f"the {name} is at {location}, but last arrived at {each['arrival']}"
        if step.target and location[:2] != list(step.target):
            yield f"the {name} is in room {location[:2]}, not {list(step.target)}"
    if len({tuple(each["location"]) for each in seats.values()}) > 1:
        yield f"the seats' locations differ: {[each['location'] for each in seats.values()]}"


def _about_puppets(seats: Sightings) -> Iterator[str]:
    for viewer, owner in permutations(seats, 2):
        errors, slot = seats[viewer]["puppetErrors"], str(seats[owner]["slot"])
        puppet = f"the {seat_name(int(viewer))}'s puppet of the {seat_name(int(owner))}"
        if slot not in errors:
            yield f"{puppet} is not active in this room"
        elif errors[slot] is None:
            yield f"{puppet} has no body"
        elif errors[slot] > POSE_WITHIN:
            yield f"{puppet} is {errors[slot]:.0f} units from its pose"
