"""Generated code must do just what the closures do, to the byte and to the T-state."""

from itertools import pairwise
from random import Random

import pytest

import zxbasic
from tests.library.machines import spectrum
from zxbasic.runtime.fast.regions import Region

SETUP = (
    'LET a=1: LET b=2.5: LET total=-3: LET m=-65535-1: LET s$="abc": LET u$="": DIM v(4): DIM w(2,3): '
    'DIM t$(2,4): DEF FN f(x)=x/3+b: DEF FN g(x,y)=x-y: DEF FN h(x)=FN f(x)+1: DEF FN c$(x$)=x$+"!"'
)


def number(r, depth=2):
    if not depth or r.random() < 0.15:
        return r.choice("a b total i i m v(2) w(2,3) 0 1 2 3 255 256 65535 .5 2.25 1e9 RND".split())
    x, y = number(r, depth - 1), number(r, depth - 1)
    return r.choice(
        [
            f"({x}{r.choice(['+', '-', '*', '+', '-'])}{y})",
            f"({x}{r.choice(['=', '<>', '<', '>', '<=', '>=', ' AND ', ' OR '])}{y})",
            f"({x}/{r.choice(['2', '3', '8', '.7', '1'])})",
            f"INT ({x}/{r.choice(['2', '7', '256'])})",
            f"({r.choice(['INT', 'ABS', 'SGN', 'NOT', '-', 'ATN'])} {x})",
            f"v(1+({x}>{y}))",
            f"w(1.4,2+SGN {x})",
            f"FN {r.choice('fh')}({x})",
            f"FN g({x},FN g({y},1))",
            f"({text(r, depth - 1)}{r.choice(['=', '<', '>='])}{text(r, 0)})",
            f"{r.choice(['LEN', 'CODE'])} {text(r, depth - 1)}",
            f"PEEK {r.choice([23672, 23621, 23623, 23641, 23618, 22528, 65400])}",
            f"VAL STR$ INT ATN {x}",
        ]
    )


def text(r, depth=1):
    if not depth:
        return r.choice(["s$", "u$", '"ab"', "t$(2)", "t$(1,2 TO 3)", "INKEY$"])
    x = text(r, depth - 1)
    return r.choice([f"({x}+{x})", f"({x} AND {number(r, 1)})", f"FN c$({x})", f"STR$ {number(r, 0)}", x])


def statement(r, line):
    return r.choice(
        [
            f"LET {r.choice(['a', 'b', 'total', 'v(2)', 'w(2,3)', 'v(i/40+.6)'])}=ATN {number(r)}*9",
            f"LET {r.choice(['a', 'total', 'v(2)'])}=SGN {number(r)}*{r.choice([1, 200, 65535])}",
            f"LET z={number(r, 3)}",
            f'LET {r.choice(["s$", "u$", "t$(2)"])}=({text(r)}+"xyz")( TO 3)',
            f"IF {number(r)} THEN LET y=i",
            f"IF {number(r)} THEN GO TO {line + r.choice([10, 20])}",
            f"IF {number(r)} THEN GO TO {line + 10}+10*(i>60)",
            f"GO SUB {r.choice(['900', '910', '900+10*(a>0)'])}",
            f"FOR j={r.choice(['1 TO 3', '2 TO 1', '3 TO 1 STEP -1', '0 TO 1 STEP .5'])}: LET y=j: NEXT j",
            f"PRINT AT i/10,3;INK i>50;{number(r, 1)};{text(r, 0)}",
            f"POKE {r.choice([40000, 65400, 22528, 23672])},i",
            "PLOT i,i: DRAW 3,4",
            r.choice(["CIRCLE 99,99,i/9", "LET z=SQR i+SQR i+ASN (i/200)", "INPUT ;: PRINT #1;STR$ i;v(2)"]),
            "RESTORE : READ y,u$",
            r.choice(["PAUSE 1", "BEEP .001,0", "DIM v(4)", "REM", "DATA 1"]),
        ]
    )


