"""A machine set up as the options ask, with its program, answers, key script and recordings."""

import io
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from click import UsageError

from zxbasic import formats
from zxbasic.cli.messages import Exit, notice
from zxbasic.errors import FileError, notify, printable
from zxbasic.formats.files import read_data
from zxbasic.frontends.headless import Headless, InputAnswers
from zxbasic.frontends.host.options import HostOptions
from zxbasic.frontends.host.runner import FastForward, FrameCallback
from zxbasic.language.keywords import KEYWORDS
from zxbasic.language.lines import nth_statement
from zxbasic.machine.clock import FRAME_SECONDS
from zxbasic.machine.memory import genuine_rom
from zxbasic.source.encoding import decode
from zxbasic.source.source_map import SourceMap
from zxbasic.spectrum import Result, Spectrum

if TYPE_CHECKING:
    from zxbasic.machine.key_script import KeyScript
    from zxbasic.tools.compile.compiler import CompiledProgram

_LOOKS_LIKE_A_PATH = r"[^\s;]*[./\\][^\s;]*"
_RECORDED_OPTIONS: dict[str, Callable[[Any], Any]] = {
    "model": str,
    "currah": bool,
    "kempston": bool,
    "program": int,
    "dialect": str,
    "compiled": bool,
    "drop-delays": bool,
    "trust-code": bool,
}
"""Each with the function that reads its value from a key script."""


