"""The four operators at speed, with exactly the results of `definitions`.

A double has 21 bits more than the ROM's mantissa, so the processor can do the ROM's rounding:

- `x + grid - grid` rounds x to the last place of `grid`, a number so large that the sum keeps its
  exponent. `ulp(y) * GRID` is the grid for the last of y's 32 bits.
- `wide = x * SPLITTER; wide - (wide - x)` rounds x to its own first 32 bits (Veltkamp's splitting).
- Either may settle a tie the wrong way, so x is first nudged by less than its own last bit.

A Python call takes as long as five steps of arithmetic, so each operator is one long function.

Python's own operators give the ROM's result in these cases, if no operand is the `int` -65536:

- `+` and `-` of two `int`s, for a result from -65536 to 65535, and `*` for one from -65535 to 65535;
- `*` or `/` by a power of two, for a `float` result whose magnitude is from 2**-128 to below 2**127;
- unary `-`.
"""

from collections.abc import Callable
from math import ulp

from zxbasic.arithmetic import definitions
from zxbasic.arithmetic.number import MAX_INTEGER, MINUS_65536, SMALLEST, TOO_BIG, Number

GRID = 1.5 * 2.0**73
SPLITTER = 2.0**21 + 1
GROW = 1 + 2.0**-50
SHRINK = 1 - 2.0**-50
PAST_HALF = 1 + 2.0**-30

_MIN_PRODUCT = -MAX_INTEGER
_SHORT_SPLITTER = 2.0**37 + 1  # leaves 16 bits

# A sum has carried if it passes its grid times one of these: just short of the next power of two.
_CARRY = 2.0**53 / GRID * SHRINK
_NEGATIVE_CARRY = -_CARRY

# No rounding takes a number out of range from within these. Squaring saves a test of the sign.
_SAFE, _NEGATIVE_SAFE, _NEGATIVE_SMALLEST = TOO_BIG / 2, -TOO_BIG / 2, -SMALLEST
_LEAST_SQUARE, _SAFE_SQUARE = SMALLEST**2, _SAFE**2


def _summation(subtracting: bool) -> Callable[[Number, Number], Number]:
    """Makes `add` or `subtract`. They share this code, so that neither has to call the other."""
    definition = definitions.subtract if subtracting else definitions.add

    def operate(left: Number, right: Number) -> Number:
        if type(right) is int:
            if right == MINUS_65536:
                return definition(left, right)
            if type(left) is int:
                whole = left - right if subtracting else left + right
                if whole <= MAX_INTEGER and whole >= MINUS_65536:
                    return whole
                return whole + 0.0 if left != MINUS_65536 else definition(left, right)
            right += 0.0
        elif type(left) is int:
            left = left + 0.0 if left != MINUS_65536 else 0.0
        if subtracting:
            right = -right

        if left > 0.0:
            if right > 0.0:
                if left < right:
                    left, right = right, left
                grid = ulp(left) * GRID
                total = right * GROW + grid - grid + left
                if total < grid * _CARRY:
                    return total
                grid += grid
                return total * GROW + grid - grid if total < _SAFE else definitions.add(left, right)
            left, right = right, left
        elif right <= 0.0:
            if left > right:
                left, right = right, left
            grid = ulp(left) * GRID
            total = right * SHRINK + grid - grid + left
            if total > grid * _NEGATIVE_CARRY:
                return total
            grid += grid
            return total * SHRINK + grid - grid if total > _NEGATIVE_SAFE else definitions.add(left, right)

        # Now left <= 0 < right, so there is no carry.
        if left + right > SMALLEST:
            grid = ulp(right) * GRID
            return left * SHRINK + grid - grid + right
        grid = ulp(left) * GRID
        total = right * GROW + grid - grid + left
        if total < _NEGATIVE_SMALLEST:
            return total
        return definitions.add(left, right) if left + right else 0

    return operate


add = _summation(subtracting=False)
subtract = _summation(subtracting=True)


