import os

import pytest

from tests.needs import SHARED
from tests.sound_runs import SoundRuns


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests marked slow")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: takes long; runs only with --slow")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--slow"):
        for item in items:
            if "slow" in item.keywords:
                item.add_marker(pytest.mark.skip(reason="slow: run with --slow"))


@pytest.fixture(scope="session")
def shared():
    """The reference material beside the checkout. Without it there is nothing to install."""
    if not SHARED.is_dir():
        pytest.skip("../shared, with the users' sample files, is not beside this checkout")
    return SHARED


@pytest.fixture(scope="session")
def sound_run(tmp_path_factory, request):
    """Gives a copy of a scenario's passing run."""
    base = tmp_path_factory.getbasetemp()
    is_worker = hasattr(request.config, "workerinput")
    return SoundRuns(base.parent if is_worker else base, lambda: tmp_path_factory.mktemp("sound"))


@pytest.fixture(autouse=True)
def no_mod_switches(monkeypatch):
    for name in [name for name in os.environ if name.upper().startswith("KH2COOP_")]:
        monkeypatch.delenv(name)
