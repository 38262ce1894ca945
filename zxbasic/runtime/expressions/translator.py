"""From an expression's syntax tree to its term, adding up the fixed part of its cost on the way."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from zxbasic import arithmetic
from zxbasic.language import ast
from zxbasic.language.keywords import Effect, Keyword, Rounding
from zxbasic.machine.clock import Clock
from zxbasic.reports import BasicError
from zxbasic.runtime.expressions import subscripts, terms
from zxbasic.runtime.expressions.calls import Calls, Parameter, PokedArguments
from zxbasic.runtime.expressions.journal import Journal, Journaled
from zxbasic.runtime.expressions.stray_values import StrayValues
from zxbasic.runtime.expressions.terms import Apply, Constant, Rounded, Rounder, Term, pure
from zxbasic.runtime.routines import strings
from zxbasic.runtime.routines.strings import Strings
from zxbasic.runtime.state.variables import Scalar, Text, Variables
from zxbasic.runtime.timing import costs
from zxbasic.runtime.timing.formulas import BRIEF, comparing_cost, power_cost

FunctionTranslator: TypeAlias = Callable[["Translator", str, Sequence[ast.Expression]], Term]


class Environment(NamedTuple):
    """What the names and operators in an expression refer to."""

    clock: Clock
    variables: Variables
    strings: Strings
    functions: FunctionTranslator
    calls: Calls
    stray_values: StrayValues
    poked_arguments: PokedArguments
    journal: Journal


def _is_brief(node: ast.Expression) -> bool:
    """Whether a string is sure to be so short that its length adds nothing to the cost of a comparison."""
    match node:
        case ast.String(text):
            return len(text) < BRIEF
        case ast.Unary(name) | ast.Call(name):
            return name in ("CHR$", "INKEY$", "SCREEN$")
    return False


class Translator:
    """Translates the expressions of one statement, one DEF FN, or one string given to VAL.

    `parameters` are those of the DEF FN. With `defadd_poked`, names are first looked for at DEFADD.
    With `is_journaled`, each term that is not a constant is entered in the journal.
    """

    def __init__(
        self,
        environment: Environment,
        parameters: Mapping[str, Parameter] = {},
        defadd_poked: bool = False,
        is_journaled: bool = False,
    ) -> None:
        self.environment, self.clock, self.variables = environment, environment.clock, environment.variables
        self.parameters, self.defadd_poked, self.is_journaled = parameters, defadd_poked, is_journaled
        self.cost = 0.0
        self.workspace_moves = 0  # how often the statement will shift the strings that it has joined
        self.stray_sources = 0  # how many terms so far may leave something on the calculator stack
        self.calls = 0.0  # of FN, at all depths. Infinite if it uses VAL, or asks which function is running
        self.runs_machine_code = False
        # Whether it has a VAL or a READ, whose text is translated as it runs, and may recurse or call USR
        self.translates_when_run = False
        self._has_joined = False  # whether joined strings are in the workspace, until the statement ends
        self.stacked = 0  # values that wait on the calculator stack while the present one is evaluated

    @property
    def needs_journal(self) -> bool:
        """Whether the run may have to stop inside what has been translated."""
        return self.runs_machine_code or self.translates_when_run

    def inner(self, parameters: Mapping[str, Parameter], defadd_poked: bool = False) -> "Translator":
        """A translator for a nested expression: the body of an FN, or the text given to VAL."""
        return Translator(self.environment, parameters, defadd_poked, self.is_journaled)

    def journaled(self, term: Term, may_stop: bool = True) -> Term:
        """The term, wrapped so that the journal records its value, if this statement keeps one."""
        is_wanted = self.is_journaled and not isinstance(term, Constant | Journaled)
        return Journaled(self.environment.journal, term, may_stop) if is_wanted else term

    def expression(self, node: ast.Expression) -> Term:
        if not self.is_journaled:
            return self._expression(node)
        before = self.runs_machine_code, self.translates_when_run
        self.runs_machine_code = self.translates_when_run = False
        term = self._expression(node)
        term = self.journaled(term, may_stop=self.needs_journal)
        self.runs_machine_code |= before[0]
        self.translates_when_run |= before[1]
        return term

    def _expression(self, node: ast.Expression) -> Term:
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
            case ast.Unary(name, operand):
                return self._function(name, [operand])
            case ast.Call(name, operands):
                return self._function(name, operands)
            case ast.FnCall():
                return self.environment.calls.invocation(self, node)

    def arguments(
        self, nodes: Sequence[ast.Expression], roundings: Sequence[Rounding | None] = ()
    ) -> list[Term]:
        """Expressions that the ROM evaluates in turn, and then takes off its stack together."""
        values = [self.expression(node) for node in nodes[:1]]
        stray_sources = self.stray_sources
        for node in nodes[1:]:
            self.stacked += 1
            values.append(self.expression(node))
        self.stacked -= len(nodes[1:])
        if self.stray_sources > stray_sources:
            values = self.environment.stray_values.restacked(values, [ast.is_string(node) for node in nodes])
        for index, (term, rounding) in enumerate(zip(values, roundings, strict=False)):
            if rounding:
                values[index] = rounded = self.folded(Rounded(term, terms.ROUNDERS[rounding]), term)
                if isinstance(rounded, Rounded) and (later := values[index + 1 :]):
                    rounded.rounder = _after_later_operands(rounded.rounder, later, self.clock)
        return values

    def operands(self, keyword: Keyword, nodes: Sequence[ast.Expression]) -> list[Term]:
        """A keyword's arguments, with each number rounded as its row says."""
        roundings = [
            None if ast.is_string(each) else keyword.operand(n).rounding for n, each in enumerate(nodes)
        ]
        return self.arguments(nodes, roundings)

    def rounded(self, node: ast.Expression, rounding: Rounding) -> Term:
        return self.arguments([node], [rounding])[0]

    def assignment(self, target: ast.Target, value: Term) -> Term:
        """A term that finds the target, then evaluates `value` and stores it there."""
        environment = self.environment
        if isinstance(target, ast.Element) and not target.name.endswith("$"):
            return subscripts.array_element(self, target, value)
        if not isinstance(target, ast.Variable):
            return _changing(environment.strings.overwrite, *subscripts.span(self, target), value)
        self.charge_name(target.name)
        if target.name.endswith("$"):
            variable = Constant(self.variables.get(Text, target.name))
            store = _changing(environment.strings.assign, variable, value, Constant(self._has_joined))
        else:
            store = terms.Store(self.variables, self.variables.get(Scalar, target.name), value)
        return environment.poked_arguments.store(target.name, value, store) if self.defadd_poked else store

    def folded(self, term: Term, *operands: Term) -> Term:
        """The term's value, if its operands are constants. What it would cost each time is still charged."""
        if not all(type(operand) is Constant for operand in operands):
            return term
        clock = self.clock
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
        """The fixed cost of reading a variable's name, and of passing over a DEF FN's parameters."""
        if name.endswith("$"):
            self.cost += costs.STRING_VARIABLE
        elif len(name) > 1:
            self.cost += costs.LONG_NAME + costs.NAME_LETTER * len(name)
            return  # it cannot be a parameter
        else:
            self.cost += costs.VARIABLE
        self.cost += costs.PARAMETER_PASSED * len(self.parameters)

    def variable(self, name: str) -> Term:
        if name in self.parameters:
            self.cost += costs.STRING_PARAMETER if name.endswith("$") else costs.PARAMETER
            self.cost += costs.PARAMETER_PASSED * list(self.parameters)[::-1].index(name)
            return self.parameters[name]
        self.charge_name(name)
        if name.endswith("$"):
            load: Term = terms.LoadString(strings.whole, self.variables.get(Text, name))
        else:
            load = terms.Load(self.variables.get(Scalar, name))
        return self.environment.poked_arguments.load(name, load) if self.defadd_poked else load

    def _binary(self, node: ast.Binary) -> Term:
        symbol, on_strings = node.operator, ast.is_string(node.right)
        left, right = self.arguments((node.left, node.right))
        term: Term
        if on_strings and symbol == "+":
            self.cost += costs.CONCATENATE
            is_first, self._has_joined = not self._has_joined, True
            copies = Constant(1 + self.workspace_moves)
            return _changing(self.environment.strings.join, copies, Constant(is_first), left, right)
        if on_strings:
            self.cost += costs.STRING_COMPARISONS[symbol]
            if _is_brief(node.left) or _is_brief(node.right):
                return terms.StringComparison(symbol, left, right)
            test = terms.StringComparison.TESTS[symbol]
            return pure(lambda a, b: 1 if test(a, b) else 0, left, right, cost=comparing_cost)
        self.cost += costs.STRING_AND if ast.is_string(node.left) else costs.OPERATORS[symbol]
        if symbol in terms.Arithmetic.EXACT:
            term = terms.Arithmetic(symbol, left, right)
        elif symbol in terms.Comparison.TESTS:
            term = terms.Comparison(symbol, left, right)
        elif symbol in ("AND", "OR"):
            term = terms.Logic(symbol, left, right, b"" if ast.is_string(node.left) else 0)
        elif symbol == "/":
            self.cost += terms.widening_cost(left, right)
            term = Apply(arithmetic.divide, left, right, effects=Effect.NOTHING, inline="divide")
        else:
            term = pure(arithmetic.power, left, right, cost=power_cost)
        return self.folded(term, left, right)

    def _function(self, name: str, nodes: Sequence[ast.Expression]) -> Term:
        self.cost += costs.FUNCTIONS.get(name, 0.0)
        return self.environment.functions(self, name, nodes)


def _changing(function: Callable[..., object], *operands: Term) -> Term:
    return Apply(function, *operands, effects=Effect.CHANGES)


def _after_later_operands(rounder: Rounder, later: Sequence[Term], clock: Clock) -> Rounder:
    """The ROM evaluates all the arguments before it rounds any, so a later one's report comes first."""

    def convert(number: arithmetic.Number) -> int:
        try:
            return rounder.convert(number)
        except BasicError:
            for term in later:
                term.closure(clock)()
            raise

    return rounder._replace(convert=convert)
