"""The picture that a game page shows while Python starts: the game's title picture, or its first screen."""

import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from zxbasic import formats
from zxbasic.errors import ZXBasicError
from zxbasic.formats.files import screen_of
from zxbasic.frontends.web.game import Game
from zxbasic.frontends.web.saves import SaveFolder
from zxbasic.machine.display import ATTRIBUTES_OFFSET
from zxbasic.spectrum import Spectrum
from zxbasic.sysvars import FRAMES

# In seconds on the Spectrum's clock
_STEP = 0.1
_LONGEST_BLANK = 30  # how long to wait for anything to be drawn
_LONGEST_DRAWING = 5
_LONGEST_HIDDEN = 1.5  # drawing that is over by then stays behind the poster, which it would only flicker

_OTHER_FRAMES = 123  # FRAMES for the second run, so that RANDOMIZE gives it another seed


class Poster(NamedTuple):
    display: bytes
    border: int
    until: float = 0
    """The time on the Spectrum's clock at which the running game takes its place."""


def poster_of(game: Game) -> Poster | None:
    """None if the program draws nothing at first, or only what is different in each game."""
    if screen := screen_of(game.contents):
        return Poster(screen.data, game.contents.border if isinstance(game.contents, formats.Snapshot) else 0)
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        SaveFolder(Path(folder), game.tapes)
        try:
            return _first_screen(_screens(game, folder, 0), _screens(game, folder, _OTHER_FRAMES))
        except ZXBasicError:
            return None


def _first_screen(screens: Iterator[Poster], others: Iterator[Poster]) -> Poster | None:
    """The last screen, before anything is rubbed out, that both runs show whatever RANDOMIZE has done."""
    poster, first_drawn, pixels = None, None, 0
    for screen, other in zip(screens, others, strict=False):
        earlier, pixels = pixels, int.from_bytes(screen.display[:ATTRIBUTES_OFFSET])
        deadline = _LONGEST_BLANK if first_drawn is None else first_drawn + _LONGEST_DRAWING
        if earlier & ~pixels or screen.until > deadline:
            break
        is_new = poster is None or screen.display != poster.display
        if pixels and is_new and screen.display == other.display:
            poster, first_drawn = screen, screen.until if first_drawn is None else first_drawn
    if poster and first_drawn is not None and poster.until > first_drawn + _LONGEST_HIDDEN:
        return poster._replace(until=first_drawn)
    return poster


class _Onlooker:
    """A front end that presses no key, so that the program waits where it would for a player."""

    has_keys = has_viewer = True

    def frame(self) -> int:
        return 1_000_000


def _screens(game: Game, folder: str, frames: int) -> Iterator[Poster]:
    """The screen at each step of a run. It has no folder to SAVE in, and nothing hears it."""
    options = game.options
    zx = Spectrum(currah=options.currah, kempston=options.kempston, model=options.model, load_dir=folder)
    zx.load_contents(game.contents, "the game")
    zx.memory[FRAMES] = frames
    zx.attach(_Onlooker())
    result = zx.run(max_seconds=_STEP)
    yield Poster(zx.display, zx.border, zx.seconds)
    while result.status == "limit":
        result = zx.resume(max_seconds=_STEP)
        yield Poster(zx.display, zx.border, zx.seconds)
