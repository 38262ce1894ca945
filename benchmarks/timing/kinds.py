"""The micro-programs that the costs are fitted to. Between them they must charge every entry."""

from collections.abc import Iterator
from itertools import product

from benchmarks.timing.micro import Kind

COMPARISONS = ("=", "<>", "<", ">", "<=", ">=")
COLOURS = {"INK": 7, "PAPER": 7, "FLASH": 1, "BRIGHT": 1, "INVERSE": 1, "OVER": 1}
LOW_STACK, HIGH_WORKSPACE = "CLEAR 32000", "DIM z(2000)"
NO_PROMPT = "POKE 23692,0: "  # for "scroll?"


def _each(*bodies: str, **options) -> Iterator[Kind]:
    return (Kind(body, **options) for body in bodies)


def _values(*expressions: str, before: str = "", **options) -> Iterator[Kind]:
    return _each(*(f"LET x={each}" for each in expressions), before=f"LET x=0|{before}", **options)


def _string(name: str, length: int) -> str:
    return f'LET {name}="{{letters{length}}}"'


def statements() -> Iterator[Kind]:
    yield from _each(
        "REM",
        "REM {text30}",
        "",
        "RANDOMIZE ::::",
        "IF 1 THEN ",
        "IF 0 THEN STOP",
        "IF 1 THEN REM",
        "IF 1 THEN IF 0 THEN STOP",
    )
    yield from _each(
        "LET x=1: LET x=2: LET x=3: LET x=4",
        "LET x=\\{32}1\\{32}+\\{32}\\{32}2",
        "LET x=1+2",
        "IF 1 THEN LET x=1",
    )
    yield from _each("POKE 4{digits4},{upto255}", "POKE 40000+{float},{float}", "OUT 254,{upto7}")
    yield from _each("BORDER {upto7}", "RANDOMIZE", "RANDOMIZE {word}", "CLS", "COPY", 'OPEN #4,"s"')
    yield from _each('OPEN #4,"p": CLOSE #4', "BEEP 0,{sign}{upto30}", "BEEP .01,{sign}{upto30}")
    yield from _each("BEEP .001,{upto40}", "BEEP .002,{sign}{upto12}", "BEEP .001,{float30}")
    yield from _each(*(f"{colour} {{upto{most}}}" for colour, most in COLOURS.items()))
    yield from _each("CLEAR", "LET a=1: CLEAR", "RUN {ahead1}", once=True)
    for step in ("", " STEP 1", " STEP 3"):
        yield from _each(f"FOR i=1 TO 1{step}", f"FOR i=1 TO 9{step}: NEXT i", f"FOR i=1 TO 9{step}|NEXT i")
    yield from _each(
        "FOR i=9 TO 1 STEP -1: NEXT i", "FOR i=0 TO 3 STEP {fraction}: NEXT i", "FOR i=1 TO 40|NEXT i"
    )
    yield Kind("FOR i=1 TO 9+{fraction}: NEXT i")
    yield Kind("|".join(f"FOR {name}=1 TO 2" for name in "abcdefghijklmnop"), copies=1, once=True)


def operands() -> Iterator[Kind]:
    yield from _values("1", "{digits9}", "BIN 10101010", "(1)", "(((1)))", "x", "x+x+x", "PI", "RND")
    for name in ("ab", "abcd", "abcdefghij"):
        yield from _values(name, f"{name}+{name}", before=f"LET {name}=1")
        yield Kind(f"LET {name}=1")
    yield from _each("LET {name5}=1", "LET {name3}=1", copies=30, once=True)
    yield Kind("|".join(f"LET {name}=1" for name in "abcdefghijklmnop"), copies=1, once=True)
    for count in (1, 2, 3):
        array, element = (f"a({','.join([each] * count)})" for each in ("9", "{index9}"))
        yield from _values(element, f"{element}+{element}", before=f"DIM {array}")
        yield Kind(f"LET {element}=1", f"DIM {array}")
    yield from _values("a({index250})", "a({index200}+{fraction})", "a({index200}/1)", before="DIM a(250)")
    for size in ("1", "1,1", "1,1,1", "200", "20,20"):
        yield from _each(f"DIM a({size})", f"DIM a$({size})", f"DIM a({size}): DIM b({size})")


