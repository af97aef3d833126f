"""Control and judging."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY
from typing import Annotated

from scenarios.declaration import Expression, Limits, Millis, Name, Scalar
from scenarios.expressions.syntax import is_condition_with_text
from scenarios.format.step import Step
from scenarios.format.waiver import Provocation
from scenarios.game.session import DesyncField

PollMillis = Annotated[Millis, "The longest pause between looks; a log that grows ends it."]
MayBeEmpty = Annotated[bool, "An `all()` with no items counts as true, instead of inconclusive."]


def _condition_mistakes(expr: str) -> Iterator[tuple[str, str]]:
    if is_condition_with_text(expr):
        yield "expr", "(condition, 'text') is always true; put the text in `message`"


class Wait(Step, called="wait"):
    """Let time pass."""

    uses_instance = False

    ms: Annotated[Millis, "How long."] = 1000


class WaitUntil(Step, called="wait_until"):
    """Wait until an expression is true. Running out of time fails."""

    judges = True
    uses_instance = False

    expr: Annotated[Expression, "What to wait for."]
    timeout_ms: Annotated[Millis, "How long to wait."] = 10000
    poll_ms: PollMillis = 500
    message: Annotated[str | None, "What to say if it never comes."] = None
    _: KW_ONLY
    may_be_empty: MayBeEmpty = False

    @property
    def main_expression(self) -> str:
        return self.expr

    def mistakes(self) -> Iterator[tuple[str, str]]:
        return _condition_mistakes(self.expr)


class Assert(Step, called="assert"):
    """Fail unless an expression is true."""

    derives = judges = True
    uses_instance = False

    expr: Annotated[Expression, "What must hold."]
    message: Annotated[str | None, "What to say if it does not."] = None
    _: KW_ONLY
    may_be_empty: MayBeEmpty = False

    @property
    def main_expression(self) -> str:
        return self.expr

    def mistakes(self) -> Iterator[tuple[str, str]]:
        return _condition_mistakes(self.expr)


class Save(Step, called="save"):
    """Store an expression's value in `saved`."""

    derives = True
    uses_instance = False

    as_: Annotated[Name, "Its name in `saved`."]
    expr: Annotated[Expression, "The value."]

    @property
    def main_expression(self) -> str:
        return self.expr


class Measure(Step, called="measure"):
    """Put a number in the report and the history."""

    derives = True
    uses_instance = False

    name: Annotated[Name, "Its name in `measures`."]
    expr: Annotated[Expression, "The number."]
    unit: Annotated[str, "What it is counted in, such as `ms`."] = ""

    @property
    def main_expression(self) -> str:
        return self.expr


class Checkpoint(Step, called="checkpoint"):
    """Open a segment. A failure inside it skips to the next checkpoint; the run still fails."""

    uses_instance = False

    name: Annotated[Name, "The segment's name in the report."]

    @property
    def opens_segment(self) -> str:
        return self.name

    def mistakes(self) -> Iterator[tuple[str, str]]:
        if self.skip_if is not None:
            yield "skipIf", "a checkpoint cannot be skipped; put skipIf on its steps"


class Kh2ctl(Step, called="kh2ctl"):
    """Run any kh2ctl command on a game."""

    args: Annotated[Sequence[Scalar] | None, Limits(1), "The command and its flags."] = None
    args_expr: Annotated[Expression | None, "An expression that gives `args`."] = None
    as_: Annotated[Name | None, "Stores the reply."] = None

    def mistakes(self) -> Iterator[tuple[str, str]]:
        if (self.args is None) == (self.args_expr is None):
            yield "args", "give exactly one of args and argsExpr"

    def provokes(self) -> Provocation | None:
        match self.args:
            case ["crash", *_]:
                return Provocation("crash", self.instance)
            case ["warp", *_]:
                return Provocation("desync", self.instance, DesyncField.ANY)
        return None
