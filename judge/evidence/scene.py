"""One look at a seat: its room, its actors and some of its SAVE."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from judge.evidence.records import Instant
from scenarios.game.objects import Actor, actor_at, clones_among
from scenarios.game.places import Location
from scenarios.game.save import SaveRange


class FormState(NamedTuple):
    form: int
    row_handle: int


@dataclass(frozen=True)
class Scene:
    location: Location
    own: int
    member0: int
    mask: int
    actors: Sequence[Actor]
    forms: Mapping[int, FormState]  # for each player-type actor, by address
    save: Mapping[SaveRange, bytes]

    @property
    def me(self) -> Actor | None:
        return actor_at(self.actors, self.own)

    @property
    def clones(self) -> list[Actor]:
        return clones_among(self.actors, self.own)

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {
            "forms": [[address, *state] for address, state in self.forms.items()],
            "save": [[*span, data.hex()] for span, data in self.save.items()],
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(
            Location(*data["location"]),
            data["own"],
            data["member0"],
            data["mask"],
            data["actors"],
            {address: FormState(*state) for address, *state in data["forms"]},
            {SaveRange(*span): bytes.fromhex(text) for *span, text in data["save"]},
        )


class Moment(NamedTuple):
    """What an `observe`, `open_window` or `close_window` step saw, between `start` and `end`."""

    name: str
    step: int
    start: Instant
    end: Instant
    scenes: Sequence[Scene]  # by seat


class Window(NamedTuple):
    name: str
    opened: Moment
    closed: Moment
