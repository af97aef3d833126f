"""What the build under test can log, from every source that a run has."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from scenarios.log_lines.known import KnownLines, Lack, known_lines
from scenarios.log_lines.search import SoughtLine, sought_by


class UnknownLine(NamedTuple):
    """A line that a search cannot find, whatever happens in the game."""

    message: str
    only_unmodelled: bool = False  # the mod has it, and the simulator does not


class Build(NamedTuple):
    formats: tuple[str, ...] = ()  # its own, if they could be read
    declared: tuple[str, ...] = ()
    is_simulator: bool = False

    def cannot_log(
        self,
        ways: Iterable[Iterable[SoughtLine]],
        was_seen: Callable[[SoughtLine], bool] = lambda _: False,
    ) -> UnknownLine | None:
        """None if there is a way to match that needs only lines which it can log."""
        unknown = []
        for lines in ways:
            found = [each for line in lines if (each := self._unknown(line)) and not was_seen(line)]
            if not found:
                return None
            unknown.append(min(found, key=lambda each: each.only_unmodelled))
        return max(unknown, key=lambda each: each.only_unmodelled, default=None)

    def cannot_match(
        self,
        pattern: str,
        is_regex: bool,
        was_seen: Callable[[SoughtLine], bool] = lambda _: False,
    ) -> UnknownLine | None:
        return self.cannot_log(sought_by(pattern, is_regex=is_regex), was_seen)

    def _unknown(self, line: SoughtLine) -> UnknownLine | None:
        own = () if self.is_simulator else self.formats
        if lack := _lack(known_lines(own, self.declared), line):
            if own:
                return UnknownLine(f"this build's DLL has no line with {lack}")
            advice = "if the build logs it, add it to `lines`"
            return UnknownLine(f"no documented line has {lack}; {advice}")
        if self.is_simulator and _lack(known_lines(self.formats), line):
            return UnknownLine(f"the simulator does not model `{line}`", only_unmodelled=True)
        return None


@lru_cache(maxsize=4096)
def _lack(known: KnownLines, line: SoughtLine) -> Lack | None:
    return known.lack(line)
