"""Print the results."""

from collections import Counter
from collections.abc import Iterator

from controls.results import Kind, Results, Trial
from judge.report.terminal import say
from judge.status import Status

Row = tuple[str, str | None]  # text and style


def _outcome(trial: Trial) -> Row:
    if not trial.caught:
        return "MISSED", "bold red"
    if trial.kind is Kind.FAULT and trial.got != Status.FAIL:
        return "not clean", "yellow"
    return ("no change" if trial.kind is Kind.HARMLESS else "caught"), None


def _row(outcome: str, check: str, control: str) -> str:
    return f"{outcome:<16}{check:<30} {control}"


def _table(results: Results) -> Iterator[Row]:
    yield _row("RESULT", "CHECK", "CONTROL"), "bold"
    for trial in results.controls:
        outcome, style = _outcome(trial)
        name = f"--fault {trial.name}" if trial.kind is Kind.FAULT else trial.name
        yield _row(outcome, trial.subject, name), style
        if style:
            rule = f" by the rule {trial.rule}" if trial.rule and not trial.caught else ""
            got = ": ".join(filter(None, [trial.got, trial.message]))
            yield _row("", "", f"expected {trial.expected}{rule}, got {got}"), style


def _unproven_asserts(results: Results) -> Iterator[Row]:
    for label, asserts, style in (
        ("VACUOUS", results.vacuous, "bold red"),
        ("not shown", results.not_shown, "yellow"),
    ):
        for one in asserts:
            yield f"{label} assert (step {one.step}): {one.why}\n    {one.expr[:200]}", style
    yield from ((f"warning: {warning}", "yellow") for warning in results.warnings)


def _summary(results: Results) -> Row:
    outcomes = Counter(_outcome(trial)[0] for trial in results.controls)
    counts = {
        "caught": outcomes["caught"],
        "harmless with no change": outcomes["no change"],
        "stopped the run without a clean fail": outcomes["not clean"],
        "missed": outcomes["MISSED"],
        "vacuous": len(results.vacuous),
        "not shown": len(results.not_shown),
    }
    told = [f"{n} {what}" for what, n in counts.items() if n or what in ("caught", "missed")]
    label = (
        f"{'SIMULATED ' * (results.rig == 'simulated')}CONTROLS {'OK' if results.ok else 'FAIL'}"
    )
    text = f"[{label}] {results.scenario}: {len(results.controls)} tried: {', '.join(told)}"
    return text, "bold green" if results.ok else "bold red"


def show(results: Results) -> None:
    for text, style in (
        *_table(results),
        ("", None),
        *_unproven_asserts(results),
        _summary(results),
    ):
        say(text, style)
