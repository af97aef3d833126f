"""What is refused with no Dask and no connection."""

import socket

import pytest

import runner.cli
import runner.cluster.cli
from runner.cluster.endpoint import BadEndpoint, Endpoint
from runner.cluster.transfer import CHUNK_BYTES, download_run
from runner.rig.interface import RigError
from tests.runner.playing import call


@pytest.fixture(autouse=True)
def away_from_real_results(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("localhost", "tcp://127.0.0.1:8786"),
        (" tcp://127.0.0.1:9000/ ", "tcp://127.0.0.1:9000"),
        ("[::1]:9000", "tcp://[::1]:9000"),
    ],
)
def test_loopback_needs_no_keys(typed, meant):
    assert str(Endpoint.parse(typed, None)) == meant


@pytest.mark.parametrize(
    "typed", ["rig.invalid", "127.0.0.1.invalid", "tls://127.0.0.1", "ws://127.0.0.1", ":1", "a:b"]
)
def test_nothing_else_is_taken_without_keys(typed):
    with pytest.raises(BadEndpoint):
        Endpoint.parse(typed, None)


@pytest.mark.parametrize(
    ("main", "args"),
    [
        (runner.cli.main, ["a.json", "--scheduler"]),
        (runner.cluster.cli.main, ["worker"]),
        (runner.cluster.cli.main, ["scheduler"]),
    ],
)
def test_beyond_loopback_is_refused_before_any_socket_is_made(main, args, monkeypatch):
    for name in ("socket", "getaddrinfo"):
        monkeypatch.setattr(socket, name, lambda *_, **__: pytest.fail("it used the network"))
    code, _, stderr = call(main, *args, "tcp://rig.invalid:8786")
    assert code == 2
    assert "mutual TLS is required" in stderr


def test_keys_must_all_be_there_and_usable(tmp_path):
    (tmp_path / "ca.pem").write_bytes(b"not a certificate")
    with pytest.raises(BadEndpoint, match=r"needs cert\.pem, key\.pem"):
        Endpoint.parse("127.0.0.1", tmp_path)
    (tmp_path / "cert.pem").touch()
    (tmp_path / "key.pem").touch()
    with pytest.raises(BadEndpoint, match="cannot be used"):
        Endpoint.parse("127.0.0.1", tmp_path)


@pytest.mark.parametrize("flags", ["--seed 0", "--jobs 2", "--rig simulated", "--hold-on-failure"])
def test_flags_for_this_pc_are_refused(flags):
    code, _, stderr = call(runner.cli.main, "a.json", "--scheduler", "localhost", *flags.split())
    assert code == 2
    assert "cannot be used on the workers" in stderr


@pytest.mark.parametrize(
    "name", ["../x", "/x", "a/../../x", "..\\x", "C:x", "a:b", "nul", "", ".. "]
)
def test_a_file_name_cannot_leave_its_folder(tmp_path, name):
    (folder := tmp_path / "run").mkdir()
    with pytest.raises(RigError):
        download_run(["journal.jsonl", name], lambda *_: b"data", folder)
    assert list(tmp_path.rglob("*")) == [folder]


def test_files_of_any_size_arrive_whole(tmp_path):
    files = {"empty": b"", "deep/é.mp4": b"a" * CHUNK_BYTES, "long": b"b" * CHUNK_BYTES + b"end"}
    download_run(files, lambda name, offset: files[name][offset:][:CHUNK_BYTES], tmp_path)
    assert all((tmp_path / name).read_bytes() == data for name, data in files.items())
