"""Split any log line into its kind and its fields, knowing nothing of what it means."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import compress, count
from typing import NamedTuple

from judge.evidence.lines.grammar import LONGEST_LINE
from judge.evidence.log import Line, Log, decode

FREQUENT = 200  # lines of one head, after which its lines are only sampled
MOST_SHAPES = 50  # of one frequent head
HEAD_BYTES = 24
_HEX_DIGITS = b"0123456789ABCDEF"
_TAG = re.compile(r"\[[A-Za-z][\w -]{0,30}\]")
_HAS_DIGIT = re.compile(r"\d").search
_HAS_LETTER = re.compile(r"[^\W\d]").search
_WORD = re.compile(r"[A-Za-z][A-Za-z_-]+")


class SplitLine(NamedTuple):
    tag: str
    kind: str  # its tag and plain words
    fields: Mapping[str, str]  # each `key=value`, and each number by the word before it


def split_line(text: str) -> SplitLine:
    text = text[:LONGEST_LINE]
    tag = _TAG.search(text, 0, 64)  # it may follow a time or a line number
    words, fields, label = [tag[0]] if tag else [], dict[str, str](), ""
    for index, word in enumerate(text[tag.end() if tag else 0 :].split()):
        key, equals, value = word.partition("=")
        bare = word.strip("(),:;")
        if equals:
            fields.setdefault(key, value)
            if index == 0:  # as `site=load` or `role=host`, it says what the line is
                words.append(word if _WORD.fullmatch(value) else key)
        elif _HAS_DIGIT(word):
            fields.setdefault(label, bare)
        elif _HAS_LETTER(word):
            words.append(bare)
        label = "" if equals or not bare.isalpha() else bare
    fields.pop("", None)
    return SplitLine(tag[0] if tag else "", " ".join(words), fields)


def telling_lines(log: Log) -> Iterator[Line]:
    """Every line of a rare head. Of a frequent one, each block's last line of each shape.

    A line's shape is its text without digits. Python never sees the other lines one by one.
    """
    read, shapes_of = Counter[bytes](), dict[bytes, set[bytes]]()
    for before, data in log.blocks():
        shapes = data.translate(None, _HEX_DIGITS).split(b"\n")[:-1]
        rare, chosen = set[bytes](), set[int]()
        for shape, last in dict(zip(shapes, count())).items():
            known = shapes_of.setdefault(head := shape[:HEAD_BYTES], set())
            if read[head] < FREQUENT:
                rare.add(shape)
            elif shape in known or len(known) < MOST_SHAPES:
                known.add(shape)
                chosen.add(last)
        for index in compress(count(), map(rare.__contains__, shapes)) if rare else ():
            read[shapes[index][:HEAD_BYTES]] += 1
            chosen.add(index)
        lines = data.split(b"\n")
        for index in sorted(chosen):
            yield Line(log.name, before + index + 1, decode(lines[index]).rstrip("\r"))
