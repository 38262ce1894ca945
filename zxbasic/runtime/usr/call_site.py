"""What machine code finds at a USR: the two stacks, the text at CH_ADD, and a DEF FN's arguments."""

import re
import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from zxbasic import sysvars as sv
from zxbasic.arithmetic import Number, pack, unpack
from zxbasic.language import ast
from zxbasic.language.charset import NUMBER_MARK
from zxbasic.language.lines import HIDDEN, IGNORED, QUOTED
from zxbasic.language.parser import parse_statement
from zxbasic.language.syntax_error import BadSyntax
from zxbasic.machine.clock import Clock
from zxbasic.machine.memory import read, set_word, word, write
from zxbasic.runtime import MachinePart
from zxbasic.runtime.expressions.calls import Origin, UserFunction
from zxbasic.runtime.expressions.terms import Evaluator
from zxbasic.runtime.expressions.translator import Environment, Translator
from zxbasic.runtime.state.addresses import WatchedAddresses, read_position
from zxbasic.runtime.state.lines import Statement
from zxbasic.runtime.state.program import Position, Program
from zxbasic.runtime.state.progress import Progress
from zxbasic.runtime.state.variables import NUMBER_SIZE, Text, Variables
from zxbasic.runtime.suspension import Diverted
from zxbasic.runtime.usr import landmarks

# What the ROM would have left unfinished on reaching each USR in a statement.

_USR = b"\xc0"
_PIECES = re.compile(
    rb"(?P<value>[0-9.\xc4][^\x0e]*+%b|%b|[A-Za-z][A-Za-z0-9]*+|[$\xa5-\xa7])|(?P<blank>%b)|."
    % (HIDDEN, QUOTED, IGNORED),
    re.DOTALL,
)
_UNREPEATABLE = ("USR", "RND", "VAL", "VAL$", "STR$", "SCREEN$")  # each does more than give a value

# Words on the machine stack while the ROM is inside each of these
_WORDS = {ast.Unary: 1, ast.Binary: 1, ast.Brackets: 2, ast.Call: 4, ast.FnCall: 5, ast.Element: 10}
# In these, each operand stays on the calculator stack while the later ones are evaluated.
_STACKERS = (ast.Binary, ast.Call, ast.Command, ast.Control, ast.Draw, ast.For)


class Pending(NamedTuple):
    """The unfinished part of a statement at one USR.

    `end` is the offset of what follows the USR's operand, `words` counts the words on the machine stack,
    and `operands` wait on the calculator stack.
    """

    end: int = 0
    words: int = 0
    operands: tuple[ast.Expression, ...] = ()


def at_each_usr(statement: bytes) -> list[Pending]:
    """What is pending at each USR in a statement that calls code, in the order in which they run."""
    try:
        found = _search(parse_statement(statement), Pending())
    except BadSyntax:
        return []
    starts = (piece.end() for piece in _PIECES.finditer(statement) if piece[0] == _USR)
    calls = [
        pending._replace(end=_operand_end(statement, start))
        for start, (usr, pending) in zip(starts, found, strict=False)
        if not ast.is_string(usr.operand)
    ]
    return sorted(calls, key=lambda call: (call.end, -call.words))


def is_repeatable(expression: ast.Expression) -> bool:
    """Whether it can be evaluated again without changing anything."""
    return not any(
        isinstance(node, ast.FnCall)
        or (isinstance(node, ast.Unary) and node.operator in _UNREPEATABLE)
        or (isinstance(node, ast.Call) and node.function in _UNREPEATABLE)
        for node in ast.walk(expression)
    )


def _search(node: ast.Node, pending: Pending) -> Iterator[tuple[ast.Unary, Pending]]:
    """Each USR from left to right, and what is pending there."""
    if isinstance(node, ast.Unary) and node.operator == "USR":
        yield node, pending
    words, operands = pending.words + _WORDS.get(type(node), 0), pending.operands
    for child in ast.children(node):
        if isinstance(node, ast.Binary) and operands is pending.operands:
            yield from _search(child, pending)  # the operator has not been read yet
        else:
            yield from _search(child, Pending(0, words, operands))
        if isinstance(node, _STACKERS) and isinstance(child, ast.Expression):
            operands = (*operands, child)


def _operand_end(statement: bytes, start: int) -> int:
    depth, has_value = 0, False
    for piece in _PIECES.finditer(statement, start):
        if piece[0] == b"(":
            depth += 1
        elif depth:
            depth, has_value = depth - (piece[0] == b")"), True
        elif piece["value"]:
            has_value = True
        elif has_value and not piece["blank"]:
            return piece.start()
    return len(statement)


