"""`zxbasic dap`: the library's `Debugger`, over the Debug Adapter Protocol.

`connection` carries the messages, and a method of `Adapter` answers each request. `session` and `debuggee`
run the program. `sources`, `variables` and `memory` translate between the editor's terms and the Spectrum's.
"""

import warnings
from collections.abc import Callable
from functools import partial
from io import RawIOBase
from pathlib import Path
from typing import BinaryIO, TypeAlias

from zxbasic.errors import ListingError, ZXBasicError, ZXBasicWarning
from zxbasic.formats import tokenise
from zxbasic.frontends.dap import memory
from zxbasic.frontends.dap.connection import Arguments, Connection, DebugRequest, Json
from zxbasic.frontends.dap.debuggee import Debuggee, Launch
from zxbasic.frontends.dap.session import ERRORS, STOPS, THREAD, DebugSession
from zxbasic.frontends.dap.sources import Breakpoint, Breakpoints, Conventions
from zxbasic.frontends.dap.variables import FIRST_ARRAY, VARIABLES
from zxbasic.language.keywords import BY_CODE, Kind
from zxbasic.language.syntax_error import BadSyntax
from zxbasic.reports import Report
from zxbasic.source.allowed import Allowed
from zxbasic.source.listing import read_typed
from zxbasic.spectrum import Spectrum
from zxbasic.tools.debugger import Place

CAPABILITIES = {
    "supportsConfigurationDoneRequest": True,
    "supportsConditionalBreakpoints": True,
    "supportsFunctionBreakpoints": True,
    "supportsStepBack": True,
    "supportsSetVariable": True,
    "supportsSetExpression": True,
    "supportsEvaluateForHovers": True,
    "supportsExceptionInfoRequest": True,
    "supportsDelayedStackTraceLoading": True,
    "supportsTerminateRequest": True,
    "supportsDisassembleRequest": True,
    "supportsInstructionBreakpoints": True,
    "supportsSteppingGranularity": True,
    "supportsReadMemoryRequest": True,
    "supportsWriteMemoryRequest": True,
    "exceptionBreakpointFilters": [
        {"filter": ERRORS, "label": "Error reports", "default": True},
        {"filter": STOPS, "label": "STOP statements", "default": False},
    ],
}

Handler: TypeAlias = Callable[["Adapter", Arguments], Json | None]
_HANDLERS: dict[str, Handler] = {}
_LATER: Json = {}  # in place of a response's body: the handler has arranged to respond


def _answers(command: str) -> Callable[[Handler], Handler]:
    return partial(_HANDLERS.setdefault, command)


def serve(source: RawIOBase, sink: BinaryIO, allow: Allowed = ()) -> None:
    """Debug one program for an editor, until that disconnects.

    `allow` is no argument of `launch`, since a downloaded folder can bring its own launch.json.
    """
    Adapter(Connection(source, sink), allow).serve()


