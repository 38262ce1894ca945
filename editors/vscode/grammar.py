"""Writes the extension's TextMate grammar to standard output, from the tables of keywords and directives.

It colours a file at once, even without zxbasic. The language server then corrects it, since only the whole
program can show that `ink` is a variable, or that `FORi` is two words.
"""

import json
import re

from zxbasic.language.keywords import BY_CODE, TABLE, Kind
from zxbasic.source.directives import DIRECTIVES
from zxbasic.source.escapes import LABEL
from zxbasic.source.words import NUMBER, SPELLINGS


def any_of(words: list[str]) -> str:
    """A pattern for whole words, in any case, with or without the spaces in them."""
    patterns = (
        " *".join(map(re.escape, word.split())) + "(?![a-z$])" * word[-1].isalpha()
        for word in sorted(words, key=len, reverse=True)
    )
    return f"(?i:{'|'.join(patterns)})"


def keywords(are_functions: bool) -> str:
    spellings = [(row.word, row) for row in TABLE] + [
        (word, BY_CODE[code]) for word, code in SPELLINGS.items()
    ]
    words = {
        word for word, row in spellings if word[0].isalpha() and (row.kind is Kind.FUNCTION) == are_functions
    }
    return any_of(sorted(words))


def grammar() -> dict[str, object]:
    directives = any_of(sorted({directive.name.split()[0] for directive in DIRECTIVES}))
    escape = {"name": "constant.character.escape", "match": r"\\(?:\{[^{}\"]*\}|[ .':]{2}|[^\"])"}
    remark = {"begin": any_of(["REM"]), "beginCaptures": {"0": {"name": "keyword.control"}}, "end": "$"}
    return {
        "scopeName": "source.zxbasic",
        "patterns": [
            {"name": "keyword.control.directive", "match": rf"^\s*{directives}"},
            {"name": "comment.line.number-sign", "match": r"^\s*#.*"},
            {"name": "entity.name.type.line-number", "match": r"^\s*[0-9]+"},
            {"name": "entity.name.type.label", "match": LABEL},
            {"name": "string.quoted.double", "begin": '"', "end": '"|$', "patterns": [escape]},
            remark | {"contentName": "comment.line.rem"},
            escape,
            {"name": "support.function", "match": keywords(are_functions=True)},
            {"name": "keyword.control", "match": keywords(are_functions=False)},
            {"name": "variable.other", "match": r"[A-Za-z_][A-Za-z0-9_]*\$?"},
            {"name": "constant.numeric", "match": f"(?i:{NUMBER})"},
            {"name": "keyword.operator", "match": r"[-+*/^=<>]"},
        ],
    }


if __name__ == "__main__":
    print(json.dumps(grammar(), indent=2))
