"""A game that is played in the window, recorded, and replayed to the same bytes."""

import random
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.frontends.window.conftest import follow
from tests.frontends.window.user import down, event, tap, typing, up
from tests.games.playing import PROGRAMS
from zxbasic import Spectrum
from zxbasic.cli import main
from zxbasic.cli.job import Job
from zxbasic.frontends.sdl import pygame
from zxbasic.frontends.window import Window, shortcuts

ESCAPE, FULL_SPEED, PAUSE, SNAPSHOT = pygame.K_ESCAPE, pygame.K_F2, pygame.K_F3, pygame.K_F5
EVERYTHING = """\
10 RANDOMIZE: INPUT a$: LET n=RND
20 FOR i=1 TO 30: PRINT i;a$: NEXT i: PAUSE 0
30 FOR i=1 TO 25: LET n=n*.9+IN 31+CODE INKEY$+IN 65278: BEEP .01,9: CIRCLE 99,99,i/9: NEXT i
40 INPUT b$: PRINT n;b$: PAUSE 40
"""


@pytest.fixture
def command(desk, monkeypatch):
    """Calls `zxbasic run`, with `steps` in place of the user. Gives the machine as it was left."""
    jobs, load, play = [], Job.load, Window.play
    monkeypatch.setattr(Job, "load", lambda job, path: jobs.append(job) or load(job, path))

    def call(*arguments, steps=()):
        def play_with_user(window, *more, **options):
            frames = follow(steps)
            window.on_frame(lambda: next(frames, None))
            return play(window, *more, **options)

        monkeypatch.setattr(Window, "play", play_with_user)
        result = CliRunner().invoke(main, ["run", "--mute", *map(str, arguments)], catch_exceptions=False)
        assert result.exit_code in (0, 1), result.output
        return jobs[-1].zx

    return call


def state(zx):
    return zx.seconds, zx.statements, bytes(zx.memory)


def assert_replays(command, file, *options, steps):
    played = command(file, "--scale", 1, "--record-keys", "game.keys", *options, steps=steps)
    assert state(command(file, "--headless", "--keys", "game.keys")) == state(played)
    return played


def test_a_minute_of_runaway_robot_replays_to_the_same_bytes(command):
    chance, steps = random.Random(1), [100, typing("1\n"), 50]
    for key in chance.choices("qaop", k=100):
        steps += down(key, key), chance.randrange(10, 50), up(key)
    played = assert_replays(command, PROGRAMS / "runaway.bas", steps=steps)
    assert played.seconds > 60

    zx = Spectrum()
    zx.load(PROGRAMS / "runaway.bas")
    zx.play(Path("game.keys").read_text())
    result = zx.run(max_seconds=7.77)
    while zx.steps_to_play:
        zx = zx.copy()
        result = zx.resume(max_seconds=7.77)
    assert (result.status, state(zx)) == ("limit", state(played))


@pytest.mark.parametrize("seed", range(8))
def test_whatever_a_person_does_replays_to_the_same_bytes(command, rewind, monkeypatch, seed):
    monkeypatch.setattr(shortcuts, "clipboard_text", lambda: '5 REM "pasted"; #\nRUN\n')
    actions = [
        *(typing(text) for text in ("y", "a\n", "\n", "run\n", "continue\n", "list\n", 'print "é"\n')),
        *(press(key) for press in (down, up) for key in ("p", pygame.K_LEFT, pygame.K_TAB, pygame.K_LSHIFT)),
        *(tap(key, mod=pygame.KMOD_CTRL) for key in "kv"),
        *map(tap, (ESCAPE, FULL_SPEED, SNAPSHOT, pygame.K_BACKSPACE, pygame.K_UP)),
        tap(PAUSE) + typing("x") + tap(PAUSE),
        event(pygame.WINDOWFOCUSLOST),
        event(pygame.JOYBUTTONDOWN, instance_id=9, button=0),
        event(pygame.JOYBUTTONUP, instance_id=9, button=0),
        rewind(1),
        rewind(4, meanwhile=typing("z") + tap(ESCAPE)),
    ]
    chance = random.Random(seed)
    steps = [step for _ in range(60) for step in (chance.choice(actions), chance.randrange(1, 12))]
    Path("p.bas").write_text(EVERYTHING)
    options = [(), ("--kempston",), ("--currah", "--input", "given"), ("--model", "128", "--kempston")]
    assert_replays(command, "p.bas", *options[seed % 4], steps=steps)


@pytest.mark.parametrize("seconds", [1, 30])
def test_a_run_that_ends_by_itself_replays_and_so_do_a_scripts_keys(command, seconds):
    Path("p.bas").write_text("10 RANDOMIZE: INPUT a: FOR i=1 TO 200: LET a=a+RND: NEXT i: PRINT a")
    played = assert_replays(command, "p.bas", "--keys", "enter 5", "--seconds", seconds, steps=[999])
    assert state(command("p.bas", "--headless", "--keys", "game.keys", "--seconds", seconds)) == state(played)


def test_a_recording_is_readable_and_a_person_can_play_on_after_it(command):
    Path("p.bas").write_text("10 INPUT a$\n20 PAUSE 0: PRINT INKEY$;: GO TO 20")
    command("p.bas", "--record-keys", "game.keys", steps=[9, typing("hi\n"), 39, down("P", "P"), 5])
    rows = Path("game.keys").read_text().splitlines()
    assert rows[3:] == ['frame 12; text "hi" ENTER', "frame 52; keys CAPS+p", "frame 78; end"]
    zx = command("p.bas", "--keys", "game.keys", steps=[90, typing("z")])
    assert zx.screen_text()[0].strip() == "Pz"


def test_a_recording_ends_when_another_file_is_loaded(command):
    Path("p.bas").write_text("10 PAUSE 0: GO TO 10")
    steps = [9, event(pygame.DROPFILE, file="p.bas"), 9, typing("z")]
    command("p.bas", "--record-keys", "game.keys", steps=steps)
    assert Path("game.keys").read_text().splitlines()[3:] == ["frame 12; end"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--headless --record-keys k", "needs a window or a terminal"),
        ("--watch --record-keys k", "no --watch"),
        ("--record-keys other.bas", "a name for a listing"),
        ("--keys k --record-keys k", "--record-keys would overwrite --keys"),
        ("--keys recording --currah", "recorded without --currah"),
        ("--keys recording --input 1", "leave out --input"),
    ],
)
def test_what_could_not_be_replayed_is_refused(desk, options, cause):
    Path("p.bas").write_text("10 STOP")
    result = CliRunner().invoke(main, ["run", "p.bas", *options.split()])
    assert (result.exit_code, cause in result.output) == (2, True), result.output
