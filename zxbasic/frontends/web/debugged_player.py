"""A player that runs its program under the library's debugger, for the playground's panel to drive."""

import json
import time
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Literal

from zxbasic.errors import ZXBasicError
from zxbasic.frontends.keys.controls import KeyControls
from zxbasic.frontends.keys.presses import KeyPress
from zxbasic.frontends.web.debugger_view import DebuggerView
from zxbasic.frontends.web.game import Game
from zxbasic.frontends.web.player import Player, Update
from zxbasic.frontends.web.project import Project
from zxbasic.machine.clock import FRAME_SECONDS
from zxbasic.spectrum import Result
from zxbasic.tools.debugger import Debugger
from zxbasic.tools.stopwatch import Stopwatch

Order = Literal["continue", "pause", "step", "over", "out", "back"]

_SPACING, _SPACING_AT_FULL_SPEED = 4, 30  # seconds between the history's copies
_VIEW_INTERVAL, _HEAT_INTERVAL = 0.2, 1.0  # seconds of wall time, while the program runs


class DebuggedPlayer(Player):
    """`project` is what the game was made from. A run that the debugger has stopped is "held"."""

    def __init__(
        self,
        game: Game,
        saved: Mapping[str, bytes],
        folder: Path,
        project: Project,
        clock: Callable[[], float] = time.perf_counter,
    ) -> None:
        super().__init__(game, saved, folder, clock)
        self.debugger = Debugger(self.zx)
        self._view, self._stopwatch = DebuggerView(self.debugger, project), Stopwatch(self.zx)
        self._step = self.debugger.run
        self._is_stopped = False  # by the debugger, at the latest moment of the run
        self._wanted_moment: int | None = None
        self._last_wanted: int | None = None  # so that the page can tell when its slider has been answered
        self._has_old_keys = False  # the machine has those that were down at the moment that it went back to
        self._wants_break = False
        self._is_watched = self._shows_heat = False
        self._elements_wanted: Mapping[str, int] = {}
        self._view_due = self._heat_due = 0.0

    @property
    def _is_held(self) -> bool:
        return self._is_stopped or self.debugger.history.is_in_past

    # Called by the page

    def tick(self) -> Update:
        self._go_to_wanted_moment()
        if self._is_held:
            self._controls.forget_taps()
            update = (
                self._changes() | self._events() | {"seconds": self.zx.seconds, "delay": FRAME_SECONDS / 2}
            )
        else:
            if self._state == "stopped":
                self._release_old_keys()
            update = self._run_tick()
        return update | self._if_changed(self._views_due())

    def order(self, order: Order) -> None:
        """Do what one of the panel's buttons says. To run on from an earlier moment forgets later ones."""
        debugger = self.debugger
        self._go_to_wanted_moment()
        if order == "pause":
            self._is_stopped = self._is_stopped or self._state == "running"
        elif order == "back":
            self._go_back(lambda: debugger.step_back(into_code=debugger.address is not None))
        elif order == "continue":
            self._release_old_keys()
            self._carry_on(debugger.resume)
        elif order != "out" or self._can_step_out:
            self._carry_on(
                {"step": debugger.step, "over": debugger.step_over, "out": debugger.step_out}[order]
            )
        self._view_due = self._heat_due = 0.0

    def go_to(self, moment: int) -> None:
        """The next tick goes there, so that a slow page passes over all but the latest move of the slider."""
        self._wanted_moment = self._last_wanted = moment

    def set_breakpoints(self, cursors: list[tuple[str, int]]) -> None:
        self._view.set_breakpoints(cursors)

    def watch(self, is_open: bool, shows_heat: bool, elements_wanted: Mapping[str, int]) -> None:
        """Say what of the debugger is on show."""
        self._is_watched, self._shows_heat, self._elements_wanted = is_open, shows_heat, elements_wanted
        self._view_due = self._heat_due = 0.0
        self._sent.pop("heat", None)

    def press_break(self) -> None:
        """BREAK is pressed in the next frame, so that no moment to go back to has it pressed already."""
        if self._is_held:
            self.order("continue")
        if self._state == "running":
            self._wants_break = True
        else:
            super().press_break()

    def paste(self, text: str) -> None:
        if not self._is_held:
            super().paste(text)

    # Called by the machine

    def frame(self) -> int:
        if self._wants_break:
            self._wants_break = False
            self.zx.press_break()
        return super().frame()

    # Running

    def _run_tick(self) -> Update:
        """A tracer rules out generated code, so at full speed it times statements only for heat on show."""
        is_timed = self._shows_heat or bool(self._pace.speed)
        self.debugger.trace = self._stopwatch if is_timed else None
        self.debugger.history.spacing = _SPACING if self._pace.speed else _SPACING_AT_FULL_SPEED
        with self._stopwatch.running() if is_timed else nullcontext():
            return super().tick()

    def _resume(self, max_seconds: float) -> Result:
        return self.debugger.go_on(max_seconds)

    def _enter(self, text: str, max_seconds: float) -> Result | None:
        return self.debugger.enter(text, max_seconds)

    def _press(self, press: KeyPress) -> None:
        if not self._is_held:
            super()._press(press)

    def _note_result(self, result: Result | None) -> None:
        super()._note_result(result)
        if result is None:
            return
        stop = self.debugger.stop
        is_only_warning = stop and stop.reason == "stray" and not self._is_watched
        self._is_stopped = stop is not None and not is_only_warning and not self._view.is_false_stop()
        if self._is_stopped:
            self._ending = self._crash_ending()
        if self._is_stopped or self._state == "stopped":
            self._wants_break = False
            self._view_due = self._heat_due = self._text_due = 0.0

    def _carry_on(self, step: Callable[..., Result]) -> None:
        self.debugger.history.forget_future()
        self._state, self._step, self._is_stopped = "running", step, False
        self._restart_pace()

    @property
    def _can_step_out(self) -> bool:
        return self._is_held and bool(self.zx.z80 or (self.zx.gosub_depth and self.debugger.place))

    # Going back

    def _go_to_wanted_moment(self) -> None:
        moment, self._wanted_moment = self._wanted_moment, None
        if moment is not None:
            self._go_back(lambda: self.debugger.go_to(min(moment, self.debugger.history.length)))

    def _go_back(self, move: Callable[[], None]) -> None:
        self._is_stopped = self._state == "running"
        try:
            move()
        except ZXBasicError as error:
            self._notices.append(str(error))
        plain_arrows = self._controls.plain_arrows
        self._controls = KeyControls(self.zx, self._game.options.kempston)
        self._controls.plain_arrows, self._has_old_keys, self._view_due = plain_arrows, True, 0.0
        self._sound.update(None)
        self._restart_pace()

    def _release_old_keys(self) -> None:
        """A step leaves them down, so that it does what the program did then."""
        if self._has_old_keys:
            self._has_old_keys = False
            self.zx.hold()
            self.zx.joystick()

    # What is shown

    def _present(self) -> Update:
        return super()._present() | ({"state": "held"} if self._is_held else {})

    def _views_due(self) -> Update:
        """They are JSON, since that crosses to JavaScript much faster. A held machine's do not change."""
        now, views = self._clock(), Update()
        if now >= self._view_due and (self._is_watched or self._is_held):
            views["debugger"] = json.dumps(self._describe())
            self._view_due = float("inf") if self._is_held else now + _VIEW_INTERVAL
        if now >= self._heat_due and self._shows_heat:
            views["heat"] = json.dumps(self._view.heat(self._stopwatch.seconds))
            self._heat_due = (
                now + _HEAT_INTERVAL if self._state == "running" and not self._is_held else float("inf")
            )
        return views

    def _describe(self) -> dict[str, object]:
        debugger, history = self.debugger, self.debugger.history
        return self._view.describe(self._is_held, self._elements_wanted) | {
            "moment": history.present,
            "wanted": self._last_wanted,
            "length": history.length,
            "isInPast": history.is_in_past,
            "reason": debugger.stop.reason if debugger.stop else "pause",
            "canContinue": self._is_held or debugger.place is not None,
            "canStepOut": self._can_step_out,
        }
