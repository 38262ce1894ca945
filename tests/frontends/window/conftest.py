import time

import pytest

import zxbasic
from tests.frontends.window.user import down, up
from zxbasic.frontends.sdl import pygame
from zxbasic.frontends.window import REWIND_STEP, Window


def follow(script):
    """Takes the user's steps, with one `next` for each frame."""
    for step in (*script, 20, [pygame.event.Event(pygame.QUIT)], 50):
        if callable(step):
            step()
        elif isinstance(step, int):
            yield from range(step)
        else:
            for event in step:
                pygame.event.post(event)
            yield
    raise AssertionError("the window did not close")


class Desk:
    """A machine in a window, with a script in place of the user."""

    def __init__(self, program, currah=False, kempston=False, **options):
        self.zx = zxbasic.Spectrum(currah=currah, kempston=kempston)
        self.zx.enter(program)
        options = {"mute": True, "scale": 1, "captions": currah, "kempston": kempston} | options
        self.window = Window(self.zx, **options)
        self.window.open()
        self.window.on_frame(self._step)
        self.results = []

    def play(self, *script, run=True):
        """Each step is a list of events, a number of frames to wait, or a function. Then it closes."""
        self._frames = follow(script)
        return self.window.play(self.results.append, run)

    def _step(self):
        next(self._frames, None)
        return 1


@pytest.fixture
def desk(monkeypatch, tmp_path):
    """Makes a Desk, in an empty folder, on a wall clock that only sleeping moves."""
    sleeps = []
    monkeypatch.setattr(time, "sleep", sleeps.append)
    monkeypatch.setattr(time, "perf_counter", lambda: sum(sleeps))
    monkeypatch.setattr(time, "thread_time", lambda: 0.0)  # or a slow copy would put off the next one
    monkeypatch.chdir(tmp_path)
    desks = []

    def make(program="", **options):
        desks.append(Desk(program, **options))
        return desks[-1]

    yield make
    for made in desks:
        made.window.close()


@pytest.fixture
def rewind(monkeypatch):
    """The events for holding the key for so many steps. No frames pass meanwhile, so sleeping lets it go."""

    def hold(steps, meanwhile):
        sleep, left = time.sleep, iter(range(steps - 1, -1, -1))

        def sleep_then_let_go(seconds):
            sleep(seconds)
            if seconds == REWIND_STEP and next(left, None) == 0:
                for event in (*meanwhile, *up(pygame.K_F7)):
                    pygame.event.post(event)

        monkeypatch.setattr(time, "sleep", sleep_then_let_go)
        pygame.event.post(*down(pygame.K_F7))

    return lambda steps, meanwhile=(): lambda: hold(steps, meanwhile)