# Words on the machine stack between the error address and a statement's expression
_STATEMENT_WORDS = dict.fromkeys(("LET", "PRINT", "LPRINT", "RANDOMIZE", "RUN", "RESTORE", "CLEAR"), 4)
_OTHER_STATEMENT_WORDS = 3
_FN_WORDS = 4

# Innermost first: the returns into the calculator, H'L', USR's own operation, and two of lowest priority
_USR_FRAME = struct.pack("<6H", landmarks.AFTER_USR, landmarks.CALCULATOR_LOOP, 0, 0x10ED, 0, 0)
RETURN_FROM_STATEMENT = struct.pack("<H", landmarks.AFTER_STATEMENT)


class _Slot(NamedTuple):
    """The five bytes after a parameter's name in a DEF FN, and what they held."""

    address: int
    before: bytes


# What is pending at a USR, and a closure for each operand that waits there
_PendingCall: TypeAlias = tuple[Pending, list[Evaluator]]


class UsrCall(NamedTuple):
    """How things stood when a USR called its code."""

    start: Position  # of the statement
    earlier_results: Sequence[Number]  # of the statement's other USRs
    error_pointer: int  # where the machine stack stood before the statement
    stack_pointer: int
    stack_end: int  # STKEND
    text_pointer: int  # CH_ADD
    defadd: int  # outside any FN


