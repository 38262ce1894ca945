"""Seeded random programs for the places where compiled code is most likely to part from the ROM.

The grammar is that of `tests.conformance.generator`, with more rules. Values come from READ and from loops,
so that a compiler can prove some of their ranges and must test the others as it runs.
"""

from random import Random

from tests.conformance import generator

PROLOGUE = (
    *generator.PROLOGUE,
    "READ p,q,r: DATA {limit},{limit},{small}: LET w={small}: LET w$=s$: LET n=0: DIM e(8): LET k={1..3}",
    "DEF FN h(p,b)=p*b-FN f(q): DEF FN r()=INT (RND*10): DEF FN l(s$)=LEN s$+CODE s$: DEF FN e$()=w$+u$",
    "FOR i=1 TO 2: FOR j=1 TO 2: NEXT j: NEXT i",
    "FOR o=1 TO 2",  # only statements in a loop are given quick paths
)

RULES = generator.RULES | {
    # Whole numbers, at the ends of a byte, of a word, and of the ROM's short form
    "limit": (
        *("65535", "-65535", "65534", "65536", "32767", "32768", "-32768", "-32769", "255", "256", "257"),
        *("-255", "-256", "127", "128", "-1", "0", "1", "2", "-65535-1", "6/2", ".5", "-.5", "{-300..300}"),
    ),
    "small": ("{0..9}", "{1..4}", "{-9..9}", "{0..255}", "{1..9}/1", "{0..30}/4"),
    "whole": (
        *("{counted}", "({limit})", "{counted}", "({whole}+{whole})", "({whole}-{whole})", "(-{whole})"),
        *("({whole}*{whole})", "{whole}+{0..2}", "{whole}-{0..2}", "{whole}*{factor}", "INT {whole}"),
        *("ABS {whole}", "SGN {whole}", "INT ({whole}/{divisor})", "({whole}{relation}{whole})"),
        *("({whole} AND {whole})", "({whole} OR {whole})", "(NOT {whole})", "INT (RND*{whole})"),
        *("({whole}/{divisor})", "{remainder}", "PEEK {0..16383}", "CODE s$", "LEN w$", "INT ({whole}+.5)"),
    ),
    "counted": ("p", "q", "r", "w", "i", "j", "k", "e({1..8})", "e(k)", "m(2,k)"),
    "kept": ("p", "q", "r", "w", "e({1..8})", "e(k)", "m(2,k)", "total"),
    "factor": ("2", "3", "8", "32", "255", "256", "257", "-1", "-256", "0", "1"),
    "divisor": ("2", "3", "7", "8", "10", "256", "-2", "-3", "1", "65535", "k", "{1..300}"),
    "remainder": ("(p-INT (p/7)*7)", "(i-256*INT (i/256))", "(q-INT (q/k)*k)", "(w/2=INT (w/2))"),
    "zero": ("0", "w-w", "-{zero}", "{zero}*-1", "-1*{zero}", "INT -{zero}", "p*0", "(-65535-1)", "-p+p"),
    "bounds": (
        *("1 TO {0..4}", "{0..3} TO {-1..1} STEP -1", "65533 TO 65537", "-65531 TO -65534 STEP -1"),
        *("253 TO 258", "32765 TO 32770", "-32766 TO -32770 STEP -1", "0 TO 65535 STEP 21845", "-2 TO 2"),
        *(
            "0 TO 1 STEP .25",
            "k TO k+2",
            "1 TO 4/2",
            "6/2 TO 5",
            "1 TO 2.5",
            "3 TO 1 STEP -k",
            "1 TO 9 STEP k",
        ),
        *("0 TO 70000 STEP 32768", "0 TO -65535 STEP -32768", "255 TO 0 STEP -85", "0 TO 255 STEP 85"),
    ),
    "use": (
        *("LET {kept}={whole}", 'PRINT {whole};" ";', "LET {kept}={whole}", "LET a=a/2+{whole}"),
        *("LET w$=STR$ ({whole})", "LET w=w+{counted}", "POKE 65368+{0..7},{whole}>{whole}"),
    ),
    # Each of these gives a report for some values, and not for others
    "risk": (
        *("1/{whole}", "e({whole})", "m({whole},{whole})", "SQR {whole}", "LN {whole}", "PEEK {whole}"),
        *("CODE CHR$ {whole}", "CODE s$({whole})", "LEN s$({whole} TO {whole})", "missing", "z({whole})"),
        *("1e38*{whole}", "{whole}^{whole}", "POINT ({whole},{whole})", "VAL w$", "FN z({whole})", "LEN z$"),
        *(
            "e(1,1)",
            "m(1)",
            "LEN t$({whole})",
            "ASN {whole}",
            "USR w$",
            "FN f(1,2)",
            "EXP {whole}",
            "1e38/.1",
        ),
    ),
    "risky": ("{risk}", "RND+{risk}*RND", "{risk}+{risk}", "FN f({risk})", "(0 AND {risk})", "e(k)+{risk}"),
    "fault": (
        *("LET {kept}={risky}", "LET fresh={risky}", "LET e({risky})={risky}", "PRINT RND;{risky};RND"),
        *("PRINT AT {whole},{whole};1", "PRINT INK {whole};TAB {whole};1", "PLOT {whole},{whole}", "RETURN"),
        *("PLOT 9,9: DRAW {whole},{whole}", "POKE 65400,{whole}", "BORDER {whole}", "IF {risky} THEN STOP"),
        *("FOR x={risky} TO {risky}", "NEXT w", "NEXT z", "READ a,w$,b", "DIM z({whole})", "PAPER {whole}"),
        *('LET s$({whole})="x"', "RANDOMIZE 1+{whole}", "GO TO 9000+{whole}", "RESTORE {whole}: READ w"),
        *("FOR y=1 TO 0", 'LET t$({whole},2 TO {whole})="xyz"', "CIRCLE 20,20,{whole}", "BEEP .001,{whole}"),
    ),
    "target": (
        *("{line}", "{line}+10*k", "{line}+k", "100+10*INT (RND*12)", 'VAL "{line}"', "{line}+.5*k"),
        *("({line} AND k=1)+({line} AND k<>1)", "FN r()*10+90", "{line}*(n>5)+{line}*(n<=5)"),
    ),
    "line": ("{7..24}0", "{65..250}"),
    "formula": (
        "p+1",
        "e(k)*2",
        r"\{FN}f(i)",
        r"\{LEN}s$",
        r"\{RND}",
        "i*j",
        "total",
        r"\{VAL}u$",
        "{0..99}",
    ),
    "name": ("c", "d", "x", "Z", "cd", "C D", "a long one", "o2", "total"),
    "restart": ("RUN", "CLEAR: GO TO 10", "CLEAR {28000..65000}: RUN", "GO TO 10"),
    "observed": (
        "{23621..23624}",
        "{23635..23640}",
        "{23670..23671}",
        "{23677..23678}",
        "{23684..23697}",
        "23659",
    ),
    "setting": (
        *(
            "23606,{0..16}",
            "23607,{59..61}",
            "23692,{1..255}",
            "23693,{0..255}",
            "23694,{0..255}",
            "23624,{0..255}",
        ),
        *(
            "23697,{0..255}",
            "23670,k",
            "23677,{0..99}",
            "23678,k",
            "23658,8",
            "23675,{0..88}",
            "23659,{2..4}",
        ),
        *("23688,{2..33}", "23689,{5..24}", "23695,k", "23618,{20..24}*10: POKE 23619,0: POKE 23620,1"),
    ),
    "row": ("{0..21}", "k", "k*{1..7}", "{1..20}+.5", "INT (RND*22)", "21-k", "-k", "RND*21", "{0..60}/3"),
    "column": ("{0..31}", "k", "k*{1..9}", "o+{1..28}+.4", "INT (RND*32)", "31-o", "-o", "LEN u$"),
    "index": ("k", "{1..4}", "i", "j", "k+{0..1}", "LEN u$", "{1..6}/2", "1+INT (RND*3)"),
    "slice": ("{index}", "{index} TO {index}", " TO {index}", "{index} TO ", " TO ", "{index} TO 0"),
    "place": ("w$", "s$", "s$({slice})", "t$(k)", "t$(k,{slice})", "t$(k)({slice})", "f$", "f$({slice})"),
    "piece": (
        *(
            '"{word}"',
            "{place}",
            "{place}",
            "{piece}+{piece}",
            '({piece}+"wxyz")({slice})',
            "CHR$ (64+{index})",
        ),
        *(
            "({piece} AND {index}>1)",
            "STR$ {counted}",
            "FN e$()",
            'FN g$({piece}+"pqrs",k)',
            '"abcdef"({slice})',
        ),
        *("INKEY$", "SCREEN$ (0,{index})", 'VAL$ "s$"'),
    ),
}

