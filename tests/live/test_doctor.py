import pytest

import runner.cli
from runner.doctor.probes import PROBES
from tests.runner.playing import call


def subjects(output, word):
    lines = [line.split(maxsplit=1) for line in output.splitlines() if line.startswith(word)]
    return [finding.partition(":")[0] for _, finding in lines]


def test_a_sound_rig_is_checked_without_a_game(desk):
    played = desk.run("--doctor")
    assert (played.code, desk.starts("game")) == (0, [])
    assert {"kh2ctl", "saves", "lock", "games"} <= set(subjects(played.output, "ok"))


def test_an_unbuilt_checkout_is_told_everything_and_boots_nothing(tmp_path, monkeypatch):
    (tmp_path / "tools/kh2ctl").mkdir(parents=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    code, output, _ = call(runner.cli.main, "--doctor", "--boot")
    assert (code, subjects(output, "PROBLEM")) == (
        3,
        ["kh2ctl", "relay", "runtime", "saves", "dll"],
    )
    assert "Build it, or set 'kh2ctl' in rig.yaml" in output
    assert not (tmp_path / "build/scenarios").exists()


def test_without_a_rig_there_is_nothing_to_pass(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code, _, error = call(runner.cli.main, "--doctor")
    assert code == 3
    assert "no rig.yaml and no mod checkout" in error


@pytest.mark.slow
def test_a_boot_tries_everything_and_names_only_what_differs(desk):
    desk.standins.misbehave("kh2ctl dump", "garbage")
    desk.standins.misbehave("avatarctl", "die")
    played = desk.run("--doctor", "--boot")
    spoilt = ["dump", "avatarctl peek"]
    assert (played.code, subjects(played.output, "PROBLEM")) == (3, spoilt)
    assert {*PROBES, "overlapped boots"} - set(subjects(played.output, "ok")) == set(spoilt)
    assert "SAVE bytes equal those of kh2ctl peek" in played.output


@pytest.mark.slow
def test_a_moved_address_is_not_approved(desk_with):
    played = desk_with("--moved=OWN_PLAYER=0x2A10610").run("--doctor", "--boot")
    assert (played.code, "OWN_PLAYER (0x2A105D0) holds 0x0" in played.output) == (3, True)
