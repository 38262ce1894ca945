"""Terms: expressions with their variables resolved and their constants folded.

Each term makes a closure that gives its value. Most operations are simply `Apply`; the others are
those that `runtime.fast` writes out in line, and it must charge the clock exactly as they do.
"""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile
from typing import Any, Literal, NamedTuple, TypeAlias

from zxbasic import arithmetic
from zxbasic.arithmetic import Number
from zxbasic.language.keywords import Effect, Rounding
from zxbasic.machine.clock import Clock
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.state.variables import Array, Scalar, Text, Variables
from zxbasic.runtime.timing import costs
from zxbasic.runtime.timing.formulas import row_cost

Evaluator: TypeAlias = Callable[[], Any]
Cost: TypeAlias = Callable[..., float]
Inline: TypeAlias = Literal["not", "negate", "divide", "floor", "code", "peek", "poke"]


class Term:
    @property
    def is_condition(self) -> bool:
        """Whether it is a comparison. That is usually 0, which the ROM multiplies by quickly."""
        return False

    def closure(self, clock: Clock) -> Evaluator:
        raise NotImplementedError


class Constant(Term):
    def __init__(self, value: Any) -> None:
        self.value = value

    def closure(self, clock: Clock) -> Evaluator:
        value = self.value
        return lambda: value


class Apply(Term):
    """A call of a Python function. All that is known of the function is what is declared here.

    `effects` are what it may do; the default is slow, but never wrong. `cost` gives its time from the same
    operands, and is charged just before the call. With `bounds`, its result is an int within them.
    `gives_float` says that its result is mostly in floating form.
    `inline` names the formula that generated code may use for its usual case.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        *operands: Term,
        effects: Effect = Effect.ANYTHING,
        cost: Cost | None = None,
        bounds: tuple[int, int] | None = None,
        inline: Inline | None = None,
        gives_float: bool = False,
    ) -> None:
        self.function, self.operands, self.gives_float = function, operands, gives_float
        self.effects, self.cost, self.bounds, self.inline = effects, cost, bounds, inline

    def closure(self, clock: Clock) -> Evaluator:
        function = self.function if self.cost is None else _charged(self.function, self.cost, clock)
        constants = [*takewhile(lambda operand: type(operand) is Constant, self.operands)]
        if constants:  # for speed
            function = partial(function, *(constant.closure(clock)() for constant in constants))
        match [operand.closure(clock) for operand in self.operands[len(constants) :]]:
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


def _charged(function: Callable[..., Any], cost: Cost, clock: Clock) -> Callable[..., Any]:
    def call(*operands: Any) -> Any:
        clock.work += cost(*operands)
        return function(*operands)

    return call


class Load(Term):
    """A numeric variable's value."""

    def __init__(self, variable: Scalar) -> None:
        self.variable = variable

    def closure(self, clock: Clock) -> Evaluator:
        variable = self.variable

        def load() -> Number:
            if variable.value is None:
                raise BasicError(Code.VARIABLE_NOT_FOUND)
            clock.work += variable.search_cost
            return variable.value

        return load


class Store(Term):
    """LET for a numeric variable."""

    def __init__(self, variables: Variables, variable: Scalar, value: Term) -> None:
        self.variables, self.variable, self.value = variables, variable, value

    def closure(self, clock: Clock) -> Evaluator:
        variables, variable, evaluate = self.variables, self.variable, self.value.closure(clock)

        def store() -> None:
            value = evaluate()
            if variable.value is None:
                variables.create_number(variable)
            else:
                clock.work += variable.search_cost
            variable.value = value

        return store


class ArrayElement(Term):
    """An element of a numeric array. With a `value`, it is stored to rather than read."""

    def __init__(self, array: Array, subscripts: Sequence[Term], value: Term | None = None) -> None:
        self.array, self.subscripts, self.value = array, subscripts, value

    def closure(self, clock: Clock) -> Evaluator:
        array, subscripts = self.array, [subscript.closure(clock) for subscript in self.subscripts]
        only: Callable[[], int] | None = subscripts[0] if len(subscripts) == 1 else None

        def locate() -> int:
            if not array.sizes:
                raise BasicError(Code.VARIABLE_NOT_FOUND)
            clock.work += array.search_cost
            if only and len(array.sizes) == 1:  # for speed: the usual case of what follows
                size = array.sizes[0]
                if 0 < (index := only()) <= size:
                    return index - 1
                raise BasicError(Code.SUBSCRIPT_WRONG)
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


class StringAccess(Term):
    """`function(variable, *subscripts)`. The ROM finds the string before it evaluates any subscript."""

    def __init__(self, function: Callable[..., Any], variable: Text, *subscripts: Term) -> None:
        self.function, self.variable, self.subscripts = function, variable, subscripts

    def closure(self, clock: Clock) -> Evaluator:
        function, variable = self.function, self.variable
        subscripts = [subscript.closure(clock) for subscript in self.subscripts]

        def access() -> Any:
            if variable.rank < 0:
                raise BasicError(Code.VARIABLE_NOT_FOUND)
            values = [evaluate() for evaluate in subscripts] if subscripts else ()
            clock.work += variable.search_cost
            if len(variable.sizes) > 1:
                clock.work += row_cost(len(variable.sizes), len(values))
            return function(variable, *values)

        return access


