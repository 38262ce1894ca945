"""The program that is being debugged: its machine, and its window or else the debug console."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from zxbasic.errors import ZXBasicError, notify, printable
from zxbasic.frontends.dap.connection import Arguments, Connection
from zxbasic.frontends.host.interactive import open_window
from zxbasic.frontends.host.options import HostOptions
from zxbasic.frontends.host.pace import Pace
from zxbasic.machine.clock import FRAME_SECONDS
from zxbasic.machine.keyboard import keys_for
from zxbasic.models import MODELS
from zxbasic.source.allowed import Allowed
from zxbasic.spectrum import Spectrum

if TYPE_CHECKING:
    from zxbasic.frontends.window import Window

LAUNCH_FLAGS = ("headless", "mute", "currah", "kempston")
"""The fields of `HostOptions` that `launch` takes as true or false, under the same names."""


class Launch(NamedTuple):
    """The arguments of the request `launch`."""

    options: HostOptions
    stop_on_entry: bool
    no_debug: bool

    @classmethod
    def of(cls, arguments: Arguments, program: Path, allow: Allowed) -> "Launch":
        if (model := arguments.get("model", "") or None) not in (None, *MODELS):
            raise ZXBasicError(f'"model" must be {" or ".join(MODELS)}')
        flags: dict[str, Any] = {flag: arguments.get(flag, False) for flag in LAUNCH_FLAGS}
        options = HostOptions(str(program), model=model, save_dir=program.parent, allow=allow, **flags)
        return cls(options, arguments.get("stopOnEntry", False), arguments.get("noDebug", False))


class Debuggee:
    """The machine's front end. Raises ZXBasicError if the program cannot be loaded.

    It calls `take_requests` at each frame, with the seconds that may be spent waiting for one.
    """

    has_keys = True  # if only through the console

    def __init__(
        self, options: HostOptions, connection: Connection, take_requests: Callable[[float | None], None]
    ) -> None:
        assert options.file
        self.zx = options.new_machine()
        self.zx.load(options.file)
        self._connection, self._take_requests = connection, take_requests
        self._pace = Pace(None)
        self._has_asked = self._is_mid_row = False
        self.halt: Callable[[], None] | None = None
        """Called at every frame, since the machine forgets a stop that comes while it sets up a command."""
        self.window = None if options.headless else _window_if_possible(self.zx, options)
        self.has_viewer = self.window is not None
        options.prepare_for_play(self.zx, "window" if self.window else "headless")
        if self.window:
            self.window.file, self.window.is_needed = Path(options.file), connection.has_requests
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
        self.pass_on_text()
        is_waiting = self.zx.idle and not self.zx.steps_to_play and not self.zx.controls.answers
        if is_waiting and not self._has_asked:
            self._ask()
        self._has_asked = is_waiting
        self._take_requests(None if is_waiting and not (self.window or self.halt) else 0)
        if self.halt:
            self.halt()
        return self.window.frame() if self.window else self._pace.wait(self.zx.seconds)

    def wait_for_request(self) -> None:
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
            self.zx.press("+".join(keys_for(text[:1] or "\n")) or "ENTER")
        self._has_asked = False

    def forget_keys(self) -> None:
        """The machine has gone back, to a time when other keys may have been down."""
        self.zx.stop_playing()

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


def _window_if_possible(zx: Spectrum, options: HostOptions) -> "Window | None":
    try:
        window = open_window(zx, options)
    except ZXBasicError as error:
        notify(f"{error}: running headless")
        return None
    window.check = _refuse_file
    window.save = window.recover = lambda: window.notify("The program is in the editor")
    return window


def _refuse_file(path: Path) -> None:
    raise ZXBasicError("Stop debugging before you run another file")
