"""INPUT, answered from the machine's list of answers or else at the keyboard."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from zxbasic import formats
from zxbasic.errors import notify
from zxbasic.language import ast
from zxbasic.language.charset import ENTER, encode
from zxbasic.language.keywords import CODES
from zxbasic.language.parser import BadSyntax, check_expression
from zxbasic.machine.clock import Clock
from zxbasic.machine.display import COLUMNS, ROWS
from zxbasic.machine.interrupt import Interrupt
from zxbasic.machine.keyboard import DOWN, Keyboard
from zxbasic.machine.ports import Ports
from zxbasic.machine.sysvars import BORDCR, DF_SZ, ERR_NR, LAST_K, NO_ERROR, SCR_CT
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.compiler.calls import checking_cost
from zxbasic.runtime.compiler.expressions import Compiler, Environment
from zxbasic.runtime.compiler.plans import Plan, ResumableSteps
from zxbasic.runtime.compiler.statements.print_items import PrintItems
from zxbasic.runtime.compiler.statements.registry import plans
from zxbasic.runtime.compiler.terms import Apply, Constant, Term
from zxbasic.runtime.routines.editor import BREAK, EDIT, ENTER_KEY, TIME_UP, Editor
from zxbasic.runtime.routines.output.channels import INPUT_STREAM, Channels
from zxbasic.runtime.state.program import Statement
from zxbasic.runtime.state.progress import EditLine, Progress
from zxbasic.runtime.state.variables import Variables
from zxbasic.runtime.supervisor import Supervisor, Suspended
from zxbasic.runtime.timing import costs

_MOST_REFUSED = 1000  # the answers may never end, and never be good
_STOP = bytes([CODES["STOP"]])


class Answers:
    """The answers that a host supplies: any that it has `queued`, then those that it began with."""

    def __init__(self, first: Iterable[str]) -> None:
        self.queued: deque[str] = deque()
        self._first = iter(first)

    def __iter__(self) -> Iterator[str]:
        while (answer := self.queued.popleft() if self.queued else next(self._first, None)) is not None:
            yield str(answer)


@dataclass(eq=False, repr=False)
class Input:
    """Takes an answer from `answers` if there is one, and otherwise from the editor."""

    memory: bytearray
    clock: Clock
    keyboard: Keyboard
    interrupt: Interrupt
    ports: Ports
    variables: Variables
    progress: Progress
    supervisor: Supervisor
    channels: Channels
    editor: Editor
    environment: Environment
    print_items: PrintItems
    answers: Answers

    @plans("INPUT")
    def plan_input(self, compiler: Compiler, _: Statement, node: ast.Print) -> Plan:
        steps: list[Term] = [Apply(self._begin)]
        for item in node.items:
            if isinstance(item, ast.Ask):
                steps.append(compiler.assignment(item.target, Apply(self.ask, Constant(item))))
            else:
                steps += self.print_items.terms(compiler, [item])
        return ResumableSteps(self.memory, [*steps, Apply(self._end)])

    def _begin(self) -> None:
        self.channels.open(INPUT_STREAM)
        self.channels.clear_lower()
        self.progress.answer = None

    def _end(self) -> None:
        """The upper screen may now fill once more before it asks "scroll?"."""
        upper = self.channels.upper
        height = ROWS - self.memory[DF_SZ]
        if upper.row >= height:
            upper.move_to(height, 0)
        upper.move_to(upper.row, upper.column)
        self.memory[SCR_CT] = upper.row + 1 & 255
        self.channels.clear_lower()

    def ask(self, item: ast.Ask) -> Any:
        """The value of one answer. A number may be any expression."""
        if self.channels.letter != "K":
            raise BasicError(Code.INVALID_DEVICE)
        is_text = ast.is_string(item.target)
        quote = b'"' if is_text and not item.whole_line else b""
        line = self.progress.answer = self.progress.answer or self.editor.new_line(quote)
        codes = self._supplied(is_text)
        typing = 0.0 if codes is None else _typing_cost(len(codes), quote)
        if codes is None:
            codes = self._typed(line, is_text)
        self.editor.finish(line, codes)
        self.progress.answer = None
        self.channels.lower.forget_text()
        self._note_enter()
        self.clock.spend(typing + (costs.STRING_ASKED if is_text else costs.NUMBER_ASKED))
        if is_text:
            return codes
        if codes.startswith(_STOP):
            raise BasicError(Code.STOP_IN_INPUT)
        compiler, node = Compiler(self.environment), check_expression(codes)
        term = compiler.expression(node)
        self.clock.work += checking_cost(codes, node) + compiler.cost
        return term.closure(self.clock)()

    def _note_enter(self) -> None:
        """What the ROM's editor leaves behind. Its key click, like any BEEP, puts the border back."""
        self.interrupt.take_key()
        self.memory[LAST_K], self.memory[ERR_NR] = ENTER, NO_ERROR
        self.ports.set_border(self.memory[BORDCR] >> 3 & 7)

    def _supplied(self, is_text: bool) -> bytes | None:
        for answer in islice(self.answers, _MOST_REFUSED):
            try:
                return formats.characters(answer) if is_text else self._number_codes(answer)
            except BadSyntax as error:
                line = self.progress.line_number
                notify(f"INPUT in line {line} refused the answer {answer[:60]!r}: {error.cause}")
        return None

    def _typed(self, line: EditLine, is_text: bool) -> bytes:
        while True:
            key = self.editor.edit(line)
            if key == TIME_UP:
                raise Suspended("limit" if self.supervisor.must_stop else "waiting", lambda: None)
            if key == BREAK or (key == DOWN and is_text and self.keyboard.held):
                raise BasicError(Code.STOP_IN_INPUT)
            if key == EDIT:
                line.set_text("")
            elif key == ENTER_KEY:
                try:
                    return encode(line.text) if is_text else self._number_codes(line.text)
                except BadSyntax as error:
                    self.editor.refuse(line, error.offset)

    def _number_codes(self, answer: str) -> bytes:
        codes = formats.tokenise(answer, self.variables.names)
        if not codes.startswith(_STOP) and ast.is_string(check_expression(codes)):
            raise BadSyntax(0, "expected a number, found a string")
        return codes


def _typing_cost(keys: int, quote: bytes) -> float:
    """A supplied answer takes as long as if its keys came as fast as the editor could take them."""
    echoed = keys * min(keys, ROWS * COLUMNS) // 2 + 2 * len(quote) * keys
    return costs.KEY_TYPED * keys + costs.KEY_ECHOED * echoed + costs.QUOTES_SHOWN * len(quote)
