"""Generated programs, dense in all that could lead an analysis or a tool astray."""

import random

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


# Ways to choose a line as the program runs, and to give variables values that are hard to follow
JUMPS = (
    "GO TO {line}+10*INT (RND*3)",
    "LET t={line}: GO SUB t+5*{loop}",
    "RESTORE {line}+{loop}*10",
    "LET t=INT (RND*99): IF t>2 AND t<7 THEN GO TO {line}+t",
    "LET t=t+10: IF t<{line} THEN GO TO t",
    "GO TO ({line} AND a>2)+(20 AND a<=2)",
    "FOR t={line} TO {line}+40 STEP 20: GO SUB t: NEXT t",
    'GO TO VAL "020040300"(1+3*(a>2) TO 3+3*(a>2))',
    'LET a$="{line}": GO SUB VAL a$',
    "INPUT {name}",
    "RUN {line}",
    'LET a$=a$(2 TO )+CHR$ (48+{loop}): PRINT a$;VAL ("0"+a$( TO 0))',
    'DIM b$(2,3): LET b$(1)="{line}": LET {name}=CODE b$(1,2)+LEN b$(2)',
    "DIM c(3): LET c(1+(a>2))={line}: GO TO 20+c(1)",
)
# Ways for a program to look at its own names, line numbers and bytes
HAZARDS = (
    *JUMPS,
    'LET a$="count": PRINT VAL a$',
    'PRINT VAL "ab"(1+(RND>.5))',
    'PRINT VAL ("x"+STR$ (1+INT RND))',
    r'PRINT VAL (("1" AND a<2)+("\{{FN}}f(count)" AND a>=2))',
    "PRINT VAL s$",
    "PRINT VAL CHR$ (97+(RND>.5))",
    "PRINT PEEK (23755+{line}+{loop})",
    "PRINT PEEK (PEEK 23635+256*PEEK 23636+{line})",
    r'LET a$="\{{PEEK}}23621": PRINT VAL a$',
    "PRINT PEEK (22528+{loop})",
    "PRINT PEEK 23621;PEEK 23623",
    "PRINT PEEK 23618",
    "PRINT PEEK 23627;PEEK 23641",
    "PRINT PEEK 23637;PEEK 23639;PEEK 23645",
    "PRINT PEEK 65363;PEEK 65364",
    "PRINT PEEK (PEEK 23627+256*PEEK 23628+{line}/5)",
    "POKE 23618,{line}-INT ({line}/256)*256: POKE 23620,1",
    "POKE 23662,{line}/2: POKE 23664,1: CONTINUE",
    "POKE 23676,200: GO TO PEEK 23676",
    "NEXT k",
)
_SAVED = '#autostart 5\n#variable s$: Str = "count+x1"\n#variable k: NumFOR = 1, 4, 1, 60, 1\n'


def program(seed, risks=HAZARDS):
    """A listing's text. Successive seeds take each of the `risks` in turn."""
    rng = random.Random(seed)
    risks = [risks[seed % len(risks)]] * 2 + rng.sample(risks, rng.random() < 0.2)
    lines = {
        5: ": ".join(f"LET {name}=2" for name in NAMES) + ': LET t=20: LET a$="123"',
        10: "FOR i=1 TO 3: FOR j=0 TO 1",
    }
    for number in range(20, 320, 10):
        parts = [statement(rng, risks) for _ in range(rng.randint(1, 3))]
        lines[number] = ": ".join(parts).replace("THEN: ", "THEN ").strip() or "REM"
    lines |= {
        295: "GO TO 20",
        325: "RETURN",
        330: "DATA " + "1,2,3," * 9 + "4: NEXT i: NEXT j: DEF FN f(a)=a+count",
    }
    return _SAVED + "".join(f"{number} {text}\n" for number, text in sorted(lines.items()))
