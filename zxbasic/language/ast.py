"""The syntax tree. A line is a flat list of statements, as it is to the ROM: THEN ends the IF.

Keywords and operators are spelled as LIST shows them ("GO TO", "OPEN #", "<>"). Names are in lower
case without spaces, and a string's name ends in "$". The parser shares its nodes between equal statements
and between machines, so a tree that is handed to a user is `copied` first.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeVar, cast, dataclass_transform

_Class = TypeVar("_Class")
_Node = TypeVar("_Node", bound="Node")


def _fields(node: Any) -> list[tuple[str, Any]]:
    return [(name, getattr(node, name)) for name in node.__slots__]


def _equal(node: object, other: object) -> bool:
    return type(node) is type(other) and _fields(node) == _fields(other)


def _repr(node: object) -> str:
    return f"{type(node).__name__}({', '.join(f'{name}={value!r}' for name, value in _fields(node))})"


@dataclass_transform()
def _node(cls: type[_Class]) -> type[_Class]:
    """A dataclass with slots. All share one `==` and one `repr`, since generating them slows start-up."""
    for name, shared in (("__eq__", _equal), ("__hash__", None), ("__repr__", _repr)):
        setattr(cls, name, shared)
    cls.__doc__ = cls.__doc__ or cls.__name__  # without one, dataclass is slow to make one up
    return dataclass(slots=True, eq=False, repr=False)(cls)


# Expressions


@_node
class Number:
    """A literal. `value` comes from its hidden five bytes; `start:end` is its span in the statement."""

    value: int | float
    start: int = 0
    end: int = 0


@_node
class String:
    value: bytes


@_node
class Variable:
    name: str


@_node
class Range:
    """`first TO last`. Empty brackets are a range with neither end."""

    first: Expression | None
    last: Expression | None


@_node
class Element:
    """A name and its first brackets: `a(1,2)`, `a$(2 TO 3)`, `a$(1,2 TO )`. Only a string's last
    subscript may be a range."""

    name: str
    subscripts: tuple[Expression | Range, ...]


@_node
class Slice:
    """Brackets after any other string: `"abc"(2)`, or the second pair in `a$(1)(2 TO 3)`."""

    text: Expression
    subscript: Expression | Range


@_node
class Brackets:
    inner: Expression


@_node
class Unary:
    """Negation ("-"), NOT, or a function of one operand such as SIN or USR. A leading + leaves no node."""

    operator: str
    operand: Expression


@_node
class Binary:
    operator: str
    left: Expression
    right: Expression


@_node
class Call:
    """RND, PI or INKEY$ with no arguments; INKEY$ with a stream; POINT, ATTR or SCREEN$ with two."""

    function: str
    arguments: tuple[Expression, ...] = ()


@_node
class FnCall:
    name: str
    arguments: tuple[Expression, ...]


Expression = Number | String | Variable | Element | Slice | Brackets | Unary | Binary | Call | FnCall
Target = Variable | Element | Slice

# The items of PRINT, LPRINT and INPUT, besides expressions


@_node
class Control:
    """AT, TAB, "#", a colour item such as INK, or a separator (";", "," or "'") with no arguments."""

    keyword: str
    arguments: tuple[Expression, ...] = ()


@_node
class Ask:
    """A variable for INPUT to fill; `whole_line` for INPUT LINE."""

    target: Target
    whole_line: bool = False


@_node
class Group:
    """Print items in brackets, within INPUT."""

    items: tuple[Item, ...]


Item = Expression | Control | Ask | Group

# Statements


@_node
class Command:
    """A keyword and a plain list of arguments: `BEEP 1,0`, `GO TO 10`, `RUN`, `INK 2`, `DATA 1,"a"`.

    REM and an empty statement (keyword "") have none.
    """

    keyword: str
    arguments: tuple[Expression, ...] = ()


@_node
class Let:
    target: Target
    value: Expression


@_node
class If:
    condition: Expression


@_node
class For:
    name: str
    first: Expression
    limit: Expression
    step: Expression | None


@_node
class Next:
    name: str


@_node
class Dim:
    name: str
    sizes: tuple[Expression | Range, ...]


@_node
class Read:
    targets: tuple[Target, ...]


@_node
class DefFn:
    name: str
    parameters: tuple[str, ...]
    body: Expression


@_node
class Print:
    """PRINT, LPRINT or INPUT."""

    keyword: str
    items: tuple[Item, ...]


@_node
class Draw:
    """PLOT, DRAW or CIRCLE, with its leading colour items."""

    keyword: str
    colours: tuple[Control, ...]
    arguments: tuple[Expression, ...]


@_node
class List:
    """LIST or LLIST."""

    keyword: str
    stream: Expression | None
    line: Expression | None


@_node
class Tape:
    """SAVE, LOAD, VERIFY or MERGE. `form` is "", "LINE", "CODE", "SCREEN$" or "DATA" (with `array`).

    With `on_disc` it has a "!", for the RAM disc. It may then be ERASE, or CAT with an empty name.
    """

    keyword: str
    name: Expression
    form: str = ""
    arguments: tuple[Expression, ...] = ()
    array: str = ""
    on_disc: bool = False


Statement = Command | Let | If | For | Next | Dim | Read | DefFn | Print | Draw | List | Tape
Node = Statement | Item | Range


def is_string(node: Expression) -> bool:
    """Whether an expression gives a string. Sinclair BASIC's types are all known from the text."""
    while True:
        match node:
            case Variable(name) | Element(name) | FnCall(name) | Unary(name) | Call(name):
                return name.endswith("$")
            case Brackets(inner) | Binary("+" | "AND", inner):
                node = inner
            case _:
                return isinstance(node, String | Slice)


def keyword_and_arguments(node: Node) -> tuple[str, tuple[Expression, ...]]:
    """A node's keyword, and the arguments for the operands in its row of the keyword table.

    The keyword is "" for a node that has a syntax of its own, and may be a sign such as "-" or "#".
    """
    match node:
        case Command(word, arguments) | Control(word, arguments) | Call(word, arguments):
            return word, arguments
        case Draw(word, _, arguments):
            return word, arguments
        case Unary(word, operand):
            return word, (operand,)
        case List(word, _, line):
            return word, () if line is None else (line,)
    return "", ()


def calls_machine_code(node: Node) -> bool:
    """Whether a node is USR with a number. With a string, USR only gives the address of a graphic."""
    return isinstance(node, Unary) and node.operator == "USR" and not is_string(node.operand)


def targets(statement: Statement) -> list[Target]:
    """What a LET, a READ or an INPUT assigns to."""
    match statement:
        case Let(target):
            return [target]
        case Read(several):
            return list(several)
        case Print(_, items):
            return [item.target for item in items if isinstance(item, Ask)]
    return []


def walk(root: Node) -> Iterator[Node]:
    """A node and all that is under it, parents first and left to right."""
    pending: list[Node] = [root]
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(children(node))


def children(node: Node) -> list[Node]:
    """The nodes directly within a node, in the order written."""
    parts = (value if isinstance(value, tuple) else (value,) for _, value in _fields(node))
    return [child for part in parts for child in part if hasattr(child, "__slots__")]


def copied(root: _Node) -> _Node:
    """A tree equal to `root` that shares no node with it. It does not recurse, since a tree may be deep."""
    copies: dict[int, Any] = {}

    def copy_of(value: Any) -> Any:
        return tuple(map(copy_of, value)) if isinstance(value, tuple) else copies.get(id(value), value)

    for node in reversed(list(walk(root))):
        copies[id(node)] = type(node)(*(copy_of(value) for _, value in _fields(node)))
    return cast(_Node, copies[id(root)])
