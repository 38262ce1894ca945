"""The page's front end. A worker cannot sleep, so it calls `tick`, and waits as long as that says."""

import pickle
import re
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Literal

from zxbasic.errors import Span, ZXBasicWarning
from zxbasic.frontends.host.pace import Pace
from zxbasic.frontends.keys.controls import KeyControls
from zxbasic.frontends.keys.presses import KeyPress
from zxbasic.frontends.sound.live import Captions, LiveSound
from zxbasic.frontends.web import events
from zxbasic.frontends.web.game import Game
from zxbasic.frontends.web.missing_file import command_to_go_on
from zxbasic.frontends.web.saves import SaveFolder, with_saved_files, without_packed_files
from zxbasic.machine.beeper import Sound
from zxbasic.machine.clock import FRAME_SECONDS
from zxbasic.spectrum import Result, Spectrum

Update = dict[str, object]
"""What has changed since the last one. page/types.d.ts lists the keys."""

State = Literal["running", "stopped"]

TEXT_INTERVAL = 0.1
"""Seconds between readings of the screen as text, which take longer than most frames do."""

_ENDINGS: dict[str, Update] = {
    "waiting": {"report": "LOAD has nothing to load", "failed": True},  # a page can answer any other wait
    "reset": {"report": "The program has reset the machine"},
}
_SLOW_TICK_FACTOR = 3  # a slow tick runs this many times as much Spectrum time as the wall time that it takes
_LONGEST_SLOW_TICK = 50  # frames
_FULL_SPEED_FACTOR = 10  # at full speed, a slow tick is this many times longer again
_REPEAT_DELAY, _REPEAT_PERIOD = 0.5, 0.1  # seconds
_MOST_PRINTED = 1500  # pieces in one update, which is all that page/paper.js keeps
_FRAMES_BETWEEN_HOOKS = 1_000_000  # the frame hook is seldom needed, since `tick` does the work
_ADVICE_TO_INSTALL = re.compile(r': install .*extra "rom".*')


