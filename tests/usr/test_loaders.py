"""Code that listens to the tape's signal is noticed, and code that reads the keys on the same port is not."""

import pytest

from zxbasic import Spectrum
from zxbasic.errors import ZXBasicWarning

LOADERS = {
    "DI; CALL the ROM's LD-EDGE-1 until it finds an edge": "f3 0e00 0600 cde705 30f9 fb c9",
    "IN; RRA; RET NC for BREAK; AND 32; JR Z": "3e7f dbfe 1f d0 e620 28f6 c9",
    "IN A,(C); BIT 6,A; JR Z": "01feff ed78 cb77 28fa c9",
    "IN; ADD A,A; JP P": "dbfe 87 f2409c c9",
}
OTHERS = {
    "wait for any key": "af dbfe 2f e61f 28f8 c9",
    "wait for SPACE": "3e7f dbfe 1f 38f9 c9",
    "compare the whole byte with 191": "af dbfe febf 28f9 c9",
    "test the parity of the whole byte": "01fe00 ed78 e2439c c9",
    "glance at the EAR socket once a frame": "76 dbfe e640 28f9 c9",
}


def run(code):
    zx = Spectrum()
    for address, byte in enumerate(bytes.fromhex(code), 40000):
        zx.memory[address] = byte
    return zx.enter("RANDOMIZE USR 40000", max_seconds=4)


@pytest.mark.parametrize("name", LOADERS)
def test_a_loader_is_left_waiting(name):
    with pytest.warns(ZXBasicWarning, match="listens to the tape signal") as told:
        assert run(LOADERS[name]).status == "waiting"
    assert len(told) == 1


@pytest.mark.parametrize("name", OTHERS)
def test_other_code_runs_on(name):
    assert run(OTHERS[name]).status == "limit"
