"""The two ways in which a scenario breaks a standing rule on purpose."""

from typing import Annotated, Literal, NamedTuple

from scenarios.declaration import Declaration, Limits, Name


class Waiver(Declaration):
    """A standing rule that is broken on purpose, or by a known bug."""

    rule: Annotated[Name, "The rule's name, as a failure gives it."]
    why: Annotated[str, Limits(1), "The reason, which the verdict shows."]


class Provocation(NamedTuple):
    """What a step does to a seat on purpose. That much is not held against the mod."""

    what: Literal["crash", "hang", "exit", "desync"]
    seat: int
    fields: int = 0  # for a desync, those that may differ