class Job:
    """One command's machine. Raises UsageError or ZXBasicError if the options or files cannot be used."""

    def __init__(self, options: HostOptions) -> None:
        _check_times(options)
        self._script = None if options.keys is None else _read_key_script(options.keys)
        self.options = options = _as_recorded(options, self._script) if self._script else options
        self._answers = InputAnswers(() if options.record_keys else options.inputs)
        self.zx = options.new_machine(self._answers)
        if options.record_keys:  # as part of the machine's state, they go back with it in a rewind
            self.zx.answer(*options.inputs)
        self.fast_forward = FastForward(self.zx)
        self.compiled: list[CompiledProgram] = []  # the loaded programs that have compiled code
        self.map_before_compiling = SourceMap()
        _check_compiling(options)
        self.load(options.file)

    def load(self, path: str | os.PathLike[str] | None) -> None:
        """Load a program, if one is given, and start the answers, the script and the times afresh."""
        if path is not None and self._is_compiled(path):
            self._load_compiled(os.fspath(path))
        elif path is not None:
            self.zx.load(path, self.options.dialect, self._program_in(path))
            self.compiled = []
        self._answers.restart()
        if self.zx.steps_to_play:
            self.zx.stop_playing()
        if self._script:
            self.zx.play(self._script)
            if self._script.is_recording:  # it suits only a machine that has just been switched on
                self._script = None
        self.fast_forward.begin(self.options.from_seconds if path and self._is_file(path) else 0)
        seconds = self.options.seconds
        self._deadline = None if seconds is None else self.zx.seconds_played + seconds

    def _is_compiled(self, path: str | os.PathLike[str]) -> bool:
        return self.options.compiled and self._is_file(path)

    def _load_compiled(self, file: str) -> None:
        from zxbasic.tools.compile.compiler import CompileOptions
        from zxbasic.tools.compile.files import compile_contents
        from zxbasic.tools.compile.report import describe_losses

        options = self.options
        contents = formats.read(file, options.dialect, options.program, allow=options.allow)
        tape, warnings = compile_contents(
            contents, file, CompileOptions(options.drop_delays, options.trust_code)
        )
        self.zx.load_contents(formats.Tape(tape.blocks, warnings), file)
        self.compiled = [each for each in tape.programs if each.code]
        self.map_before_compiling = (
            contents.source_map if isinstance(contents, formats.Listing) else SourceMap()
        )
        for loss in describe_losses(tape.programs, self.map_before_compiling, file):
            notify(loss)

    @property
    def _source_map(self) -> SourceMap:
        """A compiled program is loaded from a tape, so the machine does not know where it was written."""
        is_from_tape = self.options.compiled and not self.zx.source_map.files
        return self.map_before_compiling.for_program(self.zx.lines) if is_from_tape else self.zx.source_map

    def check_file(self, path: str | os.PathLike[str]) -> None:
        """Raises ZXBasicError if a file would not load. The running machine is not touched."""
        Spectrum(model=self.options.model or "128", allow=self.options.allow).load(
            path, self.options.dialect, self._program_in(path)
        )

    def _program_in(self, path: str | os.PathLike[str]) -> int | None:
        return self.options.program if self._is_file(path) else None

    def _is_file(self, path: str | os.PathLike[str]) -> bool:
        """`--program` and `--from` are for FILE, and not for another file that is dropped on the window."""
        return os.path.normpath(path) == os.path.normpath(self.options.file or "")

    def headless(self, quiet: bool = False) -> Headless:
        front_end = Headless(self.zx, self.options, quiet=quiet)
        self._answers.ask = front_end.ask
        return front_end

    def press_break(self) -> None:
        """For Ctrl-C. An INPUT that is just beginning must see it, and not wait for standard input."""
        self._answers.ask = lambda: None
        self.zx.press_break()

    def stop_at_time_limit(self) -> int | None:
        """A frame callback that stops the run at `--seconds`, for front ends that set no limit themselves."""
        if self._deadline is None:
            return None
        if (frames := round((self._deadline - self.zx.seconds_played) / FRAME_SECONDS)) > 0:
            return frames
        self.lift_time_limit()
        self.zx.stop()
        return None

    def lift_time_limit(self) -> None:
        self._deadline = None

    def describe_ending(self, result: Result) -> str:
        """The report, with a second row for an error in a listing; or else why there is no report.

        It is empty if the run has said why already.
        """
        rows = [self._describe_result(result)]
        if self.fast_forward.frames_left:
            start = self.options.from_seconds
            rows.append(notice(f"the run ended after {result.seconds:.2f} seconds, before --from {start:g}"))
        return "\n".join(filter(None, rows))

    def _describe_result(self, result: Result) -> str:
        if report := result.report:
            location = self._source_map.locate(report.line, report.statement) if report.is_error else None
            return f"{report}\n{location}" if location else str(report)
        position = None if self.compiled and self.zx.z80 else self.zx.position  # which is that of its USR
        place = " at {}:{}".format(*position) if position else ""
        if result.status == "limit":
            return notice(f"stopped{place}, after {result.seconds:.2f} seconds on the Spectrum's clock")
        if crash := self.zx.crash:
            return "zxbasic: " + crash.message
        if result.status == "reset":
            return notice("the program has reset the machine")
        wait = self._describe_wait()
        return wait and notice(f"left waiting{place} {wait}")

    def _describe_wait(self) -> str:
        """Machine code that waits for a tape has been reported as it began to, so it gets no words here."""
        if self.zx.editing:
            return "for an answer: give one with --input, or on standard input"
        if self.zx.idle:
            return "for a key: press one with --keys"
        line, number = self.zx.position or (0, 0)
        statement = nth_statement(self.zx.lines.get(line, b""), number)
        keyword = next((KEYWORDS[code] for code in statement if code in KEYWORDS), "")
        return "for a file" if keyword in ("LOAD", "MERGE", "VERIFY") else ""


def exit_status(result: Result, zx: Spectrum) -> Exit:
    if zx.crash:
        return Exit.ERROR_REPORT
    if result.report:
        return Exit.ERROR_REPORT if result.report.is_error else Exit.OK
    return Exit.WAITING if result.status == "waiting" else Exit.OK


def _check_compiling(options: HostOptions) -> None:
    if (options.drop_delays or options.trust_code) and not options.compiled:
        raise UsageError("--drop-delays and --trust-code need --compiled.")
    if options.compiled and options.file is None:
        raise UsageError("--compiled needs a FILE.")
    if options.compiled and not genuine_rom():
        raise UsageError('--compiled needs a Z80 and the ROM: install zxbasic with the extra "rom".')


def _check_times(options: HostOptions) -> None:
    if options.seconds is not None and options.seconds < options.from_seconds:
        raise UsageError(
            f"--seconds {options.seconds:g} is before --from {options.from_seconds:g}. Both count from the "
            f"start of the run, so you may want --seconds {options.from_seconds + options.seconds:g}."
        )


def _read_key_script(script: str) -> "KeyScript":
    """`script` is the script itself, or the name of a file that holds it."""
    from zxbasic.machine.key_script import parse

    if not (os.path.exists(script) or re.fullmatch(_LOOKS_LIKE_A_PATH, script)):
        return parse(script, "--keys")
    text = decode(read_data(script))
    if text is None:
        raise FileError(f"{script}: a key script must be text")
    return parse(text, script)


