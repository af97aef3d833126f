import pytest


@pytest.fixture(scope="session")
def flagship(sound_run):
    """The folder of a run that passed."""
    return sound_run("net_prologue_mansion_axel_form").folder
