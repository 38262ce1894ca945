"""One launch of a program: setting it going, and telling the editor how it stopped."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from zxbasic.errors import ZXBasicError
from zxbasic.frontends.dap.connection import Connection, Json
from zxbasic.frontends.dap.debuggee import Debuggee, Launch
from zxbasic.frontends.dap.sources import Breakpoints, Conventions, Sources
from zxbasic.frontends.dap.variables import VariableTree
from zxbasic.reports import Report
from zxbasic.spectrum import Result
from zxbasic.tools.debugger import Debugger, Place, Stop
from zxbasic.tools.debugger.checkpoints import MOST_MEMORY

THREAD = 1
ERRORS, STOPS = "errors", "stop"  # the kinds of report that the editor may ask to stop at
_BREAK_CODES = "DHL"
_REASONS = {"condition": "breakpoint", "start": "entry"}


class DebugSession:
    """A launched program. A request only plans a run, and `carry_on` makes it after the response has gone."""

    def __init__(
        self,
        launch: Launch,
        debuggee: Debuggee,
        connection: Connection,
        conventions: Conventions,
        breakpoints: Breakpoints,
        filters: set[str],
    ) -> None:
        self.launch, self.debuggee, self._zx = launch, debuggee, debuggee.zx
        self._connection, self._conventions = connection, conventions
        self._breakpoints, self._filters = breakpoints, filters
        self.debugger = Debugger(debuggee.zx, 0 if launch.no_debug else MOST_MEMORY)
        self.variables = VariableTree(self.debugger, conventions.shows_types)
        self.state: Literal["new", "running", "stopped", "ended"] = "new"
        self.report: Report | None = None
        """The report that the program is stopped at, or has ended with."""
        self._crash_told: object = None
        self._listings: list[dict[int, bytes]] = []
        self._planned: Callable[[], None] | None = None
        self._is_at_entry = launch.stop_on_entry and not launch.no_debug
        self._can_go_on = True  # not so after the end, or an error that nothing has been done about
        self._is_in_command = self._has_terminated = False

    def sources(self) -> Sources:
        return Sources(self._zx, self._conventions, self._listings)

    def code_stack(self) -> list[int]:
        """In machine code: the next instruction, or the one to blame for a crash, and each CALL before it."""
        if (address := self.debugger.address) is None:
            return []
        if (crash := self._zx.crash) and crash.address is not None:
            return [crash.address]
        return [address, *self.debugger.code.callers()]

    def stack(self) -> list[Place]:
        """Where the program is, and then each GO SUB that led there."""
        report = self.report
        place = (report.line, report.statement) if report and report.code not in _BREAK_CODES else None
        top = self._zx.position if self._zx.z80 else place or self.debugger.place
        return [top, *reversed(self.debugger.stack)] if top else []

    def check_stopped(self) -> None:
        if self.state != "stopped":
            raise ZXBasicError("the program must be paused for that")

    def note_edit(self) -> None:
        """The cause of an error may have been mended, so going on will try its statement again."""
        self._can_go_on = self.debugger.place is not None or self.debugger.address is not None

    # Planning

    def start(self) -> None:
        self._plan(partial(self._run, self.debugger.step if self._is_at_entry else self.debugger.resume))

    def go(self, how: Callable[[], Result]) -> None:
        self.check_stopped()
        self._plan(partial(self._run, how) if self._can_go_on else self._finish)

    def go_back(self, how: Callable[[], None]) -> None:
        self.check_stopped()
        self._plan(partial(self._run_back, how))

    def command(self, text: str, answer: Callable[[Report | None], None]) -> None:
        """Run a direct command. `answer` is given its report, unless it has gone into the program."""
        self.check_stopped()
        self._plan(partial(self._run_command, text, answer))

    def pause(self) -> None:
        if self._is_in_command:
            self.debuggee.halt = self._zx.press_break
        elif self.state == "running":
            self.debuggee.halt = self.debugger.pause
        elif self.state == "ended" and not self._has_terminated:
            self._plan(partial(self._stopped, "pause"))

    def terminate(self) -> None:
        self._planned, self.debuggee.halt = None, self._zx.stop
        if not self._has_terminated:
            self._has_terminated, self.state = True, "ended"
            has_failed = self._zx.crash or (self.report and self.report.is_error)
            self._connection.event("exited", exitCode=int(bool(has_failed)))
            self._connection.event("terminated")

    @property
    def has_plan(self) -> bool:
        """Whether something is planned, which the next request must wait for."""
        return self._planned is not None

    def _plan(self, action: Callable[[], None]) -> None:
        self._planned, self.state = action, "running"

    # Running

    def carry_on(self) -> None:
        """Do what is planned, or else wait a moment for a request."""
        planned, self._planned = self._planned, None
        (planned or self.debuggee.wait_for_request)()
        self.debuggee.halt = None
        if self.debuggee.is_closed:
            self.terminate()
        if self._has_terminated:
            self.debuggee.close()

    def _run(self, how: Callable[[], Result]) -> None:
        self.report = None
        self._tell_ending(how())

    def _run_back(self, how: Callable[[], None]) -> None:
        try:
            how()
        except ZXBasicError as error:
            self.debuggee.say(str(error))
            self._stopped("step")
            return
        self.report, self._can_go_on = None, True
        self.debuggee.forget_keys()
        if stop := self.debugger.stop:
            self._tell_stop(stop)

    def _run_command(self, text: str, answer: Callable[[Report | None], None]) -> None:
        self._is_in_command = True
        try:
            if result := self.debugger.enter_beside_code(text):
                self._connection.output(result.output, "stdout")
                self.state = "stopped"
                return answer(result.report)
            was_in_code, result = self._zx.z80, self.debugger.enter(text)
        finally:
            self._is_in_command = False
        self.debuggee.pass_on_text()
        if result and not (result.report and result.report.line == 0):
            answer(None)
            self.report, self._can_go_on = None, True
            self._tell_ending(result)
        elif not self._has_terminated:
            self.state = "stopped"
            self.note_edit()
            answer(result.report if result else None)
            if was_in_code:  # the editor must be told of the new place
                self._stopped("step")
        return None

    def _tell_ending(self, result: Result) -> None:
        self.debuggee.pass_on_text()
        if self._has_terminated or self.debuggee.is_closed:
            return
        if self.debugger.stop:
            self._tell_stop(self.debugger.stop)
        elif result.report:
            self._tell_report(result.report)
        elif self.debugger.place and result.status == "waiting":
            self._stopped("pause", description="Waiting for a file")
        else:
            if self._zx.crash and self._zx.crash is not self._crash_told:
                self.debuggee.say(self._zx.crash.message, "stderr")
            self._can_go_on = False
            self._finish()

    def _tell_stop(self, stop: Stop) -> None:
        if stop.error:
            self.debuggee.say(f"The condition {stop.condition} gave {stop.error.code} {stop.error.message}")
        if stop.reason == "start":
            self.debuggee.say("This is as far back as the history goes")
        if stop.reason == "crash":
            self._crash_told = self._zx.crash
            self.debuggee.say(str(self._zx.crash), "stderr")
        if self.launch.no_debug and stop.reason in ("crash", "stray"):
            self._plan(partial(self._run, self.debugger.resume))
        elif stop.reason == "crash":
            self._stopped("exception", description="The machine code has crashed", text=str(self._zx.crash))
        elif stop.reason == "stray":
            self._stopped("pause", description="A RET has gone astray: Step Back goes to it")
        elif stop.reason == "breakpoint":
            place = (stop.line, stop.statement) if stop.address is None else stop.address
            self._stopped("breakpoint", hitBreakpointIds=self._breakpoints.numbers_at(place))
        else:
            self._stopped("entry" if self._is_at_entry else _REASONS.get(stop.reason, stop.reason))

    def _tell_report(self, report: Report) -> None:
        self.report, is_error = report, report.code not in "09" + _BREAK_CODES
        self._can_go_on = not is_error and self.debugger.place is not None
        place: Json = self.sources().describe((report.line, report.statement))
        where = {name: place[name] for name in ("source", "line", "column")} if "source" in place else {}
        self.debuggee.say(str(report), "stderr" if is_error else "console", **where)
        if self.launch.no_debug or report.code == "0":
            self._finish()
        elif report.code in _BREAK_CODES:
            self._stopped("pause", description=report.message)
        elif (ERRORS if is_error else STOPS) in self._filters:
            self._stopped("exception", description=report.message, text=str(report))
        else:
            self._can_go_on = False
            self._finish()

    def _stopped(self, reason: str, **details: object) -> None:
        self.state, self._is_at_entry = "stopped", False
        self._connection.event("stopped", reason=reason, threadId=THREAD, allThreadsStopped=True, **details)

    def _finish(self) -> None:
        """A window stays, so that the picture can be seen."""
        if self.debuggee.window:
            self.state = "ended"
            self.debuggee.say("The program has ended. Close its window, or pause to look back.")
        else:
            self.terminate()
