import shutil

import pytest

from tests.runner.playing import play

FLAGSHIP = "net_prologue_mansion_axel_form.json"


@pytest.fixture(scope="package")
def passing(tmp_path_factory):
    played = play(FLAGSHIP, tmp_path_factory.mktemp("passing #1 é"))
    assert played.code == 0, played.output
    return played


@pytest.fixture(scope="package")
def failing(tmp_path_factory):
    played = play(FLAGSHIP, tmp_path_factory.mktemp("failing"), "--fault", "form-row-write")
    assert played.code == 1, played.output
    return played


@pytest.fixture
def copy(passing, tmp_path):
    return shutil.copytree(passing.folder, tmp_path / "run")
