"""FN, and the checks that stop FN and VAL from calling one another for ever."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile
from math import inf
from operator import eq
from typing import TYPE_CHECKING, Any, NamedTuple

from zxbasic.arithmetic import pack, unpack
from zxbasic.language import ast
from zxbasic.language.charset import NUMBER_MARK
from zxbasic.language.keywords import Effect
from zxbasic.language.lines import HIDDEN
from zxbasic.language.parser import parse_statement
from zxbasic.language.syntax_error import BadSyntax
from zxbasic.machine.clock import Clock
from zxbasic.machine.memory import word
from zxbasic.reports import BasicError, Code
from zxbasic.runtime import MachinePart
from zxbasic.runtime.expressions import subscripts
from zxbasic.runtime.expressions.journal import Journal
from zxbasic.runtime.expressions.terms import Apply, Constant, Evaluator, Term, failure
from zxbasic.runtime.routines import strings
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.state.lines import Statement
from zxbasic.runtime.state.program import Program
from zxbasic.runtime.state.progress import Progress
from zxbasic.runtime.state.variables import NUMBER_SIZE, Text, Variables
from zxbasic.runtime.supervisor import Supervisor
from zxbasic.runtime.suspension import Ended
from zxbasic.runtime.timing import costs
from zxbasic.runtime.timing.formulas import reading_cost
from zxbasic.sysvars import DEFADD

if TYPE_CHECKING:
    from zxbasic.runtime.expressions.translator import Translator


_UNCHECKED_DEPTH = 4  # calls nested deeper than this check the memory, the limits and BREAK
_STACK_PER_CALL = 10  # bytes


class Origin(NamedTuple):
    """Where in a variable a string argument lies."""

    variable: Text
    start: int


class Parameter(Term):
    """A parameter of a DEF FN. It has one slot, which a call within a call overwrites, as in the ROM."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.value: Any = b"" if name.endswith("$") else 0
        self.origin: Origin | None = None

    def closure(self, clock: Clock) -> Evaluator:
        return lambda: self.value


class UserFunction:
    def __init__(self, definition: Statement, names: Sequence[str], search: float) -> None:
        self.definition = definition
        self.parameters = [Parameter(name) for name in names]
        self.cost = search
        self.body: Term = Constant(0)
        self.evaluate: Evaluator = lambda: 0
        self.leaves_stray_value = self.runs_machine_code = False
        self.calls = inf  # that its body makes, once that is known

    @property
    def is_simple(self) -> bool:
        """Whether it is sure to end without going deep, so that its depth need not be checked."""
        return self.calls < _UNCHECKED_DEPTH

    @property
    def arguments(self) -> Sequence[tuple[Any, Origin | None]]:
        """What its parameters hold, in a form that a copy of the machine can keep."""
        return [(parameter.value, parameter.origin) for parameter in self.parameters]

    @arguments.setter
    def arguments(self, arguments: Sequence[tuple[Any, Origin | None]]) -> None:
        for parameter, argument in zip(self.parameters, arguments, strict=False):
            parameter.value, parameter.origin = argument


class Invocation(Term):
    def __init__(self, calls: "Calls", function: UserFunction, arguments: Sequence[Term]) -> None:
        self.calls, self.function, self.arguments = calls, function, arguments

    def closure(self, clock: Clock) -> Evaluator:
        nested, function = self.calls.nested, self.function
        arguments = [argument.closure(clock) for argument in self.arguments]
        pairs = list(zip(function.parameters, arguments, strict=True))

        def invoke() -> Any:
            for parameter, evaluate in pairs:
                parameter.value = evaluate()
            clock.work += function.cost
            return nested(function, function.evaluate)

        return invoke


