"""Each of FastPrint's methods must leave the same bytes, time and text as the general one in Channels."""

from random import Random

import pytest

from zxbasic.language.charset import ENTER
from zxbasic.machine import sysvars as sv
from zxbasic.machine.deck import Deck
from zxbasic.reports import BasicError
from zxbasic.runtime.execution.assembly import Assembly
from zxbasic.runtime.routines.output.channels import COMMA
from zxbasic.runtime.routines.output.colours import CONTROL_CODES
from zxbasic.runtime.routines.output.fast_print import FastPrint
from zxbasic.runtime.routines.output.glyphs import Glyphs

POKES = {
    sv.P_FLAG: (0, 0, 0, 3, 12, 48, 192),
    sv.MASK_P: (0, 0, 7, 56),
    sv.ATTR_P: (56, 7, 201),
    sv.DF_SZ: (2, 2, 2, 1, 5),
    sv.CHARS: (0, 0, 8),
    sv.CHARS + 1: (60, 60, 63),
    sv.S_POSN: (1, 2, 17, 33),
    sv.S_POSN + 1: (2, 3, 24),
    sv.DF_CC: (0, 31, 255),
}


def text(r):
    codes = r.choice([range(32, 128), range(32, 165), b"a ", range(256)])
    return bytes(r.choices(codes, k=r.choice([0, 1, 1, 1, 2, 5, 12, 32, 40])))


def action(r):
    return r.choice(
        [
            ("begin",),
            ("begin",),
            ("new_line",),
            ("comma",),
            ("at", r.randrange(24), r.randrange(34)),
            ("tab", r.choice([r.randrange(40), 300])),
            ("colour", r.choice([*CONTROL_CODES.values()]), r.choice([0, 1, r.randrange(11)])),
            *[("write", text(r))] * 4,
            r.choice([("open", r.randrange(1, 4)), ("poke", at := r.choice([*POKES]), r.choice(POKES[at]))]),
        ]
    )


class Printing:
    def __init__(self, is_fast):
        self.parts = parts = Assembly((), False, False, False, Deck())
        channels = parts.channels
        self.methods = {
            "begin": channels.open_screen,
            "new_line": lambda: channels.send(ENTER),
            "comma": lambda: channels.send(COMMA),
            **{name: getattr(channels, name) for name in ("at", "tab", "colour", "write")},
        }
        if is_fast:
            fast = FastPrint(parts.memory, parts.clock, channels, Glyphs(parts.memory, parts.addresses))
            self.methods = {name: getattr(fast, name) for name in self.methods}
        self.methods |= {"open": channels.open, "poke": parts.addresses.poke}

    def do(self, name, *arguments):
        try:
            report = self.methods[name](*arguments)
        except BasicError as error:
            report = error.code
        return report, self.parts.clock.now, self.parts.channels.upper.transcript.read()


@pytest.mark.parametrize("first_seed", range(0, 100, 25))
def test_random_items(first_seed):
    for seed in range(first_seed, first_seed + 25):
        r, fast, general = Random(seed), Printing(is_fast=True), Printing(is_fast=False)
        for step in range(150):
            chosen = action(r)
            assert fast.do(*chosen) == general.do(*chosen), (seed, step, chosen)
            is_same = fast.parts.memory == general.parts.memory
            assert is_same, (seed, step, chosen)
