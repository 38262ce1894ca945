"""Chooses the keys that a gamepad, or the pad on the screen, presses for a program."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import filterfalse, groupby
from string import ascii_lowercase

from zxbasic.analysis.constants import number_constant, whole_constant
from zxbasic.analysis.statements import StoredStatement
from zxbasic.language import ast
from zxbasic.sysvars import LAST_K

_UP, _DOWN, _LEFT, _RIGHT = range(4)
_OPPOSITE = (_DOWN, _UP, _RIGHT, _LEFT)

# Up, down, left, right and fire. The last is for a program that names none of them.
_USUAL_PADS = (
    ("q", "a", "o", "p", "SPACE"),
    ("w", "s", "a", "d", "SPACE"),
    ("9", "8", "6", "7", "0"),
    ("7", "6", "5", "8", "0"),
)
_LONGEST_LIST_OF_KEYS = 8  # characters in a string such as "qaop "
_LINES_TO_FIRE = 10  # a test for a key that fires is at most this many lines after those that steer
_ENDING_PLAY = ("STOP", "NEW", "RUN", "PAUSE")

# The way that a thing goes on the screen as each operand grows.
_COORDINATES = {
    **dict.fromkeys(("AT", "ATTR", "SCREEN$"), (_DOWN, _RIGHT)),
    **dict.fromkeys(("PLOT", "POINT", "CIRCLE"), (_RIGHT, _UP)),
}


def pad_keys(statements: list[StoredStatement]) -> tuple[str, ...]:
    """The keys for up, down, left, right and fire, and perhaps for a second button.

    They are the keys that are seen to move something, or the usual set that has those. Other keys fire if
    they are tested nearby. If no moves are seen, they are the first usual set that the program names.
    """
    trees = [each.tree for each in statements if each.tree]
    lines = [
        [each.tree for each in line if each.tree] for _, line in groupby(statements, lambda each: each.line)
    ]
    axes, tests, named = _axes(trees), _KeyTests(trees), _named_set(trees)
    moves: defaultdict[int, dict[str, int]] = defaultdict(dict)  # each key, with the index of its line
    for at, line in enumerate(lines):
        for direction, key in _moves(line, axes, tests):
            moves[direction].setdefault(key, at)
    steering = {direction: keys for direction, keys in moves.items() if _OPPOSITE[direction] in moves}
    chosen = {direction: next(iter(keys)) for direction, keys in steering.items()}
    if not chosen or len(set(chosen.values())) < len(chosen):
        return named
    fitting = (pad for pad in (named, *_USUAL_PADS) if all(pad[way] in steering[way] for way in steering))
    if usual := next(fitting, None):
        return usual
    taken = {key for keys in steering.values() for key in keys}
    places = [steering[direction][key] for direction, key in chosen.items()]
    nearby = filterfalse(_ends_play, lines[min(places) : max(places) + 1 + _LINES_TO_FIRE])
    tested = dict.fromkeys(key for line in nearby for tree in line for key in tests.keys_in(tree))
    fire = [key for key in tested if key not in taken][:2]
    spare = (key for key in ascii_lowercase if key not in taken and key not in tested)
    return (*(chosen.get(direction) or next(spare, "SPACE") for direction in range(4)), *(fire or ["SPACE"]))


class _KeyTests:
    """Finds comparisons such as `INKEY$="p"` and `k=112`, where a program has read a key into `k`."""

    def __init__(self, trees: list[ast.Statement]) -> None:
        self._variables: set[str] = set()
        for tree in trees:
            if isinstance(tree, ast.Let) and _name(tree.target) and self._holds_key(tree.value):
                self._variables.add(_name(tree.target))

    def keys_in(self, root: ast.Node) -> list[str]:
        codes: list[int] = []
        for node in ast.walk(root):
            if isinstance(node, ast.Binary) and node.operator == "=" and self._holds_key(node.left):
                text = node.right.value if isinstance(node.right, ast.String) else b""
                codes.append(text[0] if len(text) == 1 else whole_constant(node.right) or 0)
        keys = (chr(code).lower() for code in codes if ord(" ") <= code <= ord("z"))
        return ["SPACE" if key == " " else key for key in keys if key == " " or key.isalnum()]

    def _holds_key(self, value: ast.Expression) -> bool:
        while isinstance(value, ast.Unary) and value.operator in ("CODE", "CHR$"):
            value = value.operand
        if isinstance(value, ast.Unary) and value.operator == "PEEK":
            return whole_constant(value.operand) == LAST_K
        return value == ast.Call("INKEY$") or _name(value) in self._variables


def _ends_play(line: list[ast.Statement]) -> bool:
    """Whether a line looks like the one for a key that quits or pauses."""
    return any(isinstance(tree, ast.Command) and tree.keyword in _ENDING_PLAY for tree in line)


def _axes(trees: list[ast.Statement]) -> dict[str, int]:
    """The variables that hold a place on the screen or are added to one, with the way that each points."""
    uses: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for node in (node for tree in trees for node in ast.walk(tree)):
        keyword, operands = ast.keyword_and_arguments(node)
        for direction, operand in zip(_COORDINATES.get(keyword, ()), operands, strict=False):
            _count_uses(uses, operand, direction)
    for tree in trees:
        if isinstance(tree, ast.Let) and (name := _name(tree.target)) in uses:
            _count_uses(uses, tree.value, uses[name].most_common(1)[0][0])
    return {name: directions.most_common(1)[0][0] for name, directions in uses.items()}


def _count_uses(uses: defaultdict[str, Counter[int]], value: ast.Expression, direction: int) -> None:
    for is_added, term in _terms(value):
        if name := _name(term):
            uses[name][direction if is_added else _OPPOSITE[direction]] += 1


def _moves(line: list[ast.Statement], axes: dict[str, int], tests: _KeyTests) -> Iterator[tuple[int, str]]:
    """Each direction and key, as in `IF k$="p" THEN LET x=x+1`, or in `LET x=x+(INKEY$="p")`."""
    guards: list[str] = []
    for tree in line:
        if isinstance(tree, ast.If):
            guards = guards or tests.keys_in(tree)
        elif isinstance(tree, ast.Let) and (axis := axes.get(_name(tree.target))) is not None:
            for is_added, term in _terms(tree.value):
                step = number_constant(term) or 0
                for key in tests.keys_in(term) or (guards if step else []):
                    yield axis if is_added == (step >= 0) else _OPPOSITE[axis], key


def _terms(value: ast.Expression) -> Iterator[tuple[bool, ast.Expression]]:
    """The terms of a sum, from left to right, each with whether it is added or taken away."""
    pending = [(True, value)]
    while pending:
        is_added, term = pending.pop()
        match term:
            case ast.Brackets(inner) | ast.Unary("INT", inner):
                pending.append((is_added, inner))
            case ast.Unary("-", inner):
                pending.append((not is_added, inner))
            case ast.Binary("+" | "-" as sign, left, right):
                pending += (is_added == (sign == "+"), right), (is_added, left)
            case ast.Binary("*", ast.Number(), inner) | ast.Binary("*", inner, ast.Number()):
                pending.append((is_added, inner))
            case _:
                yield is_added, term


def _name(node: ast.Expression) -> str:
    return node.name if isinstance(node, ast.Variable | ast.Element) else ""


def _named_set(trees: list[ast.Statement]) -> tuple[str, ...]:
    """The first usual set whose directions the program's strings name."""
    nodes = (node for tree in trees for node in ast.walk(tree))
    strings = (node.value for node in nodes if isinstance(node, ast.String))
    named = {chr(code) for text in strings if _may_be_keys(text) for code in text.lower()}
    for keys in _USUAL_PADS:
        if named.issuperset(keys[:4]):
            return keys
    return next((keys for keys in _USUAL_PADS[:2] if named.issuperset(keys[2:4])), _USUAL_PADS[-1])


def _may_be_keys(text: bytes) -> bool:
    letters = set(text.lower().decode("latin-1"))
    is_list = len(text) <= _LONGEST_LIST_OF_KEYS and any(letters.issuperset(pad[:4]) for pad in _USUAL_PADS)
    return len(text) == 1 or is_list
