"""Seeded random programs. Each theme is a small grammar, in which `{name}` stands for a random choice."""

import re
from random import Random

_HOLE = re.compile(r"(?<!\\)\{([a-z_]+|-?\d+\.\.\d+)\}")
_DEEPEST = 4  # below this, a rule takes one of its first two choices, which must not lead back to it

PROLOGUE = (
    'RANDOMIZE {1..65535}: LET a=1.5: LET b=2: LET total=-3: LET s$="abcdef": LET u$="12"',
    "DIM v(3): DIM m(2,3): DIM t$(3,5): DIM f$(4): DEF FN f(x)=x/3+b: DEF FN g$(s$,n)=s$( TO n)+u$",
)

RULES = {
    "number": (
        *("{literal}", "{variable}", "{number}+{number}", "{number}-{number}", "{number}*{number}"),
        *("{number}/(1+ABS ({number}))", "({number})", "-{number}", "({function} ({number}))"),
        *("({number}{relation}{number})", "({number} AND {number})", "({number} OR {number})"),
        *("LEN ({text})", "CODE ({text})", "FN f({number})", "({text}{relation}{text})", "VAL u$"),
        *("VAL STR$ ({number})", "LN (1+ABS ({number}))", "(ABS ({number}))^{0..3}"),
    ),
    "literal": ("{0..9}", "{0..300}", "{0..70000}", ".{1..999}", "{1..99}e{-9..9}", "PI", "RND", "{edge}"),
    "edge": ("65535", "65536", "32768", "(-65535-1)", "255", "256", ".5", "0", "1", "2147483648"),
    "variable": ("a", "b", "total", "v({1..3})", "m({1..2},{1..3})"),
    "function": ("SIN", "COS", "ATN", "ABS", "INT", "INT", "SGN", "SQR ABS", "NOT"),
    "relation": ("=", "<", ">", "<=", ">=", "<>"),
    "text": (
        *('"{word}"', "{string}", "{text}+{text}", '({text}+"wxyz")({range})', "({text} AND {0..1})"),
        *("STR$ INT ({number})", "CHR$ {32..255}", 'FN g$({text}+"pq",{0..2})', 'VAL$ "u$+u$"'),
    ),
    "word": ("", "a", "word", "two words", '""q""', "\\a\\::", "a row of thirty-two characters..", " "),
    "string": ("s$", "t$({1..3})", "f$", "f$({range})", "t$({1..3},{range})", "t$({1..3})({range})"),
    "range": ("{1..4}", "{1..4} TO {0..4}", " TO {0..4}", "{1..5} TO ", " TO "),
    "colour": (
        *("INK {0..9}", "PAPER {0..9}", "BRIGHT {switch}", "FLASH {switch}"),
        *("OVER {0..1}", "INVERSE {0..1}"),
    ),
    "switch": ("0", "1", "8"),
    "item": ('"{word}"', "{0..999}", "{text}", "{colour}", "TAB {0..40}", "AT {0..21},{0..31}"),
    "low_item": ('"{word}"', "{0..999}", "{colour}", "TAB {0..40}", "AT {0..6},{0..31}", "({text})"),
    "gap": (";", ";", ",", "'"),
    "end": ("", "{gap}"),
    "items": ("{item}", "{item}{gap}{item}", "{item}{gap}{items}", "{item}{gap}{items}"),
    "low_items": ("{low_item}", "{low_item}{gap}{low_item}", "{low_item}{gap}{low_items}"),
    "code": (
        *("CHR$ {5..14}", "CHR$ 8", "CHR$ 6", "CHR$ {16..17}+CHR$ {0..9}", "CHR$ {18..21}+CHR$ {0..1}"),
        *("CHR$ 22+CHR$ {1..21}+CHR$ {0..31}", "CHR$ 23+CHR$ {0..255}+CHR$ {0..255}", "CHR$ {128..255}"),
        *(
            "{code}+{code}",
            "CHR$ {16..17};CHR$ {0..9}+{code}",
            'CHR$ 23;"{word}ab"+{code}',
            "CHR$ 22+CHR$ 3;CHR$ 16",
        ),
    ),
    "question": ("{variable}", "{string}", "LINE {string}", "{low_item}", "{question}{gap}{question}"),
    "stream": ("0", "1", "2", "2", "3", "4"),
    "channel": ('"k"', '"s"', '"S"', '"p"'),
    "pen": ("", "", "{colour};", "{colour};{colour};"),
    "line": ("{3..22}0", "{30..230}"),
    "counter": ("i", "j"),
    "simple": ("PRINT {0..99};", "LET b=b+1", "", "READ a", "LET a=RND"),
    "cell": ("SCREEN$ ({0..2},{0..9})", "STR$ .{1..99}", '"{word}"', "s$", "{cell}+{cell}"),
    "test": ("{0..2}", "{cell}{relation}{cell}", "LEN ({cell})", "{cell}{relation}{cell} AND {0..1}"),
}

