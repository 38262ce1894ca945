"""A row of assembly as pieces, each with its kind. The parser reads them, and editors colour them."""

import re
from typing import Literal, NamedTuple, cast

from zxbasic.z80.instructions import CONDITIONS, MNEMONICS

PieceKind = Literal[
    "label",  # where it is defined
    "name",  # where it is used
    "mnemonic",
    "directive",
    "register",
    "condition",
    "number",
    "string",
    "operator",
    "punctuation",
    "comment",
    "unknown",
]

SHORTEST_JUMP = "jmp"
"""The mnemonic that is assembled as JR where that reaches, and otherwise as JP."""

DIRECTIVES = frozenset("org equ defb db defm dm defw dw defs ds incbin end".split())
MACRO_WORDS = frozenset("macro endm exitm rept irp dup edup".split())
UNSUPPORTED = frozenset("if ifdef ifndef else endif include defl proc endp local module device".split())
_COMMANDS: dict[str, PieceKind] = {
    **dict.fromkeys(MNEMONICS | {SHORTEST_JUMP}, "mnemonic"),
    **dict.fromkeys(DIRECTIVES | MACRO_WORDS | UNSUPPORTED, "directive"),
}
RESERVED: dict[str, PieceKind] = {
    **dict.fromkeys(CONDITIONS, "condition"),
    **dict.fromkeys("a b c d e h l i r af af' bc de hl sp ix iy ixh ixl iyh iyl".split(), "register"),
    **dict.fromkeys("mod shl shr and or xor not high low eq ne lt le gt ge".split(), "operator"),
}
"""The words that have a meaning in an operand, and so cannot be labels."""

_PIECE = re.compile(
    r"""
      (?P<name>        af' | [a-z_.?@][\w.?@]* )
    | (?P<punctuation> [(),:] )
    | (?P<number>      [\d$]\w* | \#\w+ | (?<![\w)'"$])%[01]+\b )
    | (?P<comment>     ;.* )
    | (?P<string>      "(?:[^"\\]|\\.)*" | '(?:[^']|'')*' )
    | (?P<operator>    << | >> | [<>=!]= | && | \|\| | [-+*/%&|^~!<>=] )
    | (?P<unknown>     ["'].* | \S )
    """,
    re.VERBOSE | re.IGNORECASE,
)


class AsmPiece(NamedTuple):
    """Some of a row's text. Columns count from 1."""

    kind: PieceKind
    text: str
    column: int

    @property
    def end_column(self) -> int:
        return self.column + len(self.text)


class AsmMistake(Exception):
    """What is wrong with one row, and the piece to blame."""

    def __init__(self, cause: str, piece: AsmPiece, hint: str | None = None) -> None:
        super().__init__(cause, piece, hint)
        self.cause, self.piece, self.hint = cause, piece, hint


def pieces_of(row: str) -> list[AsmPiece]:
    """All of a row but its spaces. Any text can be read, however wrong.

    >>> [piece.kind for piece in pieces_of("wait jr c,wait ; again")]
    ['label', 'mnemonic', 'condition', 'punctuation', 'name', 'comment']
    """
    pieces: list[AsmPiece] = []
    command = ""
    for found in _PIECE.finditer(row):
        kind, text = cast(PieceKind, found.lastgroup), found[0]
        if kind == "name":
            word = text.lower()
            if command:
                kind = RESERVED.get(word, kind)
                if word == "c" and command in ("jp", "jr", "call", "ret", SHORTEST_JUMP):
                    kind = "condition"
                elif word == "f" and command == "in" and pieces[-1].kind == "mnemonic":
                    kind = "register"
            elif not pieces and (word not in _COMMANDS or row.startswith(":", found.end())):
                kind = "label"
            else:
                kind, command = _COMMANDS.get(word, "unknown"), word
        pieces.append(AsmPiece(kind, text, found.start() + 1))
    return pieces
