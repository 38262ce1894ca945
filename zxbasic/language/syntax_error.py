"""The one exception that the parser raises, and the hints that go with it."""

import re

from zxbasic.errors import ZXBasicError
from zxbasic.language.keywords import BY_CODE
from zxbasic.language.lines import BLANK, HIDDEN, QUOTED, split_statements
from zxbasic.reports import Code


class BadSyntax(ZXBasicError):
    """Bytes that are not Sinclair BASIC.

    `offset` is the place of the mistake in `source`, the bytes that were given. `code` is the report
    that the ROM gives if it meets the mistake while running.
    """

    def __init__(self, offset: int, cause: str, code: Code = Code.NONSENSE, source: bytes = b"") -> None:
        super().__init__(offset, cause, code, source)
        self.offset, self.cause, self.code, self.source = offset, cause, code, source

    def __str__(self) -> str:
        return self.cause

    @property
    def hint(self) -> str | None:
        """The Sinclair way, if the mistake looks like a habit from another BASIC."""
        return hint_for(self.source, self.offset)

    def within(self, source: bytes, offset: int) -> "BadSyntax":
        """A copy of this error that points at `offset` in `source`, such as the line that holds it."""
        return BadSyntax(offset, self.cause, self.code, source)


# The Sinclair way to write what other BASICs write differently.
#
# Each pattern is tried on an outline of the bad statement. In it a keyword is in capitals between spaces, all
# else is in lower case without spaces, strings are empty, and `¦` stands at the mistake:
#
#     LET a$=LEFT$(b$, 2)+"!"     is     ` LET a$=¦left$(b$,2)+""`

_MISTAKE = "¦"
_LONGEST_OUTLINE = 300  # on each side of the mistake
_NAME = r"[a-z][a-z0-9]*"
_CALL = r"(?<![a-z0-9])"
_ASSIGNED = rf"(?:{_NAME}\$?|[a-z]\$?\(.*\))="
_NO_ELSE = "there is no ELSE: put the other case on a line of its own, as IF NOT (condition) THEN ..."
_NO_END_IF = "there is no END IF: an IF governs the rest of its line"
_TIMEX = "ON ERR, SOUND, STICK, DELETE and RESET are Timex BASIC, which a Spectrum does not have"
_NEEDS_LET = "an assignment begins with LET"
_NEEDS_GO_TO = "THEN needs a statement: write THEN GO TO and the line number"
_NEEDS_THEN = "IF always needs THEN: write IF ... THEN GO TO ..."
_NEEDS_COLON = "REM is a statement: put : before it"
_NEEDS_SEMICOLON = "put ; between the items"
_TRAILING_COMMENT = "a comment after a statement begins with : REM"

INSERTIONS = {
    _NEEDS_LET: "LET ",
    _NEEDS_GO_TO: "GO TO ",
    _NEEDS_THEN: "THEN ",
    _NEEDS_COLON: ": ",
    _NEEDS_SEMICOLON: ";",
}
"""For the hints that an editor can apply, the text to put at the mistake."""

_FOREIGN_COMMANDS = (  # words that begin a statement elsewhere
    (r"else", _NO_ELSE),
    (r"end(?:if| IF )", _NO_END_IF),
    (r"end$", "write STOP for END"),
    (r"(?:while|wend|repeat|until|do$|do(?:while|until)|loop)", "loop with FOR, or IF ... THEN GO TO"),
    (r"onerr(?!or)|sound[^;]+,[^;]+;|delete[\d,]|reset$", _TIMEX),
    (r"on.* GO (?:TO|SUB) ", "there is no ON: GO TO and GO SUB take any expression, as in GO TO 100*x"),
    (r"(?:locate|htab|vtab)", "move the print position with PRINT AT row,column;"),
    (r"(?:home|clg)$", "clear the screen with CLS"),
    (r"colou?r", "set colours with INK, PAPER and BORDER"),
    (r"sound", "SOUND is Timex BASIC, among others: make a sound with BEEP seconds,pitch"),
    (r"(?:sleep|wait|delay)", "wait with PAUSE, which counts fiftieths of a second"),
    (r"get", "read the key that is down with LET k$=INKEY$"),
    (r"(?:pset|preset)", "set a pixel with PLOT x,y"),
    (r"unplot", "UNPLOT is ZX81 BASIC: write PLOT INVERSE 1;x,y"),
    (r"(?:fast|slow|scroll)$", "FAST, SLOW and SCROLL are ZX81 BASIC: the Spectrum needs none of them"),
    (r"(?:call|sys)", "call machine code with RANDOMIZE USR address"),
    (r"(?:proc|def|endproc|sub|function)", "write subroutines with GO SUB and RETURN, formulas with DEF FN"),
    (r"cont$", "keywords are typed in full: write CONTINUE"),
    (r"rand(?![a-z])", "keywords are typed in full: write RANDOMIZE"),
    (r"swap", "exchange two values through a third: LET t=a: LET a=b: LET b=t"),
)

