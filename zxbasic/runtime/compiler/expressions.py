"""From an expression's syntax tree to its term, adding up the fixed part of its cost on the way."""

import operator
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from zxbasic import arithmetic
from zxbasic.language import ast
from zxbasic.reports import BasicError
from zxbasic.runtime import costs, functions, strings
from zxbasic.runtime.compiler import calls, litter, poked_arguments
from zxbasic.runtime.compiler.terms import (
    WORD,
    Apply,
    Arithmetic,
    Comparison,
    Constant,
    Element,
    Load,
    Logic,
    Ordering,
    Rounding,
    Store,
    Term,
    Whole,
    bound,
)
from zxbasic.runtime.number_costs import floating_cost, widening_cost
from zxbasic.runtime.variables import Array, Scalar, Text

if TYPE_CHECKING:
    from zxbasic.runtime.runtime import Runtime

_STRING_TESTS = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}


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
        self.litterers = 0  # how many terms so far may leave something on the calculator stack
        self.makes_calls = False  # to FN or VAL
        self.runs_machine_code = False

    def expression(self, node: ast.Expression) -> Term:
        return self.term(node)

    def arguments(self, nodes: Sequence[ast.Expression], roundings: Sequence[Rounding] = ()) -> list[Term]:
        """Expressions that the ROM evaluates in turn and then takes off its stack together."""
        return self._operands(nodes, roundings)

    def whole(self, node: ast.Expression, rounding: Rounding) -> Term:
        return self.arguments([node], [rounding])[0]

    def term(self, node: ast.Expression) -> Term:
        match node:
            case ast.Number(value, start, end):
                self.cost += costs.NUMBER + costs.NUMBER_BYTE * (end - start)
                return Constant(value)
            case ast.Variable(name):
                return self._variable(name)
            case ast.Binary():
                return self._binary(node)
            case ast.String(text):
                self.cost += costs.STRING + costs.STRING_BYTE * len(text)
                self.cost += costs.STRING_WITH_QUOTES * (b'"' in text)
                return Constant(text)
            case ast.Element():
                return self._element(node)
            case ast.Slice(text, subscript):
                return self._slice(self.term(text), subscript)
            case ast.Brackets(inner):
                self.cost += costs.BRACKETS
                return self.term(inner)
            case ast.Unary("VAL" | "VAL$" as name, operand):
                self.cost += costs.FUNCTIONS[name]
                return calls.evaluation(self, self.term(operand), gives_string=name == "VAL$")
            case ast.Unary(name, operand):
                return self._function(name, [operand])
            case ast.Call(name, operands):
                return self._function(name, operands)
            case ast.FnCall():
                return calls.invocation(self, node)

    def assignment(self, target: ast.Target, value: Term, in_workspace: bool = False) -> Term:
        """A term that finds the target, then evaluates `value` and stores it there."""
        rt = self.rt
        if isinstance(target, ast.Variable):
            self._charge_name(target.name)
            if target.name.endswith("$"):
                variable = Constant(rt.variables.get(Text, target.name))
                store: Term = bound(strings.assign, rt, variable, value, Constant(in_workspace))
            else:
                store = Store(rt.variables, rt.variables.get(Scalar, target.name), value)
            return poked_arguments.store(rt, target.name, value, store) if self.defadd_poked else store
        if isinstance(target, ast.Element) and not target.name.endswith("$"):
            return self._array_element(target, value)
        return bound(strings.overwrite, rt, *self._span(target), value)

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

    def _operands(self, nodes: Sequence[ast.Expression], roundings: Sequence[Rounding] = ()) -> list[Term]:
        terms = [self.term(node) for node in nodes[:1]]
        litterers = self.litterers
        terms += [self.term(node) for node in nodes[1:]]
        if self.litterers > litterers:
            terms = litter.restacked(self.rt, terms, [ast.is_string(node) for node in nodes])
        for index, (term, rounding) in enumerate(zip(terms, roundings, strict=False)):
            terms[index] = self.folded(Whole(term, rounding), term)
        return terms

    def _charge_name(self, name: str) -> None:
        if name.endswith("$"):
            self.cost += costs.STRING_VARIABLE
        elif len(name) > 1:
            self.cost += costs.LONG_NAME + costs.NAME_LETTER * len(name)
            return  # it cannot be a parameter
        else:
            self.cost += costs.VARIABLE
        self.cost += costs.PARAMETER_PASSED * len(self.parameters)

    def _variable(self, name: str) -> Term:
        rt = self.rt
        if name in self.parameters:
            self.cost += costs.STRING_PARAMETER if name.endswith("$") else costs.PARAMETER
            self.cost += costs.PARAMETER_PASSED * list(self.parameters)[::-1].index(name)
            return self.parameters[name]
        self._charge_name(name)
        if name.endswith("$"):
            load: Term = bound(strings.whole, rt, Constant(rt.variables.get(Text, name)))
        else:
            load = Load(rt.variables.get(Scalar, name))
        return poked_arguments.load(rt, name, load) if self.defadd_poked else load

    def _binary(self, node: ast.Binary) -> Term:
        symbol, on_strings = node.operator, ast.is_string(node.right)
        left, right = self._operands((node.left, node.right))
        term: Term
        if on_strings and symbol == "+":
            self.cost += costs.CONCATENATE
            return bound(strings.join, self.rt, Constant(1 + self.workspace_moves), left, right)
        if on_strings:
            self.cost += costs.STRING_COMPARISONS[symbol]
            if _is_brief(node.left) or _is_brief(node.right):
                return Ordering(symbol, left, right)
            return bound(strings.compare, self.rt, Constant(_STRING_TESTS[symbol]), left, right)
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
        operands = self._operands(nodes, function.roundings)
        self.litterers += name in litter.FUNCTIONS
        if function.takes_runtime:
            term = bound(function.call, self.rt, *operands, looks=function.looks)
        else:
            term = Apply(function.call, *operands)
        return self.folded(term, *operands) if function.is_pure else term

    def _element(self, node: ast.Element) -> Term:
        name, subscripts = node.name, node.subscripts
        if not name.endswith("$"):
            return self._array_element(node)
        if len(subscripts) == 1 and name in self.parameters:
            return self._slice(self._variable(name), subscripts[0])
        if len(subscripts) == 1 and not isinstance(subscripts[0], ast.Range):
            self._charge_name(name)
            variable = Constant(self.rt.variables.get(Text, name))
            term: Term = bound(strings.element, self.rt, variable, *self._ends(subscripts[0]))
        else:
            term = Apply(strings.read, *self._span(node))
        if len(subscripts) == 1 and self.defadd_poked:
            return poked_arguments.load_part(self.rt, name, self._ends(subscripts[0]), term)
        return term

    def _array_element(self, node: ast.Element, value: Term | None = None) -> Term:
        self.cost += costs.ELEMENT_ASSIGNMENT if value else costs.ELEMENT
        self.cost += costs.SUBSCRIPT * len(node.subscripts)
        subscripts = [self._subscript(each) for each in node.subscripts if not isinstance(each, ast.Range)]
        return Element(self.rt.variables.get(Array, node.name), subscripts, value)

    def _subscript(self, node: ast.Expression) -> Term:
        return self._operands([node], [WORD])[0]

    def _ends(self, subscript: ast.Expression | ast.Range) -> list[Term]:
        """Terms for a subscript's one index, or for its range's two ends."""
        if not isinstance(subscript, ast.Range):
            self.cost += costs.STRING_INDEX
            return [self._subscript(subscript)]
        self.cost += costs.STRING_RANGE + costs.RANGE_END * (bool(subscript.first) + bool(subscript.last))
        return [self._subscript(end) if end else Constant(None) for end in (subscript.first, subscript.last)]

    def _slice(self, text: Term, subscript: ast.Expression | ast.Range) -> Term:
        self.cost += costs.SLICE
        return Apply(strings.cut, text, *self._ends(subscript))

    def _span(self, node: ast.Expression) -> tuple[Term, Term]:
        """Terms for a string variable, and for the span of its characters that `node` names."""
        if isinstance(node, ast.Slice):
            variable, span = self._span(node.text)
            return variable, Apply(strings.narrow, span, *self._ends(node.subscript))
        assert isinstance(node, ast.Element)
        self._charge_name(node.name)
        variable = Constant(self.rt.variables.get(Text, node.name))
        subscripts = [end for subscript in node.subscripts for end in self._ends(subscript)]
        has_range = Constant(isinstance(node.subscripts[-1], ast.Range))
        return variable, bound(strings.locate, self.rt, variable, has_range, *subscripts)
