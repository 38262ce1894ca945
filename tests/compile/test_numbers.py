"""The compiler's arithmetic on a Z80, against `zxbasic.arithmetic`, which is tested against the ROM."""

from functools import cache
from itertools import product

import pytest

from tests.arithmetic.operands import EDGES, Operands, outcome, packed_outcome
from tests.compile.bench import Bench
from zxbasic import arithmetic as model
from zxbasic import sysvars as sv
from zxbasic.arithmetic import pack

COUNT = 1500
OPERAND = 0x9000
WORDS = (0, 1, 2, 3, 127, 128, 181, 182, 255, 256, 257, 32767, 32768, 32769, 65534, 65535)


def int_quotient(left, right):
    return model.floor(model.divide(left, right))


def int_remainder(left, right):
    return model.subtract(left, model.multiply(int_quotient(left, right), right))


OPERATORS = {
    "add_numbers": model.add,
    "subtract_numbers": model.subtract,
    "multiply_numbers": model.multiply,
    "divide_numbers": model.divide,
    "int_quotient": int_quotient,
}
COMPARISONS = {"number_less": model.less, "number_greater": model.greater, "number_equal": model.equal}
SIMPLE_FUNCTIONS = {
    "negate_number": model.negate,
    "abs_number": model.absolute,
    "sgn_number": model.sign,
    "int_number": model.floor,
    "not_number": lambda number: not number,
}
SERIES_FUNCTIONS = ("sin", "cos", "tan", "atn", "asn", "acs", "exp", "ln", "sqr")
ROUNDINGS = {
    "round_to_word": (model.round_unsigned, lambda call: call.bc),
    "round_to_byte": (lambda number: model.round_unsigned(number, 255), lambda call: call.a),
    "round_to_signed_byte": (model.round_to_signed_byte, lambda call: -call.a if call.carry else call.a),
}


@cache
def bench_of(label):
    """Each routine is linked alone, so that a missing part would show."""
    return Bench(label)


def number_of(call):
    return bytes((call.a, call.e, call.d, call.c, call.b))


def run(label, number, operand=0, read=number_of):
    """What `read` finds after a routine, or its report."""
    bench = bench_of(label)
    bench.poke(OPERAND, pack(operand))
    bench.poke_word(sv.STKEND, bench.word(sv.STKBOT))
    call = bench.call(label, hl=OPERAND, **dict(zip("aedcb", pack(number), strict=True)))
    assert bench.peek(OPERAND, 5) == pack(operand)
    assert call.iy == sv.ERR_NR
    if call.report is not None:
        return f"report {call.report:d}"
    assert bench.word(sv.STKEND) == bench.word(sv.STKBOT)
    return read(call)


