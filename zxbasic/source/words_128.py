"""PLAY and SPECTRUM, which are keywords only at the start of a statement. Anywhere else they are names."""

import re

from zxbasic.language.keywords import BY_WORD
from zxbasic.source.tokens import Tokens

_may_have_any = re.compile("play|spectrum", re.I).search
_WORD = re.compile(r"(play|spectrum)([a-z]\$|(?<=play)(?:str|chr|val|inkey|screen)\$)?", re.I)
_BEFORE_STATEMENT = (b":", bytes([BY_WORD["THEN"].code]))
CODES_OF_128 = tuple(bytes([BY_WORD[word].code]) for word in ("PLAY", "SPECTRUM"))


def with_128_keywords(text: str, tokens: Tokens) -> Tokens:
    """No statement of 48 BASIC begins with a name, so this changes no line that a 48K would take."""
    if not _may_have_any(text):
        return tokens
    pieces, codes, previous = [], [], b":"
    for index, (piece, code) in enumerate(zip(tokens.pieces, tokens.codes, strict=True)):
        word = _WORD.fullmatch(piece) if previous.endswith(_BEFORE_STATEMENT) else None
        if word and next(filter(None, tokens.codes[index + 1 :]), b"") != b"=":  # or LET is missing
            pieces.append(word[1])
            codes.append(bytes([BY_WORD[word[1].upper()].code]))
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
