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
SAMPLED_BLOCKS = 16  # one in so many, and the last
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
        bare = word.strip("(),:;")
        key, equals, value = bare.partition("=")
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
    """Every line of a rare head. Of a frequent one, each new shape, and a sample of the rest.

    A shape is a line without its digits. Python never sees the other lines one by one.
    """
    read, shapes_of, known = Counter[bytes](), Counter[bytes](), set[bytes]()
    for number, (before, data) in enumerate(log.blocks()):
        shapes = data.translate(None, _HEX_DIGITS).split(b"\n")[:-1]
        wanted = set(shapes)
        if number % SAMPLED_BLOCKS and before + len(shapes) < log.end.lines:
            wanted -= known
        rare, sampled = set[bytes](), set[bytes]()
        for shape in sorted(wanted):
            head = shape[:HEAD_BYTES]
            if read[head] < FREQUENT:
                rare.add(shape)
            elif shape in known or shapes_of[head] < MOST_SHAPES:
                shapes_of[head] += shape not in known
                sampled.add(shape)
        known |= sampled
        chosen = list(compress(count(), map(rare.__contains__, shapes))) if rare else []
        read.update(shapes[index][:HEAD_BYTES] for index in chosen)
        chosen += (len(shapes) - 1 - shapes[::-1].index(shape) for shape in sampled)
        lines = data.split(b"\n") if chosen else []
        for index in sorted(chosen):
            yield Line(log.name, before + index + 1, decode(lines[index]).rstrip("\r"))
