"""Terms as lines of Python. Each follows its closure in `compiler.terms`, test for test and cost for cost."""

from math import floor, frexp
from typing import TYPE_CHECKING, NamedTuple

from zxbasic import arithmetic
from zxbasic.arithmetic.comparisons import orders_plainly
from zxbasic.machine.clock import Clock
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.compiler import functions, terms
from zxbasic.runtime.compiler.calls import Invocation, Parameter
from zxbasic.runtime.compiler.statements import hardware
from zxbasic.runtime.compiler.terms import Term
from zxbasic.runtime.hot.python_code import Owed, PythonCode
from zxbasic.runtime.routines import strings
from zxbasic.runtime.state.program import Statement
from zxbasic.runtime.state.variables import Array, Scalar
from zxbasic.runtime.timing import costs

if TYPE_CHECKING:
    from zxbasic.runtime.execution.runtime import Runtime

_ANY_INT = (-65536, 65535)
_BYTE = (0, 255)
_PYTHON_SYMBOLS = {"=": "==", "<>": "!="}
_RESULTS: dict[object, tuple[int, int]] = {
    len: (0, 65535),
    arithmetic.sign: (-1, 1),
    functions.attr: _BYTE,
    functions.code: _BYTE,
    functions.point: _BYTE,
    functions.port_in: _BYTE,
}


class Value(NamedTuple):
    """A literal or a local. With `bounds`, it is known to be an int within them."""

    code: str
    bounds: tuple[int, int] | None = None
    is_truth: bool = False  # only its truth counts: BASIC has 1 or 0
    constant: arithmetic.Number | None = None

    def not_int(self) -> list[str]:
        return [] if self.bounds else [f"type({self.code}) is not int"]

    def is_minus_65536(self) -> list[str]:
        return [] if self.bounds and self.bounds[0] > -65536 else [f"{self.code} == -65536"]


def _outside(code: str, bounds: tuple[int, int], lowest: int, highest: int) -> list[str]:
    """The tests, if any are needed, for an int within `bounds` being out of a range."""
    return [f"{code} > {highest}"] * (bounds[1] > highest) + [f"{code} < {lowest}"] * (bounds[0] < lowest)


def _subscript(clock: Clock, number: arithmetic.Number, size: int) -> int:
    if type(number) is not int or number < 0:
        clock.work += costs.ROUNDING
    index = arithmetic.round_unsigned(number)
    if not 0 < index <= size:
        raise BasicError(Code.SUBSCRIPT_WRONG)
    return index


