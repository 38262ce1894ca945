"""Comparing numbers, which the ROM does by subtracting them.

`a<=b` is `not greater(a, b)`, `a>=b` is `not less(a, b)`, and `a<>b` is `not equal(a, b)`.

Python's `<` and `>` give the ROM's answer, except when:

- an operand is the `int` -65536;
- the difference overflows (report 6), which needs both magnitudes to be 2**94 or more;
- the difference underflows to zero, which needs both to be below 2**-97 and neither to be zero.

Python's `==` has one exception more. Where the operands are neighbours, the one further from zero
is a power of two and the left is the lower, their difference rounds to zero: `.5=1/2` is true,
though `1/2=.5` is false.
"""

from zxbasic.arithmetic.number import MINUS_65536, Number
from zxbasic.arithmetic.operators import subtract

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
