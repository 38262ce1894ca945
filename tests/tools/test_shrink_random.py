"""Generated programs do the same after shrinking. They are dense in all that could go wrong."""

import random
from itertools import repeat

import pytest

from benchmarks.shrinking import behaviour
from zxbasic import Spectrum
from zxbasic.formats import read_listing
from zxbasic.language import ast
from zxbasic.tools.flow import Flow, statements_of
from zxbasic.tools.shrink import Options, shrink
from zxbasic.tools.shrink.report import line_lengths
from zxbasic.tools.shrink.trial import by_position
from zxbasic.tools.shrink.values import Values

NAMES = ("a", "b", "count", "hi score", "x1")
LITERALS = (
    "0",
    "1",
    "2",
    "3",
    "7",
    "34",
    "58",
    "65",
    "203",
    "1000",
    "65536",
    ".5",
    "0.1",
    "2.0",
    "1e2",
    "BIN 101",
)


def expression(rng, depth=2):
    if not depth or rng.random() < 0.3:
        return rng.choice(rng.choice((NAMES, LITERALS, LITERALS)))
    first, second = expression(rng, depth - 1), expression(rng, depth - 1)
    operator = rng.choice(("+", "-", "*", "=", "<", " AND ", " OR "))
    forms = [f"{first}{operator}{second}"] * 6 + [f"({first})", f"NOT {first}", f"-{first}", f"FN f({first})"]
    return rng.choice([*forms, f"INT ({first}/3)", f"LEN STR$ ({first})", 'VAL "x1+1"', f"ABS ({first})^2"])


def statement(rng, risks):
    line, loop, name = rng.randrange(20, 330, 5), rng.choice("ij"), rng.choice(NAMES)
    value = expression(rng)
    choices = [
        *[f'PRINT {value};" ";'] * 4,
        *[f"LET {name}={value}", f"IF {value} THEN", f"NEXT {loop}"] * 2,
        f"FOR {loop}={rng.randrange(4)} TO {rng.randrange(4)} STEP {rng.choice((1, 1, -1))}",
        f"IF RND<.6 THEN GO TO {line}",
        f"GO TO {line}" if rng.random() < 0.3 else "",
        rng.choice(("GO SUB 300", "GO SUB 305", f"GO SUB {line}")),
        rng.choice((f"READ {name}", f"RESTORE {line}", f"DATA {value},{expression(rng)}")),
        rng.choice(("REM a: b", f"DEF FN f(a)={expression(rng, 1).replace('FN f', '')}")),
        *(risk.format(line=line, loop=loop, name=name) for risk in risks),
    ]
    return rng.choice(choices)


RISKS = (
    "GO TO {line}+10*INT (RND*3)",
    "LET t={line}: GO SUB t+5*{loop}",
    "RESTORE {line}+{loop}*10",
    "INPUT {name}",
    'LET a$="count": PRINT VAL a$',
    "PRINT PEEK (23755+{line}+{loop})",
    "PRINT PEEK (22528+{loop})",
    "PRINT PEEK 23621;PEEK 23623",
    "POKE 23618,{line}-INT ({line}/256)*256: POKE 23620,1",
    "RUN {line}",
)


def program(seed, risks=RISKS):
    rng = random.Random(seed)
    risks = rng.sample(risks, rng.randrange(2))
    lines = {5: ": ".join(f"LET {name}=2" for name in NAMES), 10: "FOR i=1 TO 3: FOR j=0 TO 1"}
    for number in range(20, 320, 10):
        parts = [statement(rng, risks) for _ in range(rng.randint(1, 3))]
        lines[number] = ": ".join(parts).replace("THEN: ", "THEN ").strip() or "REM"
    lines |= {
        295: "GO TO 20",
        325: "RETURN",
        330: "DATA " + "1,2,3," * 9 + "4: NEXT i: NEXT j: DEF FN f(a)=a+count",
    }
    return read_listing("\n".join(f"{number} {text}" for number, text in sorted(lines.items())))


@pytest.mark.parametrize("seed", range(40))
def test_a_generated_program_does_the_same(seed):
    old = program(seed)
    expected = behaviour(old, 300)
    for options in (Options(numbers=True), Options(width=40)):
        result = shrink(old, options)
        assert behaviour(result.new, 300) == expected
        assert result.new != old or result.reasons[0].startswith("nothing was changed")


@pytest.mark.parametrize("seed", range(100, 115))
def test_every_value_in_a_run_is_within_its_bounds(seed):
    listing = program(seed, RISKS[:4])
    flow = Flow(statements_of(listing.program))
    values = Values(flow, [])
    indexes = {place: index for index, place in enumerate(by_position(listing.program))}
    zx = Spectrum(repeat("1"))

    def check(line, position):
        index = indexes[line, position]
        assert index in flow.reachable
        for name, value in zx.variables.items():
            low, high = values.at(index, ast.Variable(name))
            assert low <= value <= high, (line, position, name)

    zx.load_contents(listing, "generated")
    zx.tracer = check
    assert zx.run(max_statements=300).statements > 5


def test_packing_splits_a_line_only_where_no_if_governs():
    old = read_listing('10 PRINT "one": PRINT "two": IF 0 THEN PRINT "three": PRINT "four"')
    assert line_lengths(shrink(old, Options(width=14)).new.program) == [(1, 14), (2, 20)]
