from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from judge.evidence import outline
from judge.evidence.outline import clue_to, outline_of

LINE = st.lists(st.sampled_from([b"[", b"]", b"] ", b" ", b"x", b"y-", b"a", b"7", b"="]))


@settings(max_examples=500, derandomize=True, deadline=None)
@given(st.lists(LINE.map(b"".join), max_size=4), st.integers(0, 30), st.integers(0, 6))
def test_text_that_is_there_is_never_ruled_out(lines, longest, head_bytes):
    with patch.multiple(outline, LONGEST=longest, HEAD_BYTES=head_bytes):
        summary, count = outline_of(b"".join(line + b"\n" for line in lines))
        assert count == len(lines)
        for line in lines:
            for end in range(len(line) + 1):
                assert all(summary.may_hold(clue_to(line[start:end])) for start in range(end))


def test_a_tagged_line_is_ruled_out_however_the_lines_end():
    words = [str(n).translate(str.maketrans("0123456789", "ghijklmnop")) for n in range(9000)]
    absent = [clue_to(text) for text in (b"[log] quit", b"[hit] ", b"untagged")]

    def ruled_out(line):
        summary, _ = outline_of(
            "".join(map(line.format, range(9000), words, strict=False)).encode()
        )
        return [not summary.may_hold(clue) for clue in absent]

    assert ruled_out("[log] step n={0}\n") == [True, True, False]
    assert ruled_out("[log] step frame={0} and then {1}\n") == [True, True, False]
    assert ruled_out("[{1}]\n") == [False, False, False]
