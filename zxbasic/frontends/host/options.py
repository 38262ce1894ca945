"""The one record of what a user has asked of a host, and the machine that follows from it."""

from __future__ import annotations

import math
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from zxbasic.source.allowed import Allowed
    from zxbasic.spectrum import Spectrum

Mode = Literal["window", "terminal", "headless"]
"""Where a run is shown. A web page counts as a window."""

FLAT_OUT = math.inf
"""The `speed` that `--speed max` gives."""


class HostOptions(NamedTuple):
    """The options of `zxbasic run`, under their own names. Every other host fills in those that it has."""

    file: str | None = None
    dialect: str | None = None
    program: int | None = None
    allow: Allowed = ()

    # Compiling it first
    compiled: bool = False
    drop_delays: bool = False
    trust_code: bool = False

    # The machine
    model: str | None = None
    currah: bool = False
    kempston: bool = False
    save_dir: Path | None = None

    # How it is shown
    headless: bool = False
    terminal: bool = False
    speed: float | None = None
    """A multiple of the Spectrum's own, or FLAT_OUT. With None, that depends on whether anyone watches."""
    scale: int | None = None
    mute: bool = False
    watch: bool = False

    # Running unattended
    inputs: tuple[str, ...] = ()
    keys: str | None = None
    seconds: float | None = None
    from_seconds: float = 0.0

    # Recordings
    screenshot: Path | None = None
    wav: Path | None = None
    gif: Path | None = None
    printer: Path | None = None
    record_keys: Path | None = None

    @property
    def mode(self) -> Mode:
        """The mode that was asked for, or else the best that this computer offers."""
        if self.headless or self.terminal:
            return "headless" if self.headless else "terminal"
        return "window" if has_display() else mode_without_window()

    def speed_in(self, mode: Mode) -> float | None:
        """The speed in the form that `Pace` takes, where None is flat out."""
        if self.speed is None:
            return None if mode == "headless" else 1.0
        return None if self.speed == FLAT_OUT else self.speed

    def new_machine(self, inputs: Iterable[str] = (), skip_waits: bool = False) -> Spectrum:
        """An empty machine, whose LOAD looks in the folder of `file`."""
        from zxbasic.spectrum import Spectrum

        return Spectrum(
            inputs,
            skip_waits,
            currah=self.currah,
            model=self.model,
            kempston=self.kempston,
            save_dir=self.save_dir or os.curdir,
            load_dir=os.path.dirname(self.file or "") or os.curdir,
            allow=self.allow,
        )

    def prepare_for_play(self, zx: Spectrum, mode: Mode) -> None:
        """Call this once the mode is settled. A person who plays gets a new game from each RANDOMIZE.

        A run that is headless, or is played by a key script, stays repeatable. A recording has its own seed.
        """
        if mode != "headless" and self.keys is None:
            zx.vary_frames()


def has_display() -> bool:
    """Whether a window could be seen. SDL cannot be asked: with no display it opens an invisible one."""
    if any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"))):
        return True
    return sys.platform in ("win32", "darwin") and "SSH_CONNECTION" not in os.environ


def has_terminal() -> bool:
    """Whether standard output is a terminal that can move its cursor."""
    return sys.stdout.isatty() and os.environ.get("TERM") not in ("dumb", "unknown")


def mode_without_window() -> Mode:
    return "terminal" if has_terminal() else "headless"
