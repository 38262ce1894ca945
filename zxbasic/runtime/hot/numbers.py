"""Operators and rounding as lines of Python: a quick form for the usual operands, and a call for the rest."""

from zxbasic import arithmetic
from zxbasic.arithmetic.comparisons import orders_plainly
from zxbasic.arithmetic.operators import PAST_HALF, SPLITTER
from zxbasic.runtime.compiler import terms
from zxbasic.runtime.hot.python_code import PythonCode
from zxbasic.runtime.hot.values import ANY_INT, Value, is_power_of_two, outside
from zxbasic.runtime.timing import costs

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
        if not (left.bounds and right.bounds) and (fraction := left.exact_result(symbol, right)):
            result = code.assign(f"{left.text} {symbol} {right.text}")
            code.replace_if([f"type({result}) is float"], result, f"{result} or 0", term.floating_cost)
            return Value(result, fraction=fraction, is_likely_float=True)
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
        else:  # the first case in `arithmetic.multiply`. A product that needs no rounding may be of ints
            code.line(f"p = {product}; wide = p * {SPLITTER!r}; grid = wide - p; {result} = wide - grid")
            doubt = f"p == {result} or (p - {result}) * {PAST_HALF!r} + grid != grid"
        code.line(f"if {doubt} or not 1e-60 < {result} * {result} < 1e60: {saving}; {general}")
        return Value(result, is_likely_float=True)

    def comparison(self, symbol: str, left: Value, right: Value) -> Value:
        code = self._code
        test, opposite = terms.Comparison.TESTS[symbol]
        plain = f"{left.text} {python_symbol(symbol)} {right.text}"
        exact = f"{'not ' * opposite}{code.name(test)}({left.text}, {right.text})"
        for known, other in ((left, right), (right, left)):
            if test is not arithmetic.equal and known.constant is not None and orders_plainly(known.constant):
                exact = f"{plain} if {other.text} != -65536 else {exact}"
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

    def rounded(self, number: Value, rounder: terms.Rounder, is_shared: bool) -> Value:
        """The result replaces the number in its local, unless that `is_shared` with other terms."""
        code, (lowest, highest, convert) = self._code, rounder
        text = code.assign(number.text) if is_shared or number.constant is not None else number.text
        tests = number.not_int() + outside(text, number.bounds or ANY_INT, lowest, highest)
        code.replace_if(tests, text, f"{code.name(convert)}({text})", costs.ROUNDING)
        return Value(text, (lowest, highest) if tests else number.bounds)