class Player:
    """Runs a game on a new machine. `saved` has the tapes that it wrote on earlier visits."""

    has_keys = has_viewer = True

    def __init__(
        self,
        game: Game,
        saved: Mapping[str, bytes],
        folder: Path,
        clock: Callable[[], float] = time.perf_counter,
    ) -> None:
        self._game, self._clock = game, clock
        game = with_saved_files(game, saved)
        self._folder = SaveFolder(folder, game.tapes)
        self.zx = zx = game.options._replace(save_dir=folder).new_machine()
        zx.load_dir = folder
        self._controls = KeyControls(zx, game.options.kempston)
        self._pushed: set[str] = set()
        self._repeating: KeyPress | None = None  # one of the Spectrum's own keys, held on the screen
        self._repeat_due = 0.0
        self._failed_load: tuple[int, int] | None = None  # its line and statement, if the program ended there
        self._delay, self._frames = 0.0, 1
        self._costs = deque([0.0], maxlen=3)  # the wall time that the latest ticks took
        self._pace = Pace(1.0, clock, sleep=self._note_delay)
        self._sound, self._captions = LiveSound(zx, None, clock), Captions()
        self._is_audible = self._is_paused = False
        self._state: State = "running"
        self._step: Callable[..., Result | None] = zx.run
        self._ending: Update | None = None
        self._notices: list[str] = []
        self._printed = deque[dict[str, object]](maxlen=_MOST_PRINTED)
        self._sent: Update = {}
        self._text_due, self._text_source = 0.0, b""
        with self._taking_notices():
            zx.load_contents(game.contents, "the game")
        game.options.prepare_for_play(zx, "window")
        zx.listen(self._hear)
        zx.printer.listeners.append(self._note_printing)
        zx.attach(self)
        self._restart_pace()

    # Called by the page

    def tick(self) -> Update:
        """Run for a frame, or for many at full speed. "delay" is the seconds to wait before the next call."""
        self._delay = 0.0
        if self._is_paused:
            self._controls.forget_taps()
            return {"delay": 5 * FRAME_SECONDS}
        self._repeat_key()
        self._controls.apply(self._pushed)
        began = self._clock()
        with self._taking_notices():
            self._note_result(self._step(max_seconds=self._seconds_to_run()))
        self._costs.append(self._clock() - began)
        self._pace.note_keys(self.zx.idle, self._controls.is_key_down)
        speed = self._pace.present_speed
        samples = b"".join(self._sound.update(speed if self._is_audible else None))
        update = self._changes() | self._events() | {"seconds": self.zx.seconds}
        update |= {"sound": samples} if samples.strip(b"\0") else {"silence": len(samples) // 2}
        self._frames = max(self._pace.wait(self.zx.seconds), self._fewest_frames())
        return update | {"delay": self._delay}

    def configure(self, paused: bool, full_speed: bool, audible: bool, plain_arrows: bool) -> None:
        speed = None if full_speed else 1.0
        if (paused, speed) != (self._is_paused, self._pace.speed):
            self._is_paused, self._pace.speed = paused, speed
            self._restart_pace()
        self._is_audible, self._controls.plain_arrows = audible, plain_arrows
        if audible and not self._sound.speed:
            self._sound.update(speed)  # so that the very next note is heard

    def key_down(self, event: events.KeyboardEvent) -> None:
        self._press(events.key_press(event))

    def spectrum_key_down(self, source: str, key: str, shifts: list[str]) -> None:
        if self.zx.editing and key == "SPACE" and "CAPS" in shifts:
            self.press_break()
            return
        press = events.spectrum_key_press(source, key, frozenset(shifts), self.zx.editing)
        self._repeating = press if self.zx.editing and events.repeats(key, shifts) else None
        self._repeat_due = self._clock() + _REPEAT_DELAY
        self._press(press)

    def key_up(self, source: str) -> None:
        self._controls.key_up(source)
        if self._repeating and self._repeating.source == source:
            self._repeating = None

    def push(self, directions: list[str]) -> None:
        """Push the Kempston joystick."""
        self._pushed = set(directions)

    def paste(self, text: str) -> None:
        self._controls.paste(text)

    def release_all(self) -> None:
        self._controls.release_all()

    def press_break(self) -> None:
        self.zx.press_break()
        self._restart_pace()

    def go_on_without_file(self) -> None:
        """If the program has ended at a LOAD that found nothing, carry on from the statement after it."""
        if self._failed_load:
            self._step = partial(self._enter, command_to_go_on(self.zx, *self._failed_load))

    # Called by the machine

    def frame(self) -> int:
        """At full speed, a wait for a key must not run on to the end of a long tick."""
        if self._frames > 1 and self.zx.idle:
            self.zx.stop()
        return _FRAMES_BETWEEN_HOOKS

    def _hear(self, sound: Sound) -> None:
        self._captions.hear(sound)
        if self._is_audible:
            self._sound.hear(sound)

    def _note_printing(self, rows: Sequence[bytes], lines: Sequence[str]) -> None:
        self._printed.append({"dots": b"".join(rows), "text": "\n".join(lines), "seconds": self.zx.seconds})

    # One tick

    def _repeat_key(self) -> None:
        """The browser repeats the keys of a real keyboard, but not those on the screen."""
        if self._repeating and self.zx.editing and self._clock() >= self._repeat_due:
            self._repeat_due = self._clock() + _REPEAT_PERIOD
            self._press(self._repeating)

    def _press(self, press: KeyPress) -> None:
        if self._failed_load and press.name == "ENTER" and not self.zx.edit_line:
            self.go_on_without_file()
            return
        self._controls.key_down(press)
        self._controls.type(press.character)

    def _command_line(self, max_seconds: float) -> Result | None:
        """Let the player type a line on the screen, and give it to `_enter` once it is whole."""
        end = self.zx.seconds + max_seconds
        if (text := self.zx.read_line(max_seconds)) is None:
            return None
        if (result := self._enter(text, max(0.0, end - self.zx.seconds))) is None:
            self.zx.show_program()
        return result

    def _enter(self, text: str, max_seconds: float) -> Result | None:
        return self.zx.enter(text, max_seconds=max_seconds)

    def _resume(self, max_seconds: float) -> Result:
        return self.zx.resume(max_seconds=max_seconds)

    def _seconds_to_run(self) -> float:
        return max(0.0, (self.zx.frames + self._frames) * FRAME_SECONDS - self.zx.seconds)

    def _fewest_frames(self) -> int:
        """Stopping and resuming can cost more than a frame lasts, as deep in an FN. Then do it less often."""
        frames = min(self._costs) / FRAME_SECONDS
        factor = 1 if self._pace.speed else _FULL_SPEED_FACTOR
        return factor * min(int(_SLOW_TICK_FACTOR * frames), _LONGEST_SLOW_TICK) if frames > 1 else 1

    def _restart_pace(self) -> None:
        """Count from this moment on both clocks."""
        self._pace.restart()
        self._frames = self._pace.wait(self.zx.seconds)

    def _note_delay(self, seconds: float) -> None:
        self._delay = seconds

    def _note_result(self, result: Result | None) -> None:
        """Once the program has ended, the command line takes over, as in the window."""
        if result is None:
            return
        place = self.zx.position if result.status == "waiting" else None
        self._failed_load = place if place and place[0] >= 0 else None
        if result.status == "limit":
            self._state, self._step, self._ending = "running", self._resume, None
            return
        self._state, self._step, self._text_due = "stopped", self._command_line, 0.0
        self._ending = _ENDINGS.get(result.status)
        if self._failed_load:
            self._ending = _ENDINGS["waiting"] | {"can_go_on": True}
        elif self.zx.crash:
            self._ending = self._crash_ending()
        elif report := result.report:
            location = self.zx.source_map.locate(report.line, report.statement)
            self._ending = {"report": str(report), "failed": report.is_error}
            self._ending |= {"span": location.span._asdict()} if location else {}

    def _crash_ending(self) -> Update | None:
        if not (crash := self.zx.crash):
            return None
        ending: Update = {"report": crash.message.replace("\n", ". "), "failed": True}
        if span := span_of_instruction(self.zx, crash.address or 0):
            ending["span"] = span._asdict()
        return ending

    def _present(self) -> Update:
        zx, now = self.zx, self._clock()
        present: Update = {
            "display": (display := zx.display),
            "border": zx.border,
            "flash": zx.flash,
            "state": self._state,
            "ending": self._ending or {},
            "editing": zx.editing,
            "caption": self._captions.text(zx.seconds, now),
            "kempston": self._game.options.kempston,
            "pad": self._game.pad,
        }
        if display != self._text_source and now >= self._text_due:
            present["text"] = "\n".join(zx.screen_text())
            self._text_due, self._text_source = now + TEXT_INTERVAL, display
        return present

    def _changes(self) -> Update:
        return self._if_changed(self._present())

    def _if_changed(self, present: Update) -> Update:
        changes = {key: value for key, value in present.items() if self._sent.get(key) != value}
        self._sent |= changes
        return changes

    def _events(self) -> Update:
        notices, self._notices = self._notices, []
        saved = without_packed_files(self._game, self._folder.take_changed())
        happened: Update = {"notices": notices, "saved": saved, "printed": list(self._printed)}
        self._printed.clear()
        return {key: value for key, value in happened.items() if value}

    @contextmanager
    def _taking_notices(self) -> Iterator[None]:
        with warnings.catch_warnings(record=True, action="always", category=ZXBasicWarning) as caught:
            yield
        for warning in caught:
            if issubclass(warning.category, ZXBasicWarning):
                advice = ". This page was made without the ROM and the Z80"
                self._notices.append(_ADVICE_TO_INSTALL.sub(advice, str(warning.message)))


def span_of_instruction(zx: Spectrum, address: int) -> Span | None:
    """The row of assembly that made the instruction at an address, if any did."""
    if not (row := zx.source_map.assembly.rows.get(address)):
        return None
    indent = len(row.text) - len(row.text.lstrip())
    return Span(row.file, row.row, indent + 1, row.row, len(row.text) + 1)


class GameHost:
    """What the worker of a game page holds. `game` is the pickle that `pages.game_page` made."""

    def __init__(self, folder: str) -> None:
        self._folder = Path(folder)
        self.player: Player | None = None

    def start(self, game: bytes, saved: Mapping[str, bytes]) -> None:
        self.player = Player(pickle.loads(game), saved, self._folder / "tapes")
