"""Terms as lines of Python. Each follows its closure in `terms.py`, with the same tests and costs."""

from math import floor, inf

from zxbasic import arithmetic
from zxbasic.arithmetic.operators import PAST_HALF, SPLITTER, orders_plainly
from zxbasic.language.keywords import Effect
from zxbasic.machine.clock import Clock
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.expressions import terms
from zxbasic.runtime.expressions.calls import Invocation, Parameter, UserFunction
from zxbasic.runtime.expressions.terms import Term
from zxbasic.runtime.fast.python_code import (
    ANY_INT,
    PythonCode,
    Uncharged,
    Value,
    is_power_of_two,
    outside,
)
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.state.lines import Statement
from zxbasic.runtime.state.variables import Array, Scalar
from zxbasic.runtime.timing import costs
from zxbasic.runtime.timing.formulas import row_cost

_BYTE = (0, 255)
_LOOKS_AT_CLOCK = Effect.CLOCK | Effect.KEYS  # the keys are scanned for the frames that have passed
# CLOCK is among these because frames may pass, and then a front end may do anything.
_MAY_MOVE_VARIABLES = Effect.CLOCK | Effect.DELETES_VARIABLES | Effect.MACHINE_CODE


def _subscript(clock: Clock, number: arithmetic.Number, size: int) -> int:
    if type(number) is not int or number < 0:
        clock.work += costs.ROUNDING
    index = arithmetic.round_unsigned(number)
    if not 0 < index <= size:
        raise BasicError(Code.SUBSCRIPT_WRONG)
    return index


