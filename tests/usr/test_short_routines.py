"""A short routine skips the exchange of BASIC's state. That must not show in any result or time."""

from random import Random

import pytest

import zxbasic
from zxbasic.runtime.usr import short_routines

ADDRESSES = [22528, 60100, 23672, 23621, 23760, 23900, 60002, 100]


def routine(random):
    code = []
    while len(code) < 12:
        address = random.choice(ADDRESSES[:2] * 8 + ADDRESSES)
        piece = random.choice(
            [
                [random.choice([0x21, 0x2A, 0x3A]), address & 255, address >> 8],
                [random.choice([0x22, 0x32]), 0, 88],
                [0xED, 0x4B, address & 255, address >> 8],
                [0x21, 100, 234, 0x23, random.choice([0x34, 0x77, 0x4E])],
                [0xCB, random.randrange(32) * 8 + random.choice([0, 1, 4, 7])],
                [random.choice([0x42, 0x4B, 0x44, 0x4D, 0x4F, 0x4E, 0x19, 0x81, 0x03, 0xEB, 0xD8, 0x17])],
            ]
        )
        code += piece
    return bytes([*code, 0xC9])


def outcome(code):
    zx = zxbasic.Spectrum()
    zx.enter(
        f"10 CLEAR 59999: FOR a=0 TO {len(code) - 1}: READ b: POKE 60000+a,b: NEXT a: LET t=0\n"
        "20 FOR i=1 TO 60: LET t=t/2+(i+USR 60000): NEXT i: PRINT t,USR 60000\n"
        f"30 DATA {','.join(map(str, code))}"
    )
    return zx.run(max_seconds=9), zx.display, dict(zx.variables), bytes(zx.memory)[60000:]


def test_short_routines_are_just_like_the_others(monkeypatch):
    routines = [routine(Random(seed)) for seed in range(25)]
    assert sum(short_routines.footprint(code) is not None for code in routines) >= 15
    quick = list(map(outcome, routines))
    monkeypatch.setattr(short_routines, "footprint", lambda code: None)
    for code, result in zip(routines, quick, strict=True):
        assert outcome(code) == result, code.hex()


@pytest.mark.parametrize("code", "0ac9 7ec9 2100402977c9 e1c9 d3fec9 1800c9 edb00000c9 76c9 3ec9".split())
def test_what_is_not_short(code):
    assert short_routines.footprint(bytes.fromhex(code)) is None
