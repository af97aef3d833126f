"""The lines that one build is known to log, and what a search asks for that they lack."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from scenarios.log_lines.documented import DOCUMENTED_LINES, LOG_TAGS
from scenarios.log_lines.form import SLOT, VALUE, LineForm
from scenarios.log_lines.search import GAP, SoughtLine

SLIP_LIKENESS = 0.85


class Lack(NamedTuple):
    """The first tag, word or key of a sought line that no known line has there."""

    sought: SoughtLine
    word: str
    nearest: str

    def __str__(self) -> str:
        where = "" if self.word == str(self.sought) else f" in `{self.sought}`"
        nearest = f" (the nearest is `{self.nearest}`)" if self.nearest else ""
        return f"`{self.word}`{where}{nearest}"


def _nearest(word: str, words: Iterable[str], count: int = 1) -> list[str]:
    return get_close_matches(word, sorted(set(words)), count, cutoff=0)


def _has_key(keys: frozenset[str], key: str) -> bool:
    return key in keys or (key[0] == GAP and any(each.endswith(key[1:]) for each in keys))


class KnownLines:
    def __init__(self, forms: Iterable[LineForm]) -> None:
        self._forms = list(dict.fromkeys(forms))
        loose = [form for form in self._forms if not form.tag]
        fillings = {form.head.removesuffix(" ") for form in loose}
        self._fillings = {"", VALUE, *fillings, *map(str.strip, fillings)}
        self._loose_text = "\n".join(form.text for form in loose)
        self._loose_keys = frozenset(key for form in loose for key in form.keys)

    def has(self, sought: SoughtLine) -> bool:
        return self.lack(sought) is None

    def lack(self, sought: SoughtLine) -> Lack | None:
        forms = self._forms
        if sought.tag:
            if not (tagged := self._tagged(sought)):
                tags = (f"[{form.tag}]" for form in forms if form.tag not in ("", SLOT))
                return Lack(sought, f"[{sought.tag}]", "".join(_nearest(f"[{sought.tag}]", tags)))
            if not (forms := self._headed(tagged, sought.head)):
                return self._lack_in_head(sought, tagged)
            if any(form.is_open for form in forms):
                return None
        elif lack := self._lack_in_words(sought):
            return lack
        return self._lack_in_keys(sought, forms)

    def _tagged(self, sought: SoughtLine) -> list[LineForm]:
        """A format whose tag is a slot counts only by its own words, or it would fit anything."""
        slotted = (form for form in self._forms if form.tag == SLOT and SLOT not in form.head)
        fitting = self._headed(slotted, sought.head) if sought.tag in self._fillings else []
        return [*(form for form in self._forms if form.tag == sought.tag), *fitting]

    def _headed(self, forms: Iterable[LineForm], head: str) -> list[LineForm]:
        return [
            form
            for form in forms
            if self._begins(head, form.head) or (form.is_open and head.startswith(form.head))
        ]

    def _begins(self, text: str, head: str) -> bool:
        """Whether `head`, with its slots filled, can begin with `text`."""
        fixed, slot, rest = head.partition(SLOT)
        if fixed.startswith(text):
            return True
        if not slot or not text.startswith(fixed):
            return False
        text = text.removeprefix(fixed)
        return any(
            filling.startswith(text)
            or (text.startswith(filling) and self._begins(text.removeprefix(filling), rest))
            for filling in self._fillings
        )

    def _lack_in_head(self, sought: SoughtLine, tagged: Sequence[LineForm]) -> Lack:
        start = word = ""
        for word in re.findall(r"[^ ]+ ?", sought.head):
            if not self._headed(tagged, start + word):
                break
            start += word
        heads = [form.head for form in self._headed(tagged, start)]
        words = " ".join([*heads, *self._fillings]).split()
        ranked = _nearest(word.strip(), words, len(words) + 1)
        fitting = (
            each for each in ranked if self._headed(tagged, start + each + " " * ("=" not in each))
        )
        return Lack(sought, word.strip(), next(fitting, ""))

    def _lack_in_words(self, sought: SoughtLine) -> Lack | None:
        """Text with no tag may be a value, so it counts only if it is like a documented line."""
        phrase = sought.head.strip()
        if not phrase or self._holds(phrase):
            return None
        length = len(phrase.split())
        phrases = {each for line in DOCUMENTED_LINES for each in _phrases(line, length)}
        for meant in get_close_matches(phrase, sorted(phrases), 1, SLIP_LIKENESS):
            return Lack(sought, phrase, meant if self._holds(meant) else "")
        return None

    def _holds(self, phrase: str) -> bool:
        words = phrase.split()
        in_no_filling = [word for word in words if word not in self._loose_text]
        return any(
            all(word in line for word in (in_no_filling if SLOT in line else words))
            for line in (f"[{form.tag}] {form.text}" for form in self._forms)
        )

    def _lack_in_keys(self, sought: SoughtLine, forms: Sequence[LineForm]) -> Lack | None:
        choices = [
            form.keys | self._loose_keys if form.takes_suffix else form.keys for form in forms
        ]
        lacking = [[key for key in sought.keys if not _has_key(keys, key)] for keys in choices]
        fewest = min(lacking, key=len, default=sought.keys)
        if not fewest:
            return None
        word = f"{fewest[0].removeprefix(GAP)}="
        likely = (keys for keys, lacks in zip(choices, lacking, strict=True) if lacks == fewest)
        others = {f"{key}=" for keys in likely for key in keys} - {word}
        return Lack(sought, word, "".join(_nearest(word, others)))


def _phrases(line: str, length: int) -> Iterator[str]:
    words = [word for word in line.split() if not word.endswith("=")]
    return (" ".join(words[start : start + length]) for start in range(len(words) - length + 1))


def has_tags_of_the_mod(formats: Iterable[str]) -> bool:
    return any(LineForm.of(each).tag in LOG_TAGS for each in formats if "[" in each)


@lru_cache(maxsize=16)
def known_lines(formats: tuple[str, ...] = (), declared: tuple[str, ...] = ()) -> KnownLines:
    """With no formats of the build's own, the documented lines stand in."""
    forms = map(LineForm.of, formats or DOCUMENTED_LINES)
    return KnownLines([*forms, *map(LineForm.declared, declared)])
