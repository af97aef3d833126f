"""Which searches a build can satisfy, going by its format strings or by the documented lines."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scenarios.log_lines.build import Build

FORMATS = (
    "[lamp] lit frame=%u actor=%llX",
    "[lamp] %s epoch=%u why=%s",
    "[lamp] wick %u trimmed%s",
    "[warp] load complete serial=%u room=%02X/%02X",
    "[puppet %d] frame %u motion %d -> %d actor=%p",
    "[%s] event seq=%llu",
    "turned on",
    "turned off",
    " (by hand, tries=2)",
    "wick-trace",
    "[%s] %s",
    "wrap",
)
LAMP = Build(FORMATS)


def lack(build, pattern):
    unknown = build.cannot_match(getattr(pattern, "pattern", pattern), not isinstance(pattern, str))
    return unknown and unknown.message


@pytest.mark.parametrize(
    "pattern",
    [
        "",
        "[lamp]",
        "[lamp] li",
        "[lamp] lit fra",
        "[lamp] lit frame=7 actor=7FF6",
        "[lamp] turned off epoch=3 why=any words at all",
        "[lamp] turned o",
        "[lamp] wick 2 trimmed (by hand, tries=",
        "[puppet 1] frame 30 motion -1 -> 4",
        "[wick-trace] event seq=",
        "turned on epoch=",
        "amp] lit",
        "oom=02/14",
        "P_EX110",
        "ERROR",
        re.compile(r"\[lamp\]\s+lit\b.*actor=(?P<a>\w+)"),
        re.compile(r"\[lamp\] (?:lit|doused) "),
        re.compile(r"\[lamp\] lit(?:ten)? (?!colour=)"),
        re.compile(r"\[lamp\] lit .*(?: colour=\d+)?"),
        re.compile(r"\[lamp\] lit[\s\S]*serial=\d+"),
        re.compile(r"\[lamp\] lit.*\n.*serial="),
        re.compile(r"(?s)\[lamp\] lit.*serial="),
        re.compile(r"(?i)\[LAMP\] LIT"),
        re.compile(r"\[l[ae]mp\] \w+ epoch=\d"),
        re.compile(r"\[puppet \d\] frame \d+ motion"),
    ],
    ids=str,
)
def test_a_search_that_the_build_can_satisfy_is_not_doubted(pattern):
    assert lack(LAMP, pattern) is None


@pytest.mark.parametrize(
    ("pattern", "word", "nearest"),
    [
        ("[wrap] load complete", "[wrap]", "[warp]"),
        ("[lamp] lti", "lti", "lit"),
        ("[lamp] li ", "li", "lit"),
        ("[lamp] turned of epoch=", "of", "off"),
        ("[lamp] lit frame=7 actr=", "actr=", "actor="),
        ("[lamp] lit epoch=", "epoch=", "frame="),
        ("[puppet 0] frame 3 moton", "moton", "motion"),
        ("load compete serial=", "load compete", "load complete"),
        ("serail=4", "serail=", "serial="),
        (re.compile(r"\[lamp\] lit [^\n]*actr=(?P<a>\w+)"), "actr=", "actor="),
        (re.compile(r"(?m)^\[lamp\] (?:lti|doused) "), "lti", "lit"),
        (re.compile(r"\[lamp\] lit[\s\S]*?\[warp\] laod"), "laod", "load"),
    ],
    ids=str,
)
def test_a_slip_is_named_with_the_nearest_real_word(pattern, word, nearest):
    message = lack(LAMP, pattern)
    assert f"has no line with `{word}`" in message
    assert message.endswith(f"(the nearest is `{nearest}`)")


def test_a_builds_own_formats_replace_the_documented_lines():
    for search in ("[enemy-target] forward ", "unpinned start"):
        assert lack(Build(), search) is None
        assert lack(LAMP, search)
    assert "add it to `lines`" in lack(Build(), "[lamp] lit")


def test_a_declared_line_may_have_any_fields_but_vouches_for_no_other_line():
    build = Build(declared=("[lamp] turned on",))
    assert lack(build, "[lamp] turned on colour=3") is None
    assert "`off`" in lack(build, "[lamp] turned off")


def test_a_regex_that_only_the_regex_package_reads_is_not_doubted():
    assert LAMP.cannot_match(r"\[lamp\] \p{Ll}+ colour=", True) is None


@given(st.text(r"[]()|\.*+?=%s #lampit01" + "\n\0", max_size=30), st.booleans())
def test_any_pattern_gets_an_answer_and_a_build_can_log_its_own_text(pattern, is_regex):
    LAMP.cannot_match(pattern, is_regex)
    line = "[lamp] turned off epoch=12 why=done"
    assert lack(LAMP, line[len(pattern) % 9 : 9 + len(pattern)]) is None
