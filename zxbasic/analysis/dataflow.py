"""Data-flow analysis: the values that each variable may have at each statement, whatever is typed.

This is abstract interpretation. Each statement has a `State`, which only ever grows. A statement whose state
has grown is run again, and passes its result along its edges, until nothing changes. The edges that depend on
values are found on the way: those of computed jumps, of NEXT and of RETURN.

The results hold as long as the program neither POKEs itself nor runs machine code that changes its variables.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import cached_property, lru_cache, reduce
from heapq import heappop, heappush
from operator import or_
from typing import Any, TypeVar

from zxbasic.analysis.bounds import (
    ANY_NUMBER,
    BYTE,
    MOST_LISTED,
    NO_NUMBER,
    WORD,
    ZERO,
    Bounds,
    bounds_of_operation,
)
from zxbasic.analysis.constants import constant
from zxbasic.analysis.dependences import Dependences, names_read
from zxbasic.analysis.evaluation import Access, Declarations, Evaluation, State, Values, anything, joined
from zxbasic.analysis.flow import ANY_LINE, JUMPS, ControlFlow
from zxbasic.analysis.statements import (
    StoredStatement,
    any_keyword,
    array_name,
    assigned_names,
    line_operand,
    saved_variables,
    statements_of,
    variable_name,
    variable_of,
)
from zxbasic.analysis.texts import ANY_TEXT, EMPTY_TEXT, TYPED_TEXT, Texts
from zxbasic.language import ast
from zxbasic.language.lexer import names_in
from zxbasic.source.assets import PROGRAM_ADDRESS, UDG_ADDRESS
from zxbasic.source.listing import Listing
from zxbasic.sysvars import PROG, UDG

_Result = TypeVar("_Result")

FIRST_RAMTOP = UDG_ADDRESS - 1
SAVED_LOOP = -1  # stands for the FOR of a loop that was saved half way

# Besides variables and bytes of memory, a state has these entries, and one such as "FOR i" for each loop's
# variable, which is the set of FOR statements that its NEXT may go back to.
_RAMTOP = "the last CLEAR"  # the bounds of RAMTOP
_SUBROUTINES = "the last GO SUB"  # the first statements of the subroutines that RETURN may end
_CHANGED = "the names changed"  # the entries that may have changed since that GO SUB

_PASSES_BEFORE_WIDENING = 6  # of an assignment that feeds itself, as `LET n=n+1` does
_MOST_PASSES = 60  # of any other
_MOST_JOINS = 200_000  # of states, after which nothing is taken to be known

_may_access = any_keyword("PEEK", "USR", "VAL", "VAL$", "FN").search


class Entries(Enum):
    """Where a run may begin, besides the first line and the autostart line."""

    USUAL = auto()
    UNUSED_LINES = auto()  # any line that nothing leads to, which its author may start by hand
    ANY_LINE = auto()  # and with any values, as after the lines of another program have run
    ANY_STATEMENT = auto()  # and with any values, as after a POKE has made a jump


class _TooTangled(Exception):
    """The analysis is taking too long."""


class DataFlow:
    """The values in a program whose lines are in order. A statement is known by its index.

    Only the variables that bear on an address, a line number, a file's name or VAL are followed, unless
    `follow_all` is given. `ramtops` are the values that a loader may have given to CLEAR.
    """

    def __init__(
        self,
        listing: Listing,
        entries: Entries = Entries.USUAL,
        ramtops: Collection[int] = (),
        follow_all: bool = False,
    ) -> None:
        self.statements = statements_of(listing.program)
        self.saved = {each.name: each for each in saved_variables(listing.variables)}
        self.computed: dict[int, Sequence[int]] = {}  # the lines that each computed line number may be
        self.flow = ControlFlow(self.statements, listing.autostart, self.computed)

        self._is_alone = entries in (Entries.USUAL, Entries.UNUSED_LINES)
        self._dependences = Dependences(self.statements)
        self.declarations = self._declarations(follow_all)
        self._states: dict[int, State] = {}
        self._loops: dict[int, State] = {}  # the "start", the "limit" and the "step" of each FOR
        self._loop_ends: dict[int, set[int]] = defaultdict(set)  # the NEXTs that go back to each FOR
        self._calls: dict[int, set[int]] = defaultdict(set)  # the GO SUBs to each subroutine
        self._returns: dict[int, set[int]] = defaultdict(set)  # the subroutines that each RETURN may end
        self._returning: set[int] = set()  # the subroutines whose callers have yet to see their last exit
        self._edges: dict[int, set[int]] = defaultdict(set)  # of all statements but RETURN
        self._inputs: dict[int, frozenset[str]] = {}  # the variables that each statement reads
        self._last: dict[int, tuple[State, Any]] = {}  # their values when it last ran, and the result
        self._exits: dict[int, State] = {}  # the state in which each subroutine may end
        self._assigned: dict[tuple[int, str], Any] = {}  # all that a statement has given to a variable
        self._passes: Counter[tuple[int, str]] = Counter()
        self._pending: set[int] = set()
        self._queue: list[tuple[int, int]] = []
        self._running = (0, -1)  # the sweep through the program, and the statement
        self._joins = 0
        first = self._first_state(ramtops or [listing.assets.ramtop or FIRST_RAMTOP])
        try:
            self._solve(entries, first)
        except _TooTangled:
            self._assume_anything(first)

    # Answers

    @property
    def reached(self) -> Collection[int]:
        """The statements that may run."""
        return self._states.keys()

    def successors(self, index: int) -> set[int]:
        """The statements that may run straight after one. Those of a RETURN each follow a GO SUB."""
        return self._edges[index] | {call + 1 for each in self._returns[index] for call in self._calls[each]}

    def evaluation(self, index: int) -> Evaluation:
        """Evaluates the expressions of a statement that may run."""
        state, tree = self._states[index], self.statements[index].tree
        if isinstance(tree, ast.Read | ast.Print):  # an item may use what an earlier one has filled
            state = {**state, **self._unknown(assigned_names(tree)[:-1])}
        return Evaluation(self.declarations, state)

    def value(self, index: int, node: ast.Expression) -> Any:
        """The `Bounds` or the `Texts` of an expression, at the start of a statement that may run."""
        return self.evaluation(index).of(node)

    def accesses(self, index: int) -> list[Access]:
        """Each PEEK, USR and VAL that a statement may evaluate, be it in a DEF FN, in DATA or in a string."""
        _, stored, tree = statement = self.statements[index]
        items = self._data_expressions if isinstance(tree, ast.Read) else []
        if tree is None or statement.does_nothing or not (items or _may_access(stored)):
            return []
        evaluation = self.evaluation(index)
        for expression in (*_expressions_in(tree), *items):
            evaluation.of(expression)
        return evaluation.accesses

    def accesses_for_other_parts(self, index: int) -> list[Access]:
        """Each PEEK, USR and VAL in a DEF FN or a DATA statement, if a merged program may evaluate it."""
        _, stored, tree = statement = self.statements[index]
        if self._is_alone or tree is None or not (statement.does_nothing and _may_access(stored)):
            return []
        evaluation = self._evaluate(self._unknown(self.declarations.followed))
        if isinstance(tree, ast.DefFn):
            evaluation.call(tree)
        for item in _data_items([statement]):
            evaluation.of(item)
        return evaluation.accesses

    def ramtop(self, index: int) -> Bounds:
        """Where RAMTOP may be as a statement runs. For one that is never reached, it may be anywhere."""
        top: Bounds = self._states[index][_RAMTOP] if index in self._states else WORD
        return top

    def loops(self, index: int, name: str) -> frozenset[int]:
        """The FOR statements that a NEXT may go back to. `SAVED_LOOP` may be among them."""
        return frozenset(self._states[index].get(f"FOR {name}", ()))

    @cached_property
    def deepest_gosub(self) -> float:
        """The most GO SUBs that may await their RETURN at once. It is infinite if a routine may recur."""
        inner: dict[int, set[int]] = defaultdict(set)
        for subroutine, calls in self._calls.items():
            for outer in (each for call in calls for each in self._states[call].get(_SUBROUTINES, ())):
                inner[outer].add(subroutine)
        depth, level = 0, set(self._calls)
        while level:
            depth, deeper = depth + 1, {each for outer in level for each in inner[outer]}
            if deeper == level:
                return math.inf
            level = deeper
        return depth

    @cached_property
    def _data_expressions(self) -> list[ast.Expression]:
        """The items of DATA that are not constants, and so are evaluated by each READ."""
        return [item for item in _data_items(self.statements) if constant(item) is None]

    # The start

    def _declarations(self, follow_all: bool) -> Declarations:
        trees = [statement.tree for statement in self.statements]
        dimensions = defaultdict(set)
        for name, variable in self.saved.items():
            if variable.dimensions:
                dimensions[name].add(variable.dimensions)
        for tree in trees:
            if isinstance(tree, ast.Dim):
                dimensions[array_name(tree.name)].add(len(tree.sizes))
            elif isinstance(tree, ast.Tape) and tree.array:
                dimensions[array_name(tree.array)].add(0)
        assigned = {name for tree in trees for name in assigned_names(tree)} | self.saved.keys()
        wanted = assigned if follow_all else self._dependences.backward_slice()
        functions = {tree.name: tree for tree in reversed(trees) if isinstance(tree, ast.DefFn)}
        return Declarations(functions, dict(dimensions), frozenset(wanted & assigned))

    def _first_state(self, ramtops: Iterable[int]) -> State:
        state: dict[str | int, Any] = {_RAMTOP: Bounds.of(ramtops)}
        for address, value in ((PROG, PROGRAM_ADDRESS), (UDG, UDG_ADDRESS)):
            state[address], state[address + 1] = Bounds.of([value % 256]), Bounds.of([value // 256])
        for name, values, _, loop_line in self.saved.values():
            if name in self.declarations.followed:
                state[name] = self._as_held(name, (Texts.of if name.endswith("$") else Bounds.of)(values))
            if loop_line is not None:
                state[f"FOR {name}"] = frozenset([SAVED_LOOP])
        return state

    def _unknown(self, names: Iterable[str]) -> State:
        return {name: anything(name.endswith("$")) for name in names if name in self.declarations.followed}

    def _solve(self, entries: Entries, first: State) -> None:
        flow = self.flow
        starts = set(flow.entries)
        if not self._is_alone:
            first = {**first, **self._unknown(self.declarations.followed)}
            starts.update(range(flow.end) if entries is Entries.ANY_STATEMENT else flow.line_starts)
            for index, statement in enumerate(self.statements):
                if statement.keyword in ("GO SUB", "MERGE"):
                    starts.add(index + 1)
        for index in starts:
            self._pass_to(index, first)
        self._run()
        if entries is not Entries.USUAL:
            distinct = {id(state): state for state in self._states.values()}
            whatever = dict(reduce(joined, distinct.values(), first))
            for name in [_SUBROUTINES, _CHANGED, *(f"FOR {name}" for name in flow.nexts)]:
                whatever.pop(name, None)
            for index, statement in enumerate(self.statements):
                if index not in self._states and not statement.does_nothing:
                    self._pass_to(index, whatever)
                    self._run()

    def _assume_anything(self, first: State) -> None:
        """Give up: any statement may follow any other, with any values."""
        cells: State = {key: BYTE for key in first if isinstance(key, int)}
        state: State = {**first, **cells, **self._unknown(self.declarations.followed), _RAMTOP: WORD}
        self._states = dict.fromkeys(range(self.flow.end), state)
        self._edges = dict.fromkeys(self._states, set(range(self.flow.end + 1)))
        self._returns.clear()
        self.computed.update({index: ANY_LINE for index in self._states if self.flow.is_computed(index)})
        self.deepest_gosub = math.inf

    # The worklist

    def _run(self) -> None:
        """Sweep through the program until no state grows. Subroutines return at the end of each sweep."""
        while self._queue:
            self._running = sweep, index = heappop(self._queue)
            self._pending.remove(index)
            for following, state in self._step(index, self._states[index]):
                self._edges[index].add(following)
                self._pass_to(following, state)
            if not self._queue or self._queue[0][0] > sweep:
                while self._returning:
                    subroutine = self._returning.pop()
                    for call in self._calls[subroutine]:
                        self._come_back(call, subroutine)

    def _pass_to(self, index: int, state: State) -> None:
        self._joins += 1
        if self._joins > _MOST_JOINS:
            raise _TooTangled
        known = self._states.get(index)
        if index < self.flow.end and state is not known:
            self._states[index] = state if known is None else joined(known, state)
            if self._states[index] is not known:
                self._run_again(index)

    def _run_again(self, index: int) -> None:
        """An earlier statement waits for the next sweep, so that it is run once for many changes."""
        if index not in self._pending:
            sweep, running = self._running
            self._pending.add(index)
            heappush(self._queue, (sweep + (index <= running), index))

    # The transfer functions, which give each statement that may run next, with its state

    def _step(self, index: int, state: State) -> Iterable[tuple[int, State]]:
        statement = self.statements[index]
        match tree := statement.tree:
            case ast.Let(target, value):
                if variable_name(variable_of(target)) in self.declarations.followed:
                    state = self._assign(
                        index, state, target, self._recall(index, state, lambda each: each.of(value))
                    )
            case ast.If() if not self.declarations.followed:
                return [(following, state) for following in self.flow.successors(index)]
            case ast.If(condition):
                outcomes = self._recall(index, state, lambda each: each.branches(condition))
                states = ({**state, **outcome} if outcome else state for outcome in outcomes)
                return zip(self.flow.successors(index), states, strict=True)
            case ast.For():
                return self._for(index, state, tree)
            case ast.Next(name):
                return self._next(index, state, name)
            case ast.Read() | ast.Print("INPUT"):
                for target in ast.targets(tree):
                    if variable_name(variable_of(target)) in self.declarations.followed:
                        state = self._assign(index, state, target, self._item(state, tree, target))
            case ast.Dim(name):
                blank = EMPTY_TEXT if name.endswith("$") else ZERO
                state = self._set(state, {array_name(name): self._as_held(array_name(name), blank)})
            case ast.Command("POKE", arguments):
                state = self._poke(state, *self._recall(index, state, lambda each: each.operands(arguments)))
            case ast.Command("CLEAR", arguments):
                state = self._clear(state, arguments)
            case ast.Command("RETURN"):
                return self._return(index, state)
            case ast.Command("CONTINUE"):
                stops = (at + 1 for at, each in enumerate(self.statements) if each.keyword == "STOP")
                return [(following, state) for following in (0, *stops)]
            case ast.Command("NEW"):
                return ()
            case ast.Tape("LOAD" | "VERIFY", form="DATA", array=name):
                state = self._set(state, {array_name(name): TYPED_TEXT if name.endswith("$") else ANY_NUMBER})
            case ast.Command() | ast.Tape() | ast.List():
                return self._jump(index, state, statement)
            case None:  # the ROM stops here, but in an editor this may be half of a good statement
                names = [name for _, name in names_in(statement.stored)] * (not statement.does_nothing)
                state = self._set(state, self._unknown([*names, *map(array_name, names)]))
        return [(index + 1, state)]

    def _evaluate(self, state: State) -> Evaluation:
        return Evaluation(self.declarations, state)

    def _recall(self, index: int, state: State, evaluate: Callable[[Evaluation], _Result]) -> _Result:
        """For speed, a statement's expressions are evaluated again only if a variable in them has changed."""
        _, stored, tree = self.statements[index]
        if tree is None or _may_access(stored):  # it may read more than it names
            return evaluate(self._evaluate(state))
        if index not in self._inputs:
            self._inputs[index] = self.declarations.followed & names_read(tree)
        inputs: State = {name: state[name] for name in self._inputs[index] if name in state}
        if index not in self._last or self._last[index][0] != inputs:
            self._last[index] = inputs, evaluate(self._evaluate(inputs))
        result: _Result = self._last[index][1]
        return result

    def _set(self, state: State, entries: State) -> State:
        """The state with new entries, leaving out any variable that is not followed."""
        followed = self.declarations.followed
        kept = {key: new for key, new in entries.items() if key in followed or not _is_variable(key)}
        return {**state, **kept, _CHANGED: state.get(_CHANGED, frozenset()).union(kept)} if kept else state

    def _as_held(self, name: str, value: Values) -> Values:
        """A value as a variable would hold it: a string array cuts or pads what it is given."""
        is_array = name in self.declarations.dimensions
        return value.as_part_of_any_length() if is_array and isinstance(value, Texts) else value

    def _assign(self, index: int, state: State, target: ast.Target, value: Any) -> State:
        name = variable_name(variable_of(target))
        value = self._as_held(name, value)
        if not isinstance(target, ast.Variable) and name in state:  # the rest of it stays as it was
            if isinstance(value, Texts):
                value = value.as_part_of_any_length()._replace(longest=state[name].longest)
            value |= state[name]
        value = self._widened(index, name, value)
        for loop in state.get(f"FOR {name}", frozenset()) - {SAVED_LOOP}:
            self._note_loop(loop, {"start": value})  # NEXT now counts on from here
        return self._set(state, {name: value})

    def _widened(self, index: int, name: str, value: Any) -> Any:
        """Widening: a value that keeps growing is taken to have no bound, so that the analysis ends."""
        known = self._assigned.setdefault((index, name), value)
        if (value := known | value) != known:
            self._passes[index, name] += 1
            passes, tree = self._passes[index, name], self.statements[index].tree
            is_cycle = passes > _PASSES_BEFORE_WIDENING and self._dependences.feeds_itself(tree, name)
            if is_cycle or passes > _MOST_PASSES:
                value = known.widened(value)
            self._assigned[index, name] = value
        return self._assigned[index, name]

    def _item(self, state: State, statement: ast.Statement, target: ast.Target) -> Values:
        """What READ or INPUT may give to a variable."""
        is_string = ast.is_string(target)
        if isinstance(statement, ast.Print):
            return TYPED_TEXT if is_string else ANY_NUMBER
        items = (item for item in self._data_expressions if ast.is_string(item) == is_string)
        return reduce(or_, map(self._evaluate(state).of, items), self._constant_data[is_string])

    @cached_property
    def _constant_data(self) -> tuple[Values, Values]:
        """The numbers and the strings among the constants of DATA."""
        data = [each.tree for each in self.statements if each.keyword == "DATA"]
        if not (data and all(data) and self._is_alone):
            return ANY_NUMBER, ANY_TEXT
        items = [*map(constant, _data_items(self.statements))]
        return Bounds.of(items), Texts.of(items)

    def _poke(self, state: State, address: Bounds, value: Bounds) -> State:
        addresses = address.rounded() if address.high > PROG - 1 else ()
        for cell in (each for each in (PROG, PROG + 1, UDG, UDG + 1) if each in addresses):
            byte = Bounds.of(value.rounded()) if value.low >= 0 and value.high <= 255 else BYTE
            state = self._set(state, {cell: byte if address.low == address.high else byte | state[cell]})
        return state

    def _clear(self, state: State, arguments: Sequence[ast.Expression] = ()) -> State:
        """CLEAR deletes the variables and the GO SUB stack. With no address, or with 0, RAMTOP stays."""
        top: Bounds = self._evaluate(state).of(arguments[0]) if arguments else ZERO
        top = top.between(1, 65536) | (state[_RAMTOP] if top.low < 1 else NO_NUMBER)
        return {**{key: value for key, value in state.items() if isinstance(key, int)}, _RAMTOP: top}

    def _jump(self, index: int, state: State, statement: StoredStatement) -> Iterator[tuple[int, State]]:
        """Where control goes, and in what state, after a statement that may name a line, such as GO TO."""
        keyword, named = statement.keyword, line_operand(statement.tree)
        if named and self.flow.is_computed(index):
            self.computed[index] = self._recall(index, state, lambda each: each.of(named[1]).rounded())
        if keyword not in ("GO TO", "GO SUB", "RUN"):
            yield index + 1, state
        if keyword == "RUN":
            state = self._clear(state)
        for target in self.flow.named_by(index) if keyword in JUMPS else ():
            yield target, self._call(index, state, target) if keyword == "GO SUB" else state

    def _call(self, index: int, state: State, subroutine: int) -> State:
        self._calls[subroutine].add(index)
        if subroutine in self._exits:
            self._come_back(index, subroutine)
        return {**state, _SUBROUTINES: frozenset([subroutine]), _CHANGED: frozenset()}

    def _return(self, index: int, state: State) -> Iterable[tuple[int, State]]:
        for subroutine in state.get(_SUBROUTINES, ()):
            self._joins += 1
            self._returns[index].add(subroutine)
            known = self._exits.get(subroutine)
            self._exits[subroutine] = state if known is None else joined(known, state)
            if self._exits[subroutine] is not known:
                self._returning.add(subroutine)
        return ()

    def _come_back(self, call: int, subroutine: int) -> None:
        """Carry on after a GO SUB. What the subroutine cannot change keeps the value that this caller had."""
        state = self._exits[subroutine]
        self._pass_to(call + 1, self._set(self._states[call], {key: state[key] for key in state[_CHANGED]}))

    def _for(self, index: int, state: State, loop: ast.For) -> Iterator[tuple[int, State]]:
        name, first, limit, step = loop.name, ANY_NUMBER, ANY_NUMBER, ANY_NUMBER
        if name in self.declarations.followed:
            operands = (loop.first, loop.limit, loop.step or ast.Number(1))
            first, limit, step = self._recall(index, state, lambda each: each.operands(operands))
            first, limit = self._widened(index, name, first), self._widened(index, f"{name} TO", limit)
        self._note_loop(index, {"start": first, "limit": limit, "step": step})
        state = self._set(state, {name: first, f"FOR {name}": frozenset([index])})
        yield index + 1, state
        if (step.high >= 0 and first.high > limit.low) or (step.low < 0 and first.low < limit.high):
            yield from ((end + 1, state) for end in self.flow.end_of_loop(index, name))  # it may run no times

    def _note_loop(self, loop: int, values: State) -> None:
        known = self._loops.get(loop, {})
        self._loops[loop] = joined(known, values)
        for each in self._loop_ends[loop] if self._loops[loop] is not known else ():
            self._run_again(each)

    def _next(self, index: int, state: State, name: str) -> Iterator[tuple[int, State]]:
        before: Bounds = self._evaluate(state).of(ast.Variable(name))
        loops = self.loops(index, name)
        after = NO_NUMBER if loops and self._is_alone else ANY_NUMBER
        for loop in loops:
            if loop == SAVED_LOOP:
                after, head = ANY_NUMBER, self.flow.start_of(self.saved[name].loop_line or 0)
                for body in range(head, self.flow.line_after(head) + 1) if head < self.flow.end else ():
                    yield body, self._set(state, {name: ANY_NUMBER})
                continue
            self._loop_ends[loop].add(index)
            start, limit, step = (self._loops[loop][key] for key in ("start", "limit", "step"))
            counter = _within_loop(before, limit, step)
            if self._is_alone:  # `before` may also hold the values of the variable's other loops
                counter = counter.between(*_within_loop(start, limit, step)[:2])
            yield loop + 1, self._set(state, {name: counter, f"FOR {name}": frozenset([loop])})
            after |= bounds_of_operation("+", before | counter, step)
        if name in self.declarations.followed:
            state = self._set(state, {name: self._widened(index, name, after)})
        yield index + 1, state


