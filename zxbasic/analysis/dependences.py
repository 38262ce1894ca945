"""Which variables each variable's values depend on, in whatever order the statements run."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from zxbasic.analysis.constants import walk_into_val
from zxbasic.analysis.statements import StoredStatement, any_keyword, assigned_names, variable_name
from zxbasic.language import ast

_ALL_DATA = "DATA"  # as a name, it stands for all that READ may get

_FUNCTIONS_OF_NOTE = ("PEEK", "USR", "VAL", "VAL$")
_COMMANDS_OF_NOTE = ("POKE", "CLEAR", "GO TO", "GO SUB", "RUN", "RESTORE")
_may_be_of_note = any_keyword(
    *_FUNCTIONS_OF_NOTE, *_COMMANDS_OF_NOTE, "DIM", "LIST", "LLIST", "SAVE", "LOAD", "VERIFY", "MERGE"
).search


def names_read(root: ast.Node) -> set[str]:
    """The variables and functions in a tree, and in its constant strings for VAL."""
    nodes = walk_into_val(root)
    return {
        variable_name(node) for node in nodes if isinstance(node, ast.Variable | ast.Element | ast.FnCall)
    }


class Dependences:
    """A variable depends on those that it is worked out from, and on those that an IF compares it with."""

    def __init__(self, statements: Sequence[StoredStatement]) -> None:
        self._statements = statements
        self._sources: dict[str, set[str]] = defaultdict(set)
        self._assignments: dict[str, list[ast.Statement]] = defaultdict(list)
        for _, _, tree in statements:
            match tree:
                case ast.If(condition):
                    self._note_comparisons(condition)
                case ast.DefFn():
                    self._assignments[variable_name(tree)].append(tree)
                case ast.Command("DATA"):
                    self._assignments[_ALL_DATA].append(tree)
                case _ if tree:
                    for name in assigned_names(tree):
                        self._assignments[name].append(tree)

    def backward_slice(self) -> set[str]:
        """The variables that bear on an address, a line number, an array's size, a file's name or VAL."""
        return self._closure(self._names_of_note())

    def feeds_itself(self, assignment: ast.Statement | None, name: str) -> bool:
        """Whether the value that a statement gives to a variable may depend on that variable's last one."""
        return assignment is not None and name in self._closure(_inputs(assignment))

    def _note_comparisons(self, condition: ast.Expression) -> None:
        for node in ast.walk(condition):
            match node:
                case ast.Binary(_, ast.Variable(left), ast.Variable(right)):
                    self._sources[left].add(right)
                    self._sources[right].add(left)

    def _names_of_note(self) -> Iterator[str]:
        for _, stored, tree in self._statements:
            for node in walk_into_val(tree) if tree and _may_be_of_note(stored) else ():
                word = ast.keyword_and_arguments(node)[0]
                if word in _FUNCTIONS_OF_NOTE + _COMMANDS_OF_NOTE or isinstance(
                    node, ast.Dim | ast.Tape | ast.List
                ):
                    yield from names_read(node)

    def _closure(self, names: Iterable[str]) -> set[str]:
        """Some names, with those that they depend on, and so on."""
        found = set(names)
        pending = list(found)
        while pending:
            sources = self._sources[name := pending.pop()]
            sources.update(*map(_inputs, self._assignments.pop(name, ())))
            pending += sources - found
            found |= sources
        return found


def _inputs(assignment: ast.Statement) -> set[str]:
    match assignment:
        case ast.Let(_, value):
            return names_read(value)
        case ast.Next(name):
            return {name}
        case ast.Read():
            return {_ALL_DATA}
    return names_read(assignment)
