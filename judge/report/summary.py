"""The verdict in a sentence."""

from judge.evidence.model import Evidence, seat_name
from judge.finding import Cause
from judge.report.console import caveats
from judge.report.pointers import spell_time
from judge.status import Status
from judge.verdict import Verdict
from scenarios.format.step import Step

CAUSES = {
    Cause.SETUP: "the setup went wrong",
    Cause.HARNESS: "the harness could not do its part",
    Cause.EVIDENCE: "evidence is missing",
}
DEATHS = {Status.CRASH: "A game, relay or runtime died.", Status.HANG: "A game froze."}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def sentence(verdict: Verdict) -> str:
    notes = (f"{caveat[0].upper()}{caveat[1:]}." for caveat in caveats(verdict))
    return " ".join([_outcome(verdict), *notes])


def _outcome(verdict: Verdict) -> str:
    status = verdict.status
    if verdict.changed_files:
        return "A protected file changed during the run."
    if status is Status.PASS:
        return _all_held(verdict)
    if verdict.ok:
        return f"The run ended as its scenario expects: {status}."
    if status is Status.INCONCLUSIVE:
        cause = CAUSES[verdict.finding.cause or Cause.EVIDENCE]
        advice = " Run it again." if _is_worth_running_again(verdict) else ""
        return f"The run says nothing about the mod, because {cause}.{advice}"
    subject = verdict.problems[0].subject
    return DEATHS.get(status) or (f"The run failed at {subject}." if subject else "The run failed.")


def _is_worth_running_again(verdict: Verdict) -> bool:
    """Whether the run was cut short or met trouble, so that another could do better."""
    evidence = verdict.evidence
    troubles = (trouble.finding.message for trouble in evidence.troubles)
    return bool(evidence.cut_short) or any(text in verdict.finding.message for text in troubles)


def _all_held(verdict: Verdict) -> str:
    check_steps = {check.step for check in verdict.checks}
    steps = [step.finding.status for step in verdict.steps if step.number not in check_steps]
    checks = [check.finding.status for check in verdict.checks]
    held = {"step": steps.count(Status.PASS), "check": checks.count(Status.PASS)}
    listed = " and ".join(counted(count, noun) for noun, count in held.items() if count)
    skipped = [*steps, *checks].count(Status.SKIPPED)
    return f"{listed or 'Nothing'} held" + (f"; {skipped} skipped." if skipped else ".")


def step_subject(step: Step) -> str:
    """The few words that tell a step from others of its kind."""
    written = step.as_written()
    telling = ("note", "name", "as", "expr", "route", "args", "role", "button")
    subject = next((written[key] for key in telling if key in written), "")
    seat = f"[{seat_name(step.instance)}]" if step.instance else ""
    return " ".join(f"{seat} {subject}".split())


def circumstances(evidence: Evidence) -> str:
    header = evidence.header
    if not header.started:
        return ""
    lasted = f", lasted {spell_time(evidence.seconds)}" if evidence.now.t else ""
    return f"Attempt {header.attempt}, started {header.started.replace('T', ' ')}{lasted}."
