import pytest

from tests.frontends.window.user import down, event, tap, typing, up
from zxbasic.frontends.sdl import pygame
from zxbasic.frontends.window import shortcuts

ECHO = """
10 LET k$=INKEY$: IF k$="" THEN GO TO 10
20 PRINT CODE k$;" ";
30 IF INKEY$=k$ THEN GO TO 30
40 GO TO 10"""
ASK = "10 INPUT LINE a$: PRINT a$"


def test_inkey_sees_every_quick_tap_as_it_was_typed(desk):
    assert desk(ECHO).play(typing('aA+"ll\n'), 100).output == "97 65 43 34 108 108 13 "


def test_the_arrows_are_the_cursor_keys_or_plain_digits(desk):
    left = tap(pygame.K_LEFT)
    assert desk(ECHO).play(left, 20, tap(pygame.K_F4), left).output == "8 53 "


def test_shift_alone_is_caps_shift_but_a_shifted_symbol_is_not(desk):
    at, seen = desk("10 LET caps=IN 65278: GO TO 10"), []

    def look():
        seen.append(at.zx.variables["caps"] & 1 == 0)

    at.play(down(pygame.K_LSHIFT), 5, look, down("1", "!", pygame.KMOD_LSHIFT), 5, look)
    assert seen == [True, False]


def test_keys_go_up_when_the_window_loses_focus(desk):
    program = '10 IF INKEY$="" THEN GO TO 10\n20 IF INKEY$="p" THEN GO TO 20'
    assert desk(program).play(down("p", "p"), 20).status == "limit"
    assert desk(program).play(down("p", "p"), 20, event(pygame.WINDOWFOCUSLOST)).status == "finished"


def test_the_arrows_as_a_kempston_joystick(desk):
    at = desk("10 LET j=IN 31: LET k$=INKEY$: GO TO 10", kempston=True)
    at.play(down(pygame.K_UP), down(pygame.K_RIGHT), down(pygame.K_TAB), up(pygame.K_UP))
    assert (at.zx.variables["j"], at.zx.variables["k$"]) == (0b10001, "")


def test_input_is_edited(desk):
    left, home = tap(pygame.K_LEFT), tap(pygame.K_HOME)
    keys = typing("xa[c") + left + typing("\bb") + home + tap(pygame.K_DELETE) + typing("\n")
    assert desk(ASK).play(20, keys).output == "abc\n"


def test_a_key_held_over_from_a_game_does_not_repeat_into_input(desk):
    held = down("p", "p")
    assert desk(f"5 PAUSE 0\n{ASK}").play(20, held, 60, held, held, typing("ok\n")).output == "ok\n"


def test_keys_typed_just_ahead_of_input_reach_it(desk):
    assert desk(f"5 PAUSE 0\n{ASK}").play(20, typing(" ok\n"), 20).output == "ok\n"


def test_no_key_is_lost_while_a_line_is_redrawn_or_between_two_inputs(desk):
    text = "The quick [brown] fox jumps over the lazy dog, and all its {fellows}\n" * 2
    at = desk("10 INPUT LINE a$: FOR n=1 TO 20: NEXT n: INPUT LINE b$")
    at.play(20, *map(typing, text), 50)
    assert [at.zx.variables["a$"], at.zx.variables["b$"]] == text.splitlines()


def test_no_key_is_lost_while_a_long_program_is_listed(desk):
    at = desk("\n".join(f"{n} REM {'x' * 20}" for n in range(10, 50)))
    assert at.play(20, *map(typing, f"50 REM\nPRINT {'1+' * 40}1\n"), 100).output == "41\n"


def test_a_key_just_after_input_reaches_the_game(desk):
    assert desk(f"5 INPUT n{ECHO}").play(20, typing("1\n"), 3, typing("p"), 50).output == "112 "


def test_a_pasted_listing_is_entered_after_a_report(desk, monkeypatch):
    monkeypatch.setattr(shortcuts, "clipboard_text", lambda: '10\tPRINT "£";\r\n20 PRINT 2\x1b\r\nRUN\r\n')
    assert desk().play(20, tap("v", mod=pygame.KMOD_LCTRL), 100).output == "£2\n"


def test_a_paste_keeps_its_place_among_the_keys(desk, monkeypatch):
    monkeypatch.setattr(shortcuts, "clipboard_text", lambda: "PASTE")
    keys = [*map(typing, "x" * 60 + "ab"), tap("v", mod=pygame.KMOD_LCTRL), typing("c\n")]
    assert desk(ASK).play(20, *keys, 50).output.endswith("abPASTEc\n")


def test_a_paste_into_a_game_is_not_kept_for_later(desk, monkeypatch):
    monkeypatch.setattr(shortcuts, "clipboard_text", lambda: "PRINT 1\n")
    assert desk("10 PAUSE 30: PRINT 2").play(10, tap("v", mod=pygame.KMOD_LCTRL), 50).output == "2\n"


@pytest.mark.parametrize(("program", "code"), [("10 GO TO 10", "L"), ("10 PAUSE 0", "L"), (ASK, "H")])
def test_escape_is_break(desk, program, code):
    assert desk(program).play(20, tap(pygame.K_ESCAPE)).report.code == code


FIRE_AND_MOVE = "10 LET caps=IN 65278: LET symbol=IN 32766: LET p=IN 57342: GO TO 10"


@pytest.mark.parametrize(("shift", "mod", "name", "bit"), [
    (pygame.K_LSHIFT, pygame.KMOD_LSHIFT, "caps", 1), (pygame.K_LCTRL, pygame.KMOD_LCTRL, "symbol", 2),
])  # fmt: skip
def test_a_shift_comes_and_goes_while_another_key_is_held(desk, shift, mod, name, bit):
    at, seen = desk(FIRE_AND_MOVE), []

    def look():
        seen.append((at.zx.variables["p"] & 1 == 0, at.zx.variables[name] & bit == 0))

    shift_second = [down("p", "p"), 10, look, down(shift), 10, look, up(shift), 10, look]
    quick_tap = [tap(shift), 3, look, up("p"), 10]
    shift_first = [down(shift), 10, down("p", "P", mod), 10, look, up(shift), 10, look]
    at.play(*shift_second, *quick_tap, *shift_first)
    assert [fired for _, fired in seen] == [False, True, False, True, True, False]
    assert all(moving for moving, _ in seen)


def test_shift_with_space_is_break(desk):
    keys = down(pygame.K_RSHIFT) + tap(" ", " ", pygame.KMOD_RSHIFT) + up(pygame.K_RSHIFT)
    assert desk("10 GO TO 10").play(10, keys).report.code == "L"


def test_a_shift_does_not_leak_into_the_taps_around_it(desk):
    shift, mod = pygame.K_LSHIFT, pygame.KMOD_LSHIFT
    keys = tap("a", "a") + down(shift) + tap("b", "B", mod) + tap("1", "!", mod) + up(shift) + typing(" c")
    assert desk(ECHO).play(keys, 60).output == "97 66 33 32 99 "
