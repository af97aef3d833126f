from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from judge.evidence import log as log_module
from judge.evidence import outline
from judge.evidence.log import Log, LogFile, Position

PIECES = st.lists(
    st.sampled_from(
        [b"a", b"ab", b"b ", b"1", b"[", b"x", b"X", b"]", b"\n", b"\r\n", b"\xff", "é".encode()]
    )
)
TEXTS = st.sampled_from(["", "a", "ab", "a1a", "1", "é", "a\n", "Xa", "[x", "[x]", "x[", "][1x"])


@settings(max_examples=1000, derandomize=True, deadline=None)
@given(st.lists(PIECES.map(b"".join), max_size=6), TEXTS, st.sampled_from([0, 2, 4, 99]))
def test_a_growing_log_answers_as_rereading_it_would(writes, text, longest):
    with patch.object(log_module, "BLOCK_BYTES", 8), patch.object(outline, "LONGEST", longest):
        data = bytearray()
        file = LogFile("game", lambda offset, length: bytes(data[offset : offset + length]))
        seen = []
        for written in writes:
            data += written
            whole = data.decode("utf-8", "replace").replace("\r\n", "\n")
            seen.append((Log(file, file.end()), whole))
            for log, expected in seen:  # earlier views must not see later lines
                *finished, tail = expected.split("\n")
                lines = [*finished, tail] if tail else finished
                assert log.text() == expected
                assert log.count(text) == sum(text in line for line in lines)
                assert (
                    log.after(1).count("a") == sum("a" in line for line in lines[1:])
                    or not finished
                )
                found = [(line.number, line.text) for line in log.find("a")]
                assert found == [(n, line) for n, line in enumerate(finished, 1) if "a" in line]
                assert log.last_number("a") == (found[-1][0] if found else 0)
                skimmed = sum(map(len, log.after(1).skim("a")))
                assert skimmed == sum(line.count("a") for number, line in found if number > 1)


def test_a_log_that_has_lost_its_end_is_not_whole():
    assert Log(LogFile.of("game", b"a\nb\n"), Position(2)).is_whole
    assert not Log(LogFile.of("game", b"a\nb"), Position(2)).is_whole
    assert not Log(LogFile.of("game", b"a\nb"), Position(1, tail=2)).is_whole
