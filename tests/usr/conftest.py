import pytest


@pytest.fixture
def without_rom(monkeypatch):
    """As if the extra "rom" were not installed."""
    monkeypatch.setattr("zxbasic.machine.memory.genuine_rom", lambda name=None: None)
