import shutil

import pytest

from tools import docs


@pytest.fixture
def page(tmp_path):
    for name in docs.PAGES:
        shutil.copy(docs.DOCS / name, tmp_path)
    return tmp_path / "run-folder.md"


def test_the_generated_parts_are_current():
    assert docs.main(["--check"]) == 0


def test_a_stale_page_is_named_and_then_rewritten(page, capsys):
    current = page.read_bytes()
    page.write_bytes(current.replace(b"`endsRun`, ", b""))
    assert docs.main(["--check"], page.parent) == 1
    assert "run-folder.md is stale" in capsys.readouterr().out
    assert page.read_bytes() != current
    assert docs.main([], page.parent) == 0
    assert page.read_bytes() == current


def test_a_page_that_lost_its_marks_is_left_alone(page):
    page.write_text("prose")
    with pytest.raises(SystemExit, match="needs these two lines"):
        docs.main([], page.parent)
    assert page.read_text() == "prose"
