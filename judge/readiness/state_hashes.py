"""Whether the state hashes that the seats have logged since a moment agree."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from judge.evidence.lines.grammar import read, stream
from judge.evidence.lines.readiness import NativeRow, WholeStateHash
from judge.evidence.lines.sync import Desync
from judge.evidence.log import Position
from judge.evidence.model import Evidence, seat_name
from judge.evidence.records import RELAY_LOG, Instant
from judge.finding import Cause, Finding, failed, inconclusive, passed
from scenarios.format.steps.sync import StatehashCheck
from scenarios.game.session import DesyncField

FIELD_BITS = {
    "location": DesyncField.ROOM,
    "enemies": DesyncField.ENEMIES,
    "progress": DesyncField.PROGRESS,
    "liveRows": DesyncField.ENEMIES,
}

Sample = dict[str, Any]
DesyncReport = dict[str, Any]
Round = dict[str, Sample]  # one sample of each seat
Locations = Mapping[str, Sequence[int]]  # where each seat is now


def assess_state_hashes(
    step: StatehashCheck, evidence: Evidence, since: Instant, locations: Locations
) -> tuple[Finding, dict[str, Any]]:
    """The step's finding if the wait ended now, and the value for `saved`."""
    samples = {seat: list(_samples(evidence, int(seat), since)) for seat in locations}
    rounds, (skipped, reports) = list(_rounds(samples)), _reports(step, evidence, since)
    streak: list[Round] = []
    last: Round = {}
    wrong: list[str] = []
    unproven: list[str] = []
    for last in rounds:
        faults = list(_mismatches(step, last, locations, [*skipped, *reports]))
        unproven = list(_unproven(step, last, reports))
        streak, wrong = [] if faults or unproven else [*streak, last], faults or wrong
        if len(streak) == step.consecutive_samples:
            break
    ready = len(streak) == step.consecutive_samples
    late = f"not ready after {step.timeout_ms:g} ms: "
    if ready:
        problems, finding = [], passed()
    elif len(rounds) < step.consecutive_samples or streak:
        problems = [_too_few_samples(step, samples, len(streak)), *wrong]
        # Seats that kept falling out of step are no shortage of evidence.
        relapsed = streak and len(rounds) >= 2 * step.consecutive_samples
        finding = (failed if relapsed else inconclusive)(late + "; ".join(problems[:5]))
    elif faults:
        problems, finding = faults, failed(late + "; ".join(faults[:5]))
    else:
        problems, finding = unproven, inconclusive(late + unproven[0], Cause.SETUP)
    epochs = {sample["epoch"] for sample in last.values()}
    epoch = epochs.pop() if len(epochs) == 1 else None
    return finding, {
        "ready": ready,
        "problems": problems,
        "epoch": epoch,
        "relayDesync": [report for report in reports if report["epoch"] == epoch],
        "matchingSamples": streak,
        "instances": last,
    }


def _samples(evidence: Evidence, seat: int, since: Instant) -> Iterator[Sample]:
    """A seat's state hashes since that instant, less those whose rows are incomplete."""
    log = evidence.game_log(seat)
    before = since.logs.get(log.name, Position())
    log = log.after(before.lines + bool(before.tail))
    rows: defaultdict[tuple[int, int], list[dict[str, int]]] = defaultdict(list)
    for row in stream(log, NativeRow):
        described = {"netId": row.net_id, "objectId": row.object_id, "hp": row.hp}
        rows[row.epoch, row.frame].append(described)
    for sample in stream(log, WholeStateHash):
        if len(native := rows[sample.epoch, sample.frame]) == sample.observed:
            yield sample._asdict() | {
                "line": sample.line.number,
                "t": evidence.time_of(sample.line) or evidence.now.t,
                "location": list(sample.location),
                "nativeRows": native,
                "liveRows": sorted(list(row.values()) for row in native if row["hp"] > 0),
            }


def _rounds(samples: Mapping[str, Sequence[Sample]]) -> Iterator[Round]:
    """The latest sample of each seat, whenever all have logged a new one."""
    arrivals = ((seat, sample) for seat, each in samples.items() for sample in each)
    fresh: Round = {}
    for seat, sample in sorted(arrivals, key=lambda arrival: arrival[1]["t"]):
        fresh[seat] = sample
        if len(fresh) == len(samples):
            yield {seat: fresh.pop(seat) for seat in samples}


