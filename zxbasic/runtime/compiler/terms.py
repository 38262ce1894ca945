"""Terms: expressions with their variables resolved and their constants folded.

Each term makes a closure that gives its value. Most operations are simply `Apply`; the others are
those that `runtime.hot` writes out in line, and it must charge the clock exactly as they do.
"""

import operator
from collections.abc import Callable, Sequence
from types import MethodType
from typing import Any, NamedTuple, TypeAlias

from zxbasic import arithmetic
from zxbasic.arithmetic import Number
from zxbasic.machine.clock import Clock
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.state.variables import Array, Scalar, Variables
from zxbasic.runtime.timing import costs

Thunk: TypeAlias = Callable[[], Any]


class Term:
    def closure(self, clock: Clock) -> Thunk:
        raise NotImplementedError


class Constant(Term):
    def __init__(self, value: Any) -> None:
        self.value = value

    def closure(self, clock: Clock) -> Thunk:
        value = self.value
        return lambda: value


class Apply(Term):
    """A call of a Python function. It `reads_clock` if it may read the clock or the current statement."""

    def __init__(self, function: Callable[..., Any], *operands: Term, reads_clock: bool = False) -> None:
        self.function, self.operands, self.reads_clock = function, operands, reads_clock

    def closure(self, clock: Clock) -> Thunk:
        function = self.function
        match [operand.closure(clock) for operand in self.operands]:
            case []:
                return function
            case [first]:
                return lambda: function(first())
            case [first, second]:
                return lambda: function(first(), second())
            case [first, second, third]:
                return lambda: function(first(), second(), third())
            case operands:
                return lambda: function(*[operand() for operand in operands])


class Load(Term):
    def __init__(self, variable: Scalar) -> None:
        self.variable = variable

    def closure(self, clock: Clock) -> Thunk:
        variable = self.variable

        def load() -> Number:
            if variable.value is None:
                raise BasicError(Code.VARIABLE_NOT_FOUND)
            clock.work += variable.search
            return variable.value

        return load


class Store(Term):
    def __init__(self, variables: Variables, variable: Scalar, value: Term) -> None:
        self.variables, self.variable, self.value = variables, variable, value

    def closure(self, clock: Clock) -> Thunk:
        variables, variable, evaluate = self.variables, self.variable, self.value.closure(clock)

        def store() -> None:
            value = evaluate()
            if variable.value is None:
                variables.create_number(variable)
            else:
                clock.work += variable.search
            variable.value = value

        return store


class Element(Term):
    """An element of a numeric array. With a `value`, it is stored to rather than read."""

    def __init__(self, array: Array, subscripts: Sequence[Term], value: Term | None = None) -> None:
        self.array, self.subscripts, self.value = array, subscripts, value

    def closure(self, clock: Clock) -> Thunk:
        array, subscripts = self.array, [subscript.closure(clock) for subscript in self.subscripts]

        def locate() -> int:
            if not array.sizes:
                raise BasicError(Code.VARIABLE_NOT_FOUND)
            clock.work += array.search
            index = 0
            for size, evaluate in zip(array.sizes, subscripts, strict=False):
                subscript = evaluate()
                if not 0 < subscript <= size:
                    raise BasicError(Code.SUBSCRIPT_WRONG)
                index = index * size + subscript - 1
            if len(subscripts) != len(array.sizes):
                raise BasicError(Code.SUBSCRIPT_WRONG)
            return index

        def load() -> Number:
            index = locate()
            return array.values[index]

        if self.value is None:
            return load
        evaluate = self.value.closure(clock)

        def store() -> None:
            index, value = locate(), evaluate()
            array.values[index] = value

        return store


class Arithmetic(Term):
    """+, - or *. The ROM tries small integers first, and they cost it much less."""

    EXACT = {"+": arithmetic.add, "-": arithmetic.subtract, "*": arithmetic.multiply}
    PLAIN = {"+": operator.add, "-": operator.sub, "*": operator.mul}

    def __init__(self, symbol: str, left: Term, right: Term) -> None:
        self.symbol, self.left, self.right = symbol, left, right
        self.floating_cost = costs.FLOAT_MULTIPLY if symbol == "*" else costs.FLOAT_ADD

    def closure(self, clock: Clock) -> Thunk:
        left, right = self.left.closure(clock), self.right.closure(clock)
        plain, exact, floating_cost = self.PLAIN[self.symbol], self.EXACT[self.symbol], self.floating_cost
        never_negated = self.symbol != "-"

        def calculate() -> Number:
            a, b = left(), right()
            result = plain(a, b)
            if type(result) is int and -65536 < result < 65536 and (never_negated or b != -65536):
                return result
            clock.work += floating_cost
            return exact(a, b)

        return calculate