class LoadString(StringAccess):
    """A string variable without subscripts. Generated code reads a plain string's value itself."""

    def closure(self, clock: Clock) -> Evaluator:
        variable, access = self.variable, super().closure(clock)

        def load() -> Any:
            if variable.value is None:
                return access()
            clock.work += variable.search_cost
            return variable.value

        return load


class Arithmetic(Term):
    """+, - or *. The ROM tries small integers first, and they cost it much less."""

    EXACT = {"+": arithmetic.add, "-": arithmetic.subtract, "*": arithmetic.multiply}
    PLAIN = {"+": operator.add, "-": operator.sub, "*": operator.mul}

    def __init__(self, symbol: str, left: Term, right: Term) -> None:
        self.symbol, self.left, self.right = symbol, left, right
        self.floating_cost = costs.FLOAT_MULTIPLY if symbol == "*" else costs.FLOAT_ADD
        self.floating_cost += widening_cost(left, right)
        if symbol == "*" and (left.is_condition or right.is_condition):
            self.floating_cost = costs.FLOAT_TIMES_CONDITION

    def saving(self, a: Number, b: Number) -> float:
        """How much of `floating_cost` the ROM does not spend on these operands: all of it, or none."""
        result = self.PLAIN[self.symbol](a, b)
        is_small = type(result) is int and -65536 < result < 65536 and (self.symbol != "-" or b != -65536)
        return self.floating_cost if is_small else 0.0

    def closure(self, clock: Clock) -> Evaluator:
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
    is_condition = True
    # The ROM's test for each symbol, and whether its answer is then negated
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

    def closure(self, clock: Clock) -> Evaluator:
        left, right = self.left.closure(clock), self.right.closure(clock)
        test, opposite = self.TESTS[self.symbol]

        def compare() -> int:
            a, b = left(), right()
            if type(a) is not int or type(b) is not int or a == -65536 or b == -65536:
                clock.work += costs.FLOAT_COMPARE
            return 1 if test(a, b) != opposite else 0

        return compare


class StringComparison(Term):
    """A comparison of strings, which is by their codes, as Python's is."""

    is_condition = True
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

    def closure(self, clock: Clock) -> Evaluator:
        test, left, right = self.TESTS[self.symbol], self.left.closure(clock), self.right.closure(clock)
        return lambda: 1 if test(left(), right()) else 0


class Logic(Term):
    """`a AND b` is a, or `nothing` if b is false. `a OR b` is a, or 1 if b is true. Both are evaluated."""

    def __init__(self, symbol: str, left: Term, right: Term, nothing: int | bytes = 0) -> None:
        self.symbol, self.left, self.right, self.nothing = symbol, left, right, nothing

    @property
    def is_condition(self) -> bool:
        return self.left.is_condition

    def closure(self, clock: Clock) -> Evaluator:
        left, right, nothing = self.left.closure(clock), self.right.closure(clock), self.nothing

        def conjunction() -> Any:
            value = left()
            return value if right() else nothing

        def disjunction() -> Any:
            value = left()
            return 1 if right() else value

        return conjunction if self.symbol == "AND" else disjunction


class Rounder(NamedTuple):
    """How an operand becomes a whole number. An int from `lowest` to `highest` is one already."""

    lowest: int
    highest: int
    convert: Callable[[Number], int]


ROUNDERS = {
    Rounding.WORD: Rounder(0, 65535, arithmetic.round_unsigned),
    Rounding.BYTE: Rounder(0, 255, lambda number: arithmetic.round_unsigned(number, 255)),
    Rounding.WRAPPED_BYTE: Rounder(0, 255, lambda number: arithmetic.round_to_signed_byte(number) & 255),
    Rounding.COORDINATE: Rounder(0, 255, lambda number: abs(arithmetic.round_to_signed_byte(number))),
}


class Rounded(Term):
    def __init__(self, number: Term, rounder: Rounder) -> None:
        self.number, self.rounder = number, rounder

    def closure(self, clock: Clock) -> Evaluator:
        evaluate, (lowest, highest, convert) = self.number.closure(clock), self.rounder

        def rounded() -> int:
            number = evaluate()
            if type(number) is int and lowest <= number <= highest:
                return number
            clock.work += costs.ROUNDING
            return convert(number)

        return rounded


def failure(code: int, *operands: Term) -> Term:
    """A term that gives a report, once its operands have been evaluated."""

    def fail(*_: object) -> None:
        raise BasicError(code)

    return pure(fail, *operands)


def pure(function: Callable[..., Any], *operands: Term, cost: Cost | None = None) -> Apply:
    """A call that changes nothing, and looks at nothing but its operands."""
    return Apply(function, *operands, effects=Effect.NOTHING, cost=cost)


def widening_cost(*operands: Term) -> float:
    """What it takes to put those operands in floating form that are known to be small integers."""
    constants = [each for each in operands if isinstance(each, Constant)]
    return costs.WIDENING * sum([type(each.value) is int for each in constants])
