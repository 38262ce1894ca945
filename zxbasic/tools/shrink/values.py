"""Bounds for the value of an expression at a statement, whatever the run and whatever is typed."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from zxbasic.language import ast
from zxbasic.language.keywords import TABLE
from zxbasic.language.traits import Quirk
from zxbasic.machine.sysvars import UDG
from zxbasic.tools.constants import constant, expression_in, walk_into_val
from zxbasic.tools.flow import Flow
from zxbasic.tools.saved import SavedVariable
from zxbasic.tools.shrink.assignments import ANYWHERE, START, Assignments
from zxbasic.tools.shrink.bounds import ANY_VALUE, NO_VALUE, Bounds, of_function, of_operation, spanning

_DEEPEST = 40  # a deeper expression may have any value
_PATIENCE = 8  # bounds that have grown this many times are taken to grow without end
_MOST_TOLD_APART = 40  # assignments or loops that may matter at one statement; for speed, more are lumped

_TRUTH, _BYTE, _WORD, _UNIT = Bounds(0, 1), Bounds(0, 255), Bounds(0, 65535), Bounds(-1, 1)
_RESULTS = {
    **dict.fromkeys(("=", "<", ">", "<=", ">=", "<>", "NOT", "POINT"), _TRUTH),
    **dict.fromkeys(("PEEK", "IN", "CODE", "ATTR"), _BYTE),
    **dict.fromkeys(("LEN", "USR"), _WORD),
    **dict.fromkeys(("SGN", "SIN", "COS"), _UNIT),
    "RND": Bounds(0, 65535 / 65536),
}
# Where the graphics are at first. A POKE that moves them into the program is caught in its own right.
_GRAPHICS = Bounds(65368, 65528)

_LEAVE_STRAY_VALUES = {row.word for row in TABLE if Quirk.STRAY_VALUE in row.quirks}

_Assignment = tuple[int, str]  # a statement's index and a variable's name
_DATA = "DATA"  # as a name, it stands for all the items that READ may get


def _has_stray_value(node: ast.Node) -> bool:
    return any(ast.keyword_and_arguments(each)[0] in _LEAVE_STRAY_VALUES for each in walk_into_val(node))


class Values:
    """Works out the bounds of each assignment when first asked, again and again until none grows."""

    def __init__(self, flow: Flow, saved: Sequence[SavedVariable], any_order: bool = False) -> None:
        self._trees = [statement.tree for statement in flow.statements]
        self._data = [statement.tree for statement in flow.statements if statement.keyword == "DATA"]
        self.assignments = Assignments(flow, any_order)
        self._saved = {each.name + "()" * each.is_array: each for each in saved}
        self._functions = {tree.name: tree for tree in reversed(self._trees) if isinstance(tree, ast.DefFn)}
        self._functions_displace = any(map(_has_stray_value, self._functions.values()))
        self._known: dict[_Assignment, Bounds] = {}
        self._users: dict[_Assignment, set[_Assignment]] = defaultdict(set)
        self._growth: Counter[_Assignment] = Counter()
        self._pending: list[_Assignment] = []
        self._current: _Assignment | None = None

    def at(self, index: int, node: ast.Expression, parameters: Sequence[str] = ()) -> Bounds:
        """The bounds of a numeric expression in a statement. `parameters` may have any value."""
        while True:
            bounds = self._bounds(node, index, dict.fromkeys(parameters, ANY_VALUE))
            if not self._pending:
                return bounds
            self._settle()

    def may_displace(self, node: ast.Node) -> bool:
        """Whether it may leave a stray value, which the ROM then takes for an earlier operand."""
        return _has_stray_value(node) or (
            self._functions_displace and any(isinstance(each, ast.FnCall) for each in walk_into_val(node))
        )

    def _settle(self) -> None:
        """Work in rounds, so that an assignment that uses many others is redone once for all of them."""
        while self._pending:
            outdated: set[_Assignment] = set()
            while self._pending:
                if self._grows(assignment := self._pending.pop()):
                    outdated |= self._users[assignment]
            self._pending = sorted(outdated, reverse=True)
        self._current = None

    def _grows(self, assignment: _Assignment) -> bool:
        self._current, old = assignment, self._known[assignment]
        new = spanning((old, *self._assigned(*assignment)))
        if new == old:
            return False
        self._growth[assignment] += 1
        if self._growth[assignment] > _PATIENCE:
            new = Bounds(
                -math.inf if new.low < old.low else old.low, math.inf if new.high > old.high else old.high
            )
        self._known[assignment] = new
        return True

    def _so_far(self, index: int, name: str) -> Bounds:
        assignment = (index, name)
        if assignment not in self._known:
            self._known[assignment] = NO_VALUE
            self._pending.append(assignment)
        if self._current:
            self._users[assignment].add(self._current)
        return self._known[assignment]

    def _assigned(self, index: int, name: str) -> Iterator[Bounds]:
        """The values that a statement may give to a variable; or for ANYWHERE, that any statement may."""
        if name == _DATA:
            for tree in self._data:
                items = tree.arguments if isinstance(tree, ast.Command) else None
                yield from (self._bounds(item, ANYWHERE) for item in items) if items else [ANY_VALUE]
            return
        if index == ANYWHERE:
            yield from (
                self._so_far(each, name) for each in sorted(self.assignments.reaching(ANYWHERE, name))
            )
            return
        is_looping = index >= self.assignments.looping
        index -= self.assignments.looping * is_looping
        match self._trees[index] if index != START else None:
            case None:
                if name.endswith(")"):
                    yield Bounds(0, 0)  # as DIM leaves it
                if saved := self._saved.get(name):
                    yield ANY_VALUE if saved.number is None else Bounds(saved.number, saved.number)
            case ast.Let(_, value):
                yield self._bounds(value, index)
            case ast.For(_, first) as loop if not self.may_displace(loop):
                yield self._bounds(first, index)
            case ast.Read():
                yield self._so_far(ANYWHERE, _DATA)
            case ast.Next():
                yield from self._after_next(index, name, is_looping)
            case _:
                yield ANY_VALUE

    def _after_next(self, index: int, name: str, is_looping: bool) -> Iterator[Bounds]:
        """The variable takes a step. If the loop then goes round again, it is still within the limit."""
        loops = self.assignments.loops_of(index, name)
        is_saved = START in loops and name in self._saved and self._saved[name].is_loop
        if is_saved or len(loops) > _MOST_TOLD_APART:
            yield ANY_VALUE
            return
        before = self._variable(index, name)
        if not is_looping:
            yield before  # a loop that runs no times also goes on from here
        for loop in sorted(loops - {START}):
            tree = self._trees[loop]
            assert isinstance(tree, ast.For)
            limit = ANY_VALUE if self.may_displace(tree) else self._bounds(tree.limit, loop)
            step = self._bounds(tree.step, loop) if tree.step else Bounds(1, 1)
            stepped = of_operation("+", before, step)
            if not is_looping or stepped.is_empty:
                yield stepped
                continue
            if step.high >= 0:
                yield Bounds(min(stepped.low, limit.high), limit.high)
            if step.low < 0:
                yield Bounds(limit.low, max(stepped.high, limit.low))

    def _variable(self, index: int, name: str) -> Bounds:
        reaching = self.assignments.reaching(index, name)
        if len(reaching) > _MOST_TOLD_APART:
            return self._so_far(ANYWHERE, name)
        return spanning(self._so_far(each, name) for each in sorted(reaching))

    def _bounds(
        self, node: ast.Expression, index: int, arguments: Mapping[str, Bounds] = {}, depth: int = _DEEPEST
    ) -> Bounds:
        def inner(operand: ast.Expression) -> Bounds:
            return self._bounds(operand, index, arguments, depth - 1)

        if not depth:
            return ANY_VALUE
        if ast.is_string(node):
            return NO_VALUE
        if (value := constant(node)) is not None:
            return Bounds(value, value)
        match node:
            case ast.Variable(name) if name in arguments:
                return arguments[name]
            case ast.Variable(name) | ast.Element(name):
                return self._variable(index, name + "()" * isinstance(node, ast.Element))
            case ast.Brackets(operand):
                return inner(operand)
            case ast.Unary("USR", operand) if ast.is_string(operand):
                return _GRAPHICS
            case ast.Unary("PEEK", operand) if constant(operand) == UDG + 1:
                return Bounds(_GRAPHICS.low // 256, _GRAPHICS.high // 256)
            case ast.Unary(word) | ast.Call(word) | ast.Binary(word) if word in _RESULTS:
                return _RESULTS[word]
            case ast.Unary("VAL"):
                return inner(expression) if (expression := expression_in(node)) else ANY_VALUE
            case ast.Unary(word, operand):
                return of_function(word, inner(operand))
            case ast.Binary(operator, left, right) if not self.may_displace(right):
                return of_operation(operator, inner(left), inner(right))
            case ast.FnCall(name, given) if name in self._functions:
                function = self._functions[name]
                passed = dict(zip(function.parameters[::-1], map(inner, given[::-1]), strict=False))
                return self._bounds(function.body, index, passed, depth // 2)
        return ANY_VALUE