def program(seed):
    r = Random(seed)
    lines = {10: SETUP, 20: 'DATA i*2,"d"', 30: "FOR i=1 TO 150"}
    for line in range(100, 160, 10):
        lines[line] = ": ".join(statement(r, line) for _ in range(r.randrange(1, 4)))
    lines[200] = f"IF i=140 THEN {r.choice(['PRINT 1/0', 'LET a=v(i)', 'RETURN', 'NEXT b', 'CLEAR', 'REM'])}"
    lines |= {210: "NEXT i: STOP", 900: "LET y=a", 910: "IF i>90 THEN RETURN", 920: "RETURN"}
    return "\n".join(f"{line} {body}" for line, body in lines.items())


class Watcher:
    """A front end that notes what it sees, and then does something, every few seconds."""

    has_keys = has_viewer = False

    def __init__(self, zx, seed, act):
        self.zx, self.random, self.act, self.seen = zx, Random(seed), act, []

    def frame(self):
        self.seen.append((self.zx.seconds, bytes(self.zx.memory)))
        self.act(self.zx, self.random)
        return self.random.randrange(30, 200)


def outcome(listing, closures_only, act=None, seed=0, **limits):
    zx = spectrum(listing)
    watcher = Watcher(zx, seed, act)
    if act:
        zx.attach(watcher)
    if closures_only:
        zx.tracer = lambda line, statement: False
    return zx.run(**limits), zx.position, bytes(zx.memory), watcher.seen


def assert_same_on_each_tier(listing, **options):
    generated, closures = outcome(listing, False, **options), outcome(listing, True, **options)
    assert generated[:2] == closures[:2], listing
    is_same = generated == closures  # pytest would take long to show how so many bytes differ
    assert is_same, listing


@pytest.mark.parametrize("first_seed", range(0, 120, 20))
def test_random_loops(first_seed, regions_run):
    for seed in range(first_seed, first_seed + 20):
        listing = program(seed)
        assert_same_on_each_tier(listing)
    assert len(set(regions_run)) >= 10


@pytest.mark.parametrize(
    "listing",
    [
        "10 LET n=0\n20 LET n=n+1: GO SUB 20",
        "10 LET n=65000\n20 LET n=n+1: IF n<66000 THEN GO TO 20",
        "10 LET n=-65000\n20 LET n=n-1: LET k=5-n: LET c=n<-3: IF n>-65540 THEN IF k<>5 THEN GO TO 20",
        "10 FOR i=1 TO 900: NEXT i: FOR i=5 TO 2000 STEP 2: NEXT i:",
        "10 FOR i=1 TO 900: IF i<900 THEN NEXT i",
        '10 LET a$="a": FOR i=1 TO 900: POKE 23764,97+(i>800): NEXT i: IF a$="a" THEN GO TO 10',
        '10 FOR i=1 TO 900: LET a$="x": IF i>700 THEN LET b=1: LET c$=a$\n20 NEXT i',
        "10 FOR i=1 TO 500: NEXT i: POKE 65400,PEEK 65400+1: IF PEEK 65400<90 THEN RUN",
        "10 FOR i=1 TO 900: IF i=800 THEN POKE 23618,30: POKE 23620,0\n20 NEXT i\n30 PRINT i",
        "10 FOR i=1 TO 900: IF i=800 THEN PAUSE 0\n20 NEXT i",
        "10 DIM a(700): FOR i=1 TO 900: LET a(i)=i/4*3-1: NEXT i",
        "10 LET t=0: FOR i=900 TO -900 STEP -7: IF i>5 THEN LET t=t+INT (i/8)\n20 LET u=1/(i+3): NEXT i",
        "10 FOR s=2 TO 5: FOR i=1 TO 300 STEP INT (s/2)+(s=3)/2: LET t=-i*2: NEXT i: NEXT s",
        "10 FOR m=1 TO 4: FOR i=m*15000 TO m*15000+300: LET t=i+i: LET u=i/2*3: NEXT i: NEXT m",
        "10 FOR i=65000 TO 65535: LET t=i/2+i/2: NEXT i: FOR i=-65000 TO -65535 STEP -1: LET t=i-1: NEXT i",
        "10 FOR i=1 TO 900: LET a=RND*6+1: LET b=INT (RND*300)-150: LET c=(RND-RND)*(i>9)/4: NEXT i",
        "10 FOR i=1 TO 400: LET a=(i-200)/4*2+100: LET b=INT ((200-i)/2): LET c=a/8-a/8: NEXT i",
        "5 GO TO 20\n10 LET t=1: RETURN\n20 FOR i=1 TO 900: POKE 23780,i/99: GO SUB 10: PLOT t,i/9: NEXT i",
        "10 LET a=1\n20 LET b=1.1: LET a=a*b: GO TO 20",
        "10 FOR i=65000 TO 66000: LET a=PEEK i: NEXT i",
        "10 DEF FN p(a)=PEEK a: LET t=0: FOR i=1 TO 900: LET t=t+FN p(23564): NEXT i",
    ],
)
def test_awkward_loops(listing, regions_run):
    assert_same_on_each_tier(listing)
    assert regions_run