class CallSite(MachinePart):
    """Builds what the ROM would have at a USR, and takes back what the code has changed in it."""

    memory: bytearray
    clock: Clock
    program: Program
    variables: Variables
    addresses: WatchedAddresses
    progress: Progress
    environment: Environment

    def __post_init__(self) -> None:
        self._known: dict[tuple[Statement, UserFunction | None], list[_PendingCall]] = {}
        self._code_version = self._executed = self._turn = -1
        self._slots: list[_Slot] = []
        self._is_in_function = False
        self._defadd = self._program_end = self._stack_pointer = self.stack_end = 0
        self.results: list[Number] = []  # of the USRs so far in this statement
        self._entered_at = read_position(self.memory)

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_known": {}}

    def enter(self) -> int:
        """Set memory, which has been written back, as the ROM would have it. Returns the stack pointer."""
        memory = self.memory
        function = self.progress.running_function
        self._is_in_function = function is not None
        words = 0
        if function:
            self._defadd = word(memory, sv.DEFADD)
            set_word(memory, sv.DEFADD, self.show_arguments(function))
        if statement := function.definition if function else self.progress.current:
            pending, operands = self._pending(statement, function)
            words = pending.words + _FN_WORDS * len(self.progress.calls)
            if operands:
                self._stack(operands)
            set_word(memory, sv.CH_ADD, self._address_of(statement) + pending.end)
        self._entered_at = read_position(memory)
        self._stack_pointer, self.stack_end = self._push_frame(words), word(memory, sv.STKEND)
        return self._stack_pointer

    def _push_frame(self, words: int) -> int:
        """Imitate the ROM's machine stack, with `words` for the expression. Returns the stack pointer."""
        keyword = self.progress.current.keyword if self.progress.current else ""
        words += _STATEMENT_WORDS.get(keyword, _OTHER_STATEMENT_WORDS)
        frame = _USR_FRAME + RETURN_FROM_STATEMENT * words
        pointer = self.addresses.stack_bottom - len(frame) & 0xFFFF
        write(self.memory, pointer, frame)
        return pointer

    def describe(self, statement: Statement) -> UsrCall:
        """The call that has been entered and not yet left."""
        return UsrCall(
            self.addresses.position_before(statement),
            self.results,
            self.addresses.stack_bottom,
            self._stack_pointer,
            self.stack_end,
            self._entered_at.separator,
            self._defadd if self._is_in_function else word(self.memory, sv.DEFADD),
        )

    def leave(self) -> None:
        """Take the arguments back. Their slots get their old bytes, so the program does not seem changed."""
        memory = self.memory
        if not self._is_in_function:
            return
        set_word(memory, sv.DEFADD, self._defadd)
        slots = self._slots if word(memory, sv.VARS) == self._program_end else []
        function = self.progress.running_function  # None if the call has been given up
        for parameter, slot in zip(function.parameters if function else (), slots, strict=False):
            five = read(memory, slot.address, NUMBER_SIZE)
            if not parameter.name.endswith("$"):
                parameter.value = unpack(five)
            elif (text := read(memory, word(five, 1), word(five, 3))) != parameter.value:
                parameter.value = text
        for slot in slots:
            write(memory, slot.address, slot.before)

    def follow_text(self) -> None:
        """If the code has changed NXTLIN, or moved CH_ADD to the end of a statement, go on from there."""
        memory, before = self.memory, self._entered_at
        address, next_line = word(memory, sv.CH_ADD), word(memory, sv.NXTLIN)
        has_kept_place = next_line - address == before.next_line - before.separator  # though lines may move
        if self._is_in_function or not self.progress.current or has_kept_place:
            return
        self.clock.ring()
        if address == before.separator:
            position = self.addresses.position_after(self.progress.current)
            self.addresses.poked_position = position._replace(next_line=next_line)
            return
        is_direct = address >= self.addresses.edit_line
        line = self.program.direct if is_direct else self.program.line_at(address)
        for statement in line.statements if line and memory[sv.NSPPC] == sv.NO_JUMP else ():
            if self._address_of(statement) + len(statement.tokens) != address:
                continue
            if statement is self.progress.current:
                raise Diverted(statement.following)
            set_word(memory, sv.NEWPPC, statement.line.number)
            memory[sv.NSPPC] = statement.number + 1 & 255

    def _address_of(self, statement: Statement) -> int:
        return self.addresses.text_address(statement.line) + statement.start

    def _pending(self, statement: Statement, function: UserFunction | None) -> _PendingCall:
        """What is pending at this USR. A statement may hold several, so count the calls that it has made."""
        self._turn = self._turn + 1 if self._executed == self.progress.executed else 0
        del self.results[self._turn :]
        self._executed, calls = self.progress.executed, self._usrs_in(statement, function)
        return calls[self._turn % len(calls)]

    def _usrs_in(self, statement: Statement, function: UserFunction | None) -> list[_PendingCall]:
        if statement.line is self.program.direct or self._code_version != self.program.code_version:
            self._code_version = self.program.code_version
            self._known.clear()
        if known := self._known.get((statement, function)):
            return known
        calls = at_each_usr(statement.tokens) or [Pending(len(statement.tokens))]
        known = self._known[statement, function] = [
            (call, [self._evaluator(operand, function) for operand in call.operands]) for call in calls
        ]
        return known

    def _evaluator(self, node: ast.Expression, function: UserFunction | None) -> Evaluator:
        if not is_repeatable(node):
            return bytes if ast.is_string(node) else int
        parameters = reversed(function.parameters if function else [])
        translator = Translator(self.environment, {parameter.name: parameter for parameter in parameters})
        return translator.expression(node).closure(self.clock)

    def _stack(self, operands: Sequence[Evaluator]) -> None:
        work, stacked = self.clock.work, b""
        self.addresses.stop_watching()  # a PEEK among them must not write over what is ready for the code
        try:
            for evaluate in operands:
                stacked += self._five_bytes(evaluate())
        finally:
            self.addresses.watch_again()
        self.clock.work = work  # they were paid for when they were first evaluated
        bottom = word(self.memory, sv.STKBOT)
        write(self.memory, bottom, stacked)
        set_word(self.memory, sv.STKEND, bottom + len(stacked))

    def show_arguments(self, function: UserFunction) -> int:
        """Fill a DEF FN's slots. Returns the address of its first parameter, which is what DEFADD holds."""
        memory, tokens = self.memory, function.definition.tokens
        start, at = self._address_of(function.definition), tokens.find(b"(") + 1
        first = start + len(tokens) - len(tokens[at:].lstrip())
        self._program_end, self._slots = word(memory, sv.VARS), []
        for parameter in function.parameters:
            at = tokens.find(NUMBER_MARK, at) + 1
            if not at:
                break
            self._slots.append(_Slot(start + at, read(memory, start + at, NUMBER_SIZE)))
            write(memory, start + at, self._five_bytes(parameter.value, parameter.origin))
            at += NUMBER_SIZE
        return first

    def _five_bytes(self, value: Number | bytes, origin: Origin | None = None) -> bytes:
        if isinstance(value, bytes):
            return struct.pack("<BHH", 1, self._locate(value, origin) & 0xFFFF, len(value))
        return pack(value)

    def _locate(self, text: bytes, origin: Origin | None) -> int:
        """Where a string lies: in its variable, where code can change it, or else in the workspace."""
        memory = self.memory
        end = word(memory, sv.VARS)
        for variable in self.variables.order:
            end += variable.size
            if origin and variable is origin.variable:
                return end - len(origin.variable.value or origin.variable.cells) + origin.start
            if not origin and isinstance(variable, Text) and variable.value is text:
                return end - len(text)
        self.variables.need(len(text))
        start = word(memory, sv.STKBOT)
        write(memory, start, text)
        set_word(memory, sv.STKBOT, start + len(text))
        return start
