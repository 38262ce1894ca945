"""The program that is being debugged: its machine, and its window or else the debug console."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from zxbasic.errors import ZXBasicError, notify, printable
from zxbasic.frontends.dap.connection import Arguments, Connection
from zxbasic.frontends.host.options import has_display
from zxbasic.frontends.host.pace import Pace
from zxbasic.frontends.keys.script import KeyPlayer, Press
from zxbasic.machine.clock import FRAME_SECONDS
from zxbasic.machine.keyboard import keys_for
from zxbasic.models import MODELS
from zxbasic.source.allowed import Allowed
from zxbasic.spectrum import Spectrum

if TYPE_CHECKING:
    from zxbasic.frontends.window import Window


class Launch(NamedTuple):
    """The arguments of the request `launch`."""

    program: str
    model: str | None
    stop_on_entry: bool
    headless: bool
    no_debug: bool
    mute: bool
    currah: bool
    kempston: bool

    @classmethod
    def of(cls, arguments: Arguments) -> "Launch":
        flags = ("stopOnEntry", "headless", "noDebug", "mute", "currah", "kempston")
        if (model := arguments.get("model", "") or None) not in (None, *MODELS):
            raise ZXBasicError(f'"model" must be {" or ".join(MODELS)}')
        return cls(arguments.need("program", str), model, *(arguments.get(flag, False) for flag in flags))


class Debuggee:
    """The machine's front end. Raises ZXBasicError if the program cannot be loaded.

    It calls `take_requests` at each frame, with the seconds that may be spent waiting for one.
    """

    has_keys = True  # if only through the console

    def __init__(
        self,
        launch: Launch,
        connection: Connection,
        take_requests: Callable[[float | None], None],
        allow: Allowed,
    ) -> None:
        path = Path(launch.program).absolute()
        self.zx = Spectrum(
            currah=launch.currah,
            kempston=launch.kempston,
            save_dir=path.parent,
            load_dir=path.parent,
            allow=allow,
            model=launch.model,
        )
        self.zx.load(path)
        self._connection, self._take_requests = connection, take_requests
        self._pace = Pace(None)
        self._key_press: KeyPlayer | None = None
        self._has_asked = self._is_mid_row = False
        self.halt: Callable[[], None] | None = None
        """Called at every frame, since the machine forgets a stop that comes while it sets up a command."""
        self.window = None if launch.headless else _open_window(self.zx, path.name, launch)
        self.has_viewer = self.window is not None
        if self.window:
            self.zx.vary_frames()
            self.window.file, self.window.is_needed = path, connection.has_requests
        self.zx.attach(self)

    @property
    def is_closed(self) -> bool:
        """Whether the user has closed the window."""
        return self.window is not None and self.window.closed

    def close(self) -> None:
        if self.window:
            self.window.close()

    def frame(self) -> int:
        """With no window, the Spectrum's clock stands still while the program waits for the console."""
        if self._key_press and self._key_press.frame() is None:
            self._key_press = None
        self.pass_on_text()
        is_waiting = self.zx.idle and not self._key_press and not self.zx.controls.answers
        if is_waiting and not self._has_asked:
            self._ask()
        self._has_asked = is_waiting
        self._take_requests(None if is_waiting and not (self.window or self.halt) else 0)
        if self.halt:
            self.halt()
        frames = self.window.frame() if self.window else self._pace.wait(self.zx.seconds)
        return 1 if self._key_press else frames

    def rest(self) -> None:
        """Call this over and over while the program is stopped."""
        self._has_asked = False
        if self.window:
            self.window.pump()
        self._take_requests(FRAME_SECONDS if self.window else None)

    def type(self, text: str) -> None:
        """Answer INPUT; or else press the key for the first character, or ENTER if there is none."""
        if self.zx.editing:
            self.zx.answer(text)
        else:
            self._key_press = KeyPlayer(self.zx, [Press(keys_for(text[:1] or "\n") or ("ENTER",), None)])
        self._has_asked = False

    def forget_keys(self) -> None:
        """The machine has gone back, to a time when other keys may have been down."""
        self._key_press = None
        self.zx.hold()
        self.zx.joystick()

    def pass_on_text(self) -> None:
        if text := self.zx.read_output():
            self._connection.output(text, "stdout")
            self._is_mid_row = not text.endswith("\n")

    def say(self, text: str, category: str = "console", **place: object) -> None:
        """Write a row in the console, after all that the program has printed."""
        self.pass_on_text()
        self._connection.output("\n" * self._is_mid_row + text + "\n", category, **place)
        self._is_mid_row = False

    def _ask(self) -> None:
        if self.zx.editing:
            self.say(f"INPUT {printable(self.zx.question)}".rstrip() + "  (type the answer here)")
        elif not self.window:
            self.say("Waiting for a key  (type it here)")


def _open_window(zx: Spectrum, title: str, launch: Launch) -> "Window | None":
    try:
        if not has_display():
            raise ZXBasicError("there is no display for a window")
        from zxbasic.frontends.window import Window

        window = Window(
            zx, printable(title), mute=launch.mute, captions=launch.currah, kempston=launch.kempston
        )
        window.open()
    except ZXBasicError as error:
        notify(f"{error}: running headless")
        return None
    window.check = _refuse_file
    window.save = window.recover = lambda: window.notify("The program is in the editor")
    return window


def _refuse_file(path: Path) -> None:
    raise ZXBasicError("Stop debugging before you run another file")
