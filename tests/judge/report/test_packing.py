import hashlib
import zipfile

import pytest

from judge.cli import main
from judge.report.writing import REPORTS
from tests.runner.playing import call, play, rejudge


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


@pytest.fixture(scope="module")
def pack(passing, tmp_path_factory):
    path = tmp_path_factory.mktemp("pack") / "for review.zip"
    assert rejudge(passing.folder, "--pack", path)[0] == 0
    return path


def test_a_pack_is_judged_as_its_run_was(passing, pack):
    assert rejudge(pack) == (0, passing.report)
    assert list(pack.parent.iterdir()) == [pack]


def test_the_manifest_has_every_other_member(pack):
    files = members(pack)
    listed = files.pop("MANIFEST.sha256").decode().splitlines()
    assert {f"{hashlib.sha256(data).hexdigest()}  {n}" for n, data in files.items()} == {*listed}
    assert files.keys() > {*REPORTS, "journal.jsonl", "hold-and-downs_0.mp4"}


@pytest.mark.parametrize("change", ["altered", "missing"])
@pytest.mark.parametrize("name", ["relay.log", "report.md", "hold-and-downs_1.mp4", "PACK.txt"])
def test_a_changed_member_is_never_a_pass(name, change, pack, tmp_path):
    files = members(pack)
    data = files.pop(name)
    changed = files | ({name: data + b"\n"} if change == "altered" else {})
    code, stdout, _ = call(main, zipped(tmp_path / "changed.zip", changed))
    assert code == 4
    assert f"{name} {'was' if change == 'altered' else 'is'} {change}" in stdout


@pytest.mark.parametrize("manifest", [{}, {"MANIFEST.sha256": b""}])
def test_a_pack_without_its_hashes_is_never_a_pass(manifest, pack, tmp_path):
    files = members(pack)
    del files["MANIFEST.sha256"]
    assert rejudge(zipped(tmp_path / "changed.zip", files | manifest))[0] == 4


def test_an_unzipped_pack_is_checked_too_and_cannot_be_packed_again(pack, tmp_path):
    folder = tmp_path / "run"
    with zipfile.ZipFile(pack) as archive:
        archive.extractall(folder)
    assert [rejudge(folder, *flags)[0] for flags in (["--check", "coop"], [])] == [0, 0]
    (folder / "relay.log").write_bytes((folder / "relay.log").read_bytes() + b"\n")
    assert rejudge(folder)[0] == 4
    assert "a pack already" in call(main, folder, "--pack")[2]


def test_minidumps_stay_behind(tmp_path):
    folder = play([{"do": "boot"}, {"do": "crash"}], tmp_path, "--no-video").folder
    (dump,) = folder.glob("*.dmp")
    call(main, "--pack", folder)
    files = members(folder.with_name(f"{folder.name}.zip"))
    assert not any(data.startswith(b"MDMP") for data in files.values())
    assert f"Left out: {dump.name}" in files["PACK.txt"].decode()
    assert dump.exists()
    assert rejudge(f"{folder}.zip")[1]["status"] == "crash"


def test_an_existing_file_is_not_replaced(passing, tmp_path):
    (tmp_path / "old.zip").write_bytes(b"evidence")
    code, _, error = call(main, passing.folder, "--pack", tmp_path / "old.zip")
    assert (code, "exists" in error) == (2, True)
    assert (tmp_path / "old.zip").read_bytes() == b"evidence"