def operators() -> Iterator[Kind]:
    for symbol in ("+", "-", "*", "/", *COMPARISONS, " AND ", " OR "):
        yield from _values(f"{{int}}{symbol}{{int}}", f"{{index3}}{symbol}{{index3}}")
        yield from _values(f"{{float}}{symbol}{{operand}}", f"{{operand}}{symbol}{{sign}}{{float}}")
    yield from _values("{word}*{word}", "{word}/256", "{fraction}*{int}", "{int}^2", "{float}^{float3}")
    yield from _values("2^{index15}", "0^2", "{float}^2")
    yield from _values("{float}*(y>{upto3})", "(y={upto3})*{float}", before="LET y=1")
    for name in ("-", "NOT ", "ABS ", "SGN ", "INT "):
        yield from _values(*(name + each for each in ("{int}", "{float}", "-{int}", "-{float}")))
    yield from _values("INT {fraction}", "INT (RND*{int})", "INT ({word}/256)", "INT ({int}/{index10})")


def functions() -> Iterator[Kind]:
    for name in ("SIN", "COS", "TAN"):
        yield from _values(f"{name} {{angle}}", f"{name} {{float}}", f"{name} {{int}}", copies=12)
    for name in ("ASN", "ACS", "ATN", "EXP"):
        yield from _values(f"{name} {{sign}}{{fraction}}", copies=12)
    yield from _values(
        "ATN {float}", "EXP {sign}{float10}", "LN {float}", "LN {int}", "SQR {float}", "SQR {int}"
    )
    yield from _values("SQR {word}", "PEEK 4{digits4}", "IN 65278", 'USR "a"')
    yield from _values("ATTR ({upto21},{upto31})", "POINT ({upto255},{upto175})", "POINT ({float},{float})")
    yield from _values('LEN "a"', 'CODE "a"', "LEN CHR$ {upto255}", "LEN INKEY$", "LEN INKEY$#0")
    yield from _values("LEN INKEY$", keys=("p",))
    for cells in ("        ", "01234567", "ABEHMPSX", "aehmpsxz", "{graphics8}"):
        yield from _values("LEN SCREEN$ (0,{upto7})", before=f'PRINT "{cells}"')
    numbers = ("{digits1}", "{digits2}", "{digits3}", "2{digits4}", ".{digits1}", "{digits2}.{digits3}")
    others = (
        "{digits1}e{index4}",
        "1e{index30}",
        "1e-{index30}",
        "{digits2}e-{index4}",
        "x",
        "x+x*x",
        "{digits2}+{digits2}",
        "      x      ",
    )
    yield from _values(*(f'VAL "{text}"' for text in (*numbers, *others)), 'LEN VAL$ """a"""')
    yield from _values("VAL a$", before='LET a$="{digits3}"')


def zeros() -> Iterator[Kind]:
    yield from _values(*(f"{name} 0" for name in ("SIN", "COS", "TAN", "EXP", "SQR")))


def high_memory() -> Iterator[Kind]:
    before = f"{HIGH_WORKSPACE}|{_string('b$', 250)}"
    yield from _each("LET a$=b$", "LET a$=b$+b$", "DIM a(200)", before=before)


def strings() -> Iterator[Kind]:
    yield from _values(
        'LEN ""', 'LEN "{letters40}"', 'LEN "a""b"', 'LEN ("a" AND {upto1})', 'LEN "abcde"({index5})'
    )
    for length in (1, 20, 250):
        one, two = _string("a$", length), _string("b$", length)
        yield from _values("LEN a$", "LEN (a$+b$)", "LEN (a$+b$+a$)", before=f"{one}|{two}")
        yield from _each("LET a$=b$", "LET a$=b$+b$", 'LET a$=b$+"x"+"y"', 'LET a$=""', before=f"{two}|{one}")
        yield from _each("LET a$=b$: LET b$=a$", "LET a$( TO )=b$", 'LET a$(1)="x"', before=f"{one}|{two}")
        yield from _each('LET a$="x"', "LET a$=b$", before=f"DIM a$({length})|{two}")
        yield Kind("LET a$=a$: DIM b(200)", one)
        yield Kind("|".join(f"LET {name}$=a$" for name in "bcdefghijklmnop"), one, copies=1, once=True)
    for symbol in COMPARISONS:
        yield from _values(
            f'"{{letters1}}"{symbol}"{{letters1}}"', f'""{symbol}"a"', f'"{{text9}}"{symbol}"{{text9}}"'
        )
        yield from _values(f"a${symbol}a$", before=_string("a$", 30))
    parts = ("{index20}", "{index9} TO 1{upto9}", " TO {index20}", "{index20} TO ", " TO ")
    for made in (_string("a$", 20), "DIM a$(20)"):
        yield from _values(*(f"LEN a$({part})" for part in parts), before=made)
        yield from _each(*(f'LET a$({part})="{{text5}}"' for part in parts), before=made)
    rows = ("{index9}", "{index9},{index20}", "{index9},2 TO 5", "{index9})({index20}")
    yield from _values(*(f"LEN a$({row})" for row in rows), before="DIM a$(9,20)")
    yield from _each(*(f'LET a$({row})="x"' for row in rows), before="DIM a$(9,20)")
    yield from _values("LEN a$({index5},{index5})", "LEN a$({index5},2,{index5})", before="DIM a$(5,5,5)")


