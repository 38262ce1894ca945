"""The 91 keywords, each of which is one character code from 165 to 255."""

FIRST_KEYWORD = 165

_SPELLINGS = (
    "RND,INKEY$,PI,FN,POINT,SCREEN$,ATTR,AT,TAB,VAL$,CODE,VAL,LEN,SIN,COS,TAN,ASN,ACS,ATN,LN,EXP,INT,SQR,"
    "SGN,ABS,PEEK,IN,USR,STR$,CHR$,NOT,BIN,OR,AND,<=,>=,<>,LINE,THEN,TO,STEP,DEF FN,CAT,FORMAT,MOVE,ERASE,"
    "OPEN #,CLOSE #,MERGE,VERIFY,BEEP,CIRCLE,INK,PAPER,FLASH,BRIGHT,INVERSE,OVER,OUT,LPRINT,LLIST,STOP,READ,"
    "DATA,RESTORE,NEW,BORDER,CONTINUE,DIM,REM,FOR,GO TO,GO SUB,INPUT,LOAD,LIST,LET,PAUSE,NEXT,POKE,PRINT,"
    "PLOT,RUN,SAVE,RANDOMIZE,IF,CLS,DRAW,CLEAR,RETURN,COPY"
)

KEYWORDS: dict[int, str] = dict(enumerate(_SPELLINGS.split(","), FIRST_KEYWORD))
CODES: dict[str, int] = {word: code for code, word in KEYWORDS.items()}

FIRST_COMMAND = CODES["DEF FN"]


def spelled(code: int, after_space: bool) -> bytes:
    """A keyword as the ROM prints it. `after_space` says that the last character printed was a space."""
    word = KEYWORDS[code]
    leading = code >= CODES["OR"] and word[0].isalpha() and not after_space
    trailing = code >= CODES["FN"] and (word[-1].isalpha() or word[-1] == "$")
    return b" " * leading + word.encode() + b" " * trailing
