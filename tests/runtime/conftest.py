import pytest

from zxbasic.runtime.fast import policy
from zxbasic.runtime.fast.regions import Region


@pytest.fixture
def regions_run(monkeypatch):
    """Each region of generated code, as it is entered. Short loops get code too, so that it is tested."""
    monkeypatch.setattr(policy, "_RUNS_TO_PAY", 0)
    ran, run = [], Region.run
    monkeypatch.setattr(
        Region, "run", lambda region, *arguments: ran.append(region) or run(region, *arguments)
    )
    return ran