@pytest.mark.parametrize("limits", [{"max_statements": 5001}, {"max_seconds": 17.3}])
def test_limits_are_exact(limits, regions_run):
    listing = "10 LET k=0\n20 LET k=k+1: GO SUB 40\n30 GO TO 20\n40 RETURN"
    assert_same_on_each_tier(listing, **limits)
    assert regions_run


def press_keys(zx, r):
    zx.hold(*r.sample("aq1", r.randrange(2)))


def press_break(zx, r):
    if zx.seconds > 15:
        zx.press_break()


def delete_variables(zx, r):
    for name in ("k", "v()"):
        zx.variables.pop(name, None)


@pytest.mark.parametrize("act", [press_keys, press_break])
def test_random_loops_under_a_front_end_and_a_limit(act, regions_run):
    for seed in range(200, 220):
        assert_same_on_each_tier(program(seed), act=act, seed=seed, max_seconds=10 + seed % 17 * 1.7)
    assert len(set(regions_run)) >= 10


SLOW_LINES = [
    "LET a=SQR k+SQR k+SQR k+SQR k: LET a=SQR k+SQR k+SQR k: IF INKEY$<>'' THEN LET k=k+1",
    "LET a=ATN k+ATN k+ATN k: IF ASN (1/k)+ACS (1/k)+ASN (1/k) THEN LET a=LN k+LN k: GO SUB 90: GO SUB 90",
    "IF a$+a$+a$+a$=a$ THEN STOP\n30 IF a$=a$ THEN LET a=LEN (a$+a$+a$): LET a=k",
    "CIRCLE 128,88,40: DRAW 9,9,2: LET a=k",
    "PRINT AT 0,0;a$( TO 600);k;v(1): LET a=k",
    "LET a=VAL b$+k: READ a: RESTORE : LET v(2)=FN r(3)+v(1)",
]


@pytest.mark.parametrize("act", [press_keys, press_break, delete_variables])
@pytest.mark.parametrize("line", SLOW_LINES)
def test_slow_statements_end_and_are_seen_when_they_would_be(line, act, regions_run):
    listing = f"""1 DEF FN r(n)=FN s(n)+FN s(k): DEF FN s(n)=SQR n: DATA SQR k
10 LET k=2: DIM v(2): DIM a$(3000): LET b$='k^k': FOR i=1 TO 1e9
20 {line}
40 NEXT i
90 LET a=ASN (1/k)+ASN (1/k): RETURN""".replace("'", '"')
    for seed in range(2):

        def act_later(zx, r, seed=seed):
            if zx.seconds > 200 + seed:
                act(zx, r)

        assert_same_on_each_tier(listing, act=act_later, seed=seed, max_seconds=220.3)
    assert regions_run


@pytest.mark.parametrize("first_deep", [150, 400])
def test_a_limit_inside_deep_calls(first_deep, regions_run):
    calls = ": ".join(f"DEF FN {name}(x)=SQR x+FN {inner}(x)" for name, inner in pairwise("abcdefgh"))
    listing = f"""1 {calls}: DEF FN h(x)=x: DIM t$(2,7): LET t$(1)="1": LET t$(2)=CHR$ 168+"a(2)"
10 FOR i=1 TO 1e9: LET z=VAL t$(1+(i>={first_deep})): NEXT i"""
    for seconds in (90, 90.2, 90.4, 90.6, 90.8):
        assert_same_on_each_tier(listing, max_seconds=seconds)
    assert regions_run


