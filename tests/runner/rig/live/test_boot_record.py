from dataclasses import replace
from types import SimpleNamespace

from runner.rig.live.boot_record import SequentialBootsRecord


def test_it_holds_for_one_pc_and_one_game(config, tmp_path, monkeypatch):
    config.state.mkdir(parents=True)
    (game := tmp_path / "game.exe").write_bytes(b"1.0.0.10")
    record = SequentialBootsRecord(config)
    assert not record.holds()
    record.write(SimpleNamespace(exe=lambda: str(game)))
    assert SequentialBootsRecord(config).holds()

    assert not SequentialBootsRecord(replace(config, game_dir=tmp_path)).holds()
    with monkeypatch.context() as patched:
        patched.setattr("platform.node", lambda: "another PC")
        assert not record.holds()
    game.write_bytes(b"1.0.0.11, updated")
    assert not record.holds()
    record.path.write_text("[cut")
    assert not record.holds()
