"""Which statements are likely to run most, judged by the loops that they are in."""

from collections import defaultdict
from itertools import accumulate

from zxbasic.analysis.dataflow import DataFlow
from zxbasic.language import ast

TIMES_ROUND = 4  # that a loop is taken to go
_MOST_TARGETS = 16  # a computed jump with more says nothing about loops
_DEEPEST_CALLS = 3


def estimated_heat(values: DataFlow) -> list[float]:
    """How often each statement is thought to run: 0 if it cannot, and 1 if it is in no loop."""
    flow, depths = values.flow, _loop_depths(values)
    callers: dict[int, list[int]] = defaultdict(list)
    for index, statement in enumerate(values.statements):
        if statement.keyword == "GO SUB":
            for target in flow.named_by(index):
                callers[target].append(index)
    bodies = {start: _subroutine(values, start) for start in callers}

    inherited = [0] * flow.end  # the loops that a statement's callers are in
    for _ in range(_DEEPEST_CALLS):
        outer = {
            start: max(depths[call] + inherited[call] for call in calls) for start, calls in callers.items()
        }
        for start, body in bodies.items():
            for index in body:
                inherited[index] = max(inherited[index], outer[start])
    reached = values.reached
    return [
        float(TIMES_ROUND) ** min(depths[at] + inherited[at], 50) * (at in reached) for at in range(flow.end)
    ]


def _loop_depths(values: DataFlow) -> list[int]:
    """How many loops each statement lies in. All the jumps back to one statement make one loop."""
    ends: dict[int, int] = {}
    heads: dict[str, int] = {}
    for index, (_, _, tree) in enumerate(values.statements):
        match tree:
            case ast.For(name):
                heads[name] = index
            case ast.Next(name) if name in heads:
                ends[heads[name]] = index
            case ast.Command("GO TO"):
                targets = [each for each in values.flow.named_by(index) if each <= index]
                ends.update(dict.fromkeys(targets if len(targets) <= _MOST_TARGETS else targets[:1], index))
    changes = [0] * (values.flow.end + 1)
    for start, end in ends.items():
        changes[start] += 1
        changes[end + 1] -= 1
    return list(accumulate(changes))


def _subroutine(values: DataFlow, start: int) -> range:
    """The statements from the start of a subroutine to the first RETURN that no IF guards."""
    statements, guarded_line = values.statements, None
    for index in range(start, len(statements)):
        line, _, tree = statements[index]
        if isinstance(tree, ast.If):
            guarded_line = line
        elif line != guarded_line and isinstance(tree, ast.Command) and tree.keyword == "RETURN":
            return range(start, index + 1)
    return range(start, len(statements))
