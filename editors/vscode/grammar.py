"""Writes the extension's TextMate grammars to a folder, from the tables of keywords and directives.

They colour a file at once, even without zxbasic. The language server then corrects it, since only the whole
program can show that `ink` is a variable, or that `FORi` is two words.
"""

import json
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from zxbasic.language.keywords import BY_CODE, TABLE, Kind
from zxbasic.source.directives import ASM, DIRECTIVES, END_ASM
from zxbasic.source.escapes import LABEL
from zxbasic.source.words import NUMBER, SPELLINGS
from zxbasic.z80 import lexer
from zxbasic.z80.instructions import MNEMONICS

ASSEMBLY_SCOPE = "source.zxbasic-asm"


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
    block = {
        "name": "meta.embedded.block.zxbasic-asm",
        "begin": rf"^\s*{ASM.name}(?!\w)",
        "end": rf"^\s*{END_ASM.name}(?!\w)|^(?=\s*[0-9])",  # a line ends a block that was left open
        "captures": {"0": {"name": "keyword.control.directive"}},
        "patterns": [{"name": "comment.line.number-sign", "match": r"^\s*#.*"}, {"include": ASSEMBLY_SCOPE}],
    }
    return {
        "scopeName": "source.zxbasic",
        "patterns": [
            block,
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


def assembly_grammar() -> dict[str, object]:
    def words(words: Iterable[str]) -> str:
        return rf"(?i:{'|'.join(sorted(words, key=lambda word: (-len(word), word)))})(?![\w.?@:])"

    operators = {word for word, kind in lexer.RESERVED.items() if kind == "operator"}
    return {
        "scopeName": ASSEMBLY_SCOPE,
        "patterns": [
            {"name": "comment.line.semicolon", "match": ";.*"},
            {"name": "keyword.control", "match": words(MNEMONICS | {lexer.SHORTEST_JUMP})},
            {"name": "keyword.control.directive", "match": words(lexer.DIRECTIVES)},
            {"name": "keyword.operator", "match": words(operators)},
            {"name": "variable.language.register", "match": words(lexer.RESERVED.keys() - operators)},
            {"name": "entity.name.type.label", "match": r"[A-Za-z_.?@][\w.?@]*"},
            {"name": "constant.numeric", "match": r"[0-9$]\w*|#\w+|%[01]+"},
            {"name": "string.quoted", "match": r'"(?:[^"\\]|\\.)*"' + "|'[^']*'"},
            {"name": "keyword.operator", "match": r"[-+*/%&|^~!<>=]"},
        ],
    }


if __name__ == "__main__":
    for name, content in (("grammar.json", grammar()), ("assembly-grammar.json", assembly_grammar())):
        Path(sys.argv[1], name).write_text(json.dumps(content, indent=2), "utf-8")