def test_a_new_command_does_not_return_into_the_last_one(regions_run):
    zx = zxbasic.Spectrum()
    zx.enter("10 RETURN")
    zx.enter("LET a=0: FOR i=1 TO 900: GO SUB 10: LET a=a+1: NEXT i")
    zx.enter("LET b=0: FOR i=1 TO 900: GO SUB 10: LET b=b+2: NEXT i")
    assert (zx.variables["a"], zx.variables["b"]) == (900, 1800)
    assert regions_run


@pytest.mark.parametrize("late", ['CHR$ 168+"f(400)"', 'CHR$ 192+"40000"'])
def test_a_hot_statement_stops_inside_what_it_first_meets_at_the_limit(late, regions_run):
    """The 200th turn is the first to recurse, or to call code that never returns."""
    listing = (
        '10 DEF FN f(n)=VAL (("0" AND n=0)+(CHR$ 168+"f(n-1)+1" AND n>0)): POKE 40000,24: POKE 40001,254\n'
        f'20 DIM a$(2,9): LET a$(1)="1": LET a$(2)={late}\n'
        "30 FOR i=1 TO 200: LET t=VAL a$(1+(i=200)): NEXT i"
    )
    before = outcome(listing, True, max_statements=405)[0].seconds
    assert outcome(listing, True, max_seconds=before + 1)[0].status == "limit"
    assert_same_on_each_tier(listing, max_seconds=before + 1)
    assert regions_run


@pytest.mark.parametrize("first_seed", [0, 20])
def test_printing_at_a_place(first_seed, regions_run):
    """Generated code must print as the closures do, whatever the colours, font and channel."""
    colours = ["", "", "INK 2;", "PAPER 5;INK 1;", "BRIGHT 1;", "FLASH 0;INK 9;", "OVER 1;", "INK i/20;"]
    texts = ['" "', '"x"', r'"\a"', r'"\::"', r'"a \::"', r'"\b\c"', '""', '"a long row of text"']
    changes = ["REM"] * 6 + ["INK 8", "OVER 1", "PAPER 9", 'OPEN #2,"k"', 'OPEN #2,"p"', "POKE 23659,4"]
    changes += ["POKE 23675,132: POKE 23676,92", "POKE 23607,90", "POKE 23607,200", "POKE 23607,64"]
    for seed in range(first_seed, first_seed + 20):
        r = Random(seed)
        prints = ": ".join(
            f"PRINT AT {r.choice(['i/7', '7', '21', 'RND*21'])},{r.choice(['i/5', '0', '31', 'RND*31'])};"
            f"{r.choice(colours)}{r.choice(texts)}{r.choice(['', '', ';', ';i', ';AT 1,1;CHR$ 203;'])}"
            ": LET t=t+PEEK 23611+PEEK 23684+PEEK 23685+PEEK 23688+PEEK 23689+PEEK 23695"
            for _ in range(3)
        )
        listing = (
            f"10 LET t=0: FOR i=1 TO 170: POKE 23692,9: {prints}: IF i=90 THEN {r.choice(changes)}\n20 NEXT i"
        )
        assert_same_on_each_tier(listing, act=(lambda zx, r: None) if seed % 2 else None)
    assert len(set(regions_run)) >= 10


@pytest.mark.parametrize(
    ("listing", "lines"),
    [
        ("10 FOR i=1 TO 90: LET a=i: NEXT i", set()),
        ("10 FOR i=1 TO 90: LET a=i: NEXT i\n20 FOR i=1 TO 900: LET a=i: NEXT i", {20}),
        ("10 FOR i=1 TO 30: FOR j=1 TO 90: LET a=i: NEXT j: NEXT i", {10}),
        ("10 FOR i=1 TO 30: LET j=0\n20 LET j=j+1: IF j<9 THEN GO TO 20\n30 NEXT i", {10, 20, 30}),
        ("10 LET n=0: FOR i=0 TO 1: LET n=n+1: LET i=n>900: NEXT i", {10}),
    ],
)
def test_short_loops_get_no_code(listing, lines, monkeypatch):
    written, write = set(), Region.__init__
    monkeypatch.setattr(Region, "__init__", lambda *given: written.update(given[1]) or write(*given))
    zxbasic.run(listing)
    assert {statement.line.number for statement in written} == lines
