"""The syntax tree. A line is a flat list of statements, as it is to the ROM: THEN ends the IF.

Keywords and operators are spelled as LIST shows them ("GO TO", "OPEN #", "<>"). Names are in lower
case without spaces, and a string's name ends in "$". Nodes are shared between equal statements, so
treat them as read-only.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

# Expressions


@dataclass(slots=True)
class Number:
    """A literal. `value` is its hidden five bytes; `start:end` is its place in the statement's bytes."""

    value: int | float
    start: int = 0
    end: int = 0


@dataclass(slots=True)
class String:
    value: bytes


@dataclass(slots=True)
class Variable:
    name: str


@dataclass(slots=True)
class Range:
    """`first TO last`. Empty brackets are a range with neither end."""

    first: Expression | None
    last: Expression | None


@dataclass(slots=True)
class Element:
    """A name and its first brackets: `a(1,2)`, `a$(2 TO 3)`, `a$(1,2 TO )`. Only a string's last
    subscript may be a range."""

    name: str
    subscripts: tuple[Expression | Range, ...]


@dataclass(slots=True)
class Slice:
    """Brackets after any other string: `"abc"(2)`, or the second pair in `a$(1)(2 TO 3)`."""

    text: Expression
    subscript: Expression | Range


@dataclass(slots=True)
class Brackets:
    inner: Expression


@dataclass(slots=True)
class Unary:
    """Negation ("-"), NOT, or a function of one operand such as SIN or USR. A leading + leaves no node."""

    operator: str
    operand: Expression


@dataclass(slots=True)
class Binary:
    operator: str
    left: Expression
    right: Expression


@dataclass(slots=True)
class Call:
    """RND, PI or INKEY$ with no arguments; INKEY$ with a stream; POINT, ATTR or SCREEN$ with two."""

    function: str
    arguments: tuple[Expression, ...] = ()


@dataclass(slots=True)
class FnCall:
    name: str
    arguments: tuple[Expression, ...]


Expression = Number | String | Variable | Element | Slice | Brackets | Unary | Binary | Call | FnCall
Target = Variable | Element | Slice

# The items of PRINT, LPRINT and INPUT, besides expressions


@dataclass(slots=True)
class Control:
    """AT, TAB, "#", a colour item such as INK, or a separator (";", "," or "'") with no arguments."""

    keyword: str
    arguments: tuple[Expression, ...] = ()


@dataclass(slots=True)
class Ask:
    """A variable for INPUT to fill; `whole_line` for INPUT LINE."""

    target: Target
    whole_line: bool = False


@dataclass(slots=True)
class Group:
    """Print items in brackets, within INPUT."""

    items: tuple[Item, ...]


Item = Expression | Control | Ask | Group

# Statements


@dataclass(slots=True)
class Command:
    """A keyword and a plain list of arguments: `BEEP 1,0`, `GO TO 10`, `RUN`, `INK 2`, `DATA 1,"a"`.

    REM and an empty statement (keyword "") have none.
    """

    keyword: str
    arguments: tuple[Expression, ...] = ()


@dataclass(slots=True)
class Let:
    target: Target
    value: Expression


@dataclass(slots=True)
class If:
    condition: Expression


@dataclass(slots=True)
class For:
    name: str
    first: Expression
    limit: Expression
    step: Expression | None


@dataclass(slots=True)
class Next:
    name: str


@dataclass(slots=True)
class Dim:
    name: str
    sizes: tuple[Expression | Range, ...]


@dataclass(slots=True)
class Read:
    targets: tuple[Target, ...]


@dataclass(slots=True)
class DefFn:
    name: str
    parameters: tuple[str, ...]
    body: Expression


@dataclass(slots=True)
class Print:
    """PRINT, LPRINT or INPUT."""

    keyword: str
    items: tuple[Item, ...]


@dataclass(slots=True)
class Draw:
    """PLOT, DRAW or CIRCLE, with its leading colour items."""

    keyword: str
    colours: tuple[Control, ...]
    arguments: tuple[Expression, ...]


@dataclass(slots=True)
class List:
    """LIST or LLIST."""

    keyword: str
    stream: Expression | None
    line: Expression | None


@dataclass(slots=True)
class Tape:
    """SAVE, LOAD, VERIFY or MERGE. `form` is "", "LINE", "CODE", "SCREEN$" or "DATA" (with `array`)."""

    keyword: str
    name: Expression
    form: str = ""
    arguments: tuple[Expression, ...] = ()
    array: str = ""


Statement = Command | Let | If | For | Next | Dim | Read | DefFn | Print | Draw | List | Tape
Node = Statement | Item | Range

_STRING_FUNCTIONS = frozenset(("CHR$", "STR$", "VAL$", "INKEY$", "SCREEN$"))


def is_string(node: Expression) -> bool:
    """Whether an expression gives a string. Sinclair BASIC's types are all known from the text."""
    while True:
        match node:
            case Variable(name) | Element(name) | FnCall(name):
                return name.endswith("$")
            case Unary(function) | Call(function):
                return function in _STRING_FUNCTIONS
            case Brackets(inner) | Binary("+" | "AND", inner):
                node = inner
            case _:
                return isinstance(node, String | Slice)


def walk(root: Node) -> Iterator[Node]:
    """A node and all that is under it, parents first and left to right."""
    pending: list[Node] = [root]
    while pending:
        node = pending.pop()
        yield node
        for field in reversed(node.__slots__):
            value = getattr(node, field)
            children = reversed(value) if isinstance(value, tuple) else (value,)
            pending.extend(child for child in children if hasattr(child, "__slots__"))