_AT_THE_MISTAKE = (
    (r"stick¦?\(", _TIMEX),
    (r"^¦\?", "write PRINT for ?"),
    (r"^¦(?:'|//|#|;)", "a comment begins with REM"),
    (r"^ THEN ¦\d", _NEEDS_GO_TO),
    (r"^ IF .*¦ GO TO ", _NEEDS_THEN),
    (r"(?:GO TO|GO SUB|RESTORE|RUN|LINE) ¦@", "this label is not defined: put @name: before its line"),
    (r"^ NEXT ¦$", "NEXT needs its variable, as in NEXT i"),
    (r"^ NEXT [a-z]¦,", "each loop needs its own NEXT: write NEXT j: NEXT i"),
    (r"^ DIM .*\)¦,", "each array needs its own DIM: write DIM a(2): DIM b(2)"),
    (r"^ DIM [a-z0-9$]+¦?(?:$|as)", "only arrays are declared: make a variable with LET"),
    (r"^ PLOT [^¦]*,[^¦]*¦,", "PLOT takes only x,y: give a colour as PLOT INK c;x,y"),
    (r"^ PLOT \([^¦]*¦,", "PLOT takes no brackets: write PLOT x,y"),
    (r"^ DRAW .*¦ TO |^¦ LINE [(\d]", "draw a line with PLOT x,y: DRAW across,up"),
    (r"^¦ LINE  INPUT ", "write INPUT LINE a$"),
    (r"^ PAUSE ¦$", "PAUSE needs a number: PAUSE 0 waits for a key"),
    (r"^ BEEP [^,]*¦$", "BEEP takes a length and a pitch, as in BEEP .5,0"),
    (r"^ (?:LOAD|SAVE|MERGE|VERIFY) ¦(?:$|[a-z])", 'a file\'s name is a string: LOAD "" takes the next one'),
    (
        r"^ (?:LOAD|SAVE|MERGE|VERIFY|CAT|ERASE) ¦\*",
        "Microdrive commands need Interface 1, which is not here",
    ),
    (r"^ PLAY ¦(?:$|[a-z0-9])", 'PLAY takes a string for each voice, as in PLAY "cde","efg"'),
    (r"^ (?:FOR|NEXT) ¦[a-z][a-z0-9]", "a loop's variable is a single letter, as in FOR i=1 TO 10"),
    (r"^ DEF FN ¦[a-z][a-z0-9]", "a function's name is a single letter, as in DEF FN f(x)=x*x"),
    (r" FN [a-z]\$?¦(?!\()", "FN always takes brackets, even empty ones: FN f()"),
    (r" RND ¦\(", "RND takes no argument: INT (RND*n) is a whole number from 0 to n-1"),
    (r" AT \([^¦]*¦,", "AT takes no brackets: write AT row,column"),
    (r" TAB \([^¦]*¦,", "TAB takes one number: write AT row,column"),
    (r"=¦=", "compare with a single ="),
    (r"¦!=", "write <> for !="),
    (r"=¦[<>]|[<>]¦[=<>]", "write <=, >= and <> in that order, each as one keyword"),
    (r"¦[-+*/]=|[-+]¦=|^¦[a-z][a-z0-9]*(?:[-+*/]=|\+\+|--)", "write it in full, as in LET a=a+1"),
    (r"\*¦\*", "write ^ for **"),
    (r"¦&(?:lt|gt|quot|amp|nbsp);", "this is HTML: copy the listing from the page as it is shown"),
    (r"¦&&", "write AND for &&"),
    (r"¦\|\|", "write OR for ||"),
    (r"¦&h|[=,( ]¦[&$][0-9a-f]|0¦x[0-9a-f]", "there are no hexadecimal numbers: write decimal, or use BIN"),
    (r'["$)]¦&', "join strings with +"),
    (r"¦mod|¦%[0-9a-z(]", "there is no MOD: the remainder is a-b*INT (a/b)"),
    (r"¦div|¦\\", "divide to a whole number with INT (a/b)"),
    (r"^ DATA .*[a-z]¦", 'text in DATA needs quotes, as in DATA "text"'),
    (
        r"¦#(?:[a-z]| [A-Z]+ [a-z ])|/¦/|^ (?!L?PRINT|INPUT).*[a-z0-9\")$ ]¦[';] ?[A-Za-z]{2}",
        _TRAILING_COMMENT,
    ),
    (
        r"(?<![a-z])[0-9.]+¦o[0-9o]*(?![a-z$(])|¦\.o|[=,( ]¦o[0-9]+\.",
        "this is the letter O: write the digit 0",
    ),
    (r"(?<![a-z])[0-9]+¦(?:l[0-9lo]*|i[0-9io]+)(?![a-z$(])", "this is a letter: write the digit 1"),
    (r"¦[0-9.]*end(?:if| IF )", _NO_END_IF),
    (r"[a-z0-9]¦[%!#]", "numbers have one type, and their names take no suffix"),
    (r"[a-z0-9]¦_", "a name holds only letters, digits and spaces"),
    (r"¦\[", "subscripts and slices take round brackets"),
    (r"[=( ]¦'", "strings take double quotes"),
    (r"¦ REM ", _NEEDS_COLON),
)