def multiply(left: Number, right: Number) -> Number:
    """`*`."""
    if type(left) is int:
        if type(right) is int:
            whole = left * right
            if whole <= MAX_INTEGER and whole >= _MIN_PRODUCT:
                return whole
            return whole + 0.0 if left != MINUS_65536 != right else 0
        if left == MINUS_65536:
            return 0
    elif type(right) is not int:
        # The double is itself rounded, but rounding it again goes wrong only if it lands on a tie.
        product = left * right
        wide = product * SPLITTER
        grid = wide - product
        rounded = wide - grid
        square = product * product
        if (product - rounded) * PAST_HALF + grid == grid and _LEAST_SQUARE < square < _SAFE_SQUARE:
            return rounded
        if not (_fits_16_bits(right) or _fits_16_bits(left)):
            return definitions.multiply(left, right)
    elif right == MINUS_65536:
        return 0

    # One operand has at most 16 bits, so the double is exact.
    product = left * right * GROW
    if _LEAST_SQUARE < product * product < _SAFE_SQUARE:
        wide = product * SPLITTER
        return wide - (wide - product)
    return definitions.multiply(left, right) if product else 0


def _fits_16_bits(number: float) -> bool:
    wide = number * _SHORT_SPLITTER
    return wide - (wide - number) == number


def divide(left: Number, right: Number) -> Number:
    """`/`."""
    if type(right) is int:
        if not right or right == MINUS_65536:
            return definitions.divide(left, right)
        right += 0.0
    if type(left) is int:
        if not left or left == MINUS_65536:
            return 0
        left += 0.0
    quotient = left / right
    size = abs(quotient)
    if size < SMALLEST or size > _SAFE:
        return definitions.divide(left, right)

    # Rounding the double a second time goes wrong only if it lies just where the result changes.
    scale = ulp(left) / ulp(right)
    last_place = scale * 2.0**-32  # of the ROM's 33-bit quotient
    if size >= scale:
        grid = scale * 2.0**21
        result = size + grid - grid
        if abs(size - result) == last_place:
            return definitions.divide(left, right)
    else:
        grid = scale * 2.0**20
        result = size + grid - grid
        if result > size:
            result -= last_place
        elif result == size:
            result = abs(left) // abs(right * last_place) * last_place
    return result if quotient > 0.0 else -result


# Comparisons
#
# The ROM compares numbers by subtracting them.
#
# `a<=b` is `not greater(a, b)`, `a>=b` is `not less(a, b)`, and `a<>b` is `not equal(a, b)`.
#
# Python's `<` and `>` give the ROM's answer, except when:
#
# - an operand is the `int` -65536;
# - the difference overflows (report 6), which needs both magnitudes to be 2**94 or more;
# - the difference underflows to zero, which needs both to be below 2**-97 and neither to be zero.
#
# Python's `==` has one exception more. Where the operands are neighbours, the one further from zero is a
# power of two and the left is the lower, their difference rounds to zero: `.5=1/2` is true, though `1/2=.5`
# is false.

_PLAIN_LEAST, _PLAIN_LIMIT = 2.0**-96, 2.0**94


def greater(left: Number, right: Number) -> bool:
    """The ROM's `>`."""
    difference = left - right
    if type(difference) is int:
        if right != MINUS_65536:
            return difference > 0
    elif _PLAIN_LEAST < abs(difference) < _PLAIN_LIMIT and left != -65536.0 != right:
        return difference > 0.0
    return subtract(left, right) > 0


def less(left: Number, right: Number) -> bool:
    """The ROM's `<`."""
    return greater(right, left)


def equal(left: Number, right: Number) -> bool:
    """The ROM's `=`."""
    return not subtract(left, right)


def orders_plainly(constant: Number) -> bool:
    """Whether Python's `<` and `>` are the ROM's between this and any number but the `int` -65536."""
    return not constant or (_PLAIN_LEAST <= abs(constant) < _PLAIN_LIMIT and constant != MINUS_65536)
