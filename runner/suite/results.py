"""The files that a suite leaves beside its run folders."""

from contextlib import suppress
from pathlib import Path

from judge.report.terminal import say
from runner.recording.folder import write_json
from runner.suite.outcome import Outcome
from runner.suite.summary import SUMMARY, summary_data


def clear_results(out: Path) -> None:
    """So that a killed suite is never read as the one before it."""
    for name in (SUMMARY,):
        with suppress(OSError):
            (out / name).unlink()


def write_progress(outcome: Outcome) -> None:
    with suppress(OSError):  # the write at the end reports it
        write_json(outcome.out / SUMMARY, summary_data(outcome))


def write_results(outcome: Outcome) -> None:
    try:
        write_json(outcome.out / SUMMARY, summary_data(outcome))
    except OSError as error:
        say(f"cannot write {SUMMARY}: {error}", error=True)