def variable_searches() -> Iterator[Kind]:
    letters = "abcdefghijklmnop"
    for made in (
        "LET @=1",
        "FOR @=1 TO 2",
        'LET @$="a"',
        "DIM @(1)",
        "LET @b=1",
        "LET @bcdefgh=1",
        "LET z@=1",
        "LET zzzzzz@=1",
    ):
        crowd = "|".join(made.replace("@", letter) for letter in letters)
        yield from _each(
            "LET z=q+q+q",
            "LET zz=1: LET zz=zz+zz",
            "LET zzzzzzz=1",
            'LET z$="": IF z$=z$ THEN REM',
            before=crowd,
        )


def line_searches() -> Iterator[Kind]:
    for count in (0, 30, 150):
        padding = "|".join(["REM {text20}"] * count)
        yield from _each("GO TO {ahead1}", "RESTORE {ahead0}", "GO SUB 5000", before=padding, after="RETURN")
    yield from _each("GO SUB 5000: REM", "GO SUB 5000: GO SUB 5000: GO SUB 5000", after="RETURN")
    yield from _each("GO SUB 5100", "RESTORE 5100", after="REM|" * 100 + "RETURN")
    fillers = (
        "CLS : CLS : CLS : CLS : CLS : CLS",
        "CLS:CLS:CLS:CLS:CLS:CLS",
        "LET {name9}={name9}+{name9}",
        'PRINT "{letters60}"',
        'PRINT "a                              b"',
        "PRINT 1;2;3;4;5;6;7;8",
        "PRINT 12345;23456;34567",
    )
    for filler in fillers:
        yield Kind(f"FOR i=2 TO 1: {filler}: NEXT i")
        yield Kind(f"FOR i=2 TO 1|{filler}|{filler}|{filler}|NEXT i", copies=3)
        yield Kind(f"FOR i=2 TO 1: {filler}: NEXT i: FOR i=1 TO 9: NEXT i", copies=3)
        yield Kind("RESTORE 5000: READ x", after="|".join([filler] * 5 + ["DATA 1"]))
    yield Kind("FOR i=2 TO 1: NEXT j: NEXT k: NEXT l: NEXT m: NEXT i")
    yield Kind("RESTORE 5000: READ x", after="REM|" * 20 + "DATA 1")
    yield from _each("DATA 1", 'DATA 1,2,3,"{text30}"', "DEF FN f()=1", "DEF FN f(a,b)=a*b+1")


def data_and_calls() -> Iterator[Kind]:
    for reading in ("x", "x,x,x,x,x,x", "x: READ x: READ x: READ x", "a(1),a(2),a(3)"):
        for items in ("DATA 1,2,3,4,5,6", "DATA 1|" * 6, "DATA 1: " * 5 + "DATA 1"):
            yield Kind(f"RESTORE 5000: READ {reading}", "DIM a(3)", items)
    yield Kind("RESTORE 5000: READ a$,a$,a$", after='DATA "{text9}","{text9}","{text9}"')
    calls = {
        "f()=1": "f()",
        "f(a)=1": "f(1)",
        "f(a)=a+a+a": "f(1)",
        "f(a)=x+x+x": "f(1)",
        "f(a,b,c)=a+a+a": "f(1,2,3)",
        "f(a,b,c)=c+c+c": "f(1,2,3)",
        "f(a,b,c)=x+x+x": "f(1,2,3)",
        "f(a$)=LEN a$+LEN a$": 'f("a")',
        "f(a$,b)=CODE a$(b)": 'f("a",1)',
    }
    for (definition, call), others in product(
        calls.items(), ("", "DEF FN g()=1|DEF FN h(a)=a|DEF FN i()=1|")
    ):
        yield from _values(f"FN {call}", before=f"{others}DEF FN {definition}")


