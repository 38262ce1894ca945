"""Every operator and function gives the ROM's five bytes, or its report."""

from itertools import product

import pytest

from tests.arithmetic.operands import EDGES, Operands, outcome, packed_outcome
from tests.rom.calculator import calculator
from zxbasic import arithmetic
from zxbasic.arithmetic import definitions, pack

OPERATORS = [
    ("+", arithmetic.add),
    ("-", arithmetic.subtract),
    ("*", arithmetic.multiply),
    ("/", arithmetic.divide),
    ("+", definitions.add),
    ("-", definitions.subtract),
    ("*", definitions.multiply),
    ("/", definitions.divide),
    ("^", arithmetic.power),
    ("<", arithmetic.less),
    (">", arithmetic.greater),
    ("=", arithmetic.equal),
    ("<=", lambda left, right: not arithmetic.greater(left, right)),
    (">=", lambda left, right: not arithmetic.less(left, right)),
    ("<>", lambda left, right: not arithmetic.equal(left, right)),
]
FUNCTIONS = {
    **{name: getattr(arithmetic, name.lower()) for name in ("SIN", "COS", "TAN", "ASN", "ACS", "ATN")},
    **{name: getattr(arithmetic, name.lower()) for name in ("LN", "EXP", "SQR", "NEGATE")},
    "INT": arithmetic.floor,
    "SGN": arithmetic.sign,
    "ABS": arithmetic.absolute,
}


def assert_as_rom(name, function, *operands):
    expected = outcome(calculator().calculate, name, *map(pack, operands))
    assert packed_outcome(function, *operands) == expected, (name, operands)


def numbers(seed, count):
    operands = Operands(seed)
    return [*EDGES, *(operands.number() for _ in range(count))]


@pytest.mark.parametrize(("name", "operator"), OPERATORS)
def test_operator(name, operator):
    operands = Operands(name)
    for pair in [*product(EDGES, repeat=2), *(operands.pair() for _ in range(1500))]:
        assert_as_rom(name, operator, *pair)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_function(name):
    for number in numbers(name, 1000):
        assert_as_rom(name, FUNCTIONS[name], number)


@pytest.mark.parametrize("doublings", [-65537, -65536, -65535, -256, -129, -128, -127, 126, 127, 255])
def test_exp_at_the_ends_of_its_range(doublings):
    for step in range(-8, 9):
        assert_as_rom("EXP", arithmetic.exp, arithmetic.multiply(doublings + step / 8, arithmetic.ln(2)))


@pytest.mark.parametrize("name", ["SIN", "COS", "TAN"])
@pytest.mark.parametrize("turns", [0, 1, -1, 2, 65536, -65536, 2**31, -(2**31)])
def test_angles_around_whole_turns(name, turns):
    for eighths in range(-12, 13):
        angle = arithmetic.multiply(arithmetic.add(float(turns), eighths / 8), 2 * arithmetic.PI)
        assert_as_rom(name, FUNCTIONS[name], angle)


def test_round_to_integer():
    for number in numbers("word", 2000):
        magnitude, negative, overflowed = calculator().round_to_word(pack(number))
        refused = overflowed or (negative and not magnitude)
        expected = "report 11" if refused else -magnitude if negative else magnitude
        assert outcome(arithmetic.round_to_integer, number) == expected, number


def test_round_to_signed_byte():
    for number in numbers("byte", 2000):
        expected = outcome(calculator().round_to_signed_byte, pack(number))
        assert outcome(arithmetic.round_to_signed_byte, number) == expected, number


def test_pi():
    assert pack(arithmetic.PI) == calculator().evaluate("PI")[0]


def test_rnd():
    gives_zero = 45438
    assert arithmetic.next_random(gives_zero) == (0, 0)
    for seed in [*range(0, 65536, 51), gives_zero]:
        next_seed, value = arithmetic.next_random(seed)
        assert (pack(value), next_seed) == calculator().evaluate("RND", seed)
