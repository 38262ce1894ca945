"""The terminal display, through a pseudo-terminal."""

import signal
import sys
from pathlib import Path

import pytest

from tests.cli.user import User

CTRL_C, CTRL_Q, ESC, F2, LEFT, BACKSPACE = "\x03", "\x11", "\x1b", "\x1bOQ", "\x1b[D", "\x7f"
SPIN = '10 PRINT "ready"\n20 GO TO 20'
RED, BOARD = 160, 188  # in the terminal's colours


def play(listing, *options, **keywords):
    Path("p.bas").write_text(listing, encoding="utf-8")
    return User("run", "p.bas", "--mute", *options, **keywords)


def command_with(module, change):
    return [sys.executable, "-c", f"import zxbasic.cli as c, zxbasic.{module} as m; m.{change}; c.main()"]


def test_a_whole_visit():
    with play('10 INPUT "Name? ";a$: PRINT "Hi ";a$: PAUSE 0: PRINT INKEY$\n20 GO TO 20') as user:
        user.sees("Name?")
        assert "running in this terminal" in user.received
        user.type(f"Aax{BACKSPACE}{LEFT}d\r")
        user.sees("Hi Ada")
        user.type("%")
        user.sees("%")
        user.type(ESC)
        user.sees("L BREAK into program")
        user.type("\x1b[200~print 6*7\r\x1b[201~")
        user.sees("42")
        user.sees("0 OK")
        user.resize(140, 52)
        user.sees("42")
        user.type(CTRL_Q)
        assert user.exit_status() == 0
        assert user.has_the_terminal_back


def test_ctrl_c_breaks_and_then_leaves_when_the_program_came_through_standard_input():
    Path("p.bas").write_text(SPIN)
    with open("p.bas") as listing, User("run", "-", "--mute", "--terminal", stdin=listing) as user:
        user.sees("ready")
        user.type(CTRL_C)
        user.sees("L BREAK into program")
        user.type(CTRL_C)
        assert user.exit_status() == 0
        assert user.has_the_terminal_back


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_restores_the_terminal_and_finishes_the_recordings(name):
    with play(SPIN, "--screenshot", "s.png") as user:
        user.sees("ready")
        assert not user.has_the_terminal_back
        user.process.send_signal(number := signal.Signals[name])
        assert user.exit_status() == 128 + number
        assert user.has_the_terminal_back
    assert Path("s.png").read_bytes().startswith(b"\x89PNG")


def test_a_crash_restores_the_terminal():
    with play(SPIN, command=command_with("frontends.host.pace", "Pace.wait = None")) as user:
        assert user.exit_status() == 1
        assert user.has_the_terminal_back
        assert "\x1b[?1049l" in user.received.partition("Traceback")[0]


def test_captions_and_a_terminal_with_only_ascii():
    listing = '10 PRINT "£\\:.": LET s$="he(ll)(oo)": PAUSE 0'
    with play(listing, "--currah", PYTHONIOENCODING="ascii") as user:
        user.is_told("helloo")
        user.sees("L#*")


def test_frames_that_were_run_flat_out_are_not_slept_for_later():
    rare_calls = command_with("frontends.host.pace", "MOST_FRAMES_PER_CALL = 10**6")
    listing = """
        10 PAUSE 60000: INPUT "Number? ";a: PAUSE 60000: PRINT a*2
        20 PAUSE 9: IF INKEY$="" THEN GO TO 20
        30 PAUSE 1: REM Takes a key that came after the last PAUSE, or it would be typed over the report
    """
    with play(listing, "--speed", "max", command=rare_calls) as user:
        user.sees("Number?")
        user.type("21\r")
        user.sees("42")
        user.type(F2)
        user.is_told("Speed 1")
        user.type("x")
        user.sees("0 OK")


def test_watch_runs_a_good_save_and_reports_a_bad_one():
    with play(SPIN, "--watch") as user:
        user.sees("ready")
        Path("p.bas").write_text("10 PRINT (")
        user.is_told("p.bas:1:")
        Path("p.bas").write_text('10 PRINT "mended"')
        user.sees("mended")
        user.sees("0 OK")
        assert "p.bas:1:" not in user.screen.text


def test_runaway_robot_can_be_steered():
    game = (Path(__file__).parents[2] / "programs/runaway.bas").read_text("utf-8")
    assert "LET delay=4:" in game
    patient_game = game.replace("LET delay=4:", "LET delay=4e9:")
    every_frame_drawn = command_with("frontends.terminal.display", "DRAW_SECONDS = 0")
    with play(patient_game, "--speed", "max", command=every_frame_drawn) as user:
        user.sees("How many players")
        user.screen.history.clear()
        user.type("1\r")
        user.sees("Get ready")
        user.type(F2)
        user.is_told("Speed 1")
        x, y = robot_trail(user)[0]
        # Left to itself, the robot would take the first lane that is clear.
        lanes = {"p": (1, 0), "a": (0, 1), "o": (-1, 0), "q": (0, -1)}
        clear = [key for key, (dx, dy) in lanes.items() if is_clear(user, x + dx, y + dy)]
        user.until(lambda: user.type(clear[-1]) or len(robot_trail(user)) > 1)
        next_x, next_y = robot_trail(user)[1]
        assert (sign(next_x - x), sign(next_y - y)) == lanes[clear[-1]]


def robot_trail(user):
    """The cells of the board in which the robot has been drawn. Each is two columns, after one of border."""
    drawn = [at for at, (_, *colours) in user.screen.history if set(colours) == {RED, BOARD}]
    return list(dict.fromkeys(((x - 1) // 2, y) for x, y in drawn))


def is_clear(user, x, y):
    return user.screen.cells[1 + 2 * x, y][0] == " "


def sign(number):
    return (number > 0) - (number < 0)
