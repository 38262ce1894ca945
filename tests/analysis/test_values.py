"""What the analyses say of a program holds when it is run."""

import random
from itertools import cycle

import pytest

from tests.analysis.programs import JUMPS, LITERALS, program
from zxbasic import Spectrum
from zxbasic.analysis.bounds import ANY_NUMBER
from zxbasic.analysis.constants import constant
from zxbasic.analysis.dataflow import DataFlow
from zxbasic.analysis.flow import ANY_LINE
from zxbasic.analysis.statements import positions
from zxbasic.errors import EvaluationError
from zxbasic.formats import read_listing, tokenise
from zxbasic.language import ast
from zxbasic.language.parser import check_expression


def number(rng, depth):
    if not depth:
        return rng.choice((*LITERALS, "PI", "65535"))
    first, second, string = number(rng, depth - 1), number(rng, depth - 1), text(rng, depth - 1)
    function = rng.choice("- NOT ABS SGN INT SIN COS TAN ASN ACS ATN LN EXP SQR".split())
    operator = rng.choice("+ - * / ^ AND OR = < > <= >= <>".split())
    comparison = f"{string}{rng.choice('= < > <= >= <>'.split())}{text(rng, depth - 1)}"
    forms = [f"{function} {first}", f"{first} {operator} {second}"] * 3
    return f"({rng.choice([*forms, f'LEN {string}', f'CODE {string}', f'VAL {string}', comparison])})"


def text(rng, depth):
    if not depth:
        return rng.choice(('""', '"1"', '"2*3"', '"abc"', '"""7"""'))
    first, value = text(rng, depth - 1), number(rng, depth - 1)
    forms = [f"{first}+{text(rng, depth - 1)}", f"{first} AND {value}", f"STR$ {value}", f"CHR$ {value}"]
    return f"({rng.choice([*forms, f'VAL$ {first}', f'{first}({value})', f'{first}({value} TO 2)'])})"


def test_a_constant_has_the_value_that_a_run_gives_it():
    rng, zx, folded = random.Random(0), Spectrum(), 0
    for _ in range(1500):
        written = number(rng, rng.randint(1, 3))
        value = constant(check_expression(tokenise(written)))
        try:
            expected = zx.evaluate(written)
        except EvaluationError:
            expected = None
        assert value == expected or (value is None and "STR$" in written), written
        folded += value is not None
    assert folded > 800


@pytest.mark.parametrize("seed", range(2 * len(JUMPS)))
def test_every_value_and_every_step_of_a_run_was_foreseen(seed):
    listing = read_listing(program(seed, JUMPS))
    values = DataFlow(listing, follow_all=True)
    indexes = {place: index for index, place in enumerate(positions(values.statements))}
    empty = {index for index, each in enumerate(values.statements) if not each.keyword}
    zx, trail = Spectrum(cycle(("1", "2.5", "-3"))), []

    def check(line, position):
        index = indexes[line, position]
        assert index in values.reached
        following = list(values.successors(trail[-1])) if trail else [index]
        for each in following:  # the tracer is not called for an empty statement
            following += [each + 1] if each in empty else []
        assert index in following
        trail.append(index)
        for name, value in zx.variables.items():
            known = values.value(index, ast.Variable(name))
            if isinstance(value, str):
                assert len(value) <= known.longest and set(value.encode()) <= known.codes, (line, name)
                assert known.listed is None or value.encode() in known.listed, (line, name)
            elif isinstance(value, int | float):
                assert known.low <= value <= known.high and value in (known.listed or [value]), (line, name)
                assert not (known.is_whole and value % 1), (line, name)

    zx.load_contents(listing, "generated")
    zx.tracer = check
    assert zx.run(max_statements=300).statements > 5


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("LET n=INT (RND*6)+1", (1, 6, True)),
        ("LET n=RND*2", (0, 2 * 65535 / 65536, False)),
        ("FOR n=1 TO 10: NEXT n", (2, 11, True)),
        ("FOR i=9 TO 0 STEP -3: LET n=i: NEXT i", (0, 9, True)),
        ("INPUT n: LET n=INT n: IF n<1 OR n>8 THEN RUN", (1, 8, True)),
        ("LET n=0\n20 IF n<31 THEN LET n=n+1: GO TO 20", (31, 32, True)),
        ("LET n=900: GO SUB 99: LET n=7: GO SUB 99", (7, 7, True)),
        ('LET k$=INKEY$: IF k$<"1" OR k$>"4" THEN RUN\n20 LET n=VAL k$', (1, 4, True)),
        ("READ n: DATA 3,5,4", (3, 5, True)),
        ("DEF FN f(x)=x*x: LET n=FN f(3)", (9, 9, True)),
    ],
)
def test_how_much_is_known_of_a_number(lines, expected):
    values = DataFlow(read_listing(f"10 {lines}\n98 NEW\n99 RETURN"), follow_all=True)
    low, high, is_whole, _ = values.value(len(values.statements) - 2, ast.Variable("n"))
    assert (low, high, is_whole) == pytest.approx(expected)


def test_next_and_return_lead_only_where_they_can():
    lines = "10 FOR i=1 TO 2: GO SUB 30: NEXT i: GO SUB 40: NEW\n30 RETURN\n40 RETURN"
    values = DataFlow(read_listing(lines))
    assert [values.successors(index) for index in (2, 5, 6)] == [{1, 3}, {2}, {4}]


def test_nothing_is_known_of_a_program_too_tangled_to_follow(monkeypatch):
    monkeypatch.setattr("zxbasic.analysis.dataflow._MOST_JOINS", 2)
    values = DataFlow(read_listing("10 LET n=20: GO SUB n: NEW\n20 PRINT PEEK n: RETURN"))
    assert (values.computed[1], values.accesses(3)[0].operand) == (ANY_LINE, ANY_NUMBER)