_LOOP = "FOR i={bounds}: {use}: {use}: NEXT i"
_COUNTED = "LET n=n+1: IF n<150 THEN "

THEMES = {
    "overflow": (
        *("{use}", "{use}: {use}", _LOOP, "IF {whole}{relation}{whole} THEN {use}", "LET {kept}={limit}"),
        *(
            "FOR j=1 TO 18: LET w=w*2+{-1..1}: LET e(k)=e(k)-w: NEXT j",
            "FOR j=1 TO 4: LET p=p+{-1..1}: NEXT j",
        ),
    ),
    "zeros": (
        *("LET {kept}={zero}", "LET {kept}=-65535-1", "LET {kept}=-32768*2", "LET {kept}=-65535: LET w=w-1"),
        *(
            "PRINT {zero};SGN ({zero});{zero}=0;{zero}<{whole}",
            "IF {zero} THEN {use}",
            "{use}",
            "{use}",
            _LOOP,
        ),
        "LET {kept}=INT ({limit}-.5)",
        "LET n=0: FOR i=-65533 TO -65538 STEP -1: {use}: LET n=n+1: IF n<9 THEN NEXT i",
    ),
    "loops": tuple(
        _COUNTED + text
        for text in (
            *("FOR {counter}={bounds}: {use}", "{use}: NEXT {counter}", "NEXT {counter}: {use}", _LOOP),
            *("IF RND<.4 THEN GO TO {line}", "LET {counter}={whole}", "LET {counter}={counter}+.5"),
            *("FOR i=1 TO 3: FOR j=i TO 2: {use}: NEXT j: NEXT i", "FOR i=1 TO 5: IF i<3 THEN NEXT i"),
            *("FOR i=1 TO 2: FOR j=1 TO 2: {use}: NEXT i: NEXT j", "IF RND<.3 THEN GO SUB {line}"),
            *("IF RND<.05 THEN RETURN", "FOR i=1 TO {0..9}: NEXT i", "READ i: RESTORE"),
        )
    ),
    "errors": ("{fault}", "{use}: {fault}: {use}", "FOR i=1 TO 3: {fault}: NEXT i", "LET {kept}={small}"),
    "jumps": tuple(
        _COUNTED + text
        for text in (
            *("GO TO {target}", "GO SUB {target}: {use}", "{use}: IF RND<.2 THEN RETURN", "{use}"),
            *("RESTORE {target}: READ {kept}", "DATA {whole},{limit}", "LET k=1+INT (RND*3)", "{use}"),
        )
    ),
    "evaluation": (
        *('LET {kept}=VAL "{formula}"', 'LET w$="{formula}": FOR i=1 TO 2: LET p=p+VAL w$: NEXT i', "{use}"),
        *("INPUT {kept}", "FOR j=1 TO 2: INPUT (j);{kept}: {use}: NEXT j", "INPUT w$: PRINT VAL w$", _LOOP),
        *("LET {kept}=FN h({whole},{whole})", "PRINT FN h(FN h(i,2),FN r());FN l({piece})", "LET b={whole}"),
        *("RESTORE 900: READ {kept},{kept}", "LET {kept}=FN f(FN f({whole}))+FN l(FN e$())"),
    ),
    "arrays": (
        *("DIM e(8+{index})", "DIM m(2+k,{3..40})", "DIM t$({3..5},4+{index})", "DIM w$({index})", "{use}"),
        *("LET w$=w$+s$", "LET longer name{0..3}={whole}", "FOR b=1 TO 2: LET e(b)=w: NEXT b"),
        *(
            "FOR i=1 TO 8: LET e(i)=e(9-i)+{whole}: NEXT i",
            "LET m({1..2},k)=e({index})",
            "DIM z(2,k,2): LET z(2,k,1)=w",
        ),
        *(
            "LET e(1+(e(1)>0))={whole}",
            'LET t$(k)=STR$ m(1,k)+"."',
            "PRINT e({index});m(2,k);t$(k)",
            "DIM v({3..900})",
        ),
    ),
    "slices": (
        *("LET {place}={piece}", "LET {place}={piece}", "FOR i=1 TO 3: LET {place}={piece}: NEXT i"),
        *("PRINT {piece};{piece}", "IF {piece}{relation}{piece} THEN LET n=n+1", "LET s$=s$(2 TO )+s$(1)"),
        *(
            "LET w=CODE ({piece})+LEN ({piece})",
            'LET s$="abcdef"+w$',
            "LET k=1+INT (RND*3)",
            "LET w$=w$+{piece}",
        ),
    ),
    "tapes": (
        *(
            'SAVE "e" DATA e(): LET e(1)={whole}: LOAD "" DATA e()',
            'SAVE "m" DATA m(): LOAD "m" DATA z()',
            _LOOP,
        ),
        *(
            'SAVE "t" DATA t$(): DIM t$(9,9): LOAD "" DATA t$()',
            'SAVE "e" DATA e(): VERIFY "" DATA e()',
            "{use}",
        ),
        *('SAVE "c" CODE USR "a",8: LOAD "" CODE USR "b"', 'SAVE "s" SCREEN$: CLS: LOAD "" SCREEN$', "{use}"),
    ),
    "lifetimes": (
        *("LET {name}={whole}", "LET {name}={whole}", "IF o=2 THEN LET p={whole}: LET {name}=p", "{use}"),
        *("FOR c={bounds}: LET {name}=c: NEXT c", "DIM c({index})", 'LET c$="{word}"', "DIM c$({index})"),
        *(
            "IF RND<.1 THEN PRINT {name}",
            "READ {name}: RESTORE",
            "INPUT {name}",
            "GO SUB 920",
            "DIM d$({index})",
        ),
        "IF RND<.2 THEN LET d$=s$+s$: FOR d=1 TO k: NEXT d",
        "IF PEEK 65400<2 THEN POKE 65400,PEEK 65400+1: {restart}",
    ),
    "own memory": (
        *(
            "LET w=PEEK (PEEK 23627+256*PEEK 23628+{0..200})",
            "POKE PEEK 23627+256*PEEK 23628+{3..4},{0..127}",
        ),
        *(
            "LET w=PEEK (23755+{0..300})",
            "LET w=PEEK {observed}",
            "LET w=PEEK ({observed}+k-k)",
            "{use}",
            "{use}",
        ),
        *("POKE {setting}", "POKE {setting}", "PRINT {items}{end}", "PLOT {pen}i,k: DRAW 9,{0..9}", "CLS"),
        *(
            "POKE 30000+k*{0..9999},i: LET w=PEEK (30000+k*{0..9999})",
            "POKE 22528+{0..700}+k,o: LET p=ATTR (k,i)",
        ),
        "LET w=PEEK 23641+256*PEEK 23642-PEEK 23627-256*PEEK 23628",
    ),
    "output": (
        *(
            "PRINT AT {row},{column};{pen}{piece};{end}",
            "PRINT {pen}{whole}{end}",
            "{colour}",
            "BORDER k+{0..4}",
        ),
        *("PRINT TAB {column}+{0..40};{number}{end}", "PRINT #k-1;{piece};", "INK k+{0..6}: PAPER {row}/3"),
        *(
            "PLOT {pen}{column}*8,{row}*8",
            "PLOT 128,88: DRAW {pen}{small}/4,{small}/4",
            "BEEP k/999,{small}/4",
        ),
        *("CIRCLE {pen}128+k,88,{row}", "LET w=ATTR ({row},{column})+POINT ({column},{row})", "{use}"),
        *(
            "LET w$=SCREEN$ ({row},{column})",
            'IF SCREEN$ ({row},{column})=" " THEN {use}',
            "LPRINT {piece};k",
        ),
    ),
    "machine code": (
        *(
            'RESTORE 910: FOR i=0 TO 7: READ w: POKE USR "u"+i,w: NEXT i: LET {kept}=USR USR "u"',
            "{use}",
            _LOOP,
        ),
        *('POKE USR "t",201: FOR j=1 TO 3: LET p=p+USR USR "t": NEXT j', "RANDOMIZE USR 3582: RANDOMIZE 1"),
        *('POKE USR "s",201: PRINT {whole};USR USR "s";{whole}', "POKE 23692,255", "POKE 23693,{0..255}"),
    ),
}
EPILOGUE = "890 NEXT o\n900 DATA {formula},{whole}: STOP\n910 DATA 62,42,215,1,{0..255},{0..255},0,201\n"
EPILOGUE += "920 FOR d=1 TO 2: LET {name}=d+o: IF d<k THEN NEXT d\n930 RETURN\n"


def program(theme, seed, lines=16):
    """A listing, and answers for its INPUTs, which are expressions.

    With an odd seed, a CLEAR leaves room for only part of the code, so the ROM and it must take turns.
    """
    random = Random(f"{theme} {seed}")
    templates = [*PROLOGUE, *random.choices(THEMES[theme], k=lines)]
    text = "".join(f"{10 * n} {template}\n" for n, template in enumerate(templates, 1)) + EPILOGUE
    text = "1 CLEAR {31000..39000}\n" * (seed % 2) + text
    answers = [generator.expand("{formula}", random, RULES) for _ in range(40)]
    return generator.expand(text, random, RULES), answers
