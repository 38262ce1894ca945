"""One `zxbasic run`: a job, its front end, and the recorders and file watcher that run on each frame."""

from contextlib import ExitStack
from pathlib import Path

from zxbasic.cli.job import Job, exit_status, recordings
from zxbasic.cli.messages import Exit, describe, notice, notices_to, say
from zxbasic.cli.parameters import FLAT_OUT
from zxbasic.cli.settings import Settings, mode_without_window
from zxbasic.errors import ZXBasicError, printable
from zxbasic.frontends.host.runner import Runner
from zxbasic.frontends.host.signals import handling, terminate
from zxbasic.source.includes import files_of
from zxbasic.spectrum import Result

_FALLBACK_MESSAGES = {
    "terminal": "running in this terminal",
    "headless": "running headless, as there is no terminal",
}


class RunSession:
    """Raises UsageError or ZXBasicError before anything runs, if the options or the files cannot be used."""

    def __init__(self, settings: Settings) -> None:
        settings.check()
        self._settings, self._mode = settings, settings.mode
        self._job = Job(settings)
        self._file = Path(settings.file) if settings.file and settings.file != "-" else None
        self._status = Exit.OK
        self._running, self._interrupted = settings.file is not None, False
        self._delayed_messages: list[str] = []  # shown once the terminal display has closed

    def run(self) -> Exit:
        with ExitStack() as stack:
            stack.enter_context(handling(terminate, "SIGTERM", "SIGHUP", "SIGQUIT"))
            stack.callback(self._show_delayed_messages)
            self._front_end = front_end = self._open_front_end(stack)
            stack.enter_context(handling(self._interrupt, "SIGINT"))
            stack.enter_context(notices_to(self._show_message))
            front_end.load, front_end.check = self._load, self._job.check_file
            front_end.file, front_end.fast_forward = self._file, self._job.fast_forward
            front_end.on_frame(self._job.play_keys)
            if self._mode != "headless":
                front_end.on_frame(self._job.stop_at_time_limit)
            if self._mode != "headless" and self._settings.keys is None:
                self._job.zx.vary_frames()
            if self._settings.file is None:
                front_end.on_frame(self._quit_when_time_is_up)
            if self._settings.watch and self._settings.file:
                self._watch(self._settings.file)
            stack.enter_context(recordings(self._job.zx, self._settings, front_end.on_frame))
            front_end.play(self._run_ended, run=self._running)
        return self._status

    def _open_front_end(self, stack: ExitStack) -> Runner:
        settings, zx = self._settings, self._job.zx
        speed = None if settings.speed == FLAT_OUT else settings.speed or 1.0
        if self._mode == "window" and (window := self._open_window(stack, speed)):
            return window
        if self._mode != "window" and not (settings.headless or settings.terminal):
            say(notice(f"there is no display for a window: {_FALLBACK_MESSAGES[self._mode]}"))
        if self._mode == "window":
            self._mode = mode_without_window()
        if self._mode == "headless" and settings.file is None:
            raise ZXBasicError("there is no window or terminal to type at: give a FILE to run")
        if self._mode == "headless":
            return stack.enter_context(self._job.headless(speed if settings.speed else None))

        from zxbasic.frontends.terminal.display import Terminal

        terminal = Terminal(
            zx, speed=speed, mute=settings.mute, captions=settings.currah, kempston=settings.kempston
        )
        return stack.enter_context(terminal)

    def _open_window(self, stack: ExitStack, speed: float | None) -> Runner | None:
        from zxbasic.frontends.window import Window, WindowError

        settings = self._settings
        window = Window(
            self._job.zx,
            printable(self._file.name) if self._file else "zxbasic",
            speed=speed,
            scale=settings.scale,
            mute=settings.mute,
            captions=settings.currah,
            kempston=settings.kempston,
        )
        try:
            return stack.enter_context(window)
        except WindowError as error:
            say(notice(f"{error}: {_FALLBACK_MESSAGES[mode_without_window()]}"))
            return None

    def _quit_when_time_is_up(self) -> None:
        """With no program there may never be a run for `--seconds` to end."""
        if self._settings.seconds is not None and self._job.zx.seconds_played >= self._settings.seconds:
            self._front_end.quit()

    def _watch(self, file: str) -> None:
        from zxbasic.frontends.project.watch import Watcher

        sources = files_of(file, self._settings.allow)

        def reload() -> None:
            sources[:] = files_of(file, self._settings.allow)
            if error := self._front_end.reload(file):
                self._show_message(describe(error))

        self._front_end.on_frame(Watcher(lambda: [*sources, *self._job.zx.loaded_files], reload).frame)

    def _load(self, path: Path) -> None:
        self._job.load(path)
        self._running = True

    def _run_ended(self, result: Result) -> None:
        """An unattended run ends the command. Otherwise the screen stays until the user leaves."""
        was_running, self._running = self._running, False
        self._job.lift_time_limit()
        unattended = self._mode == "headless" or self._settings.seconds is not None
        is_last = self._interrupted or (unattended and not self._settings.watch)
        is_news = was_running and (result.status != "limit" or (unattended and not self._front_end.closed))
        if is_news and (ending := self._job.describe_ending(result)):
            self._show_message(ending, on_screen=False)
        self._job.fast_forward.cancel()
        if is_last:
            self._status = exit_status(result)
            self._front_end.quit()

    def _interrupt(self, *signal: object) -> None:
        """Ctrl-C is BREAK, and the command ends with the report. A second Ctrl-C does not wait for that."""
        if self._interrupted:
            raise KeyboardInterrupt
        self._interrupted = True
        if self._running:
            self._job.press_break()
        else:
            self._front_end.quit()

    def _show_message(self, text: str, on_screen: bool = True) -> None:
        if on_screen or self._mode == "headless":
            self._front_end.notify(text)
        if self._mode == "terminal":
            self._delayed_messages.append(text)
        elif self._mode == "window":
            say(text)

    def _show_delayed_messages(self) -> None:
        for text in dict.fromkeys(self._delayed_messages):
            say(text)
