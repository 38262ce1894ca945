"""What the terminal display draws."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.frontends.screen import Screen
from tests.library.machines import display_after
from zxbasic.frontends.terminal.glyphs import CellCharacters, CellText, Zoom
from zxbasic.frontends.terminal.painter import TerminalPainter, lay_out
from zxbasic.machine.font import FONT

USUAL, LARGE = Zoom(2, 1), Zoom(4, 2)
A = FONT[33 * 8 : 34 * 8]


@pytest.mark.parametrize(
    ("cell", "zoom", "look"),
    [
        (A, USUAL, CellText(("A ",))),
        (A, LARGE, CellText(("A   ", "    "))),
        (bytes(255 - byte for byte in A), USUAL, CellText(("A ",), inverse=True)),
        (A[1:] + b"\0", USUAL, CellText(("A ",))),
        (b"\xf0" * 4 + b"\xff" * 4, USUAL, CellText(("█▄",))),
        (b"\x80" + bytes(7), USUAL, CellText(("⠁ ",))),
        (b"\x7f" + b"\xff" * 7, USUAL, CellText(("⠁ ",), inverse=True)),
        (bytes(1 << n for n in range(8)), LARGE, CellText(("  ⡠⠊", "⡠⠊  "))),
    ],
)
def test_how_a_cell_looks(cell, zoom, look):
    assert CellCharacters().text_for(cell, zoom) == look


def test_a_bold_font_is_text_but_a_letter_made_into_a_picture_is_not():
    bold, ball = bytes(byte | byte >> 1 for byte in FONT), bytes.fromhex("3c7effffffff7e3c")
    glyphs = CellCharacters()
    glyphs.learn(bold[: 73 * 8] + ball + bold[74 * 8 :])
    assert glyphs.text_for(bold[33 * 8 : 34 * 8], USUAL).rows == ("A ",)
    assert glyphs.text_for(ball, USUAL).rows != ("i ",)


@pytest.mark.parametrize(("size", "zoom"), [((40, 24), (1, 1)), ((80, 24), (2, 1)), ((128, 48), (4, 2))])
def test_the_picture_grows_with_the_terminal(size, zoom):
    assert lay_out(*size).zoom == zoom


@given(st.integers(1, 200), st.integers(1, 70))
def test_nothing_is_drawn_outside_the_terminal_or_over_the_screen(width, height):
    painter, screen = TerminalPainter(width, height, CellCharacters()), Screen(width, height)
    screen.feed(painter.screen(bytes(6912), flash=False))
    picture = dict(screen.cells)
    screen.feed(painter.border(2) + painter.panel(["word " * 100]))
    assert all(x < width and y < height for x, y in screen.cells)
    assert picture.items() <= screen.cells.items()


def test_colours_and_flash():
    display = display_after('PRINT INK 2; PAPER 6; BRIGHT 1; FLASH 1;"A"')
    painter, screen = TerminalPainter(64, 24, CellCharacters()), Screen(64, 24)
    screen.feed(painter.screen(display, flash=False))
    assert (screen.cells[0, 0], screen.cells[2, 0]) == (("A", 196, 226), (" ", 16, 188))
    screen.feed(painter.screen(display, flash=True))
    assert screen.cells[0, 0] == ("A", 226, 196)


def test_only_changed_cells_are_drawn_again():
    painter, screen = TerminalPainter(64, 24, CellCharacters()), Screen(64, 24)
    painter.screen(display_after('PRINT "cat"'), flash=False)
    screen.feed(painter.screen(display_after('PRINT "cut"'), flash=True))
    assert (list(screen.cells), screen.text.strip()) == ([(2, 0), (3, 0)], "u")


def test_a_whole_new_typeface_is_text_even_after_the_program_has_left_it():
    mirrored = bytes(int(f"{byte:08b}"[::-1], 2) >> 1 for byte in FONT)
    glyphs = CellCharacters()
    glyphs.learn(FONT, mirrored)
    assert [glyphs.text_for(mirrored[8 * (code - 32) :][:8], USUAL).rows[0] for code in b"JL7"] == [
        "J ",
        "L ",
        "7 ",
    ]


def test_letters_that_fill_their_cells_are_text_only_in_a_declared_font():
    font = bytes(8) + b"".join(bytes([255, code, 255, 0] * 2) for code in range(33, 128))
    guessed, declared = CellCharacters(), CellCharacters()
    guessed.learn(font)
    declared.learn(font, declared=font)
    assert guessed.text_for(font[33 * 8 : 34 * 8], USUAL).rows != ("A ",)
    assert declared.text_for(font[33 * 8 : 34 * 8], USUAL).rows == ("A ",)
