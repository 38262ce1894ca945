"""Caps lock and graphics mode in the line editor: against the ROM, and from each kind of keyboard."""

import pytest
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

from tests.frontends.window.user import down, tap, typing, up
from tests.library.machines import Script, Watcher, rows, spectrum
from tests.rom.machine import Machine
from tests.web.test_player import Page
from zxbasic import sysvars as sv
from zxbasic.frontends.keys.controls import KeyControls
from zxbasic.frontends.sdl import pygame
from zxbasic.frontends.terminal.controls import TerminalKeys
from zxbasic.views import to_codes

SHIFT, CTRL = pygame.KMOD_LSHIFT, pygame.KMOD_LCTRL
ASK = "10 INPUT LINE a$"
TAP = 0.2  # seconds

PRESSES = [
    ("POKE 23658,8", "n o CAPS+r 1"),
    ("POKE 23658,8", "a CAPS+2 b"),
    ("CLS", "a CAPS+2 b CAPS+2 c"),
    ("CLS", "a CAPS+9 a CAPS+b u 9 a"),
    ("CLS", "CAPS+9 1 2 3 4 5 6 7 8 SPACE CAPS+9 1"),
    ("CLS", "CAPS+9 CAPS+1 CAPS+2 CAPS+3 CAPS+4 CAPS+5 CAPS+6 CAPS+7 CAPS+8"),
    ("CLS", "CAPS+9 a b 0 c CAPS+0 d"),
    ("CLS", "CAPS+2 CAPS+9 a 9 a"),
    ("CLS", "a b CAPS+5 c CAPS+8 d CAPS+0"),
    ("POKE 23617,2", "a 9 a"),
]


def answer_on_rom(listing, chords):
    rom = Machine()
    rom.enter(listing)
    rom.run(max_statements=1)
    for chord in chords:
        for keys in ((), chord.split("+")):
            rom.hold(*keys)
            rom.wait(TAP)
    return rom.area(sv.VARS, sv.E_LINE)[3:-1]


@pytest.mark.parametrize(("first", "presses"), PRESSES)
def test_the_spectrums_keys_and_a_key_script_give_the_roms_answer(first, presses):
    listing, chords = f"5 {first}\n{ASK}", [*presses.split(), "ENTER"]
    expected = answer_on_rom(listing, chords)
    assert expected

    zx = spectrum(listing)
    Watcher(zx, lambda: None).has_keys = True
    zx.run(max_seconds=TAP)
    for chord in chords:
        for keys in ((), chord.split("+")):
            zx.hold(*keys)
            zx.resume(max_seconds=TAP)
    assert to_codes(zx.variables["a$"]) == expected

    zx = spectrum(listing)
    zx.play(f"wait 1; press {' '.join(chords)}")
    zx.run()
    assert to_codes(zx.variables["a$"]) == expected


def test_typed_text_obeys_caps_lock_but_answers_and_pasted_text_stay_as_they_are():
    zx = spectrum("10 POKE 23658,8: INPUT a$: INPUT b$: INPUT c$: PRINT a$;b$;c$", ["given "])
    Script(zx, "typed \n", lambda: KeyControls(zx, kempston=False).paste("pasted\n"))
    assert zx.run().output == "given TYPED pasted\n"


def test_the_cursor_shows_the_mode_and_the_terminal_switches_it():
    zx, cursors = spectrum(ASK), []
    controls = TerminalKeys(zx, kempston=False)
    steps = [Keys.ControlK, "a", Keys.ControlG, "a", "!", Keys.ControlG, Keys.ControlK, "a", Keys.ControlM]

    def press():
        cursors.append(rows(zx)[23][-1])
        controls.handle(KeyPress(steps.pop(0)), 0.0)

    Script(zx, *[press] * len(steps))
    zx.run()
    assert ("".join(cursors), zx.variables["a$"]) == ("LCCGGGCLL", "AⒶ▙a")


def held(key, text):
    """Shift and a key, for long enough that it repeats."""
    return [down(key, text, SHIFT), 20, down(key, text, SHIFT), down(key, text, SHIFT), up(key)]


@pytest.mark.parametrize(
    ("steps", "answer"),
    [
        ([tap("9", "(", SHIFT), tap("2", '"', SHIFT), typing("a")], '("a'),
        ([*held("9", "("), typing("a1"), tap("7", "/", SHIFT), tap("9", "(", SHIFT), typing("a")], "Ⓐ▝▖a"),
        ([typing("x"), *held("9", "("), typing("a"), *held("9", "("), typing("a")], "xⒶa"),
        ([*held("2", "@"), typing("a"), *held("2", "@"), typing("a")], "Aa"),
        ([tap("g", mod=CTRL), typing("b"), tap("g", mod=CTRL), tap("k", mod=CTRL), typing("b")], "ⒷB"),
    ],
)
def test_the_windows_keys(desk, steps, answer):
    at = desk(ASK)
    at.play(20, *(each for step in steps for each in (step, 2)), typing("\n"))
    assert at.zx.variables["a$"] == answer


def test_graphics_go_into_a_program_line(desk):
    at = desk()
    at.play(20, typing('1 print "'), tap("g", mod=CTRL), typing('a8 39"\n'), run=False)
    assert at.zx.lines[1] == b'\xf5"\x90\x80 \x83"'


def test_ctrl_switches_no_mode_in_a_page_where_it_is_the_browsers(tmp_path):
    shown = Page(ASK, tmp_path).wait(0.5)
    for letter in "gk":
        shown.down(letter, letter, ctrlKey=True).wait(0.1)
        assert shown.player.zx.cursor == "L"
