import pytest


@pytest.fixture
def rom():
    """A genuine 128K, in its editor."""
    pytest.importorskip("skoolkit")
    from tests.rom.machine128 import Machine128

    return Machine128()