class ExpressionWriter:
    def __init__(self, rt: "Runtime", source: PythonCode) -> None:
        self._rt, self._source = rt, source
        self.assumptions: dict[Scalar | Array, tuple[float, tuple[int, ...]]] = {}
        self.failing: set[Statement | None] = set()  # statements that can only give a report, as things stand
        self.may_take_long = False  # or set off the alarm, so that the clock must be checked after it

    def variable(self, variable: Scalar | Array) -> str:
        """The name of a variable that the code takes to exist, and to stay where it is."""
        if variable.rank < 0:
            self.failing.add(self._source.statement)
        self.assumptions[variable] = variable.search, getattr(variable, "sizes", ())
        self._source.owe(variable.search)
        return self._source.name(variable)

    def effect(self, term: Term) -> None:
        if isinstance(term, terms.Apply) and _function_of(term) is hardware.poke:
            self._poke(*map(self.value, term.operands))
        else:
            self.may_take_long |= isinstance(term, terms.Apply)
            self._any(term)

    def condition(self, term: Term) -> str:
        return self._any(term).code

    def value(self, term: Term) -> Value:
        value = self._any(term)
        return Value(self._source.assign(f"1 if {value.code} else 0"), (0, 1)) if value.is_truth else value

    def _any(self, term: Term) -> Value:
        source = self._source
        match term:
            case terms.Constant() if type(term.value) in (int, float):
                bounds = (term.value, term.value) if type(term.value) is int else None
                return Value(source.name(term.value), bounds, constant=term.value)
            case terms.Constant():
                return Value(source.name(term.value))
            case terms.Load():
                return Value(source.assign(f"{self.variable(term.variable)}.value"))
            case terms.Store():
                value = self.value(term.value)
                source.line(f"{self.variable(term.variable)}.value = {value.code}")
                return value
            case terms.Element():
                return self._element(term)
            case terms.Arithmetic():
                return self._arithmetic(term, self.value(term.left), self.value(term.right))
            case terms.Comparison():
                return self._comparison(term.symbol, self.value(term.left), self.value(term.right))
            case terms.Ordering():
                left, right = self.value(term.left), self.value(term.right)
                return Value(f"({left.code} {_python(term.symbol)} {right.code})", is_truth=True)
            case terms.Logic():
                return self._logic(term)
            case terms.Whole():
                return self._whole(self.value(term.number), term.rounding)
            case terms.Apply():
                return self._apply(term)
            case Parameter():
                return Value(source.assign(f"{source.name(term)}.value"))
            case Invocation() if not term.function.makes_calls:
                for parameter, argument in zip(term.function.parameters, term.arguments, strict=True):
                    source.line(f"{source.name(parameter)}.value = {self.value(argument).code}")
                source.owe(term.function.cost)
                return self._any(term.function.body)
        return self._apply(terms.Apply(term.closure(self._rt.clock), reads_clock=True))

    def _unless(self, tests: list[str], result: str, remedy: str, cost: float = 0.0) -> None:
        """If any of the tests holds, the quick result is no good."""
        if tests:
            charge = f"; clock.work += {cost!r}" if cost else ""
            self._source.line(f"if {' or '.join(tests)}: {result} = {remedy}{charge}")

    def _element(self, term: terms.Element) -> Value:
        source, sizes = self._source, term.array.sizes
        if len(sizes) != len(term.subscripts):
            self.failing.add(self._source.statement)
        array, index, offset = self.variable(term.array), "", 0
        for size, subscript in zip(sizes, term.subscripts, strict=False):
            number = self.value(subscript.number if isinstance(subscript, terms.Whole) else subscript)
            tests = number.not_int() + _outside(number.code, number.bounds or _ANY_INT, 1, size)
            code = source.assign(number.code) if tests and number.constant is not None else number.code
            self._unless(tests, code, f"{source.name(_subscript)}(clock, {code}, {size})")
            index, offset = f"({index}) * {size} + {code}" if index else code, offset * size + 1
        element = f"{array}.values[{index} - {offset}]"
        if term.value is None:
            return Value(source.assign(element))
        value = self.value(term.value)
        source.line(f"{element} = {value.code}")
        return value

    def _arithmetic(self, term: terms.Arithmetic, left: Value, right: Value) -> Value:
        source, symbol = self._source, term.symbol
        exact = f"{source.name(term.EXACT[symbol])}({left.code}, {right.code})"
        if float in (type(left.constant), type(right.constant)):
            source.owe(term.floating_cost)
            return Value(source.assign(exact))
        plain = term.PLAIN[symbol]
        ends = [plain(a, b) for a in left.bounds or _ANY_INT for b in right.bounds or _ANY_INT]
        result = source.assign(f"{left.code} {symbol} {right.code}")
        tests = [] if left.bounds and right.bounds else Value(result).not_int()
        tests += _outside(result, (min(ends), max(ends)), -65535, 65535)
        tests += right.is_minus_65536() if symbol == "-" else []
        self._unless(tests, result, exact, term.floating_cost)
        return Value(result, None if tests else (min(ends), max(ends)))

    def _comparison(self, symbol: str, left: Value, right: Value) -> Value:
        source = self._source
        test, opposite = terms.Comparison.TESTS[symbol]
        plain = f"{left.code} {_python(symbol)} {right.code}"
        exact = f"{'not ' * opposite}{source.name(test)}({left.code}, {right.code})"
        for known, other in ((left, right), (right, left)):
            if test is not arithmetic.equal and known.constant is not None and orders_plainly(known.constant):
                exact = f"{plain} if {other.code} != -65536 else {exact}"
        if float in (type(left.constant), type(right.constant)):
            source.owe(costs.FLOAT_COMPARE)
            return Value(source.assign(exact), is_truth=True)
        tests = left.not_int() + right.not_int() + left.is_minus_65536() + right.is_minus_65536()
        if not tests:
            return Value(f"({plain})", is_truth=True)
        result = source.temporary()
        self._unless(tests, result, exact, costs.FLOAT_COMPARE)
        source.line(f"else: {result} = True if {plain} else False")  # in this form, Python specialises it
        return Value(result, is_truth=True)

    def _logic(self, term: terms.Logic) -> Value:
        left, right = self._any(term.left), self._any(term.right)
        if left.is_truth:
            return Value(
                self._source.assign(f"{left.code} {term.symbol.lower()} {right.code}"), is_truth=True
            )
        if term.symbol == "AND":
            code, other = f"{left.code} if {right.code} else {term.nothing!r}", 0
        else:
            code, other = f"1 if {right.code} else {left.code}", 1
        bounds = left.bounds and (min(left.bounds[0], other), max(left.bounds[1], other))
        return Value(self._source.assign(code), bounds)

    def _whole(self, number: Value, rounding: terms.Rounding) -> Value:
        source, (lowest, highest, convert) = self._source, rounding
        code = number.code if number.constant is None else source.assign(number.code)
        tests = number.not_int() + _outside(code, number.bounds or _ANY_INT, lowest, highest)
        self._unless(tests, code, f"{source.name(convert)}({code})", costs.ROUNDING)
        return Value(code, (lowest, highest) if tests else number.bounds)

    def _apply(self, term: terms.Apply) -> Value:
        source, function = self._source, _function_of(term)
        if function is functions.logical_not:
            return Value(source.assign(f"not {self.condition(term.operands[0])}"), is_truth=True)
        if function is functions.integer:
            return self._integer(term)
        operands = [self.value(operand) for operand in term.operands]
        call = f"{source.name(term.function)}({', '.join(operand.code for operand in operands)})"
        if function is functions.peek:
            return self._peek(operands[0], call)
        if function is arithmetic.divide and _is_power_of_two(operands[1].constant):
            result = source.assign(f"{operands[0].code} / {operands[1].code}")
            self._unless([f"{result} * {result} < 1e-60", *operands[0].is_minus_65536()], result, call)
            return Value(result)
        if function is arithmetic.negate:
            return Value(source.assign(f"-{operands[0].code} if {operands[0].code} != -65536 else {call}"))
        if function is strings.found:
            source.line(f"if {operands[0].code}.rank < 0: {call}")
            return operands[0]
        if function is strings.whole:
            result = source.assign(f"{operands[0].code}.value")
            self._unless([f"{result} is None"], result, call)
            source.line(f"else: clock.work += {operands[0].code}.search")
            return Value(result)
        if term.reads_clock:
            self._let_look()
            self.may_take_long = True
        return Value(source.assign(call), _RESULTS.get(function))

    def _integer(self, term: terms.Apply) -> Value:
        """INT. The ROM's quotient of two small integers never errs enough to pass a whole number."""
        source, (operand,) = self._source, term.operands
        general = source.name(term.function)
        match operand:
            case terms.Apply(
                function=arithmetic.divide, operands=(left, terms.Constant(value=int(divisor)))
            ) if divisor > 0:
                number = self.value(left).code
                test, quick = f"type({number}) is int and {number} > 0", f"{number} // {divisor}"
                slow = f"{general}({source.name(arithmetic.divide)}({number}, {divisor}))"
            case _:
                number = self.value(operand).code
                test, quick = (
                    f"type({number}) is float and 0.0 < {number} < 65536.0",
                    f"{source.name(floor)}({number})",
                )
                slow = f"{general}({number})"
        result = source.temporary()
        source.line(f"if {test}: {result} = {quick}; clock.work += {costs.TRUNCATION!r}")
        source.line(f"else: {result} = {slow}")
        return Value(result)

    def _peek(self, address: Value, call: str) -> Value:
        source, owed = self._source, self._source.owed
        result = source.assign(f"{source.name(self._rt.memory)}[{address.code}]")
        with source.block(f"if {source.name(self._rt.addresses.watched)}[{address.code}]:"):
            self._let_look()
            source.line(f"{result} = {call}")
            source.settle(leaving=owed)
        return Value(result, _BYTE)

    def _poke(self, address: Value, value: Value) -> None:
        source, owed = self._source, self._source.owed
        with source.block(f"if {source.name(self._rt.addresses.watched)}[{address.code}]:"):
            self._let_look()
            source.line(f"{source.name(self._rt.addresses.poke)}({address.code}, {value.code})")
            source.settle(leaving=owed)
        source.line(f"else: {source.name(self._rt.memory)}[{address.code}] = {value.code}")
        self.may_take_long = True

    def _let_look(self) -> None:
        source = self._source
        source.settle(leaving=Owed(0.0, source.owed.statements))
        source.line(f"rt.current = {source.name(source.statement)}")


def _function_of(term: terms.Apply) -> object:
    return getattr(term.function, "__func__", term.function)


def _python(symbol: str) -> str:
    return _PYTHON_SYMBOLS.get(symbol, symbol)


def _is_power_of_two(number: arithmetic.Number | None) -> bool:
    return number is not None and number >= 1 and frexp(number)[0] == 0.5
