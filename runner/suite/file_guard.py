"""Find changes to saves and protected paths made between runs, which no journal records."""

from collections.abc import Mapping

from judge.evidence.records import Digests
from judge.report.console import shorten
from runner.suite.dispatch import ask_each
from runner.suite.executor import Executor, RigIdentity
from runner.suite.job import Run
from runner.suite.outcome import SuiteOutcome


class FileGuard:
    def __init__(self, outcome: SuiteOutcome, rigs: Mapping[Executor, RigIdentity]) -> None:
        self._outcome, self._rigs = outcome, rigs
        # By each rig's setup.
        self._first_protected: dict[str, Mapping[str, str]] = {}
        self._last_saves: dict[str, tuple[Mapping[str, str], bool]] = {}

    def note(self, run: Run, *, before_resuming: bool = False) -> None:
        """Compare the saves at this run's start with those at the end of the run before."""
        digests = run.verdict.evidence.digests
        if protected := digests.get("protected"):
            self._first_protected.setdefault(run.setup, protected.before)
        if not (saves := digests.get("saves")):
            return
        last, then_stopped = self._last_saves.get(run.setup, (saves.before, False))
        self._last_saves[run.setup] = saves.after or saves.before, before_resuming
        if (changed := Digests(last, saves.before).changed) and then_stopped:
            # Somebody may have played the game while the suite held no lock.
            self._outcome.warnings.append(
                f"saves changed while the suite was stopped, or in the run that was killed: "
                f"{shorten(', '.join(changed))}"
            )
        else:
            self._outcome.changed_between_runs.update(changed)

    def read_protected_paths(self, *, interrupted: bool) -> list[str]:
        """Hash them in full and note any change. Gives a message for each rig that cannot."""
        rigs, first = self._rigs, self._first_protected
        guarded = [executor for executor in rigs if rigs[executor].setup in first]
        if guarded and interrupted:
            return ["the protected paths were not read whole, because the suite was interrupted"]
        gaps = []
        for executor, now in ask_each(guarded, lambda executor: executor.protected_digests()):
            if isinstance(now, Exception):
                where = f" of {executor.name}" if executor.name else ""
                gaps.append(f"the protected paths{where} could not be read at the end: {now}")
            else:
                changed = Digests(first[rigs[executor].setup], now).changed
                self._outcome.changed_between_runs.update(changed)
        return gaps
