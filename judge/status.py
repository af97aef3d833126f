"""Statuses, their one precedence, and the commands' exit codes."""

from enum import IntEnum, StrEnum


class ExitCode(IntEnum):
    """What `runner`, `judge` and `controls` exit with."""

    OK = 0
    FAILED = 1  # also a scenario that is invalid, and a control that was missed
    CRASHED = 2
    BAD_USAGE = 2  # argparse's code
    RIG_UNAVAILABLE = 3
    INCONCLUSIVE = 4
    INTERRUPTED = 130


class Status(StrEnum):
    """In order of precedence."""

    CRASH = "crash"
    HANG = "hang"
    FAIL = "fail"
    INCONCLUSIVE = "inconclusive"
    PASS = "pass"
    SKIPPED = "skipped"

    @property
    def is_crash_or_hang(self) -> bool:
        return self in (Status.CRASH, Status.HANG)

    @property
    def exit_code(self) -> ExitCode:
        match self:
            case Status.CRASH | Status.HANG:
                return ExitCode.CRASHED
            case Status.FAIL:
                return ExitCode.FAILED
            case Status.INCONCLUSIVE:
                return ExitCode.INCONCLUSIVE
            case Status.PASS | Status.SKIPPED:
                return ExitCode.OK


_RANKS = {status: rank for rank, status in enumerate(Status, 1)}


def precedence(status: Status, *, protected_file_changed: bool = False) -> int:
    """The order for checks, runs and suites alike: the lowest decides.

    A changed protected file comes before everything, since a player's save may be lost.
    """
    return 0 if protected_file_changed else _RANKS[status]
