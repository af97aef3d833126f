"""A simulated run in each journal format stays readable. The folders are never rewritten."""

import shutil
from pathlib import Path

import pytest

from tests.runner.playing import rejudge

FORMATS = sorted((Path(__file__).parent / "formats").iterdir())


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_a_folder_in_each_format_opens_whole(folder, tmp_path):
    code, report = rejudge(shutil.copytree(folder, tmp_path / "run"))
    assert (code, report["status"], report["seconds"]) == (0, "pass", pytest.approx(100, abs=0.1))
    assert len(report["steps"]) == 13
    judged = {check["name"]: check["status"] for check in report["checks"]}
    assert judged["hp"] == judged["save-identity"] == "pass"
