"""Each quick way to print must leave the same bytes, time and text as the general way.

One machine uses `FastPrint`. The other uses the plain `Printout`, and draws each character a byte at a time.
"""

from random import Random

import pytest

from tests.library.machines import spectrum
from zxbasic import Spectrum
from zxbasic import sysvars as sv
from zxbasic.language.charset import AT, BACKSPACE, COMMA, ENTER, FORWARD, PRINTABLE, TAB
from zxbasic.reports import BasicError
from zxbasic.runtime.routines.editor import Editor
from zxbasic.runtime.routines.output.channels import Printout
from zxbasic.runtime.routines.output.colours import CONTROL_CODES
from zxbasic.runtime.statements import input as input_statement
from zxbasic.runtime.statements import printing

POKES = {
    sv.P_FLAG: (0, 0, 0, 3, 12, 48, 192),
    sv.MASK_P: (0, 0, 7, 56),
    sv.ATTR_P: (56, 7, 201),
    sv.DF_SZ: (2, 2, 2, 1, 5),
    sv.CHARS: (0, 0, 8),
    sv.CHARS + 1: (60, 60, 63, 64, 200, 255),
    sv.UDG + 1: (255, 255, 64, 91),
    65368 + 9: range(256),  # a line of the second graphic
    sv.S_POSN: (1, 2, 17, 33),
    sv.S_POSN + 1: (2, 3, 24),
    sv.DF_CC: (0, 31, 255),
    sv.S_POSNL: (1, 33),
    sv.SCR_CT: (1, 255),
    sv.PR_CC: (0, 5, 200),
    sv.PR_CC + 1: (91, 91, 64),
}


def text(r):
    codes = r.choice([range(32, 128), range(32, 165), b"a ", range(256)])
    return bytes(r.choices(codes, k=r.choice([0, 1, 1, 1, 2, 5, 12, 32, 40])))


def control_codes(r):
    """Colours, moves and characters. The last code may be left waiting for its operands."""
    kinds = [
        lambda: bytes([r.choice([*CONTROL_CODES.values()]), r.choice([0, 1, r.randrange(11)])]),
        lambda: bytes([r.choice([AT, TAB]), r.randrange(24), r.randrange(34)]),
        lambda: bytes([r.choice([COMMA, BACKSPACE, FORWARD, ENTER])]),
        lambda: text(r)[:6],
    ]
    return b"".join(r.choice(kinds)() for _ in range(r.randrange(1, 6)))[: r.choice([None, None, -1])]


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
            *[("write", text(r))] * 3,
            ("write", control_codes(r)),
            ("print", bytes(code for code in text(r) if code in PRINTABLE)),
            r.choice([("open", r.randrange(1, 4)), ("poke", at := r.choice([*POKES]), r.choice(POKES[at]))]),
        ]
    )


class Printing:
    def __init__(self, is_fast):
        self.parts = parts = Spectrum()._parts
        channels = parts.channels
        printout = parts.editor.printout if is_fast else Printout(channels)
        names = ("begin", "new_line", "comma", "at", "tab", "colour", "write", "print")
        self.methods = {name: getattr(printout, name) for name in names}
        if not is_fast:
            parts.glyphs.draw, parts.glyphs.draw_by_lines = parts.glyphs._draw_bytewise, lambda *_: False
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
        assert fast.parts.printer.rows == general.parts.printer.rows
        assert fast.parts.printer.text == general.parts.printer.text


def outcome(listing):
    zx = spectrum(listing)
    result = zx.run()
    return result.report, result.seconds, result.output, bytes(zx.memory)


def test_items_that_are_drawn_together(monkeypatch):
    texts = [
        '""',
        '"ab "',
        r'"\a\::"',
        r'"x\{16}\{2}y"',
        "s$( TO i)",
        "CHR$ (230+i)",
        "i",
        "-i/7",
        "TAB i",
        ",",
    ]
    others = ["AT i,20", "INK 3", "'", "#1", "STR$ i", "PEEK 23688", "FN c()", "SCREEN$ (0,0)", "1/(i-20)"]
    r, start = Random(2), f'10 DEF FN c()=PEEK 23684: LET s$="{"stripe" * 5}": FOR i=0 TO 21: PRINT '
    listings = [f"{start}{';'.join(r.choices(texts * 3 + others, k=6))}: NEXT i" for _ in range(60)]
    together = [outcome(listing) for listing in listings]
    monkeypatch.setattr(printing, "_is_text_next", lambda *_: False)
    for listing, wanted in zip(listings, together, strict=True):
        is_same = outcome(listing) == wanted
        assert is_same, listing


def test_the_items_before_a_report_are_drawn():
    zx = Spectrum()
    zx.enter('10 PRINT "Total ";5;missing')
    assert (str(zx.run().report), zx.screen_text()[0]) == ("2 Variable not found, 10:1", "Total 5")


def answered(listing, answer):
    """How a run stands when its INPUT waits for a second answer."""
    zx = spectrum(listing, [answer])
    result = zx.run()
    assert result.status == "waiting"
    return result.seconds, bytes(zx.memory)


@pytest.mark.parametrize("prompt", ['""', '"Name? "', "TAB 27", "TAB 31", 'AT 3,1;INK 2;OVER 1;"?"'])
def test_plain_answers_to_input(prompt, monkeypatch):
    answers = ["7", "0012", "3.75", "70000", "123456789.123456789"]
    cases = [
        (f"10 INPUT {prompt};{target};b", answer) for target in ("a", "a$", "LINE a$") for answer in answers
    ]
    quick = [answered(*case) for case in cases]
    monkeypatch.setattr(input_statement, "_is_plain_number", lambda codes: False)
    monkeypatch.setattr(Editor, "_show_short", lambda *_: False)
    for case, outcome in zip(cases, quick, strict=True):
        is_same = answered(*case) == outcome
        assert is_same, case
