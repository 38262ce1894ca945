"""One `zxbasic run`: a job, its front end, and the recorders and file watcher that run on each frame."""

import os
from contextlib import ExitStack
from itertools import combinations, product
from pathlib import Path

from click import UsageError

from zxbasic.cli.job import Job, exit_status, recordings
from zxbasic.cli.messages import Exit, describe, notice, notices_to, say
from zxbasic.errors import ZXBasicError, printable
from zxbasic.frontends.host.options import HostOptions, has_terminal, mode_without_window
from zxbasic.frontends.host.runner import Runner
from zxbasic.frontends.host.signals import handling, terminate
from zxbasic.source.includes import files_of
from zxbasic.spectrum import Result

_RECORDINGS = ("screenshot", "wav", "gif", "printer", "record_keys")
_FALLBACK_MESSAGES = {
    "terminal": "running in this terminal",
    "headless": "running headless, as there is no terminal",
}


class RunSession:
    """One `zxbasic run`. Raises UsageError or ZXBasicError at once if the options or files cannot be used."""

    def __init__(self, options: HostOptions) -> None:
        _check_combination(options)
        _check_files_differ(options)
        self._job = Job(options)
        self._options, self._mode = self._job.options, options.mode
        self._file = Path(options.file) if options.file and options.file != "-" else None
        self._status = Exit.OK
        self._running, self._interrupted = options.file is not None, False
        self._wants_break = False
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
            front_end.on_frame(self._pass_on_break)
            if self._mode != "headless":
                front_end.on_frame(self._job.stop_at_time_limit)
            self._options.prepare_for_play(self._job.zx, self._mode)
            if self._options.file is None:
                front_end.on_frame(self._quit_when_time_is_up)
            if self._options.watch and self._options.file:
                self._watch(self._options.file)
            stack.enter_context(recordings(self._job.zx, self._options, front_end.on_frame))
            front_end.play(self._run_ended, run=self._running)
        return self._status

    def _open_front_end(self, stack: ExitStack) -> Runner:
        """The first of the window, the terminal display and headless that is allowed, and can be had."""
        options, zx = self._options, self._job.zx
        if not (options.headless or options.terminal):
            from zxbasic.frontends.host.interactive import open_window

            try:
                return stack.enter_context(open_window(zx, options))
            except ZXBasicError as error:
                self._mode = mode_without_window()
                say(notice(f"{error}: {_FALLBACK_MESSAGES[self._mode]}"))
        if self._mode == "terminal":
            from zxbasic.frontends.terminal.display import Terminal

            return stack.enter_context(Terminal(zx, options))
        if options.file is None:
            raise ZXBasicError("there is no window or terminal to type at: give a FILE to run")
        if options.record_keys:
            raise ZXBasicError("--record-keys needs a window or a terminal, for you to play in")
        return stack.enter_context(self._job.headless())

    def _quit_when_time_is_up(self) -> None:
        """With no program there may never be a run for `--seconds` to end."""
        if self._options.seconds is not None and self._job.zx.seconds_played >= self._options.seconds:
            self._front_end.quit()

    def _watch(self, file: str) -> None:
        from zxbasic.frontends.project.watch import Watcher

        sources = files_of(file, self._options.allow)

        def reload() -> None:
            sources[:] = files_of(file, self._options.allow)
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
        unattended = self._mode == "headless" or self._options.seconds is not None
        is_last = self._interrupted or (unattended and not self._options.watch)
        must_describe = was_running and (
            result.status != "limit" or (unattended and not self._front_end.closed)
        )
        if must_describe and (ending := self._job.describe_ending(result)):
            self._show_message(ending, on_screen=self._job.zx.crash is not None)
        self._job.fast_forward.cancel()
        if is_last:
            self._status = exit_status(result, self._job.zx)
            self._front_end.quit()

    def _interrupt(self, *signal: object) -> None:
        """Ctrl-C is BREAK, and the command ends with the report. A second Ctrl-C does not wait for that."""
        if self._interrupted:
            raise KeyboardInterrupt
        self._interrupted = True
        if not self._running:
            self._front_end.quit()
        elif self._options.record_keys:
            self._wants_break = True
        else:
            self._job.press_break()

    def _pass_on_break(self) -> None:
        """A recording can hold a BREAK only if it comes in a frame, as the keys do."""
        if self._wants_break:
            self._wants_break = False
            self._job.press_break()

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


def _check_combination(options: HostOptions) -> None:
    """Raises UsageError if the options contradict one another."""
    if options.headless and options.terminal:
        raise UsageError("Give --headless or --terminal, not both.")
    if options.terminal and not has_terminal():
        raise UsageError("--terminal needs standard output to be a terminal that can move its cursor.")
    if options.scale and (options.headless or options.terminal) and not (options.screenshot or options.gif):
        raise UsageError("--scale needs a window, --screenshot or --gif.")
    if options.file is None and (options.watch or options.mode == "headless"):
        raise UsageError("Give a FILE to run. Only a window or a terminal can start empty.")
    if options.file is None and options.program:
        raise UsageError("--program needs a FILE.")
    if options.file is None and options.from_seconds:
        raise UsageError("--from needs a FILE.")
    if options.record_keys and (options.file is None or options.watch):
        raise UsageError("--record-keys records one run of one program: give a FILE, and no --watch.")
    if options.watch and options.file == "-":
        raise UsageError("--watch needs a file, not standard input.")


def _check_files_differ(options: HostOptions) -> None:
    """Raises UsageError if a recording would replace another, the key script, or a file of the program."""
    outputs = {"--" + name.replace("_", "-"): getattr(options, name) for name in _RECORDINGS}
    files = {"FILE": options.file, "--keys": options.keys} | outputs
    for (first, one), (second, other) in combinations(files.items(), 2):
        if one and other and second != "--keys" and _same_file(one, other):
            raise UsageError(printable(f"{second} would overwrite {first}: both are {other}."))
    existing = [(name, path) for name, path in outputs.items() if path and os.path.isfile(path)]
    if existing and options.file and os.path.isfile(options.file):
        for part, (name, path) in product(files_of(options.file, options.allow), existing):
            if _same_file(part, path):
                raise UsageError(printable(f"{name} would overwrite {part}, which {options.file} uses."))


def _same_file(one: str, other: str) -> bool:
    """Whether two names are of one ordinary file. A device such as /dev/null may be named twice."""
    if os.path.exists(one) and os.path.exists(other):
        return os.path.isfile(one) and os.path.samefile(one, other)
    return os.path.realpath(one) == os.path.realpath(other)