def _options_to_record(options: HostOptions) -> list[str]:
    """The options that a replay needs, as a key script's `option` commands give them."""
    values = {name: getattr(options, name.replace("-", "_")) for name in _RECORDED_OPTIONS}
    return [name if value is True else f"{name} {value}" for name, value in values.items() if value]


def _as_recorded(options: HostOptions, script: "KeyScript") -> HostOptions:
    """The options with those that a script names. Raises UsageError if they contradict a recording's."""
    if script.is_recording:
        for option in _options_to_record(options):
            if option not in script.options:
                raise UsageError(f"--keys was recorded without --{option}, and would not replay with it.")
        if options.inputs not in ((), script.answers):
            raise UsageError("--keys is a recording, which has its own answers: leave out --input.")
        options = options._replace(inputs=())
        if options.headless and script.seconds and (options.seconds or 0) > script.seconds - FRAME_SECONDS:
            options = options._replace(seconds=None)  # the recording stops itself, at the very same point
    named = dict(option.partition(" ")[::2] for option in script.options)
    return options._replace(
        **{name.replace("-", "_"): _RECORDED_OPTIONS[name](value or True) for name, value in named.items()}
    )


@contextmanager
def recordings(
    zx: Spectrum, options: HostOptions, on_frame: Callable[[FrameCallback], None]
) -> Iterator[None]:
    """Records for the length of a `with` block, and finishes every file however that ends.

    Files that cannot be finished are raised together, as an ExceptionGroup of FileErrors.
    """
    finishers: list[Callable[[], None]] = []
    if options.wav:
        # Starting numpy's threads takes longer than mixing.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        from zxbasic.frontends.wav import WavRecorder

        wav = WavRecorder(zx, options.wav, delay=options.from_seconds)
        on_frame(wav.frame)
        finishers.append(wav.close)
    if options.gif:
        from zxbasic.frontends.gif import GifRecorder

        gif = GifRecorder(zx, options.gif, options.scale or 1, delay=options.from_seconds)
        on_frame(gif.frame)
        finishers.append(gif.close)
    if options.screenshot:
        finishers.append(partial(_save_screenshot, zx, options.screenshot, options.scale or 1))
    if options.printer:
        from zxbasic.frontends.recording import record_printout

        finishers.append(record_printout(zx.printer, options.printer).close)
    if options.record_keys:
        finishers.append(_record_keys(zx, options, options.record_keys))
    try:
        yield
    finally:
        failures, loaded = [], _loaded_recordings(zx, options)
        for finish in reversed(finishers):
            try:
                finish()
            except FileError as error:
                failures.append(error)
        if failures:
            raise ExceptionGroup("recordings could not be written", failures)
        for path in loaded:
            notify(printable(f"{path}: the program loaded this file, which is kept as a backup"))


def _record_keys(zx: Spectrum, options: HostOptions, path: Path) -> Callable[[], None]:
    """Start recording keys, and return the function that writes the script."""
    from zxbasic.writing import write_output

    recorder = zx.record_keys(_options_to_record(options))
    heading = f"# A game of {printable(Path(options.file or '').name)}. Replay it with --keys.\n"

    def write() -> None:
        script = recorder.script(has_report=zx.position is None and not zx.editing)
        write_output(path, (heading + script.text()).encode(errors="replace"), what="the key script")

    return write


def _loaded_recordings(zx: Spectrum, options: HostOptions) -> list[Path]:
    """The recordings whose names are those of files that the run has LOADed."""
    loaded = set(map(os.path.realpath, zx.loaded_files))
    paths = (options.wav, options.gif, options.screenshot, options.printer, options.record_keys)
    return [path for path in paths if path and os.path.realpath(path) in loaded]


def _save_screenshot(zx: Spectrum, path: Path, scale: int) -> None:
    """Flashing cells are shown in their own colours, whatever the phase of FLASH."""
    from zxbasic.pictures.rendering import image
    from zxbasic.writing import write_output

    image(zx.display, zx.border, scale=scale).save(png := io.BytesIO(), "PNG")
    write_output(path, png.getvalue(), what="the screenshot")