def printing() -> Iterator[Kind]:
    texts = ("", "a", "{letters10}", "{letters32}", "{graphics12}", "{blocks12}", "\\{16}\\{2}" * 6)
    places = ("\\{22}\\{1}\\{1}" * 4, "a\\{8}" * 6, "\\{6}\\{6}")
    items = [f'"{text}"' for text in (*texts, *places)]
    items += [
        '"a";"b";"c"',
        '"";"";""',
        ";;;;",
        "'''",
        '"a","b",',
        "TAB {upto31}",
        "TAB 0;TAB 0",
        "#2",
        "AT 1,1",
    ]
    items += [f"{colour} {{upto{most}}};{colour} 0" for colour, most in COLOURS.items()]
    items += [
        "CHR$ 16{upto4}",
        "CHR$ 17{upto9}",
        "CHR$ 20{upto9}",
        "CHR$ 24{upto9}",
        "AT {float20},{float30}",
    ]
    yield from _each(*(f"PRINT AT {{upto9}},0;{item};" for item in items), "PRINT ;", 'PRINT "";')
    yield from _each(
        'PRINT AT {upto20},{upto20};"{text9}"', 'PRINT #1;AT 0,0;"{text30}";', 'PRINT #0;AT 1,0;"a";'
    )
    yield from _each(NO_PROMPT + "PRINT", NO_PROMPT + 'PRINT "{text60}"', before="PRINT AT 21,0")
    yield from _each(
        "LPRINT", 'LPRINT "{text30}"', 'LPRINT "";', "INPUT ;", "INPUT AT {upto9},0;", 'INPUT "{text30}"'
    )
    for listed in ("REM", "REM {letters25}", "LET a=1: PRINT AT 1,2;a"):
        yield from _each(
            "PRINT AT 0,0;: LIST 5000", "PRINT AT 0,0;: LIST 5008", after=f"{listed}|" * 9, copies=1
        )
    yield from _each("INPUT x", answer="{digits1}")
    yield from _each("INPUT x", answer="{digits4}")
    for length in (0, 3, 12, 25):
        yield from _each("INPUT a$", "INPUT LINE a$", answer=f"{{letters{length}}}")


def numbers_printed() -> Iterator[Kind]:
    whole = (
        "0",
        "{digits1}",
        "{digits2}",
        "1{digits2}",
        "9{digits2}",
        "{digits4}",
        "3{digits4}",
        "-{digits2}",
    )
    large = ("{digits6}", "{digits8}", "{digits9}", "{digits3}e{index30}", "{digits9}e1{upto9}", "{int}/1")
    mixed = ("{index9}.{digits7}", "{digits2}.{digits2}", "{digits4}.{digits3}", "{digits1}.5", "-{float}")
    small = ("{fraction}", ".0{digits4}", ".000{digits4}", "{digits1}e-{index30}")
    for number in (*whole, *large, *mixed, *small):
        yield Kind(f"PRINT AT 0,0;{number};")
        yield from _values(f"LEN STR$ ({number})")


def drawing() -> Iterator[Kind]:
    yield from _each(
        "PLOT {upto255},{upto175}", "PLOT {float},{float}", "PLOT INK 2;OVER 1;{upto255},{upto175}"
    )
    for reach in (0, 4, 20, 80):
        yield Kind(f"PLOT 128,88: DRAW {{sign}}{{upto{reach}}},{{sign}}{{upto{reach}}}")
    yield from _each(
        "PLOT 0,0: DRAW {upto255},0", "PLOT {upto255},0: DRAW 0,{upto175}", "PLOT 0,0: DRAW {float},{float}"
    )
    yield from _each("PLOT 128,88: DRAW -{float80},{float80}", "PLOT 128,88: DRAW -{float80},-{float80}")
    yield from _each("CIRCLE 128,88,0", "PLOT 0,0: DRAW {upto9},{upto9},0")
    for radius in ("{index4}", "1{upto9}", "4{upto9}", "7{upto9}"):
        yield Kind(f"CIRCLE 12{{upto9}},88,{radius}", copies=3)
    for reach, angle in product(("{index9}", "3{upto9}"), ("{fraction}", "PI", "-2.{digits2}")):
        yield Kind(f"PLOT 128,88: DRAW {{sign}}{reach},{{sign}}{reach},{angle}", copies=3)


def mixtures() -> Iterator[Kind]:
    """The everyday work of programs, for the rates of contention."""
    yield from _values(
        "x+1", "{int}*{int}", "{float}*{operand}", "INT (RND*9)", "a({index9})", before="DIM a(9)"
    )
    yield from _each('PRINT AT {upto20},{upto20};"{text9}"', 'IF INKEY$="a" THEN STOP', "IF q>{int} THEN REM")
    yield from _each("FOR i=1 TO 9: NEXT i", "GO SUB 5000", 'LET a$="{text9}"+"a"', after="RETURN")


FAMILIES = (
    statements,
    operands,
    operators,
    functions,
    zeros,
    high_memory,
    strings,
    variable_searches,
    line_searches,
    data_and_calls,
    printing,
    numbers_printed,
    drawing,
)
