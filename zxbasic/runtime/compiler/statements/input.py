"""INPUT, answered from the machine's list of answers or else at the keyboard."""

from itertools import islice
from typing import TYPE_CHECKING, Any

from zxbasic import formats
from zxbasic.errors import notify
from zxbasic.language import ast
from zxbasic.language.charset import ENTER, encode
from zxbasic.language.keywords import CODES
from zxbasic.language.parser import BadSyntax, check_expression
from zxbasic.machine.display import COLUMNS, ROWS
from zxbasic.machine.keyboard import DOWN
from zxbasic.machine.sysvars import BORDCR, DF_SZ, ERR_NR, LAST_K, NO_ERROR, SCR_CT
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.compiler.calls import checking_cost
from zxbasic.runtime.compiler.expressions import Compiler
from zxbasic.runtime.compiler.plans import Plan, ResumableSteps
from zxbasic.runtime.compiler.statements.printing import print_items
from zxbasic.runtime.compiler.statements.registry import plans
from zxbasic.runtime.compiler.terms import Constant, Term, bound
from zxbasic.runtime.routines.editor import BREAK, EDIT, ENTER_KEY, TIME_UP, Editor
from zxbasic.runtime.routines.output.channels import INPUT_STREAM
from zxbasic.runtime.state.program import Statement
from zxbasic.runtime.supervisor import Suspended
from zxbasic.runtime.timing import costs

if TYPE_CHECKING:
    from zxbasic.runtime.execution.runtime import Runtime

_MOST_REFUSED = 1000  # the answers may never end, and never be good
_STOP = bytes([CODES["STOP"]])


@plans("INPUT")
def plan_input(compiler: Compiler, _: Statement, node: ast.Print) -> Plan:
    rt = compiler.rt
    steps: list[Term] = [bound(_begin, rt)]
    for item in node.items:
        if isinstance(item, ast.Ask):
            steps.append(compiler.assignment(item.target, bound(ask, rt, Constant(item))))
        else:
            steps += print_items(compiler, [item])
    return ResumableSteps([*steps, bound(_end, rt)])


def _begin(rt: "Runtime") -> None:
    rt.channels.open(INPUT_STREAM)
    rt.channels.clear_lower()
    rt.editor = None


def _end(rt: "Runtime") -> None:
    """The upper screen may now fill once more before it asks "scroll?"."""
    upper = rt.channels.upper
    height = ROWS - rt.memory[DF_SZ]
    if upper.row >= height:
        upper.move_to(height, 0)
    upper.move_to(upper.row, upper.column)
    rt.memory[SCR_CT] = upper.row + 1 & 255
    rt.channels.clear_lower()


def ask(rt: "Runtime", item: ast.Ask) -> Any:
    """The value of one answer. A number may be any expression."""
    if rt.channels.letter != "K":
        raise BasicError(Code.INVALID_DEVICE)
    is_text = ast.is_string(item.target)
    quote = b'"' if is_text and not item.whole_line else b""
    editor = rt.editor = rt.editor or Editor(rt, quote)
    codes = _supplied(rt, is_text)
    typing = 0.0 if codes is None else _typing_cost(len(codes), quote)
    if codes is None:
        codes = _typed(rt, editor, is_text)
    editor.finish(codes)
    rt.editor = None
    rt.channels.lower.forget_text()
    _note_enter(rt)
    rt.clock.spend(typing + (costs.STRING_ASKED if is_text else costs.NUMBER_ASKED))
    if is_text:
        return codes
    if codes.startswith(_STOP):
        raise BasicError(Code.STOP_IN_INPUT)
    compiler, node = Compiler(rt), check_expression(codes)
    term = compiler.expression(node)
    rt.clock.work += checking_cost(codes, node) + compiler.cost
    return term.closure(rt.clock)()


def _note_enter(rt: "Runtime") -> None:
    """What the ROM's editor leaves behind. Its key click, like any BEEP, puts the border back."""
    rt.interrupt.take_key()
    rt.memory[LAST_K], rt.memory[ERR_NR] = ENTER, NO_ERROR
    rt.ports.set_border(rt.memory[BORDCR] >> 3 & 7)


def _typing_cost(keys: int, quote: bytes) -> float:
    """A supplied answer takes as long as if its keys came as fast as the editor could take them."""
    echoed = keys * min(keys, ROWS * COLUMNS) // 2 + 2 * len(quote) * keys
    return costs.KEY_TYPED * keys + costs.KEY_ECHOED * echoed + costs.QUOTES_SHOWN * len(quote)


def _supplied(rt: "Runtime", is_text: bool) -> bytes | None:
    for answer in islice(rt.answers(), _MOST_REFUSED):
        try:
            return formats.characters(answer) if is_text else _number_codes(rt, answer)
        except BadSyntax as error:
            notify(f"INPUT in line {rt.line_number} refused the answer {answer[:60]!r}: {error.cause}")
    return None


def _typed(rt: "Runtime", editor: Editor, is_text: bool) -> bytes:
    while True:
        key = editor.edit()
        if key == TIME_UP:
            raise Suspended("limit" if rt.supervisor.must_stop else "waiting", lambda: None)
        if key == BREAK or (key == DOWN and is_text and rt.keyboard.held):
            raise BasicError(Code.STOP_IN_INPUT)
        if key == EDIT:
            editor.set_text("")
        elif key == ENTER_KEY:
            try:
                return encode(editor.text) if is_text else _number_codes(rt, editor.text)
            except BadSyntax as error:
                editor.refuse(error.offset)


def _number_codes(rt: "Runtime", answer: str) -> bytes:
    codes = formats.tokenise(answer, rt.variables.names)
    if not codes.startswith(_STOP) and ast.is_string(check_expression(codes)):
        raise BadSyntax(0, "expected a number, found a string")
    return codes
