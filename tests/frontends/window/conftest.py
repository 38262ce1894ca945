import time

import pytest

import zxbasic
from zxbasic.frontends.sdl import pygame
from zxbasic.frontends.window import Window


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
        self._frames = self._follow(script)
        return self.window.play(self.results.append, run)

    def _step(self):
        next(self._frames, None)
        return 1

    def _follow(self, script):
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
