"""Each fast path gives what the plain steps give, and each promise in the docstrings holds."""

import math

import pytest

from tests.arithmetic.operands import EDGES, Operands, outcome
from zxbasic import arithmetic
from zxbasic.arithmetic import definitions, operators, rounding, series


def is_minus_65536(number):
    return repr(number) == "-65536"


@pytest.mark.parametrize("name", ["add", "subtract", "multiply", "divide"])
def test_operator_matches_its_definition(name):
    operands = Operands(name)
    for _ in range(5000):
        pair = operands.pair()
        fast, plain = (outcome(getattr(module, name), *pair) for module in (arithmetic, definitions))
        assert repr(fast) == repr(plain), pair


@pytest.mark.parametrize("name", ["SIN", "EXP", "LN", "ATN"])
def test_series_matches_its_full_working(name):
    operands, terms = Operands(name), getattr(series, name)
    for z in [-1.0, 0, 1.0, *(operands.floating(-4, 0) for _ in range(3000))]:
        assert terms.sum(z) == terms.sum_in_full(z), z


def test_python_orders_numbers_as_the_rom_does_against_a_plain_constant():
    operands = Operands("order")
    for constant, number in (operands.pair() for _ in range(5000)):
        if operators.orders_plainly(constant) and not is_minus_65536(number):
            assert (definitions.subtract(number, constant) > 0) == (number > constant)
            assert (definitions.subtract(constant, number) > 0) == (number < constant)


@pytest.mark.parametrize(
    ("constant", "plain"),
    [(0, True), (-4, True), (0.5, True), (-65536, False), (2.0**94, False), (2.0**-100, False)],
)
def test_which_constants_order_plainly(constant, plain):
    assert operators.orders_plainly(constant) == plain


def test_scaling_by_a_power_of_two_is_exact():
    operands = Operands("scale")
    for _ in range(2000):
        number, factor = operands.floating(-100, 100), 2.0 ** operands.randint(-20, 20)
        assert definitions.multiply(number, factor) == number * factor
        assert definitions.divide(number, factor) == number / factor


def test_rounding_half_does_the_work_of_the_roms_addition():
    operands = Operands("half")
    for number in [*EDGES, *(operands.floating(-3, 16) for _ in range(3000))]:
        if -65535 < number < 65535:
            assert math.floor(number + rounding.ROUNDING_HALF) == math.floor(definitions.add(number, 0.5))
