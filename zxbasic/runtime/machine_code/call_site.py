"""What machine code finds at a USR: the two stacks, the text at CH_ADD, and a DEF FN's arguments."""

import struct
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from zxbasic.arithmetic import Number, pack, unpack
from zxbasic.language import ast
from zxbasic.language.charset import NUMBER_MARK
from zxbasic.machine import sysvars as sv
from zxbasic.machine.memory import read, set_word, word, write
from zxbasic.runtime.compiler.calls import Origin, Parameter, UserFunction
from zxbasic.runtime.compiler.expressions import Compiler
from zxbasic.runtime.compiler.terms import Thunk
from zxbasic.runtime.machine_code import landmarks
from zxbasic.runtime.machine_code.pending import Pending, at_each_usr, is_repeatable
from zxbasic.runtime.state.program import Statement
from zxbasic.runtime.state.variables import NUMBER_SIZE, Text
from zxbasic.runtime.supervisor import Diverted

if TYPE_CHECKING:
    from zxbasic.runtime.execution.runtime import Runtime

# Words on the machine stack between the error address and a statement's expression
_STATEMENT_WORDS = dict.fromkeys(("LET", "PRINT", "LPRINT", "RANDOMIZE", "RUN", "RESTORE", "CLEAR"), 4)
_OTHER_STATEMENT_WORDS = 3
_FN_WORDS = 4

# Innermost first: the returns into the calculator, H'L', USR's own operation, and two of lowest priority
_USR_FRAME = struct.pack("<6H", landmarks.AFTER_USR, landmarks.CALCULATOR_LOOP, 0, 0x10ED, 0, 0)
RETURN_FROM_STATEMENT = struct.pack("<H", landmarks.AFTER_STATEMENT)


class _Slot(NamedTuple):
    parameter: Parameter
    address: int
    before: bytes