class Comparison(Term):
    # The ROM's test for each symbol, and whether the answer is then turned round
    TESTS = {
        "=": (arithmetic.equal, False),
        "<>": (arithmetic.equal, True),
        "<": (arithmetic.less, False),
        ">=": (arithmetic.less, True),
        ">": (arithmetic.greater, False),
        "<=": (arithmetic.greater, True),
    }

    def __init__(self, symbol: str, left: Term, right: Term) -> None:
        self.symbol, self.left, self.right = symbol, left, right

    def closure(self, clock: Clock) -> Thunk:
        left, right = self.left.closure(clock), self.right.closure(clock)
        test, opposite = self.TESTS[self.symbol]

        def compare() -> int:
            a, b = left(), right()
            if type(a) is not int or type(b) is not int or a == -65536 or b == -65536:
                clock.work += costs.FLOAT_COMPARE
            return 1 if test(a, b) != opposite else 0

        return compare


class Ordering(Term):
    """A comparison of strings, which is by their codes, as Python's is."""

    TESTS = {
        "=": operator.eq,
        "<>": operator.ne,
        "<": operator.lt,
        ">": operator.gt,
        "<=": operator.le,
        ">=": operator.ge,
    }

    def __init__(self, symbol: str, left: Term, right: Term) -> None:
        self.symbol, self.left, self.right = symbol, left, right

    def closure(self, clock: Clock) -> Thunk:
        test, left, right = self.TESTS[self.symbol], self.left.closure(clock), self.right.closure(clock)
        return lambda: 1 if test(left(), right()) else 0


class Logic(Term):
    """`a AND b` is a, or `nothing` if b is false. `a OR b` is a, or 1 if b is true. Both are evaluated."""

    def __init__(self, symbol: str, left: Term, right: Term, nothing: int | bytes = 0) -> None:
        self.symbol, self.left, self.right, self.nothing = symbol, left, right, nothing

    def closure(self, clock: Clock) -> Thunk:
        left, right, nothing = self.left.closure(clock), self.right.closure(clock), self.nothing

        def conjunction() -> Any:
            value = left()
            return value if right() else nothing

        def disjunction() -> Any:
            value = left()
            return 1 if right() else value

        return conjunction if self.symbol == "AND" else disjunction


class Rounding(NamedTuple):
    """How a parameter becomes a whole number. An int from `lowest` to `highest` is one already."""

    lowest: int
    highest: int
    convert: Callable[[Number], int]


WORD = Rounding(0, 65535, arithmetic.round_unsigned)
BYTE = Rounding(0, 255, lambda number: arithmetic.round_unsigned(number, 255))
WRAPPED_BYTE = Rounding(0, 255, lambda number: arithmetic.round_to_signed_byte(number) & 255)
COORDINATE = Rounding(0, 255, lambda number: abs(arithmetic.round_to_signed_byte(number)))


class Whole(Term):
    def __init__(self, number: Term, rounding: Rounding) -> None:
        self.number, self.rounding = number, rounding

    def closure(self, clock: Clock) -> Thunk:
        evaluate, (lowest, highest, convert) = self.number.closure(clock), self.rounding

        def whole() -> int:
            number = evaluate()
            if type(number) is int and lowest <= number <= highest:
                return number
            clock.work += costs.ROUNDING
            return convert(number)

        return whole


def failure(code: int, *operands: Term) -> Term:
    """A term that gives a report, once its operands have been evaluated."""

    def fail(*_: object) -> None:
        raise BasicError(code)

    return Apply(fail, *operands)


def bound(function: Callable[..., Any], first: object, *operands: Term, reads_clock: bool = False) -> Apply:
    """`function(first, *operands)`. A bound method is the quickest way that Python has to fix an argument."""
    return Apply(MethodType(function, first), *operands, reads_clock=reads_clock)
