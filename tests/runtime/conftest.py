import pytest

from zxbasic.runtime.hot.region import Region


@pytest.fixture
def regions_run(monkeypatch):
    """Each region of generated code, as it is entered."""
    ran, run = [], Region.run
    monkeypatch.setattr(
        Region, "run", lambda region, *arguments: ran.append(region) or run(region, *arguments)
    )
    return ran
