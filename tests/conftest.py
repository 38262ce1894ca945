"""Settings for every test: seeded property tests, and no display or sound device."""

import os
from importlib.util import find_spec

import pytest
from hypothesis import settings

from tests.systems import state_variables

os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["SDL_AUDIODRIVER"] = "dummy"

if not (find_spec("playwright") or os.environ.get("ZXBASIC_NEED_BROWSER")):
    collect_ignore = ["browser"]  # the extra "dev" is not installed

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def private_state_folder(tmp_path_factory):
    """No test writes drafts or history into the user's own folder."""
    os.environ.update(state_variables(tmp_path_factory.mktemp("state")))


@pytest.fixture
def state_folder(tmp_path, monkeypatch):
    """An empty one, for this test's drafts and history."""
    for name, value in state_variables(tmp_path / "state").items():
        monkeypatch.setenv(name, value)
    return tmp_path / "state" / "zxbasic"