class CallSite:
    def __init__(self, rt: "Runtime") -> None:
        self._rt = rt
        self._known: dict[Statement, list[tuple[Pending, list[Thunk]]]] = {}
        self._code_version = self._executed = self._turn = -1
        self._slots: list[_Slot] = []
        self._function: UserFunction | None = None
        self._defadd = self._to_next_line = self._program_end = 0

    def enter(self) -> int:
        """Set memory, which has been written back, as the ROM would have it. Returns the stack pointer."""
        rt, memory = self._rt, self._rt.memory
        self._function = function = next(filter(None, reversed(rt.calls)), None)
        words = _STATEMENT_WORDS.get(rt.current.keyword if rt.current else "", _OTHER_STATEMENT_WORDS)
        if function:
            self._defadd = word(memory, sv.DEFADD)
            set_word(memory, sv.DEFADD, self.show_arguments(function))
        if statement := function.definition if function else rt.current:
            pending, operands = self._pending(statement)
            words += pending.words + _FN_WORDS * len(rt.calls)
            if operands:
                self._stack(operands)
            set_word(memory, sv.CH_ADD, self._address_of(statement) + pending.end)
        self._to_next_line = word(memory, sv.NXTLIN) - word(memory, sv.CH_ADD)
        frame = _USR_FRAME + RETURN_FROM_STATEMENT * words
        pointer = rt.addresses.stack_bottom - len(frame) & 0xFFFF
        write(memory, pointer, frame)
        return pointer

    def leave(self) -> None:
        """Take the arguments back. Their slots get their old bytes, so the program does not seem changed."""
        memory = self._rt.memory
        if self._function is None:
            return
        set_word(memory, sv.DEFADD, self._defadd)
        for parameter, address, before in self._slots if word(memory, sv.VARS) == self._program_end else ():
            five = read(memory, address, NUMBER_SIZE)
            if not parameter.name.endswith("$"):
                parameter.value = unpack(five)
            elif (text := read(memory, word(five, 1), word(five, 3))) != parameter.value:
                parameter.value = text
            write(memory, address, before)

    def follow_text(self) -> None:
        """If the code has read on to the end of a statement, BASIC goes on from there."""
        rt, memory = self._rt, self._rt.memory
        address = word(memory, sv.CH_ADD)
        if self._function or not rt.current or word(memory, sv.NXTLIN) - address == self._to_next_line:
            return
        is_direct = address >= rt.addresses.edit_line
        line = rt.program.direct if is_direct else rt.program.line_at(address)
        for statement in line.statements if line and memory[sv.NSPPC] == sv.NO_JUMP else ():
            if self._address_of(statement) + len(statement.source) != address:
                continue
            if statement is rt.current:
                raise Diverted(statement.following)
            set_word(memory, sv.NEWPPC, statement.line.number)
            memory[sv.NSPPC] = statement.number + 1 & 255

    def _address_of(self, statement: Statement) -> int:
        return self._rt.addresses.text_address(statement.line) + statement.start

    def _pending(self, statement: Statement) -> tuple[Pending, list[Thunk]]:
        """A statement may hold several USRs, and they come in turn."""
        rt = self._rt
        if self._code_version != rt.code_version or statement.line is rt.program.direct:
            self._code_version = rt.code_version
            self._known.clear()
        if statement not in self._known:
            calls = at_each_usr(statement.source) or [Pending(len(statement.source))]
            self._known[statement] = [(call, list(map(self._evaluator, call.operands))) for call in calls]
        self._turn = self._turn + 1 if self._executed == rt.executed else 0
        self._executed = rt.executed
        return self._known[statement][self._turn % len(self._known[statement])]

    def _evaluator(self, node: ast.Expression) -> Thunk:
        if not is_repeatable(node):
            return bytes if ast.is_string(node) else int
        parameters = reversed(self._function.parameters if self._function else [])
        compiler = Compiler(self._rt, {parameter.name: parameter for parameter in parameters})
        return compiler.expression(node).closure(self._rt.clock)

    def _stack(self, operands: Sequence[Thunk]) -> None:
        rt, work = self._rt, self._rt.clock.work
        with rt.addresses.unwatched():
            stacked = b"".join([self._five_bytes(evaluate()) for evaluate in operands])
        rt.clock.work = work  # they were paid for when they were first evaluated
        bottom = word(rt.memory, sv.STKBOT)
        write(rt.memory, bottom, stacked)
        set_word(rt.memory, sv.STKEND, bottom + len(stacked))

    def show_arguments(self, function: UserFunction) -> int:
        """Fill a DEF FN's slots. Returns the address of its first parameter, which is what DEFADD holds."""
        memory, source = self._rt.memory, function.definition.source
        start, at = self._address_of(function.definition), source.find(b"(") + 1
        first = start + len(source) - len(source[at:].lstrip())
        self._program_end, self._slots = word(memory, sv.VARS), []
        for parameter in function.parameters:
            at = source.find(NUMBER_MARK, at) + 1
            if not at:
                break
            self._slots.append(_Slot(parameter, start + at, read(memory, start + at, NUMBER_SIZE)))
            write(memory, start + at, self._five_bytes(parameter.value, parameter.origin))
            at += NUMBER_SIZE
        return first

    def _five_bytes(self, value: Number | bytes, origin: Origin | None = None) -> bytes:
        if isinstance(value, bytes):
            return struct.pack("<BHH", 1, self._locate(value, origin) & 0xFFFF, len(value))
        return pack(value)

    def _locate(self, text: bytes, origin: Origin | None) -> int:
        """Where a string lies: in its variable, where code can change it, or else in the workspace."""
        rt, memory = self._rt, self._rt.memory
        end = word(memory, sv.VARS)
        for variable in rt.variables.order:
            end += variable.size
            if origin and variable is origin.variable:
                return end - len(origin.variable.value or origin.variable.cells) + origin.start
            if not origin and isinstance(variable, Text) and variable.value is text:
                return end - len(text)
        rt.variables.need(len(text))
        start = word(memory, sv.STKBOT)
        write(memory, start, text)
        set_word(memory, sv.STKBOT, start + len(text))
        return start
