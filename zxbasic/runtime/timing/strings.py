"""The costs that depend on a string's length or an array's shape."""

from functools import lru_cache
from os.path import commonprefix

from zxbasic.runtime.timing import costs

BRIEF = 4  # characters, too few to be worth counting in a comparison


def comparing_cost(left: bytes, right: bytes) -> float:
    """The ROM spends time on each character that the two strings begin with in common."""
    if left == right:
        return costs.BYTE_COMPARED * len(left)
    return costs.BYTE_COMPARED * len(commonprefix((left, right))) if left[:BRIEF] == right[:BRIEF] else 0.0


@lru_cache(maxsize=64)  # for speed
def row_cost(dimensions: int, subscripts: int) -> float:
    """Finding a row of a character array. Each dimension but the last helps to pick the row."""
    whole_row = costs.WHOLE_ROW if subscripts < dimensions else 0.0
    return costs.CHARACTER_ROW * (dimensions - 1) + whole_row if dimensions > 1 else 0.0
