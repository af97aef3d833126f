"""Take away an owner's down, or its revive."""

from controls.catalogue.control import INCONCLUSIVE, Case, control
from controls.spoiling.logs import reworded, with_fields, without
from controls.spoiling.not_applicable import need
from controls.spoiling.records import watched_for_longer, with_record
from judge.checks.encounter import downs
from judge.checks.games import RecordedGame
from judge.evidence.lines.downs import Down, ReviveRequest, ReviveReturned
from judge.evidence.lines.grammar import read
from judge.evidence.model import Evidence
from scenarios.format.steps.downing import OwnerDowns


def _downing_step(case: Case) -> tuple[int, OwnerDowns]:
    downings = case.evidence.finished_steps_of(OwnerDowns)
    return need([(index, step) for index, step, _ in downings if case.seat in step.owners])[-1]


def _unrecorded(case: Case, **fields: bool) -> Evidence:
    index, step = _downing_step(case)
    stored = case.evidence.steps[index].stored
    record = stored[step.as_] | fields
    record["owners"] = record["owners"] | {str(case.seat): None}
    return with_record(case.evidence, index, stored={**stored, step.as_: record})


@control("the {seat} has no recorded down", downs.step_recorded_the_down, asserts="owners")
def _(case: Case) -> Evidence:
    return _unrecorded(case, fullParty=False)


@control("a wipe leaves the {seat} untried", downs.no_wipe_cut_the_step_short, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    return _unrecorded(case, fullParty=True)


@control("the {seat} never logs a down", downs.went_down_and_stood_up)
def _(case: Case) -> Evidence:
    _downing_step(case)
    return without(case.evidence, read(case.game.log, Down))


@control("the {seat} is never revived", downs.went_down_and_stood_up)
def _(case: Case) -> Evidence:
    _downing_step(case)
    return without(case.evidence, read(case.game.log, ReviveReturned))


@control("the {seat}'s revive faults", downs.revives_heal)
def _(case: Case) -> Evidence:
    return with_fields(case.evidence, read(case.game.log, ReviveReturned), fault=1, state=3)


@control("the {seat}'s revive heals nothing", downs.revives_heal)
def _(case: Case) -> Evidence:
    return reworded(case.evidence, read(case.game.log, ReviveReturned), r"hp=\d+", "hp=0")


@control("nobody asks to revive the {seat}", downs.another_seat_asked_for_it)
def _(case: Case) -> Evidence:
    need(len(case.evidence.seats) == 2)
    requests = read(RecordedGame(case.evidence, 1 - case.seat).log, ReviveRequest)
    return watched_for_longer(without(case.evidence, requests))
