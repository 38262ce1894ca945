"""What the window and the terminal display share: a user who watches, listens and presses keys."""

from abc import abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from zxbasic.errors import FileError, ZXBasicError, notify, printable
from zxbasic.frontends.host.options import HostOptions, Mode, has_display
from zxbasic.frontends.host.pace import Pace
from zxbasic.frontends.host.runner import Runner
from zxbasic.frontends.project.drafts import is_piped
from zxbasic.frontends.project.workspace import ProgramWorkspace
from zxbasic.spectrum import Result, Spectrum

if TYPE_CHECKING:
    from zxbasic.frontends.sound.audio import Speaker
    from zxbasic.frontends.window import Window


def open_window(zx: Spectrum, options: HostOptions) -> "Window":
    """An open window, attached to the machine and titled after the options' file. Raises ZXBasicError."""
    if not has_display():
        raise ZXBasicError("there is no display for a window")
    from zxbasic.frontends.window import Window

    title = printable(Path(options.file).name) if options.file and options.file != "-" else "zxbasic"
    window = Window(zx, title, options=options)
    window.open()
    return window


class InteractiveRunner(Runner):
    """Keeps the machine to its speed, with sound, and offers the command line between runs."""

    has_keys = has_viewer = True

    def __init__(self, zx: Spectrum, options: HostOptions, mode: Mode) -> None:
        super().__init__(zx, options)
        self._pace = Pace(options.speed_in(mode))
        self._speaker: Speaker | None = None
        self._workspace: ProgramWorkspace | None = None
        self._wants_draft = False
        self.save: Callable[[], object] = self._save
        """What Ctrl+S does. Replace it to save in some other way."""
        self.recover: Callable[[], object] = self._ask_for_draft
        """What Ctrl+R does, which is to bring back the latest draft unless it is replaced."""

    @property
    def speed(self) -> float | None:
        """A multiple of the Spectrum's own, or None for flat out."""
        return self._pace.speed

    @speed.setter
    def speed(self, speed: float | None) -> None:
        self._pace.speed = speed

    @abstractmethod
    def _respond(self) -> bool:
        """Read keys and draw while the machine sleeps. Returns False to cut the sleep short."""

    def _attach(self) -> None:
        if not self.options.mute:
            from zxbasic.frontends.sound.audio import Speaker

            self._speaker = Speaker(self.zx, self.speed)
        self._pace.restart()
        self.zx.attach(self)

    def _detach(self) -> None:
        self.zx.attach(None)
        self._close_workspace()
        if self._speaker:
            self._speaker.close()
            self._speaker = None

    def _run(self) -> Result:
        self._close_workspace()  # another file has been loaded
        workspace = self._open_workspace()
        self._pace.restart()  # the last run may have ended with a jump in time, which is not to be slept off
        self._note_new_program()
        self._pace.is_waiting = False
        self._follow_fast_forward()
        result = self.zx.run()
        result = self._carry_on(result) or result
        workspace.note_run()
        return result

    def _between_runs(self) -> Result | None:
        """Take one line at the command line. The program's changes go into a draft."""
        if not self._workspace:  # nothing has been run
            self._greet()
        workspace = self._open_workspace()
        result = self.zx.command_line()
        try:
            if not result and workspace.has_changed:
                self._note_new_program()
                workspace.note_edit()
        except FileError as error:
            self.notify(f"No draft of this change could be kept: {error}")
        if result := self._carry_on(result):
            workspace.note_run()
        if self._wants_draft:
            self._recover_draft()
        return result

    def _carry_on(self, result: Result | None) -> Result | None:
        """A front end that pauses the machine for its own purposes resumes it here, and gives the result."""
        return result

    def _note_new_program(self) -> None:
        """The user has loaded a program, or changed its lines."""

    @property
    def _must_stop(self) -> bool:
        return super()._must_stop or self._wants_draft

    def _greet(self) -> None:
        has_drafts = self._open_workspace().has_typed_drafts
        self._show_greeting("Ctrl+R brings back unsaved lines" if has_drafts else "Type a line or a command")
        self.zx.show_program()

    def _show_greeting(self, text: str) -> None:
        self.notify(text)

    def _save(self) -> None:
        try:
            self.notify(self._open_workspace().save_without_asking())
        except ZXBasicError as error:
            self.notify(str(error))

    def _ask_for_draft(self) -> None:
        """The machine is in the line editor, which must stop before a program can be loaded."""
        if self.zx.lines:
            self.notify("Type NEW first, to make way for the unsaved lines")
        else:
            self._wants_draft = True

    def _recover_draft(self) -> None:
        self._wants_draft, workspace = False, self._open_workspace()
        try:
            if not (drafts := workspace.drafts()):
                raise ZXBasicError("Nothing was left unsaved")
            workspace.recover(min(drafts, key=is_piped))  # the latest, but typed lines before piped ones
            self._note_new_program()
            self.notify("These lines were left unsaved")
            self.zx.show_program()
        except ZXBasicError as error:
            self.notify(str(error))

    def _open_workspace(self) -> ProgramWorkspace:
        if not self._workspace:
            self._workspace = ProgramWorkspace(self.zx)
            self._workspace.on_draft_left = _mention_draft
            if self.file:
                self._workspace.adopt(self.file)
        return self._workspace

    def _close_workspace(self) -> None:
        if self._workspace:
            self._workspace.close()
            self._workspace = None

    def _keep_pace(self, is_key_down: bool) -> int:
        """Play the latest sound, and sleep if the machine is early. Returns the frames to run next."""
        self._pace.note_keys(self.zx.idle, is_key_down)
        self._follow_fast_forward()
        if self._speaker:
            self._speaker.update(self._pace.present_speed)
        return self._pace.wait(self.zx.seconds, self._respond)

    def _follow_fast_forward(self) -> None:
        self._pace.is_fast_forwarding = self.fast_forward.is_on(self._pace.is_waiting)
        if self._speaker:
            self._speaker.is_muted = self._pace.is_fast_forwarding


def _mention_draft(draft: Path) -> None:
    notify(f"unsaved lines are kept in {draft}: Ctrl+R in `zxbasic run`, or .recover brings them back")
