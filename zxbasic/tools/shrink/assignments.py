"""Which assignments may have given a variable the value that it has at a statement."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from zxbasic.language import ast
from zxbasic.tools.flow import Flow

START = -1  # stands for whatever the variable held when the program was started
ANYWHERE = -2  # stands for the statement in which a DATA item or the body of a DEF FN is evaluated

_MOST_STEPS = 500_000  # of searching, after which `any_order` is assumed


class Assignments:
    """Statements are known by their index in `flow`. An array's name is written "a()".

    A NEXT makes two assignments: one under its own index, as it leaves the loop, and one under that index
    plus `looping`, as it goes round again.

    With `any_order`, the flow is not to be trusted, and any assignment may come before any statement.
    """

    def __init__(self, flow: Flow, any_order: bool = False) -> None:
        self._flow, self._any_order = flow, any_order
        self.looping = flow.end + 1
        self._steps = 0
        self._all: dict[str, set[int]] = defaultdict(lambda: {START})
        self._before: dict[int, set[int]] = defaultdict(set)
        self._called: dict[int, set[int]] = {}  # for the statement after a GO SUB, all that the call may run
        self._found: dict[tuple[int, str], set[int]] = {}
        self._loops: dict[str, set[int]] = defaultdict(lambda: {START})
        for index, statement in enumerate(flow.statements):
            for name in _assigned(statement.tree):
                self._all[name].add(index)
            if isinstance(statement.tree, ast.For):
                self._loops[statement.tree.name].add(index)
        for index in flow.reachable:
            for following in flow.successors[index]:
                self._before[following].add(index)
        if not any_order:
            self._close_loops()

    def reaching(self, index: int, name: str) -> set[int]:
        """The statements whose assignment may be in force at the start of a statement."""
        if self._is_off_the_paths(index) or name.endswith(")"):
            return self._all[name]
        if (index, name) not in self._found:
            self._found[index, name] = self._search(index, self._all[name])
        return self._found[index, name]

    def loops_of(self, next_index: int, name: str) -> set[int]:
        """The FOR statements that a NEXT may go back to; and START, if it may come before any of them."""
        loops = self._loops[name]
        return loops if self._is_off_the_paths(next_index) else self._search(next_index, loops)

    def _is_off_the_paths(self, index: int) -> bool:
        self._any_order |= self._steps > _MOST_STEPS
        return self._any_order or index not in self._flow.reachable

    def _search(self, start: int, wanted: set[int]) -> set[int]:
        """Follow every path backwards, as far as the first of the `wanted` statements on it."""
        found: set[int] = set()
        seen, pending = {start}, [start]
        while pending:
            index = pending.pop()
            if index in self._flow.entries:
                found.add(START)
            if index in self._called:
                found |= wanted & self._called[index]
            found |= wanted & self._before[index]
            earlier = self._before[index] - wanted - seen
            self._steps += 1 + len(self._before[index]) // 16
            seen |= earlier
            pending += earlier
        return found

    def _note_calls(self, loops_back: Mapping[int, set[int]]) -> None:
        flow = self._flow
        subroutines: dict[tuple[int, ...], set[int]] = {}
        for index in flow.reachable:
            if flow.statements[index].keyword == "GO SUB":
                starts = tuple(flow.named_by(index))
                if self._is_off_the_paths(index):
                    return
                if starts not in subroutines:
                    subroutines[starts] = flow.reachable_from(starts, loops_back)
                    self._steps += sum(1 + len(flow.successors[each]) // 16 for each in subroutines[starts])
                self._called[index + 1] = subroutines[starts]

    def _close_loops(self) -> None:
        """Add the path from each NEXT back to its loop. Each new path may show another."""
        trees = ((index, self._flow.statements[index].tree) for index in self._flow.reachable)
        nexts = [(index, tree.name) for index, tree in trees if isinstance(tree, ast.Next)]
        for index, name in nexts:
            self._all[name].add(index + self.looping)
            self._before[index + self.looping].add(index)
        loops_back: dict[int, set[int]] = {}
        while True:
            self._note_calls(loops_back)
            found = {}
            for index, name in nexts:
                if self._is_off_the_paths(index):
                    return
                found[index] = {loop + 1 for loop in self.loops_of(index, name) - {START}}
            if found == loops_back:
                return
            loops_back = found
            for index, bodies in found.items():
                for body in bodies:
                    self._before[body].add(index + self.looping)


def _assigned(tree: ast.Statement | None) -> Iterable[str]:
    match tree:
        case None:
            return ()
        case ast.For(name) | ast.Next(name):
            return (name,)
        case ast.Tape("LOAD", form="DATA", array=name):
            return (f"{name}()",)
    targets = (target for target in ast.targets(tree) if not isinstance(target, ast.Slice))
    return [target.name + "()" * isinstance(target, ast.Element) for target in targets]