def numbers(seed, count):
    operands = Operands(seed)
    yield from EDGES
    for _ in range(count // 4):
        yield from (operands.number(), operands.floating(-4, 18))
        yield from (operands.between(-300, 300), operands.between(-1, 1))


def pairs(seed):
    operands = Operands(seed)
    yield from product(EDGES, repeat=2)
    for _ in range(COUNT):
        yield operands.pair()
        yield operands.choice((operands.integer, operands.number))(), operands.integer()


def word_pairs(seed):
    operands = Operands(seed)
    yield from product(WORDS, repeat=2)
    for _ in range(COUNT):
        yield abs(operands.integer()), abs(operands.integer())


@pytest.mark.parametrize("label", OPERATORS)
def test_operators(label):
    for pair in pairs(label):
        assert run(label, *pair) == packed_outcome(OPERATORS[label], *pair), pair


@pytest.mark.parametrize("label", COMPARISONS)
def test_comparisons(label):
    for pair in pairs(label):
        assert run(label, *pair, read=lambda call: call.carry) == outcome(COMPARISONS[label], *pair), pair


@pytest.mark.parametrize("label", SIMPLE_FUNCTIONS)
def test_simple_functions(label):
    for number in numbers(label, COUNT):
        assert run(label, number) == packed_outcome(SIMPLE_FUNCTIONS[label], number), number


def test_the_test_for_zero():
    for number in numbers("zero", COUNT // 5):
        assert run("test_number", number, read=lambda call: call.zero) == (not number), number


@pytest.mark.parametrize("label", ROUNDINGS)
def test_rounding_an_operand(label):
    function, read = ROUNDINGS[label]
    for number in numbers(label, COUNT):
        assert run(label, number, read=read) == outcome(function, number), number


@pytest.mark.parametrize("name", SERIES_FUNCTIONS)
def test_series_functions(name):
    for number in numbers(name, COUNT // 5):
        assert run(f"{name}_number", number) == packed_outcome(getattr(model, name), number), number


def test_power():
    operands = Operands("power")
    everyday = [(operands.between(0, 50), operands.between(-30, 30)) for _ in range(COUNT // 5)]
    for pair in (*product((0, 1, -1, 2, 0.5, -65536), EDGES), *everyday):
        assert run("power_numbers", *pair) == packed_outcome(model.power, *pair), pair


def test_next_adds_the_step_and_compares_with_the_limit():
    bench, operands = bench_of("next_number"), Operands("next")

    def step_of_next(value, limit, step):
        value = model.add(value, step)
        return pack(value), (model.less if step < 0 else model.greater)(value, limit)

    for value, step in pairs("next"):
        limit = operands.choice((value, operands.number(), operands.integer()))
        bench.poke(OPERAND, pack(value) + pack(limit) + pack(step))
        call = bench.call("next_number", hl=OPERAND)
        found = f"report {call.report:d}" if call.report else (bench.peek(OPERAND, 5), call.carry)
        assert found == outcome(step_of_next, value, limit, step), (value, limit, step)


def test_number_to_text():
    bench = bench_of("number_to_text")
    near_tens = [
        model.read_number(b"%bE%d" % (digits, power))
        for digits in (b"1", b"9.9999999", b"9.99999995", b"9.99999999", b"1.5", b"1.00000005")
        for power in range(-38, 38)
    ]
    for number in (*numbers("text", 2 * COUNT), *near_tens):
        found = run("number_to_text", number, read=lambda call: (bench.peek(call.de, call.bc), call.carry))
        assert found == (model.format_number(number), model.leftover(number) is not None), number


def test_signed_multiplication():
    bench = bench_of("multiply_signed")
    for (left, right), signs in product(word_pairs("signed"), ((1, 1), (1, -1), (-1, 1), (-1, -1))):
        left, right = (
            (sign * word + 32768) % 65536 - 32768 for sign, word in zip(signs, (left, right), strict=True)
        )
        call = bench.call("multiply_signed", hl=left, de=right)
        expected = left * right & 0xFFFF if -32768 <= left * right <= 32767 else None
        assert (None if call.carry else call.hl) == expected, (left, right)


def test_dividing_words_gives_what_the_rom_would():
    bench = bench_of("divide_words")
    for left, right in word_pairs("divide"):
        call = bench.call("divide_words", hl=left, de=right)
        found = (f"report {call.report:d}",) * 2 if call.report else (call.hl, call.de)
        assert found == (outcome(int_quotient, left, right), outcome(int_remainder, left, right))


def test_rnd_from_every_seed():
    bench = bench_of("rnd_number")
    seed = 0
    bench.poke_word(sv.SEED, seed)
    for _ in range(65536):  # RND visits every seed before it repeats
        seed, value = model.next_random(seed)
        assert (number_of(bench.call("rnd_number")), bench.word(sv.SEED)) == (pack(value), seed)


def test_multiples_of_rnd():
    bench = bench_of("rnd_times")
    for new_seed, factor in word_pairs("rnd"):
        seed = model.functions.previous_seed(new_seed)
        expected = model.multiply(model.next_random(seed)[1], factor)
        bench.poke_word(sv.SEED, seed)
        assert number_of(bench.call("rnd_times", hl=factor)) == pack(expected), (seed, factor)
        bench.poke_word(sv.SEED, seed)
        assert bench.call("int_rnd_times", hl=factor).hl == model.floor(expected), (seed, factor)