class ExpressionWriter:
    def __init__(self, code: PythonCode, clock: Clock, addresses: WatchedAddresses, size: int) -> None:
        self._numbers = NumberWriter(code, size)
        self._code, self._clock, self._addresses = code, clock, addresses
        self.assumptions: dict[Scalar | Array, tuple[float, tuple[int, ...]]] = {}
        self.failing: set[Statement | None] = set()  # statements that can only give a report, as things stand
        self._may_have_moved: Statement | None = None  # the last with a call that may move variables
        self._function: UserFunction | None = None  # the FN whose body is being written in line

    def variable(self, variable: Scalar | Array) -> str:
        """The name of a variable that the code takes to exist, and to stay where it is."""
        if variable.rank < 0:
            self.failing.add(self._code.statement)
        self.assumptions[variable] = variable.search_cost, getattr(variable, "sizes", ())
        self._code.charge_later(variable.search_cost)
        return self._code.name(variable)

    def condition(self, term: Term) -> str:
        """Write a term whose value is wanted only for its truth, or not at all."""
        return self._term(term).text

    def own_closure(self, statement: Statement) -> str:
        """Run a statement as the run loop would. Returns the name of the statement that it chooses."""
        code = self._code
        code.charge()
        code.line(f"progress.current = {code.name(statement)}; progress.executed = n")
        code.has_set_current, code.step, code.unchecked = True, None, inf
        return code.assign(f"{code.name(statement.run)}()")

    def value(self, term: Term) -> Value:
        value = self._term(term)
        return Value(self._code.assign(f"1 if {value.text} else 0"), (0, 1)) if value.is_truth else value

    def _term(self, term: Term) -> Value:
        code = self._code
        match term:
            case terms.Constant() if type(term.value) in (int, float):
                bounds = (term.value, term.value) if type(term.value) is int else None
                return Value(code.name(term.value), bounds, constant=term.value, is_likely_float=not bounds)
            case terms.Constant():
                return Value(code.name(term.value))
            case terms.Load() if self._may_have_moved is code.statement:
                return self._checked_load(term)
            case terms.ArrayElement() if self._may_have_moved is code.statement:
                return self.call(terms.Apply(term.closure(self._clock)), [])
            case terms.Load():
                variable = self.variable(term.variable)
                is_float = type(term.variable.value) is float
                return Value(code.assign(f"{variable}.value"), is_likely_float=is_float)
            case terms.Store():
                return self._store(term, self.value(term.value))
            case terms.LoadString():
                return self._checked_load(term)
            case terms.StringAccess():
                return self._string(term)
            case terms.ArrayElement():
                return self._element(term)
            case terms.Arithmetic():
                return self._numbers.operation(term, self.value(term.left), self.value(term.right))
            case terms.Comparison():
                return self._numbers.comparison(term.symbol, self.value(term.left), self.value(term.right))
            case terms.StringComparison():
                left, right = self.value(term.left), self.value(term.right)
                return Value(f"({left.text} {python_symbol(term.symbol)} {right.text})", is_truth=True)
            case terms.Logic():
                return self._logic(term)
            case terms.Rounded():
                return self._numbers.rounded(self.value(term.number), term.rounder)
            case terms.Apply():
                return self._apply(term)
            case Parameter():
                return Value(code.assign(f"{code.name(term)}.value"))
            case Invocation() if term.function.is_simple:
                for parameter, argument in zip(term.function.parameters, term.arguments, strict=True):
                    code.line(f"{code.name(parameter)}.value = {self.value(argument).text}")
                code.charge_later(term.function.cost)
                outer, self._function = self._function, term.function
                result, self._function = self._term(term.function.body), outer
                return result
        return self.call(terms.Apply(term.closure(self._clock)), [])

    def _store(self, term: terms.Store, value: Value) -> Value:
        code = self._code
        if self._may_have_moved is code.statement:
            variable = code.name(term.variable)
            code.line(f"if {variable}.value is None: {code.name(term.variables)}.create_number({variable})")
            code.line(f"else: clock.work += {variable}.search_cost")
            code.unchecked = inf
        else:
            variable = self.variable(term.variable)
        code.line(f"{variable}.value = {value.text}")
        return value

    def _checked_load(self, term: terms.Load | terms.LoadString) -> Value:
        """A variable that may have moved, as strings often do. The closure deals with a missing one."""
        code = self._code
        variable, closure = code.name(term.variable), code.name(term.closure(self._clock))
        result = code.assign(f"{variable}.value")
        code.line(f"if {result} is None: {result} = {closure}()")
        code.line(f"else: clock.work += {variable}.search_cost")
        code.unchecked = inf
        return Value(result)

    def _string(self, term: terms.StringAccess) -> Value:
        code = self._code
        variable, closure = code.name(term.variable), code.name(term.closure(self._clock))
        code.unchecked = inf
        code.line(f"if {variable}.rank < 0: {closure}()")
        subscripts = [self.value(subscript).text for subscript in term.subscripts]
        code.line(f"clock.work += {variable}.search_cost")
        rows = f"{code.name(row_cost)}(len({variable}.sizes), {len(subscripts)})"
        code.line(f"if {variable}.sizes: clock.work += {rows}")
        return Value(code.assign(f"{code.name(term.function)}({', '.join([variable, *subscripts])})"))

    def _element(self, term: terms.ArrayElement) -> Value:
        code, sizes = self._code, term.array.sizes
        if len(sizes) != len(term.subscripts):
            self.failing.add(self._code.statement)
        array, index, offset = self.variable(term.array), "", 0
        for size, subscript in zip(sizes, term.subscripts, strict=False):
            number = self.value(subscript.number if isinstance(subscript, terms.Rounded) else subscript)
            tests = number.not_int() + outside(number.text, number.bounds or ANY_INT, 1, size)
            text = code.assign(number.text) if tests and number.constant is not None else number.text
            code.replace_if(tests, text, f"{code.name(_subscript)}(clock, {text}, {size})")
            code.unchecked += costs.ROUNDING
            index, offset = f"({index}) * {size} + {text}" if index else text, offset * size + 1
        index = f"{index} - {offset}"
        if term.value is None:
            ends = term.array.values[:1] + term.array.values[-1:]
            return Value(code.assign(f"{array}.values[{index}]"), is_likely_float=float in map(type, ends))
        value = self.value(term.value)
        code.line(f"{array}.values[{index}] = {value.text}")
        return value

    def _logic(self, term: terms.Logic) -> Value:
        left, right = self._term(term.left), self._term(term.right)
        if left.is_truth:
            return Value(self._code.assign(f"{left.text} {term.symbol.lower()} {right.text}"), is_truth=True)
        if term.symbol == "AND":
            text, other = f"{left.text} if {right.text} else {term.nothing!r}", 0
        else:
            text, other = f"1 if {right.text} else {left.text}", 1
        bounds = left.bounds and (min(left.bounds[0], other), max(left.bounds[1], other))
        return Value(self._code.assign(text), bounds)

    def _apply(self, term: terms.Apply) -> Value:
        code = self._code
        if term.inline == "not":
            return Value(code.assign(f"not {self.condition(term.operands[0])}"), is_truth=True)
        if term.inline == "floor":
            return self._floor(term)
        operands = [self.value(operand) for operand in term.operands]
        match term.inline, operands:
            case "peek", [address]:
                return self._peek(address)
            case "code", [text]:
                return Value(code.assign(f"{text.text}[0] if {text.text} else 0"), term.bounds)
            case "poke", [address, value]:
                return self._poke(address, value)
            case "divide", [left, right] if is_power_of_two(right.constant):
                result = code.assign(f"{left.text} / {right.text}")
                general = f"{code.name(term.function)}({left.text}, {right.text})"
                code.replace_if([f"{result} * {result} < 1e-60", *left.is_minus_65536()], result, general)
                return Value(result, is_likely_float=True)
            case "divide", _:
                return self.call(term, operands)._replace(is_likely_float=True)
            case "negate", [number] if number.bounds and not number.is_minus_65536():
                return Value(code.assign(f"-{number.text}"), (-number.bounds[1], -number.bounds[0]))
            case "negate", [number]:
                general = f"{code.name(term.function)}({number.text})"
                return Value(code.assign(f"-{number.text} if {number.text} != -65536 else {general}"))
        return self.call(term, operands)

    def call(self, term: terms.Apply, operands: list[Value]) -> Value:
        """Any function, with the care that its declared effects ask for."""
        code, arguments = self._code, ", ".join(operand.text for operand in operands)
        if term.cost:
            code.line(f"clock.work += {code.name(term.cost)}({arguments})")
        if term.cost or term.effects:
            code.unchecked = inf
        if term.effects & _LOOKS_AT_CLOCK:
            self._bring_up_to_date()
            code.has_set_current = True
        if term.effects & _MAY_MOVE_VARIABLES:
            self._may_have_moved = code.statement
        result = code.assign(f"{code.name(term.function)}({arguments})")
        return Value(result, term.bounds, is_likely_float=term.gives_float)

    def _floor(self, term: terms.Apply) -> Value:
        """INT. Rounding never takes a quotient of small integers past a whole number, so // will do."""
        code, (operand,) = self._code, term.operands
        match operand:
            case terms.Apply(inline="divide", operands=(left, terms.Constant(value=int(by)))) if by > 0:
                number = self.value(left).text
                test, quick = f"type({number}) is int and {number} > 0", f"{number} // {by}"
                number = f"{code.name(operand.function)}({number}, {by})"
            case _:
                number = self.value(operand).text
                test = f"type({number}) is float and 0.0 < {number} < 65536.0"
                quick = f"{code.name(floor)}({number})"
        result = code.temporary()
        code.line(f"if {test}: {result} = {quick}; clock.work += {costs.TRUNCATION!r}")
        with code.block("else:"):
            code.line(f"{result} = {number}; clock.work += {code.name(term.cost)}({result})")
            code.line(f"{result} = {code.name(term.function)}({result})")
        code.unchecked += costs.TRUNCATION + costs.NEGATIVE_TRUNCATION
        return Value(result)

    def _peek(self, address: Value) -> Value:
        code = self._code
        result = code.assign(f"{code.name(self._addresses.memory)}[{address.text}]")
        peek = f"{result} = {code.name(self._addresses.peek)}({address.text})"
        if self._function:  # DEFADD tells which function is running
            peek = f"progress.calls.append({code.name(self._function)}); {peek}; progress.calls.pop()"
        self._if_watched(address, peek)
        return Value(result, _BYTE)

    def _poke(self, address: Value, value: Value) -> Value:
        code = self._code
        self._if_watched(address, f"{code.name(self._addresses.poke)}({address.text}, {value.text})")
        code.line(f"else: {code.name(self._addresses.memory)}[{address.text}] = {value.text}")
        code.unchecked = inf  # it may have set off the alarm
        return value

    def _if_watched(self, address: Value, line: str) -> None:
        code, uncharged = self._code, self._code.uncharged
        with code.block(f"if {code.name(self._addresses)}.watched[{address.text}]:"):
            self._bring_up_to_date()
            code.line(line)
            code.charge(leaving=uncharged)

    def _bring_up_to_date(self) -> None:
        """Make the clock and the current statement what they would be in a closure."""
        code = self._code
        code.charge(leaving=Uncharged(0.0, code.uncharged.statements))
        if not code.has_set_current:
            code.line(f"progress.current = {code.name(code.statement)}")


