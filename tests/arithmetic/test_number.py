"""Five bytes and back, and the ROM's well-known oddities."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.rom.calculator import calculator
from zxbasic.arithmetic import (
    absolute,
    add,
    divide,
    equal,
    floor,
    format_number,
    leftover,
    multiply,
    pack,
    read_number,
    round_unsigned,
    sign,
    sqr,
    subtract,
    unpack,
)
from zxbasic.reports import BasicError, Code


@pytest.mark.parametrize(
    ("number", "five"),
    [
        (0, "0000000000"),
        (258, "0000020100"),
        (-1, "00ffffff00"),
        (-65536, "00ff000000"),
        (0.5, "8000000000"),
        (-10.0, "84a0000000"),
        (2.0**-128, "0100000000"),
        (2.0**127 - 2.0**95, "ff7fffffff"),
    ],
)
def test_layout(number, five):
    assert pack(number).hex() == five
    assert repr(unpack(bytes.fromhex(five))) == repr(number)


@given(st.integers(1, 255), st.binary(min_size=4, max_size=4))
def test_any_floating_form_survives(exponent, mantissa):
    five = bytes([exponent]) + mantissa
    assert pack(unpack(five)) == five


@given(st.binary(min_size=4, max_size=4))
def test_a_malformed_integer_has_the_roms_magnitude_and_sign(rest):
    five = b"\0" + rest
    number = unpack(five)
    assert pack(absolute(number)) == calculator().calculate("ABS", five)
    if number:
        assert pack(sign(number)) == calculator().calculate("SGN", five)


def test_point_five_is_not_quite_a_half():
    point_five, half = read_number(b".5"), divide(1, 2)
    assert format_number(subtract(half, point_five)) == b"2.3283064E-10"
    assert equal(point_five, half)
    assert not equal(half, point_five)


def test_a_square_root_is_not_quite_whole():
    assert format_number(sqr(25)) == b"5"
    assert not equal(sqr(25), 5)


def test_minus_65536():
    odd = subtract(-65535, 1)
    assert format_number(odd) == b"-1E-38"
    assert (add(odd, 1), multiply(odd, 1), floor(-65536.0)) == (-65535, 0, -1)


def test_printing_a_fraction_leaves_a_zero_behind():
    assert (leftover(0.25), leftover(1.25), leftover(0)) == (0, None, None)


@pytest.mark.parametrize("number", [-1, -0.75, 255.5, 256, 1e9])
def test_unsigned_parameter_out_of_range(number):
    with pytest.raises(BasicError) as raised:
        round_unsigned(number, 255)
    assert raised.value.code == Code.INTEGER_OUT_OF_RANGE


def test_unsigned_parameter_in_range():
    assert [round_unsigned(number, 255) for number in (-0.5, 2.5, 255.25)] == [0, 3, 255]
