"""What the window and the terminal display share: a user who watches, listens and presses keys."""

from abc import abstractmethod
from pathlib import Path
from typing import TYPE_CHECKING

from zxbasic.errors import FileError, notify
from zxbasic.frontends.common.pace import Pace
from zxbasic.frontends.common.runner import Runner
from zxbasic.spectrum import Result, Spectrum

if TYPE_CHECKING:
    from zxbasic.frontends.common.workspace import Workspace
    from zxbasic.frontends.sound.audio import Speaker


class InteractiveRunner(Runner):
    """Keeps the machine to its speed, with sound, and offers the command line between runs."""

    has_keys = has_viewer = True

    def __init__(self, zx: Spectrum, speed: float | None, mute: bool) -> None:
        super().__init__(zx)
        self._pace, self._mute = Pace(speed), mute
        self._speaker: Speaker | None = None
        self._waiting = False
        self._workspace: Workspace | None = None  # made when the command line is first offered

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
        if not self._mute:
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
        self._pace.restart()  # the last run may have ended with a jump in time, which is not to be slept off
        return self.zx.run()

    def _between_runs(self) -> Result | None:
        """Take one line at the command line. The program's changes go into a draft."""
        from zxbasic.frontends.common.workspace import Workspace

        if not self._workspace:
            self._workspace = Workspace(self.zx)
            self._workspace.on_draft_left = _mention_draft
        result = self.zx.command_line()
        try:
            if result:
                self._workspace.note_run()
            elif self._workspace.has_changed:
                self._workspace.note_edit()
        except FileError as error:
            self.notify(f"No draft of this change could be kept: {error}")
        return result

    def _close_workspace(self) -> None:
        if self._workspace:
            self._workspace.close()
            self._workspace = None

    def _keep_pace(self, is_key_down: bool) -> int:
        """Play the latest sound, and sleep if the machine is early. Returns the frames to run next."""
        # Stay at waiting speed until the key that ended the wait is up. At a higher speed it would
        # auto-repeat at once, and end the next wait too.
        self._waiting = self.zx.idle or (self._waiting and is_key_down)
        if self._speaker:
            self._speaker.update(self._pace.speed_when(self._waiting))
        return self._pace.wait(self.zx.seconds, self._waiting, self._respond)


def _mention_draft(draft: Path) -> None:
    notify(f"unsaved lines are kept in {draft}: at zxbasic's prompt, .recover brings them back")