# Operators and rounding
#
# Each is written as lines of Python: a quick form for the usual operands, and a call for the rest.

_SMALL_REGION = 16  # statements; in so small a region, each runs often enough to be worth longer code
_PYTHON_SYMBOLS = {"=": "==", "<>": "!="}


def python_symbol(symbol: str) -> str:
    return _PYTHON_SYMBOLS.get(symbol, symbol)


class NumberWriter:
    def __init__(self, code: PythonCode, region_size: int) -> None:
        self._code, self._is_small_region = code, region_size <= _SMALL_REGION

    def operation(self, term: terms.Arithmetic, left: Value, right: Value) -> Value:
        code, symbol = self._code, term.symbol
        exact = f"{code.name(term.EXACT[symbol])}({left.text}, {right.text})"
        if left.is_likely_float or right.is_likely_float:
            return self._floating(term, left, right, exact)
        plain = term.PLAIN[symbol]
        ends = [plain(a, b) for a in left.bounds or ANY_INT for b in right.bounds or ANY_INT]
        result = code.assign(f"{left.text} {symbol} {right.text}")
        tests = [] if left.bounds and right.bounds else Value(result).not_int()
        tests += outside(result, (min(ends), max(ends)), -65535, 65535)
        tests += right.is_minus_65536() if symbol == "-" else []
        code.replace_if(tests, result, exact, term.floating_cost)
        return Value(result, None if tests else (min(ends), max(ends)))

    def _floating(self, term: terms.Arithmetic, left: Value, right: Value, exact: str) -> Value:
        """Charge for floating point, and give that back if the operands turn out to be small integers."""
        code, result = self._code, self._code.temporary()
        code.charge_later(term.floating_cost)
        general = f"{result} = {exact}"
        saving = f"clock.work -= {code.name(term)}.saving({left.text}, {right.text})"
        if term.symbol != "*" or not self._is_small_region:
            code.line(general)
            if float not in (type(left.constant), type(right.constant)):
                code.line(f"if type({result}) is int: {saving}")
            return Value(result, is_likely_float=True)
        product = f"{left.text} * {right.text}"
        if is_power_of_two(left.constant) or is_power_of_two(right.constant):
            code.line(f"{result} = {product}")
            doubt = f"type({left.text if left.constant is None else right.text}) is int"
        else:  # the first case in `arithmetic.multiply`
            code.line(f"p = {product}; wide = p * {SPLITTER!r}; grid = wide - p; {result} = wide - grid")
            is_tie = f"(p - {result}) * {PAST_HALF!r} + grid != grid"
            doubt = " or ".join(["type(p) is int", is_tie, *left.is_minus_65536(), *right.is_minus_65536()])
        code.line(f"if {doubt} or not 1e-60 < {result} * {result} < 1e60: {saving}; {general}")
        return Value(result, is_likely_float=True)

    def comparison(self, symbol: str, left: Value, right: Value) -> Value:
        code = self._code
        test, opposite = terms.Comparison.TESTS[symbol]
        plain = f"{left.text} {python_symbol(symbol)} {right.text}"
        exact = f"{'not ' * opposite}{code.name(test)}({left.text}, {right.text})"
        for known, other in ((left, right), (right, left)):
            if test is not arithmetic.equal and known.constant is not None and orders_plainly(known.constant):
                exact = f"{plain} if {other.text} != {other.minus_65536} else {exact}"
        if float in (type(left.constant), type(right.constant)):
            code.charge_later(costs.FLOAT_COMPARE)
            return Value(code.assign(exact), is_truth=True)
        tests = left.not_int() + right.not_int() + left.is_minus_65536() + right.is_minus_65536()
        if not tests:
            return Value(f"({plain})", is_truth=True)
        result = code.temporary()
        code.replace_if(tests, result, exact, costs.FLOAT_COMPARE)
        code.line(f"else: {result} = True if {plain} else False")  # in this form, Python specialises it
        return Value(result, is_truth=True)

    def rounded(self, number: Value, rounder: terms.Rounder) -> Value:
        """Round a number to a whole one, which replaces it in its local."""
        code, (lowest, highest, convert) = self._code, rounder
        text = code.assign(number.text) if number.constant is not None else number.text
        tests = number.not_int() + outside(text, number.bounds or ANY_INT, lowest, highest)
        code.replace_if(tests, text, f"{code.name(convert)}({text})", costs.ROUNDING)
        return Value(text, (lowest, highest) if tests else number.bounds)