class Calls(MachinePart):
    """Translates FN, and keeps count of how deeply FN and VAL are nested."""

    clock: Clock
    program: Program
    variables: Variables
    progress: Progress
    supervisor: Supervisor
    journal: Journal

    def invocation(self, translator: "Translator", node: ast.FnCall) -> Term:
        """The term for a call of FN."""
        function = self._user_function(translator, node.name)
        if function is None:
            return failure(Code.FN_WITHOUT_DEF)
        translator.cost += costs.FN + costs.FN_ARGUMENT * len(node.arguments)
        translator.calls += 1 + function.calls
        translator.stray_sources += function.leaves_stray_value
        translator.runs_machine_code |= function.runs_machine_code
        translator.translates_when_run |= not function.is_simple

        wanted = [parameter.name.endswith("$") for parameter in function.parameters]
        given = [ast.is_string(argument) for argument in node.arguments]
        if wanted == given and function.runs_machine_code:
            pairs = zip(function.parameters, node.arguments, strict=True)
            return Invocation(self, function, [_in_place(translator, *pair) for pair in pairs])
        arguments = [translator.expression(argument) for argument in node.arguments]
        if wanted == given:
            return Invocation(self, function, arguments)
        agreeing = len(list(takewhile(bool, map(eq, wanted, given))))
        evaluated = arguments[: min(agreeing + 1, len(wanted))]
        return failure(Code.PARAMETER_ERROR if given else Code.NONSENSE, *evaluated)

    def nested(self, function: UserFunction | None, evaluate: Evaluator) -> Any:
        calls = self.progress.calls
        calls.append(function)
        if len(calls) > _UNCHECKED_DEPTH:
            self.variables.need(_STACK_PER_CALL * len(calls))
            if self.clock.work >= self.clock.due and not self.journal.is_replaying:
                self._handle_alarm()
        try:
            value = evaluate()
        except Exception as error:
            # Python frees a traceback by recursion in C, and thousands of calls would overflow a small stack.
            error.__traceback__ = None
            raise
        calls.pop()
        return value

    def _handle_alarm(self) -> None:
        """Recursion can make one expression last for ever, so it too heeds BREAK and the limits."""
        supervisor = self.supervisor
        self.clock.on_alarm()
        if supervisor.break_wanted:
            supervisor.take_break()
            raise BasicError(Code.BREAK_INTO_PROGRAM)
        if self.journal.is_kept and supervisor.must_stop:
            self.journal.stop_at_next_term()
        elif supervisor.has_overrun:
            raise Ended("limit")

    def _user_function(self, translator: "Translator", name: str) -> UserFunction | None:
        """The first definition of `name` in the program, translated once with a journal and once without."""
        key = f"{name} journaled" if translator.is_journaled else name
        if key in self.program.translated_functions:
            known: UserFunction = self.program.translated_functions[key]
            return known
        for passed, (statement, search) in enumerate(self.program.search("DEF FN", self.program.find(0))):
            node, is_whole = _definition(statement.tokens)
            if isinstance(node, ast.DefFn) and node.name == name:
                function = self.program.translated_functions[key] = UserFunction(
                    statement, node.parameters, search
                )
                inner = translator.inner({each.name: each for each in reversed(function.parameters)})
                function.body = inner.expression(node.body) if is_whole else failure(Code.NONSENSE)
                function.evaluate = function.body.closure(self.clock)
                function.cost += inner.cost + costs.DEF_FN_PASSED * passed
                function.leaves_stray_value, function.calls = inner.stray_sources > 0, inner.calls
                function.runs_machine_code = inner.runs_machine_code
                return function
        return None


def _definition(tokens: bytes) -> tuple[ast.Statement | None, bool]:
    """A DEF FN's tree, and whether its expression makes sense. The ROM finds the function either way."""
    with suppress(BadSyntax):
        return parse_statement(tokens), True
    head = re.match(rb"(?:%b|[^=])*+" % HIDDEN, tokens, re.DOTALL)
    for text in [head[0] + body for body in (b"=a", b"=a$")] if head else []:
        with suppress(BadSyntax):
            return parse_statement(text), False
    return None, False