_FOREIGN_FUNCTIONS = (
    (r"left\$", "slice instead: LEFT$(a$,n) is a$( TO n)"),
    (r"mid\$", "slice instead: MID$(a$,m,n) is a$(m TO m+n-1)"),
    (r"right\$", "slice instead: RIGHT$(a$,n) is a$(LEN a$-n+1 TO )"),
    (r"tl\$", "slice instead: TL$(a$) is a$(2 TO )"),
    (r"asc\(", "write CODE for ASC"),
    (r"sqrt\(", "write SQR for SQRT"),
    (r"log\(", "write LN for LOG"),
    (r"instr\(", "there is no INSTR: compare slices in a FOR loop"),
    (r"(?:spc\(|space\$|string\$)", "move along the line with TAB, or repeat a character in a FOR loop"),
    (r"(?:get|input)\$", "read the key that is down with INKEY$"),
    (r"using\"", "there is no PRINT USING: shape the text with STR$ and slices"),
)

_LAST_RESORTS = (
    (rf"^¦{_ASSIGNED}", _NEEDS_LET),
    (r"¦[0-9.]*else|else[a-z0-9]*¦(?!$)", _NO_ELSE),
    (r"¦[a-z][a-z0-9]+\$", "a string's name is one letter and $, as in n$"),
    (r"¦[a-z][a-z0-9]+\(", "an array's name is a single letter, as in DIM s(10)"),
    (r'^ (?:L?PRINT|INPUT) .*(?:"¦[a-z0-9 ]|[a-z0-9$)]¦")', _NEEDS_SEMICOLON),
    (r"[0-9)]¦[a-z(]", "multiplication needs its *"),
)


def hint_for(source: bytes, offset: int) -> str | None:
    """Advice for the mistake at `offset` in a line, a statement or an expression, typed or stored."""
    outline = _statement_outline(source, offset)
    plain = outline.replace(_MISTAKE, "")
    command = outline.removeprefix(" THEN ")
    is_assignment = re.match(_MISTAKE + _ASSIGNED, command) and not re.match("¦(?:while|until|else)", command)
    trials = [
        (f"^{_MISTAKE}{words}", command, hint) for words, hint in _FOREIGN_COMMANDS if not is_assignment
    ]
    trials += [(pattern, text, hint) for pattern, hint in _AT_THE_MISTAKE for text in (outline, command)]
    trials += [(_CALL + function, plain, hint) for function, hint in _FOREIGN_FUNCTIONS]
    trials += [(pattern, command, hint) for pattern, hint in _LAST_RESORTS]
    return next((hint for pattern, text, hint in trials if re.search(pattern, text)), None)


def _statement_outline(source: bytes, offset: int) -> str:
    """Begins with THEN if the statement follows one."""
    start, end = [span for span in split_statements(source) if span[0] <= offset][-1]
    if source[:start].endswith(b"\xcb"):
        start -= 1
    before, after = _outline(source[start:offset]), _outline(source[offset:end])
    return before[-_LONGEST_OUTLINE:] + _MISTAKE + after[:_LONGEST_OUTLINE]


def _outline(part: bytes) -> str:
    bare = re.sub(b"(%b)|%b|%b" % (QUOTED, HIDDEN, BLANK), lambda m: b'""' if m[1] else b"", part, flags=re.S)
    return "".join(f" {BY_CODE[code].word} " if code in BY_CODE else chr(code).lower() for code in bare)