def _reports(
    step: StatehashCheck, evidence: Evidence, since: Instant
) -> tuple[list[DesyncReport], list[DesyncReport]]:
    """The relay's reports before `relayOffset`, and those after it."""
    if RELAY_LOG not in evidence.now.logs and not step.expected_fields:
        return [], []
    log = evidence.log(RELAY_LOG)
    if step.relay_offset is None:
        skipped_lines = since.logs.get(RELAY_LOG, Position()).lines
    else:
        *whole, rest = log.text()[: step.relay_offset].split("\n")
        skipped_lines = len(whole) + ("Desync" in rest)
    skipped: list[DesyncReport] = []
    later: list[DesyncReport] = []
    for each in read(log, Desync):
        report = {"peer": each.peer, "fields": each.fields, "epoch": each.epoch}
        (later if each.line.number > skipped_lines else skipped).append(report)
    return skipped, later


def _too_few_samples(step: StatehashCheck, samples: Mapping[str, list[Sample]], streak: int) -> str:
    quietest = min(samples, key=lambda seat: len(samples[seat]))
    return (
        f"{streak} of {step.consecutive_samples} samples in a row held; the "
        f"{seat_name(int(quietest))} logged {len(samples[quietest])} whole [statehash] sample(s)"
    )


def _unproven(step: StatehashCheck, samples: Round, later: list[DesyncReport]) -> Iterator[str]:
    """Why a round with no mismatch still shows too little."""
    if (most := max(len(sample["liveRows"]) for sample in samples.values())) < step.min_enemies:
        yield f"there are {most} living enemies, and minEnemies is {step.min_enemies}"
    epoch = next(iter(samples.values()))["epoch"]
    # The relay reports a mismatch once, so it is no fault that it did not do so again.
    if step.expected_fields and not _is_reported(step, later, epoch):
        yield "the relay reported the mismatch too early to count; give a lower relayOffset"


def _is_wanted(step: StatehashCheck, fields: int) -> bool:
    wanted = step.expected_fields
    return (fields & wanted if step.allow_other_fields else fields) == wanted


def _is_reported(step: StatehashCheck, reports: list[DesyncReport], epoch: int) -> bool:
    ours = (each for each in reports if (each["peer"], each["epoch"]) == (step.control_peer, epoch))
    return any(_is_wanted(step, report["fields"]) for report in ours)


def _mismatches(
    step: StatehashCheck, samples: Round, locations: Locations, reports: list[DesyncReport]
) -> Iterator[str]:
    control = str(step.control_instance) if step.expected_fields else None
    first, model = next((seat, sample) for seat, sample in samples.items() if seat != control)
    epoch = model["epoch"] if step.epoch is None else step.epoch
    for seat, sample in samples.items():
        name = seat_name(int(seat))
        if sample["epoch"] != epoch:
            yield f"the {name} is in epoch {sample['epoch']}, not {epoch}"
        if sample["location"] != list(locations[seat]):
            yield f"the {name}'s sample is of {sample['location']}, which it has left"
        if seat == control:
            yield from _missing_mismatches(step, sample, model, reports)
            continue
        if sample["unmatched"]:
            yield f"the {name} has {sample['unmatched']} unmatched enemies"
        for key in (key for key in FIELD_BITS if sample[key] != model[key]):
            yield f"{key}: the {name} has {sample[key]}, the {seat_name(int(first))} {model[key]}"


def _missing_mismatches(
    step: StatehashCheck, sample: Sample, model: Sample, reports: list[DesyncReport]
) -> Iterator[str]:
    wanted, name = step.expected_fields, seat_name(step.control_instance)
    differing = sum({bit for key, bit in FIELD_BITS.items() if sample[key] != model[key]})
    if not _is_wanted(step, differing):
        yield f"the {name} differs in fields={differing}, not {wanted}"
    if not _is_reported(step, reports, model["epoch"]):
        yield f"the relay has reported no Desync of {step.control_peer} with fields={wanted}"
    if step.require_unmatched_extra and not (
        sample["unmatched"] and sample["count"] > model["count"]
    ):
        yield f"the {name} has no extra enemy that is unmatched"
