"""The ROM's arithmetic, bit for bit.

`number` describes the values. Where the ROM would give a report, these functions raise `BasicError`.
"""

from zxbasic.arithmetic.definitions import negate
from zxbasic.arithmetic.digits import format_number, leftover, read_number
from zxbasic.arithmetic.functions import PI, acs, asn, atn, cos, exp, ln, next_random, power, sin, sqr, tan
from zxbasic.arithmetic.geometry import arc_steps, circle_steps
from zxbasic.arithmetic.number import Number, pack, unpack
from zxbasic.arithmetic.operators import add, divide, equal, greater, less, multiply, subtract
from zxbasic.arithmetic.pitch import beep_parameters
from zxbasic.arithmetic.rounding import (
    absolute,
    floor,
    round_to_integer,
    round_to_signed_byte,
    round_unsigned,
    sign,
)

__all__ = [
    "Number",
    "PI",
    "absolute",
    "acs",
    "add",
    "arc_steps",
    "asn",
    "atn",
    "beep_parameters",
    "circle_steps",
    "cos",
    "divide",
    "equal",
    "exp",
    "floor",
    "format_number",
    "greater",
    "leftover",
    "less",
    "ln",
    "multiply",
    "negate",
    "next_random",
    "pack",
    "power",
    "read_number",
    "round_to_integer",
    "round_to_signed_byte",
    "round_unsigned",
    "sign",
    "sin",
    "sqr",
    "subtract",
    "tan",
    "unpack",
]