THEMES = {
    "arithmetic": ("LET {variable}={number}", "PRINT {number}", "IF {number}>{number} THEN LET c={number}"),
    "strings": (
        *("LET {string}={text}", "LET {string}={text}", "LET w$={text}", "PRINT {text}"),
        *("LET n=LEN ({text})", "DIM t$({3..4},{4..6})", "DIM w$({1..5})"),
    ),
    "printing": (
        *("PRINT {items}{end}", "PRINT {items}{end}", "PRINT {code};{item};{code}{end}", "{colour}"),
        *("FOR i=1 TO {1..25}: PRINT {item}{end}: NEXT i", "POKE 23692,{0..3}", "BORDER {0..7}"),
    ),
    "lower screen": (
        *("PRINT #{0..1};{low_items}{end}", "PRINT {items}{end}", "PRINT AT {17..19},0;{items}{end}"),
        *("INPUT {low_items}", "PRINT #0;{code}{end}", "{colour}", "BORDER {0..7}", 'INPUT ""'),
    ),
    "input": (
        *("INPUT {question}", "INPUT {low_items};{question}{end}", "PRINT {items}{end}", "{colour}"),
        *("PRINT AT {17..21},0;{items}{end}", "BORDER {0..7}"),
    ),
    "streams": (
        *("PRINT #{stream};{low_items}{end}", "LPRINT {items}{end}", "OPEN #{2..4},{channel}", "{colour}"),
        *("CLOSE #{0..3}", "LPRINT {code};{item}{end}", "LIST #{2..3},{200..240}", 'INPUT ""', "CLS"),
        *("PLOT {pen}{0..255},{0..175}", "PRINT {item};#{stream};{low_item}{end}"),
    ),
    "drawing": (
        *("PLOT {pen}{90..160},{70..100}: DRAW {pen}{-60..60},{-60..60}", "{colour}", "PRINT {items}"),
        *("PLOT {90..160},{70..100}: DRAW {pen}{-30..30},{-30..30},{-30..30}/10",),
        *("PLOT {90..160},{80..90}: DRAW {pen}{-90..95},0", "PLOT {0..255},{0..175}: DRAW {pen}0,{-20..20}"),
        *("CIRCLE {pen}{70..180},{60..110},{0..200}/7", "LET a=POINT ({0..255},{0..175})+ATTR ({0..23},9)"),
    ),
    "control": (
        *("{simple}: {simple}", "IF RND<.5 THEN {simple}: GO TO {line}", "IF RND<.3 THEN GO SUB {line}"),
        *("FOR {counter}={0..2} TO {0..3}: {simple}", "NEXT {counter}: {simple}", "RESTORE {line}"),
        *("FOR {counter}={0..3} TO {0..2} STEP -.{4..9}", "DATA {0..9},b*2: {simple}", "DATA a,1,2,3"),
        *("IF RND<.1 THEN RETURN", "IF RND<.5 THEN NEXT {counter}", "REM {word}: DATA 5"),
    ),
    "strays": (
        *("PRINT AT {0..2},{0..9};s$", "LET n={test}", "LET w$={cell}", "IF {test} THEN LET b=b+1"),
        *("PRINT AT 5,0;{cell}", "LET v(1)={test}", "LET t$(1)={cell}"),
    ),
}
OPENINGS = {
    "streams": 'OPEN #4,"s"',
    "control": "FOR i=1 TO 2: FOR j=1 TO 2: LET n=0",
}
LONGEST_ANSWER = 70


def program(theme, seed, lines=20):
    """A listing, and answers enough for its INPUTs. Digits serve for a number and for a string alike."""
    random = Random(f"{theme} {seed}")
    templates = [*PROLOGUE, OPENINGS.get(theme, "REM"), *random.choices(THEMES[theme], k=lines)]
    if theme == "control":
        templates[3:] = [f"LET n=n+1: IF n<200 THEN {template}" for template in templates[3:]]
    listing = "".join(f"{10 * n} {expand(template, random)}\n" for n, template in enumerate(templates, 1))
    lengths = random.choices((1, 2, 3, random.randrange(LONGEST_ANSWER)), k=200)
    return listing, [str(random.randrange(10)).zfill(length) for length in lengths]


def expand(template, random, rules=RULES, depth=0):
    def fill(hole):
        if ".." in hole[1]:
            return str(random.randint(*map(int, hole[1].split(".."))))
        choices = rules[hole[1]]
        return expand(random.choice(choices if depth < _DEEPEST else choices[:2]), random, rules, depth + 1)

    return _HOLE.sub(fill, template)
