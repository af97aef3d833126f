import pytest

from tests.runner.playing import play

FLAGSHIP = "net_prologue_mansion_axel_form"


@pytest.fixture(scope="session")
def flagship(tmp_path_factory):
    """The folder of a run that passed."""
    played = play(FLAGSHIP, tmp_path_factory.mktemp("flagship"), "--no-video")
    assert played.code == 0, played.output
    return played.folder