def _in_place(translator: "Translator", parameter: Parameter, node: ast.Expression) -> Term:
    """An argument that notes its `Origin`, since machine code may change a string variable through it."""

    def from_variable(variable: Text, span: strings.Extent) -> bytes:
        parameter.origin = Origin(variable, span[0])
        return strings.read(variable, span)

    def from_elsewhere(outer: Parameter | None, value: Any) -> Any:
        parameter.origin = outer.origin if outer else None
        return value

    name = node.name if isinstance(node, ast.Variable | ast.Element) else ""
    if name.endswith("$") and name not in translator.parameters:
        return Apply(from_variable, *subscripts.span(translator, node), effects=Effect.CHANGES)
    outer = translator.parameters.get(name) if isinstance(node, ast.Variable) else None
    return Apply(from_elsewhere, Constant(outer), translator.expression(node), effects=Effect.CHANGES)


def checking_cost(tokens: bytes, node: ast.Expression) -> float:
    """What the ROM spends on the text of an expression before it starts to evaluate it."""
    return reading_cost(tokens) + costs.TERM_CHECKED * sum(1 for _ in ast.walk(node))


# Variables while a program has POKEd DEFADD
#
# The ROM then takes the bytes at DEFADD for a DEF FN's parameters, and looks there first for any name of one
# letter. A string found so may lie anywhere in memory, which makes LET a fast way to copy bytes.

_LONGEST_LIST = 1024  # bytes; the ROM would search the whole of memory for the closing bracket


class PokedArguments(MachinePart):
    """Makes terms that look at DEFADD first, and otherwise do as the `ordinary` term does."""

    memory: bytearray
    clock: Clock
    addresses: WatchedAddresses

    def load(self, name: str, ordinary: Term, ends: Sequence[Term] = ()) -> Term:
        fall_back, evaluators = ordinary.closure(self.clock), [end.closure(self.clock) for end in ends]

        def load_argument() -> Any:
            slot = self._find_slot(name)
            if slot is None:
                return fall_back()
            five = self.addresses.read(slot, NUMBER_SIZE)
            if not name.endswith("$"):
                return unpack(five)
            text = self.addresses.read(word(five, 1), word(five, 3))
            subscripts = [evaluate() for evaluate in evaluators]
            return strings.cut(text, subscripts[0], subscripts[-1]) if subscripts else text

        return Apply(load_argument)

    def store(self, name: str, value: Term, ordinary: Term) -> Term:
        fall_back, evaluate = ordinary.closure(self.clock), value.closure(self.clock)

        def store_argument() -> None:
            slot = self._find_slot(name)
            if slot is None:
                fall_back()
            elif name.endswith("$"):
                five = self.addresses.read(slot, NUMBER_SIZE)
                self.addresses.write(word(five, 1), strings.fitted(evaluate(), word(five, 3)))
                self.clock.work += costs.SLICE_ASSIGNMENT + 3 * costs.BYTE_COPIED * word(five, 3)
            else:
                self.addresses.write(slot, pack(evaluate()))

        return Apply(store_argument)

    def _find_slot(self, name: str) -> int | None:
        """The address of the five bytes that follow `name` and its number mark."""
        start = word(self.memory, DEFADD)
        listed = self.addresses.read(start, _LONGEST_LIST) + b")" * 16
        at = 0
        while listed[at] != ord(")"):
            found = chr(listed[at] | 0x60)
            at += 1
            if listed[at] != NUMBER_MARK:
                found, at = found + "$", _skip_blanks(listed, at) + 1
            if found == name:
                return start + at + 1 & 0xFFFF
            at = _skip_blanks(listed, at + 1 + NUMBER_SIZE)
            if listed[at] != ord(")"):
                at = _skip_blanks(listed, at + 1)
        return None


def _skip_blanks(listed: bytes, at: int) -> int:
    while listed[at] <= ord(" "):
        at += 1
    return at