@lru_cache(maxsize=1024)
def _within_loop(counter: Bounds, limit: Bounds, step: Bounds) -> Bounds:
    """The values with which NEXT may go round again, however many times it does."""
    if counter.is_empty or limit.is_empty or step.is_empty:
        return NO_NUMBER
    is_whole = counter.is_whole and step.is_whole
    rising = Bounds(counter.low, limit.high) if step.high >= 0 else NO_NUMBER
    falling = Bounds(limit.low, counter.high) if step.low < 0 else NO_NUMBER
    span = Bounds(-math.inf, math.inf, is_whole).between(
        min(rising.low, falling.low), max(rising.high, falling.high)
    )
    starts, stride = counter.members, step.magnitude
    if is_whole and starts and step.low == step.high and stride > 1 and span.magnitude <= 0xFFFF:
        remainders = {each % stride for each in starts}
        if len(remainders) == 1 and span.high - span.low < stride * MOST_LISTED:
            first = span.low + (remainders.pop() - span.low) % stride
            return Bounds.of(range(int(first), int(span.high) + 1, int(stride)))
    return span


def _is_variable(key: str | int) -> bool:
    return isinstance(key, str) and " " not in key


def _expressions_in(node: ast.Node) -> Iterator[ast.Expression]:
    for child in ast.children(node):
        yield from [child] if isinstance(child, ast.Expression) else _expressions_in(child)


def _data_items(statements: Iterable[StoredStatement]) -> Iterator[ast.Expression]:
    for statement in statements:
        if isinstance(statement.tree, ast.Command) and statement.tree.keyword == "DATA":
            yield from statement.tree.arguments
