"""Reading the keywords that only the 128K has, as the table of keywords lists them.

A statement's word, such as PLAY, is a keyword only at the start of a statement, and anywhere else is a name.
A function's word would be a keyword everywhere but there.
"""

import re

from zxbasic.language.keywords import BY_WORD, TABLE
from zxbasic.source.tokens import Tokens

_ROWS = [row for row in TABLE if row.model == "128"]
_ANY_WORD = "|".join(re.escape(row.word) for row in _ROWS)
_may_have_any = re.compile(_ANY_WORD, re.I).search
# The keyword, and any string that follows it with no space, as in `playa$`
_WORD = re.compile(rf"({_ANY_WORD})((?:[a-z]|str|chr|val|inkey|screen)\$)?", re.I)
_BEFORE_STATEMENT = (b":", bytes([BY_WORD["THEN"].code]))
CODES_OF_128 = tuple(bytes([row.code]) for row in _ROWS)


def with_128_keywords(text: str, tokens: Tokens) -> Tokens:
    """No statement of 48 BASIC begins with a name, so PLAY and SPECTRUM change no line that a 48K takes."""
    if not _may_have_any(text):
        return tokens
    pieces, codes, previous = [], [], b":"
    for index, (piece, code) in enumerate(zip(tokens.pieces, tokens.codes, strict=True)):
        word, at_start = _WORD.fullmatch(piece), previous.endswith(_BEFORE_STATEMENT)
        lacks_let = word and at_start and next(filter(None, tokens.codes[index + 1 :]), b"") == b"="
        if word and (row := BY_WORD[word[1].upper()]).fits(at_start) and not lacks_let:
            pieces.append(word[1])
            codes.append(bytes([row.code]))
            if rest := word[2]:
                pieces.append(rest)
                codes.append(
                    bytes([BY_WORD[rest.upper()].code]) if rest.upper() in BY_WORD else rest.encode()
                )
        else:
            pieces.append(piece)
            codes.append(code)
        previous = code or previous
    return tokens._replace(pieces=pieces, codes=codes)
