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

from zxbasic.arithmetic.number import Number
from zxbasic.arithmetic.operators import subtract


def greater(left: Number, right: Number) -> bool:
    """The ROM's `>`."""
    return subtract(left, right) > 0


def less(left: Number, right: Number) -> bool:
    """The ROM's `<`."""
    return subtract(right, left) > 0


def equal(left: Number, right: Number) -> bool:
    """The ROM's `=`."""
    return not subtract(left, right)
