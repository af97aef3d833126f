"""Where each step's declaration is bound to the coroutine that plays it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import singledispatch
from typing import Any

from judge.finding import Cause, Concluded, inconclusive
from runner.play.stage import Stage
from runner.rig.interface import RigError
from scenarios.format.step import Step

Result = Mapping[str, Any] | None  # the step's entry in the report


@singledispatch
async def perform(step: Step, stage: Stage) -> Result:
    raise NotImplementedError(f"nothing is bound to step {step.do!r}")


def setup_failure(message: str) -> Concluded:
    return Concluded(inconclusive(message, Cause.SETUP))


def harness_failure(message: str) -> Concluded:
    return Concluded(inconclusive(message, Cause.HARNESS))


@contextmanager
def as_setup() -> Iterator[None]:
    """An error of the rig in here is a failure of the setup."""
    try:
        yield
    except RigError as error:
        raise setup_failure(str(error)) from None
