"""From an expression's syntax tree to its term, adding up the fixed part of its cost on the way."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from zxbasic import arithmetic
from zxbasic.language import ast
from zxbasic.machine.clock import Clock
from zxbasic.machine.sysvars import DEFADD, STKEND
from zxbasic.reports import BasicError
from zxbasic.runtime.compiler import calls, functions, poked_arguments, stray_values, subscripts
from zxbasic.runtime.compiler.terms import (
    Apply,
    Arithmetic,
    Comparison,
    Constant,
    Load,
    Logic,
    Ordering,
    Rounding,
    Store,
    Term,
    Whole,
    bound,
)
from zxbasic.runtime.routines import strings
from zxbasic.runtime.state.variables import Scalar, Text
from zxbasic.runtime.timing import costs
from zxbasic.runtime.timing.numbers import floating_cost, widening_cost

if TYPE_CHECKING:
    from zxbasic.runtime.execution.runtime import Runtime


def _is_brief(node: ast.Expression) -> bool:
    """Whether a string is sure to be too short for its length to tell in a comparison."""
    match node:
        case ast.String(text):
            return len(text) < strings.BRIEF
        case ast.Unary(name) | ast.Call(name):
            return name in ("CHR$", "INKEY$", "SCREEN$")
    return False


class Compiler:
    """Compiles the expressions of one statement, one DEF FN, or one string given to VAL.

    `parameters` are those of the DEF FN. With `defadd_poked`, names are first looked for at DEFADD.
    """

    def __init__(
        self, rt: "Runtime", parameters: Mapping[str, calls.Parameter] = {}, defadd_poked: bool = False
    ) -> None:
        self.rt, self.parameters, self.defadd_poked = rt, parameters, defadd_poked
        self.cost = 0.0
        self.workspace_moves = 0  # how often the statement will shift the strings that it has joined
        self.stray_sources = 0  # how many terms so far may leave something on the calculator stack
        self.makes_calls = False  # to FN or VAL
        self.runs_machine_code = False
        self._has_joined = False  # strings, which then stay in the workspace until the statement ends
        self._stacked = 0  # values that wait on the calculator stack while the present one is evaluated

    def expression(self, node: ast.Expression) -> Term:
        match node:
            case ast.Number(value, start, end):
                self.cost += costs.NUMBER + costs.NUMBER_BYTE * (end - start)
                return Constant(value)
            case ast.Variable(name):
                return self.variable(name)
            case ast.Binary():
                return self._binary(node)
            case ast.String(text):
                self.cost += costs.STRING + costs.STRING_BYTE * len(text)
                self.cost += costs.STRING_WITH_QUOTES * (b'"' in text)
                return Constant(text)
            case ast.Element(name) if name.endswith("$"):
                return subscripts.string_element(self, node)
            case ast.Element():
                return subscripts.array_element(self, node)
            case ast.Slice(text, subscript):
                return subscripts.sliced(self, self.expression(text), subscript)
            case ast.Brackets(inner):
                self.cost += costs.BRACKETS
                return self.expression(inner)
            case ast.Unary("VAL" | "VAL$" as name, operand):
                self.cost += costs.FUNCTIONS[name]
                return calls.evaluation(self, self.expression(operand), gives_string=name == "VAL$")
            case ast.Unary(name, operand):
                return self._function(name, [operand])
            case ast.Call(name, operands):
                return self._function(name, operands)
            case ast.FnCall():
                return calls.invocation(self, node)

    def arguments(self, nodes: Sequence[ast.Expression], roundings: Sequence[Rounding] = ()) -> list[Term]:
        """Expressions that the ROM evaluates in turn, and then takes off its stack together."""
        terms = [self.expression(node) for node in nodes[:1]]
        stray_sources = self.stray_sources
        for node in nodes[1:]:
            self._stacked += 1
            terms.append(self.expression(node))
        self._stacked -= len(nodes[1:])
        if self.stray_sources > stray_sources:
            terms = stray_values.restacked(self.rt, terms, [ast.is_string(node) for node in nodes])
        for index, (term, rounding) in enumerate(zip(terms, roundings, strict=False)):
            terms[index] = whole = self.folded(Whole(term, rounding), term)
            if isinstance(whole, Whole) and (later := terms[index + 1 :]):
                whole.rounding = _in_turn(rounding, later, self.rt.clock)
        return terms

    def whole(self, node: ast.Expression, rounding: Rounding) -> Term:
        return self.arguments([node], [rounding])[0]

    def assignment(self, target: ast.Target, value: Term) -> Term:
        """A term that finds the target, then evaluates `value` and stores it there."""
        rt = self.rt
        if isinstance(target, ast.Variable):
            self.charge_name(target.name)
            if target.name.endswith("$"):
                variable = Constant(rt.variables.get(Text, target.name))
                store: Term = bound(strings.assign, rt, variable, value, Constant(self._has_joined))
            else:
                store = Store(rt.variables, rt.variables.get(Scalar, target.name), value)
            return poked_arguments.store(rt, target.name, value, store) if self.defadd_poked else store
        if isinstance(target, ast.Element) and not target.name.endswith("$"):
            return subscripts.array_element(self, target, value)
        return bound(strings.overwrite, rt, *subscripts.span(self, target), value)

    def folded(self, term: Term, *operands: Term) -> Term:
        """The term's value, if its operands are constants. What it would cost each time is still charged."""
        if not all(type(operand) is Constant for operand in operands):
            return term
        clock = self.rt.clock
        before = clock.work
        try:
            constant = Constant(term.closure(clock)())
            self.cost += clock.work - before
            return constant
        except BasicError:
            return term
        finally:
            clock.work = before

    def charge_name(self, name: str) -> None:
        if name.endswith("$"):
            self.cost += costs.STRING_VARIABLE
        elif len(name) > 1:
            self.cost += costs.LONG_NAME + costs.NAME_LETTER * len(name)
            return  # it cannot be a parameter
        else:
            self.cost += costs.VARIABLE
        self.cost += costs.PARAMETER_PASSED * len(self.parameters)

    def variable(self, name: str) -> Term:
        rt = self.rt
        if name in self.parameters:
            self.cost += costs.STRING_PARAMETER if name.endswith("$") else costs.PARAMETER
            self.cost += costs.PARAMETER_PASSED * list(self.parameters)[::-1].index(name)
            return self.parameters[name]
        self.charge_name(name)
        if name.endswith("$"):
            load: Term = bound(strings.whole, rt, Constant(rt.variables.get(Text, name)))
        else:
            load = Load(rt.variables.get(Scalar, name))
        return poked_arguments.load(rt, name, load) if self.defadd_poked else load

    def _binary(self, node: ast.Binary) -> Term:
        symbol, on_strings = node.operator, ast.is_string(node.right)
        left, right = self.arguments((node.left, node.right))
        term: Term
        if on_strings and symbol == "+":
            self.cost += costs.CONCATENATE
            is_first, self._has_joined = not self._has_joined, True
            return bound(
                strings.join, self.rt, Constant(1 + self.workspace_moves), Constant(is_first), left, right
            )
        if on_strings:
            self.cost += costs.STRING_COMPARISONS[symbol]
            if _is_brief(node.left) or _is_brief(node.right):
                return Ordering(symbol, left, right)
            return bound(strings.compare, self.rt, Constant(Ordering.TESTS[symbol]), left, right)
        self.cost += costs.STRING_AND if ast.is_string(node.left) else costs.OPERATORS[symbol]
        if symbol in Arithmetic.EXACT:
            term = Arithmetic(symbol, left, right)
            term.floating_cost = floating_cost(term)
        elif symbol in Comparison.TESTS:
            term = Comparison(symbol, left, right)
        elif symbol in ("AND", "OR"):
            term = Logic(symbol, left, right, b"" if ast.is_string(node.left) else 0)
        elif symbol == "/":
            self.cost += widening_cost(left, right)
            term = Apply(arithmetic.divide, left, right)
        else:
            term = bound(functions.power, self.rt, left, right)
        return self.folded(term, left, right)

    def _function(self, name: str, nodes: Sequence[ast.Expression]) -> Term:
        function = functions.FUNCTIONS[name]
        if name == "USR" and ast.is_string(nodes[0]):
            function = functions.USR_OF_STRING
        elif name == "USR":
            self.runs_machine_code = True
        elif name == "INKEY$" and nodes:
            function = functions.INKEY_OF_STREAM
        self.cost += costs.FUNCTIONS[name]
        operands = self.arguments(nodes, function.roundings)
        self.stray_sources += name in stray_values.FUNCTIONS
        if name == "PEEK" and isinstance(address := operands[0], Constant):
            self.makes_calls |= address.value - DEFADD in (0, 1)  # it tells which function is running
            if address.value - STKEND in (0, 1):
                return bound(functions.peek_stack_end, self.rt, address, Constant(self._stacked))
        if function.takes_runtime:
            term = bound(function.call, self.rt, *operands, reads_clock=function.reads_clock)
        else:
            term = Apply(function.call, *operands)
        return self.folded(term, *operands) if function.is_pure else term


def _in_turn(rounding: Rounding, later: Sequence[Term], clock: Clock) -> Rounding:
    """The ROM evaluates all the arguments before it rounds any, so a later one's report comes first."""

    def convert(number: arithmetic.Number) -> int:
        try:
            return rounding.convert(number)
        except BasicError:
            for term in later:
                term.closure(clock)()
            raise

    return rounding._replace(convert=convert)
