"""Numbers are read and printed as the ROM does it."""

import pytest

from tests.arithmetic.operands import EDGES, Operands, outcome, packed_outcome
from tests.rom.calculator import calculator
from zxbasic.arithmetic import add, format_number, leftover, pack, read_number


def assert_prints_as_rom(number):
    left_over = [] if leftover(number) is None else [pack(leftover(number))]
    assert (format_number(number), left_over) == calculator().print_number(pack(number)), number


def assert_reads_as_rom(text):
    assert packed_outcome(read_number, text) == outcome(calculator().read_number, text), text


def literal(operands):
    def digits(*lengths):
        return bytes(operands.choices(b"00123456789999", k=operands.choice(lengths)))

    whole = digits(0, 1, 1, 2, 3, 4, 5, 6, 9, 10, 11, 20, 39)
    fraction = b"." + digits(1, 1, 2, 3, 8, 12, 45) if not whole or operands.randrange(2) else b""
    exponent = operands.choice((b"e", b"E", b"e+", b"E-", b"e-")) + b"%d" % operands.randrange(70)
    return whole + fraction + operands.choice((b"", exponent))


def test_printing_across_the_range():
    operands = Operands("print")
    for number in [*EDGES, *(operands.number() for _ in range(4000))]:
        assert_prints_as_rom(number)


@pytest.mark.parametrize("digits", [b"1", b"9.9999999", b"9.99999995", b"1.00000005", b"1.23456785"])
def test_printing_where_the_last_digit_rounds(digits):
    for exponent in range(-38, 38):
        number = read_number(b"%be%d" % (digits, exponent))
        for step in (-1, 0, 1):
            assert_prints_as_rom(add(number, step * number * 2.0**-31) if exponent > -28 else number)


def test_reading_across_the_range():
    operands = Operands("read")
    for _ in range(1500):
        assert_reads_as_rom(literal(operands))


@pytest.mark.parametrize(
    "text",
    [
        *(b"0", b"65535", b"65536", b"65540", b"0065535", b"4294967295", b"4294967297", b"1.", b"1.e2"),
        *(b"1.0", b"0.0", b"1e0", b"1e4", b"7e4", b"0e63", b"0e64", b"1e-64", b"1e127", b"1e128"),
        *(b"1e0000002", b"1e99999999999", b"1.7014118e38", b"1.7014119e38", b"2e-39", b"1e-39"),
        *(b".", b".e1", b"1e", b"1e+", b"9" * 5000, b"0" * 5000 + b"1", b"." + b"9" * 5000),
    ],
    ids=lambda text: text[:16].decode(),
)
def test_reading_odd_literals(text):
    assert_reads_as_rom(text)
