from pathlib import Path

import pytest

from runner.rig.config import SAVE_FOLDER, choose_rig, find_checkout
from runner.rig.interface import RigUnavailable
from scenarios.game.overrides import Overrides


@pytest.fixture
def checkout(tmp_path):
    (tmp_path / "mod/tools/kh2ctl").mkdir(parents=True)
    return tmp_path / "mod"


def configured(folder, text, encoding="utf-8"):
    (folder / "rig.yaml").write_bytes(text.encode(encoding))
    return choose_rig(None, folder, [])


def test_away_from_any_rig_the_run_is_simulated(tmp_path):
    assert choose_rig(None, tmp_path, [Path("a.json")]) is None
    assert find_checkout(tmp_path) is None


def test_a_checkout_above_needs_no_configuration(checkout):
    config = choose_rig(None, checkout / "tools/kh2ctl", [])
    assert config.checkout == checkout
    assert config.kh2ctl == (str(checkout / "build/tools/kh2ctl/Release/kh2ctl.exe"),)
    assert config.relay == (str(checkout / "build/Release/kh2coop_server.exe"),)
    assert (config.boots, config.reads, config.clips) == ("auto", "direct", "auto")


def test_rig_state_alone_marks_a_checkout(tmp_path):
    (tmp_path / "build/rig").mkdir(parents=True)
    assert find_checkout(tmp_path / "build") == tmp_path


def test_simulated_can_be_asked_for_beside_a_broken_rig_file(checkout):
    (checkout / "rig.yaml").write_text("[", encoding="utf-8")
    assert choose_rig("simulated", checkout, []) is None


def test_a_scenario_in_a_checkout_needs_the_option(checkout, tmp_path):
    files = [Path("mod/tools/a.json")]
    with pytest.raises(RigUnavailable, match="--rig"):
        choose_rig(None, tmp_path, files)
    assert choose_rig("live", tmp_path, files).checkout == checkout


@pytest.mark.parametrize("option", ["live", "absent.yaml", "simulate", ""])
def test_a_rig_that_is_not_there_is_never_simulated(tmp_path, option):
    with pytest.raises(RigUnavailable, match="--rig"):
        choose_rig(option, tmp_path, [])


@pytest.mark.parametrize("name", ["rig.yml", "rig.yaml.txt"])
def test_a_misnamed_rig_file_is_not_passed_over(tmp_path, name):
    (tmp_path / name).touch()
    with pytest.raises(RigUnavailable, match="rename"):
        choose_rig(None, tmp_path, [])


def test_paths_start_at_the_file_and_programs_at_the_checkout(checkout, tmp_path):
    folder = tmp_path / "my rigs"
    folder.mkdir()
    (folder / "fake.py").touch()
    (folder / "a.yaml").write_text(
        "checkout: ../mod\nkh2ctl: [python, fake.py, --port, 7]\nrelay: bin/relay\n"
        "protected: game\nsteps: my.py\ndll:\nreads: kh2ctl\n",
        encoding="utf-8",
    )
    config = choose_rig("my rigs/a.yaml", tmp_path, [])
    assert config.kh2ctl == ("python", str(folder / "fake.py"), "--port", "7")
    assert config.relay == (str(folder / "bin/relay"),)
    assert config.avatarctl == (str(checkout / "build/Release/avatarctl.exe"),)
    assert config.protected == (folder / "game",)
    assert (config.steps, config.dll, config.reads) == (folder / "my.py", None, "kh2ctl")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_notepad_saves_it(tmp_path, encoding):
    config = configured(tmp_path, "saves: new\\téléchargés\r\nboots: Overlapped\r\n", encoding)
    assert (config.saves, config.boots) == (tmp_path / "new/téléchargés", "overlapped")


def test_overrides_are_given_by_name(tmp_path):
    text = (
        "addresses: {save: 0x9A9930, actor.team: '0x4E0'}\nchannel_versions: {downed: 8}\n"
        "player_defaults:\n  PROFILE: 0x54\n  KH2COOP_FRIENDLY_FIRE:\n"
    )
    assert configured(tmp_path, text).overrides == Overrides(
        {"SAVE": 0x9A9930, "actor.TEAM": 0x4E0},
        {"downed": 8},
        {"KH2COOP_PROFILE": "0x54", "KH2COOP_FRIENDLY_FIRE": None},
    )


@pytest.mark.parametrize("text", ["", "# nothing yet\n"])
def test_every_key_is_optional(checkout, text):
    assert configured(checkout / "tools", text).checkout == checkout


@pytest.mark.parametrize("documents", ["OneDrive/Documents", "Documents"])
def test_the_saves_are_found_in_the_users_documents(checkout, monkeypatch, tmp_path, documents):
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    (tmp_path / documents / SAVE_FOLDER).mkdir(parents=True)
    assert choose_rig(None, checkout, []).saves == tmp_path / documents / SAVE_FOLDER


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("protect: [a]", "Did you mean 'protected'"),
        ("game-dir: a", "Did you mean 'game_dir'"),
        ("zzz: a", "Keys: checkout"),
        ("saves: a\nsaves: b", "saves: this key is given twice"),
        ("reads: fast", "reads: expected direct or kh2ctl"),
        ("saves: [a, b]", "saves: expected a path"),
        ("kh2ctl: []", "kh2ctl: expected a path"),
        ("kh2ctl: [a, on]", "single quotes"),
        ('saves: "D:\\new\\table"', "single quotes"),
        ('saves: "C:\\Users\\me"', "single quotes"),
        ("addresses: {sav: 1}", "unknown name 'sav'; did you mean 'SAVE'"),
        ("addresses: {SAVE: -1}", "SAVE: expected a number"),
        ("addresses: {SAVE: 9A9930}", "SAVE: expected a number"),
        ("addresses: 0x9A9930", "expected indented lines"),
        ("channel_versions: {downed: true}", "downed: expected a number"),
        ("player_defaults: {A: [1]}", "expected a switch and its value"),
        ("playerDefaults: {}", "Did you mean 'player_defaults'"),
        ("saves:D:/saves", "space after the colon"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, cause):
    with pytest.raises(RigUnavailable, match=rf"rig\.yaml: .*{cause}"):
        configured(tmp_path, text)
