"""Lines and actors that are missing, new, out of order or changed, where the good runs agree."""

import re
from collections.abc import Callable, Iterator, Sequence

from judge.comparison.places import Difference, Place, Topic
from judge.comparison.sightings import FEW, Seen, Sightings, Subject

# A fraction, a hash, a path or a numbered name. It takes two good runs to show that one is fixed.
_LOOKS_PASSING = re.compile(r"\d\.\d|[0-9A-Fa-f]{8}|[\\/].*[\\/].*[A-Za-z]|_\d{3,}$")
_QUANTITY = re.compile(r"-?[1-9][\d.]*")


class Contrast:
    """`is_due` says whether the run got as far as a place in each good run."""

    def __init__(
        self, seen: Seen, goods: Sequence[Seen], is_due: Sequence[Callable[[Place], bool]]
    ) -> None:
        self._seen, self._goods, self._is_due = seen, goods, is_due
        self._shared = [s for s in goods[0] if all(s in good for good in goods)]
        self._varying_fields = {
            _field_family(subject, key)
            for subject in self._shared
            for key, values in goods[0][subject].values.items()
            if any(good[subject].values.get(key, {}).keys() != values.keys() for good in goods)
        }
        self._steady = {s for s in self._shared if self._steady_count(s)}

    def differences(self) -> Iterator[Difference]:
        sources = {subject.source for subject in self._seen}
        for subject in self._shared:
            if subject in self._seen:
                yield from self._changed_fields(subject)
                yield from self._changed_count(subject)
            elif subject.source in sources:
                yield from self._missing(subject)
        sources = {subject.source for subject in self._shared}
        for subject in self._seen:
            if subject.source in sources and not any(subject in good for good in self._goods):
                here = self._seen[subject].places[0]
                good = self._same_point(subject, self._seen, self._goods[0])
                yield _difference(subject, "is new: no good run has it", here, good)
        yield from self._out_of_order()

    def _of_goods(self, subject: Subject) -> list[Sightings]:
        return [good[subject] for good in self._goods]

    def _steady_count(self, subject: Subject) -> bool:
        counts = {len(each.places) for each in self._of_goods(subject)}
        return len(counts) == 1 and max(counts) <= FEW and not self._goods[0][subject].of_a_fight

    def _all_due(self, places: Sequence[Place]) -> bool:
        return all(is_due(place) for is_due, place in zip(self._is_due, places, strict=True))

    def _missing(self, subject: Subject) -> Iterator[Difference]:
        firsts = [each.places[0] for each in self._of_goods(subject)]
        if self._all_due(firsts):
            here = self._same_point(subject, self._goods[0], self._seen)
            message = "is missing: every good run has it"
            yield _difference(subject, message, here, firsts[0], absent=True)

    def _same_point(self, subject: Subject, having: Seen, lacking: Seen) -> Place:
        """Where the run that lacks a subject would have had it: after the last that both have."""
        place = having[subject].places[0]
        others = [other for other in lacking if other.source == subject.source]
        if subject.topic is Topic.ACTOR:
            return lacking[others[0]].places[0]._replace(text=f"no {subject.name}")
        pairs = [
            pair
            for other in others
            if other in having and other in self._steady
            for pair in zip(having[other].places, lacking[other].places, strict=False)
            if _number(pair[0]) < _number(place)
        ]
        first = place, lacking[others[0]].places[0]
        return max(pairs, key=lambda pair: _number(pair[0]), default=first)[1]

    def _changed_count(self, subject: Subject) -> Iterator[Difference]:
        goods, places = self._of_goods(subject), self._seen[subject].places
        usual, found = len(goods[0].places), len(places)
        if subject not in self._steady or max(found, usual) < 2 * min(found, usual):
            return
        message = f"occurs {_times(found)}, and {_times(usual)} in every good run"
        if found > usual:
            yield _difference(subject, message, places[usual], goods[0].places[-1])
        elif self._all_due([each.places[found] for each in goods]):
            yield _difference(subject, message, places[-1], goods[0].places[found], absent=True)

    def _is_fixed(self, subject: Subject, key: str) -> bool:
        """It has one value or a few words. A number that moves is a counter or a quantity."""
        values = self._goods[0][subject].values[key]
        most = 1 if any(value[-1:].isdigit() for value in values) else FEW
        unproven = len(self._goods) == 1 and any(map(_LOOKS_PASSING.search, values))
        varies = _field_family(subject, key) in self._varying_fields
        return len(values) <= most and not unproven and not varies

    def _changed_fields(self, subject: Subject) -> Iterator[Difference]:
        changes, all_values = [], []
        for key, usual in self._goods[0][subject].values.items():
            found = self._seen[subject].values.get(key, {})
            if (new := [v for v in found if v not in usual]) and self._is_fixed(subject, key):
                said = f"{key} is {new[0]}, not {' or '.join(usual)}"
                changes.append((found[new[0]], next(iter(usual.values())), said))
                all_values += [new[0], *usual]
        if changes:
            changes.sort(key=lambda change: _number(change[0]))
            here, good, _ = changes[0]
            message = "differs: " + "; ".join(
                said + f" (line {place.line})" * (place != here) for place, _, said in changes
            )
            chance = self._seen[subject].of_a_fight or all(map(_QUANTITY.fullmatch, all_values))
            yield _difference(subject, message, here, good)._replace(may_be_chance=chance)

    def _out_of_order(self) -> Iterator[Difference]:
        """Each line that comes before one that it follows in every good run."""
        lines = [s for s in self._seen if s in self._steady and s.topic is Topic.LINE]
        for index, early in enumerate(lines):
            for late in lines[index + 1 :]:
                if late.source == early.source and all(
                    _number(good[late].places[0]) < _number(good[early].places[0])
                    for good in self._goods
                ):
                    message = f"comes before `{late.name}`, and after it in every good run"
                    places = (seen[early].places[0] for seen in (self._seen, self._goods[0]))
                    yield _difference(early, message, *places)
                    break


def _field_family(subject: Subject, key: str) -> tuple[str, str]:
    """A field that varies in one line of a tag, or in one actor, is not trusted in the others."""
    return subject.family if subject.topic is Topic.LINE else subject.topic, key


def _number(place: Place) -> int:
    return place.line or 0


def _times(count: int) -> str:
    return {1: "once", 2: "twice", FEW + 1: f"over {FEW} times"}.get(count, f"{count} times")


def _difference(
    subject: Subject, what: str, here: Place, good: Place, *, absent: bool = False
) -> Difference:
    noun = "actor " * (subject.topic is Topic.ACTOR)
    message = f"{subject.source}: {noun}`{subject.name}` {what}"
    return Difference(subject.topic, subject.seat, message, here, good, subject.family, absent)
