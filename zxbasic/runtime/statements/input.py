"""INPUT, answered from the machine's list of answers or else at the keyboard."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

from zxbasic import formats
from zxbasic.arithmetic import read_number
from zxbasic.errors import notify
from zxbasic.language import ast
from zxbasic.language.charset import ENTER, encode
from zxbasic.language.keywords import CODES
from zxbasic.language.parser import check_expression
from zxbasic.language.syntax_error import BadSyntax
from zxbasic.machine.clock import Clock
from zxbasic.machine.display import COLUMNS, ROWS
from zxbasic.machine.interrupt import Interrupt
from zxbasic.machine.keyboard import DOWN, EDIT, Keyboard
from zxbasic.machine.ports import Ports
from zxbasic.reports import BasicError, Code
from zxbasic.runtime import MachinePart
from zxbasic.runtime.expressions.calls import checking_cost
from zxbasic.runtime.expressions.terms import Apply, Constant, Term
from zxbasic.runtime.expressions.translator import Environment, Translator
from zxbasic.runtime.routines.editor import BREAK, ENTER_KEY, Editor
from zxbasic.runtime.routines.output.channels import INPUT_STREAM, Channels
from zxbasic.runtime.state.lines import Statement
from zxbasic.runtime.state.progress import EditLine, Progress
from zxbasic.runtime.state.variables import Variables
from zxbasic.runtime.statements.plans import Plan, Steps, plans
from zxbasic.runtime.statements.printing import PrintItems
from zxbasic.runtime.suspension import Suspended
from zxbasic.runtime.timing import costs
from zxbasic.runtime.timing.formulas import lone_number_cost
from zxbasic.sysvars import BORDCR, DF_SZ, ERR_NR, LAST_K, NO_ERROR, SCR_CT

_MOST_REFUSED = 1000  # bad answers in a row; a host may supply them without end
_STOP = bytes([CODES["STOP"]])
# For speed, the usual answers are taken without the tokeniser, the parser or the translator.
_is_plain_number = re.compile(rb"[0-9]{1,9}(\.[0-9]{1,9})?").fullmatch


class Answers:
    """The answers that a host supplies: any that it has `queued`, then the `inputs` that it began with."""

    def __init__(self, inputs: Iterable[str]) -> None:
        self.queued: deque[str] = deque()
        self.inputs: Iterator[str] | None = iter(inputs)

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"inputs": None}

    def __iter__(self) -> Iterator[str]:
        inputs = iter(()) if self.inputs is None else self.inputs
        while (answer := self.queued.popleft() if self.queued else next(inputs, None)) is not None:
            yield str(answer)


class InputStatement(MachinePart):
    """INPUT takes an answer from `answers` if there is one, and otherwise from the editor."""

    memory: bytearray
    clock: Clock
    keyboard: Keyboard
    interrupt: Interrupt
    ports: Ports
    variables: Variables
    progress: Progress
    channels: Channels
    editor: Editor
    environment: Environment
    print_items: PrintItems
    answers: Answers

    @plans("INPUT")
    def plan_input(self, translator: Translator, _: Statement, node: ast.Print) -> Plan:
        translator.runs_machine_code = True  # if an answer has a USR in it
        steps: list[Term] = [Apply(self.begin)]
        for item in node.items:
            if isinstance(item, ast.Ask):
                is_text = ast.is_string(item.target)
                answer = translator.journaled(Apply(self._ask, Constant(is_text), Constant(item.whole_line)))
                steps.append(
                    translator.assignment(item.target, answer if is_text else Apply(self._value, answer))
                )
            else:
                steps += self.print_items.terms(translator, [item])
        return Steps(*steps, Apply(self._end))

    def begin(self) -> None:
        self.channels.open(INPUT_STREAM)
        self.channels.clear_lower()

    def _end(self) -> None:
        """Clear the lower screen, and restart the count of rows that leads to "scroll?"."""
        upper = self.channels.upper
        height = ROWS - self.memory[DF_SZ]
        if upper.row >= height:
            upper.move_to(height, 0)
        upper.move_to(upper.row, upper.column)
        self.memory[SCR_CT] = upper.row + 1 & 255
        self.channels.clear_lower()

    def _ask(self, is_text: bool, whole_line: bool) -> bytes:
        """The characters of one answer."""
        if self.channels.letter != "K":
            raise BasicError(Code.INVALID_DEVICE)
        line = self.progress.edit_line = self.editor.new_line(b'"' if is_text and not whole_line else b"")
        return self.await_answer(line, is_text, reads_inputs=True)

    def await_answer(self, line: EditLine, is_text: bool, reads_inputs: bool) -> bytes:
        """Edit until there is a good answer. One that the host queues meanwhile is taken instead.

        Reading `inputs` may block, so it is done only at the start, and after the run has been left waiting.
        """
        while True:
            if (reads_inputs or self.answers.queued) and (codes := self._supplied(is_text)) is not None:
                return self._accept(line, codes, is_text, _typing_cost(len(codes), line.quote))
            reads_inputs = False
            try:
                key = self.editor.edit(line, unless=self.answers.queued)
            except Suspended as suspension:
                suspension.then(self.await_answer, line, is_text, suspension.status == "waiting")
                raise
            if (codes := self._typed(line, key, is_text)) is not None:
                return self._accept(line, codes, is_text)

    def _accept(self, line: EditLine, codes: bytes, is_text: bool, typing_cost: float = 0.0) -> bytes:
        self.editor.finish(line, codes)
        self.progress.edit_line = None
        self.channels.lower.forget_text()
        self._note_enter()
        self.clock.spend(typing_cost + (costs.STRING_ASKED if is_text else costs.NUMBER_ASKED))
        return codes

    def _value(self, codes: bytes) -> Any:
        """Evaluate the answer for a number, which may be any expression."""
        if codes.startswith(_STOP):
            raise BasicError(Code.STOP_IN_INPUT)
        if _is_plain_number(codes):
            value, cost = _read_number(codes), lone_number_cost(codes)
            self.clock.work += cost
            return value
        translator, node = Translator(self.environment, is_journaled=True), check_expression(codes)
        term = translator.expression(node)
        self.clock.work += checking_cost(codes, node) + translator.cost
        return term.closure(self.clock)()

    def _note_enter(self) -> None:
        """Leave things as ENTER does in the ROM's editor. Its click, like any BEEP, resets the border."""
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

    def _typed(self, line: EditLine, key: str, is_text: bool) -> bytes | None:
        """Act on a key that the editor has handed back. Gives the answer, if that key has completed it."""
        if key == BREAK or (key == DOWN and is_text and self.keyboard.held):
            raise BasicError(Code.STOP_IN_INPUT)
        if key == EDIT:
            line.set_text("")
        elif key == ENTER_KEY:
            try:
                return encode(line.text) if is_text else self._number_codes(line.text)
            except BadSyntax as error:
                self.editor.refuse(line, error.offset)
        return None

    def _number_codes(self, answer: str) -> bytes:
        if _is_plain_number(codes := answer.encode("ascii", "replace")):
            return codes
        codes = formats.tokenise(answer, self.variables.names)
        if not codes.startswith(_STOP) and ast.is_string(check_expression(codes)):
            raise BadSyntax(0, "expected a number, found a string")
        return codes


_read_number = lru_cache(maxsize=256)(read_number)  # for speed


def _typing_cost(keys: int, quote: bytes) -> float:
    """A supplied answer takes as long as if its keys came as fast as the editor could take them."""
    echoed = keys * min(keys, ROWS * COLUMNS) // 2 + 2 * len(quote) * keys
    return costs.KEY_TYPED * keys + costs.KEY_ECHOED * echoed + costs.QUOTES_SHOWN * len(quote)
