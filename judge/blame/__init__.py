"""Decide whether a step's failure is the mod's. Standing rules never come through here."""

from judge.blame.dependence import setback_behind
from judge.blame.setbacks import Setback, recorded_setbacks
from judge.derivation import RecordedStep
from judge.evidence.model import Evidence, seat_name
from judge.finding import Cause, Finding, cause_named_in
from judge.status import Status
from scenarios.format.step import Step
from scenarios.format.steps.control import Assert
from scenarios.game.objects import Team


class Blame:
    """Takes each step's finding in order, since a step that went wrong affects later ones."""

    def __init__(self) -> None:
        self._unplayed: tuple[Setback, ...] = ()  # the first step that could not be played

    def apportion(self, finding: Finding, step: Step, recorded: RecordedStep) -> Finding:
        """A failure becomes inconclusive if its step says so, or if it depends on a setback."""
        if finding.status is not Status.FAIL:
            self._remember(finding, step, recorded.number)
            return finding
        evidence = recorded.evidence_then
        if step.stops_on_failure:
            finding = _with_team_notes(finding, evidence)
        setback = None
        if step.may_be_excused:
            setback = setback_behind(
                step, recorded, [*self._unplayed, *recorded_setbacks(evidence)]
            )
        why = f"not held against the mod: {setback.message}" if setback else ""
        if declared := cause_named_in(finding.message) or (Cause.SETUP if step.setup else None):
            finding = finding.excused(declared, why)
            self._remember(finding, step, recorded.number)
            return finding
        return finding.excused(setback.cause, why) if setback else finding

    def _remember(self, finding: Finding, step: Step, number: int) -> None:
        # An assert that could not be decided leaves the later steps as sound as they were.
        undecided = isinstance(step, Assert) and finding.cause is not Cause.SETUP
        if step.stops_on_failure and not (finding.holds or undecided or self._unplayed):
            self._unplayed = (Setback(f"step {number} was {finding.status}"),)


def _with_team_notes(finding: Finding, evidence: Evidence) -> Finding:
    """Switching `protect` off does not restore the team, which is easy to overlook."""
    teams = {s.seat: s.value for s in evidence.samples if s.what == "team" and s.value is not None}
    for seat in sorted({aid.seat for aid in evidence.aids if aid.name == "protect"}):
        if teams.get(seat) == Team.UNHITTABLE:
            note = f"the {seat_name(seat)} was still on team 0 here, so nothing could hit it"
            finding = finding.with_details(note).with_warnings(note)
    return finding