class Adapter:
    """Has a handler for each request, which returns the body of its response or raises ZXBasicError."""

    def __init__(self, connection: Connection, allow: Allowed) -> None:
        self._connection, self._allow = connection, allow
        self._conventions = Conventions()
        self._breakpoints, self._filters = Breakpoints(), {ERRORS}
        self._session: DebugSession | None = None
        self._events: list[Callable[[], None]] = []  # that must follow the response
        self._is_configured = self._has_disconnected = False

    def serve(self) -> None:
        with warnings.catch_warnings(action="always", category=ZXBasicWarning):
            warnings.showwarning = self._show_warning
            while not self._has_disconnected:
                if self._session:
                    self._session.carry_on()
                else:
                    self._take_requests(None)

    @property
    def session(self) -> DebugSession:
        if not self._session:
            raise ZXBasicError("no program has been launched")
        return self._session

    def _show_warning(self, message: Warning | str, *_: object, **__: object) -> None:
        self._connection.output(f"{message}\n", "console")

    def _take_requests(self, seconds: float | None) -> None:
        """Answer all the requests that have come, waiting up to `seconds` for the first."""
        while not self._has_disconnected and (request := self._connection.receive(seconds)):
            self._answer(request)
            seconds = 0
            if self._session and self._session.has_plan:
                break

    def _answer(self, request: DebugRequest) -> None:
        self._request = request
        try:
            if request.command not in _HANDLERS:
                raise ZXBasicError(f"zxbasic has no request called {request.command}")
            body = _HANDLERS[request.command](self, Arguments(request.arguments))
            if body is not _LATER:
                self._connection.respond(request, body)
        except ZXBasicError as error:
            self._connection.refuse(request, str(error))
        while self._events:
            self._events.pop(0)()

    def _then_send(self, event: str, **body: object) -> None:
        self._events.append(partial(self._connection.event, event, **body))

    # Starting and ending

    @_answers("initialize")
    def _initialize(self, arguments: Arguments) -> Json:
        self._conventions = Conventions.of(arguments)
        self._then_send("initialized")
        return CAPABILITIES

    @_answers("launch")
    def _launch(self, arguments: Arguments) -> None:
        if self._session:
            raise ZXBasicError("a program has been launched already")
        program = Path(self._conventions.path(arguments.need("program", str))).absolute()
        launch = Launch.of(arguments, program, self._allow)
        debuggee = Debuggee(launch.options, self._connection, self._take_requests)
        self._session = DebugSession(
            launch, debuggee, self._connection, self._conventions, self._breakpoints, self._filters
        )
        for described in self._placed(list(self._breakpoints))["breakpoints"]:
            self._then_send("breakpoint", reason="changed", breakpoint=described)
        self._start_if_ready()

    @_answers("configurationDone")
    def _configuration_done(self, arguments: Arguments) -> None:
        self._is_configured = True
        self._start_if_ready()

    def _start_if_ready(self) -> None:
        if self._is_configured and self._session and self._session.state == "new":
            self._session.start()

    @_answers("terminate")
    def _terminate(self, arguments: Arguments) -> None:
        self._events.append(self.session.terminate)

    @_answers("disconnect")
    def _disconnect(self, arguments: Arguments) -> None:
        self._has_disconnected = True
        if self._session:
            self._session.terminate()

    # Breakpoints

    @_answers("setBreakpoints")
    def _set_breakpoints(self, arguments: Arguments) -> Json:
        source = Arguments(arguments.need("source", dict))
        name = source.get("sourceReference", 0) or self._conventions.path(source.need("path", str))
        rows = [Arguments({"line": row}) for row in arguments.get("lines", list[object]())]  # the older form
        return self._placed(self._breakpoints.set_in(name, arguments.each("breakpoints") or rows))

    @_answers("setFunctionBreakpoints")
    def _set_function_breakpoints(self, arguments: Arguments) -> Json:
        return self._placed(self._breakpoints.set_named(arguments.each("breakpoints")))

    @_answers("setInstructionBreakpoints")
    def _set_instruction_breakpoints(self, arguments: Arguments) -> Json:
        return self._placed(self._breakpoints.set_at_instructions(arguments.each("breakpoints")))

    @_answers("setExceptionBreakpoints")
    def _set_exception_breakpoints(self, arguments: Arguments) -> None:
        wanted = arguments.need("filters", list)
        self._filters.clear()
        self._filters.update(kind for kind in (ERRORS, STOPS) if kind in wanted)

    def _placed(self, breakpoints: list[Breakpoint]) -> Json:
        if self._session and not self._session.launch.no_debug:
            self._breakpoints.place_all(self._session.debugger, self._session.sources())
        return {"breakpoints": [*map(self._breakpoints.describe, breakpoints)]}

    # Running

    @_answers("continue")
    def _continue(self, arguments: Arguments) -> Json:
        self.session.go(self.session.debugger.resume)
        return {"allThreadsContinued": True}

    @_answers("next")
    def _next(self, arguments: Arguments) -> None:
        self.session.go(self.session.debugger.step_over)

    @_answers("stepIn")
    def _step_in(self, arguments: Arguments) -> None:
        self.session.go(self.session.debugger.step)

    @_answers("stepOut")
    def _step_out(self, arguments: Arguments) -> None:
        """Outside any subroutine, stepping out runs the program to its end."""
        debugger = self.session.debugger
        is_in_subroutine = debugger.address is not None or (debugger.stack and debugger.place)
        self.session.go(debugger.step_out if is_in_subroutine else debugger.resume)

    @_answers("stepBack")
    def _step_back(self, arguments: Arguments) -> None:
        self.session.go_back(self.session.debugger.step_back)

    @_answers("reverseContinue")
    def _reverse_continue(self, arguments: Arguments) -> None:
        search = partial(self.session.debugger.reverse_continue, lambda: self._connection.is_interrupted)
        self.session.go_back(search)

    @_answers("pause")
    def _pause(self, arguments: Arguments) -> None:
        self.session.pause()

    # Looking and changing

    @_answers("threads")
    def _threads(self, arguments: Arguments) -> Json:
        return {"threads": [{"id": THREAD, "name": "Spectrum"}]}

    @_answers("stackTrace")
    def _stack_trace(self, arguments: Arguments) -> Json:
        sources = self.session.sources()
        places: list[Place | int] = [*self.session.code_stack(), *self.session.stack()]
        stack = list(enumerate(places, 1))
        wanted = stack[max(0, arguments.get("startFrame", 0)) :][: max(0, arguments.get("levels", 0)) or None]
        frames = [{"id": number} | sources.frame(place) for number, place in wanted]
        return {"stackFrames": frames, "totalFrames": len(stack)}

    @_answers("source")
    def _source(self, arguments: Arguments) -> Json:
        return {"content": self.session.sources().listing_text(arguments.need("sourceReference", int))}

    @_answers("exceptionInfo")
    def _exception_info(self, arguments: Arguments) -> Json:
        if crash := self.session.debuggee.zx.crash:
            return {"exceptionId": "Crash", "description": crash.message, "breakMode": "always"}
        if not (report := self.session.report):
            raise ZXBasicError("the program has given no report")
        return {"exceptionId": f"Report {report.code}", "description": str(report), "breakMode": "always"}

    @_answers("scopes")
    def _scopes(self, arguments: Arguments) -> Json:
        return {"scopes": self.session.variables.scopes()}

    @_answers("variables")
    def _variables(self, arguments: Arguments) -> Json:
        reference = arguments.need("variablesReference", int)
        children = self.session.variables.children(
            reference, arguments.get("start", 0), arguments.get("count", 0)
        )
        left_out = "named" if reference >= FIRST_ARRAY else "indexed"
        return {"variables": [] if arguments.get("filter", "") == left_out else children}

    @_answers("setVariable")
    def _set_variable(self, arguments: Arguments) -> Json:
        reference = arguments.get("variablesReference", VARIABLES)
        return self._set(arguments.need("name", str), arguments.need("value", str), reference)

    @_answers("setExpression")
    def _set_expression(self, arguments: Arguments) -> Json:
        return self._set(arguments.need("expression", str), arguments.need("value", str))

    def _set(self, name: str, value: str, reference: int | None = None) -> Json:
        self.session.check_stopped()
        shown = self.session.variables.set(name, value, reference)
        self.session.note_edit()
        return shown

    @_answers("disassemble")
    def _disassemble(self, arguments: Arguments) -> Json:
        return {"instructions": memory.disassembly(arguments, self.session.sources())}

    @_answers("readMemory")
    def _read_memory(self, arguments: Arguments) -> Json:
        return memory.read(arguments, self.session.debuggee.zx)

    @_answers("writeMemory")
    def _write_memory(self, arguments: Arguments) -> Json:
        self.session.check_stopped()
        written = memory.write(arguments, self.session.debuggee.zx)
        self.session.note_edit()
        return written

    @_answers("evaluate")
    def _evaluate(self, arguments: Arguments) -> Json:
        """The console also takes what a waiting program wants, and direct commands."""
        session, text = self.session, arguments.need("expression", str)
        is_console = arguments.get("context", "repl") == "repl"
        if is_console and session.state == "running" and session.debuggee.zx.idle:
            session.debuggee.type(text)
            return {"result": "", "variablesReference": 0}
        if is_console and self._is_command(text):
            session.command(text, partial(self._answer_command, self._request))
            return _LATER
        shown = session.variables.evaluate(text)
        return {"result": shown.pop("value")} | shown

    def _is_command(self, text: str) -> bool:
        """Raises ZXBasicError for a line of a program, and for a command with a mistake."""
        zx = self.session.debuggee.zx
        try:
            entries = read_typed(text, names=zx.variables, source_map=zx.source_map).entries
        except ListingError as error:
            if _starts_with_statement(text, zx):
                raise ZXBasicError(error.cause) from None
            return False
        if any(entry.number is not None and entry.body for entry in entries):
            raise ZXBasicError("to change a line, edit its file and restart")
        return bool(entries) and all(entry.number is None for entry in entries)

    def _answer_command(self, request: DebugRequest, report: Report | None) -> None:
        if report and report.code != "0":
            self._connection.refuse(request, f"{report.code} {report.message}")
        else:
            self._connection.respond(request, {"result": "OK" if report else "", "variablesReference": 0})
        if report and self._conventions.can_invalidate:
            self._connection.event("invalidated", areas=["variables"])


def _starts_with_statement(text: str, zx: Spectrum) -> bool:
    try:
        codes = tokenise(text, zx.variables)
    except (BadSyntax, ValueError):
        return False
    return any(code in BY_CODE and BY_CODE[code].kind is Kind.STATEMENT for code in codes[:1])
