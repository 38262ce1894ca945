"""Getting back into a statement that was left in the middle of an expression.

A statement that may stop there, for USR, INPUT or deep recursion, keeps a journal of what each of its terms
has given so far. To carry on, it is run again from its start. Each finished term gives its value from the
journal, and so does nothing twice. The unfinished terms lead to the one that stopped, and from there the
statement runs as usual. Other statements keep no journal: if one stops, it notes only which step it was in.
"""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from zxbasic.machine.clock import Clock
from zxbasic.runtime import MachinePart
from zxbasic.runtime.expressions.terms import Evaluator, Term
from zxbasic.runtime.state.lines import Statement
from zxbasic.runtime.state.program import Program
from zxbasic.runtime.state.progress import Progress
from zxbasic.runtime.suspension import Evaluated, Suspended, Unfinished, in_turn


class Journaled(Term):
    """A term whose value the journal records. Its operands' are too, if the run `may_stop` inside it."""

    def __init__(self, journal: "Journal", term: Term, may_stop: bool = True) -> None:
        self.journal, self.term, self.may_stop = journal, term, may_stop

    @property
    def is_condition(self) -> bool:
        return self.term.is_condition

    def closure(self, clock: Clock) -> Evaluator:
        journal = self.journal
        if journal.leaves_out_terms:
            return self.term.closure(clock)
        journal.leaves_out_terms = not self.may_stop
        try:
            return journal.entering(self.term.closure(clock), self.may_stop)
        finally:
            journal.leaves_out_terms = False


class Journal(MachinePart):
    """The values that the running statement has worked out so far. Between statements it is empty."""

    clock: Clock
    program: Program
    progress: Progress

    def __post_init__(self) -> None:
        self._entries: list[Evaluated | None] | None = None  # None if the statement keeps no journal
        self._to_replay: deque[Evaluated | None] = deque()
        self._unfinished = Unfinished(())  # the one that is being replayed
        self._work = 0.0  # on the clock when the replay began
        self._must_stop = False
        # True while translating the operands of a term that cannot stop. For speed, those get no entries.
        self.leaves_out_terms = False

    @property
    def is_kept(self) -> bool:
        """Whether the running statement keeps a journal, and so can be suspended inside an expression."""
        return self._entries is not None

    @property
    def is_replaying(self) -> bool:
        return bool(self._to_replay)

    def keeping(self, run: Callable[[], Statement]) -> Callable[[], Statement]:
        """A statement's closure, with a journal kept while it runs."""

        def run_with_journal() -> Statement:
            self._entries, self._must_stop = [], False
            following = run()
            self._entries = None
            return following

        return run_with_journal

    def entering(self, evaluate: Evaluator, may_stop: bool) -> Evaluator:
        """A term's closure, with an entry made for it. Its value takes the place of its operands' entries."""

        def evaluate_with_entry() -> Any:
            entries, strays = self._entries, self.progress.stray_values
            if entries is None:
                return evaluate()
            at, count = len(entries), len(strays)
            entries.append(None)
            if self._must_stop and may_stop:
                raise Suspended
            value = self._replayed(evaluate) if self._to_replay else evaluate()
            entries[at:] = [(value, [*strays][count:] if strays else ())]
            return value

        return evaluate_with_entry

    def stop_at_next_term(self) -> None:
        self._must_stop = True

    def unfinished(self, statement: Statement, suspension: Suspended) -> Unfinished:
        """Where a suspension has left the statement."""
        if suspension.step is None:
            return Unfinished(suspension.tasks)
        if self._entries is None:
            return Unfinished.at_step(statement, suspension.step, suspension.tasks)
        while self._entries[-1] is not None:  # the operands of the term that stopped will not be needed
            self._entries.pop()
        arguments = {name: function.arguments for name, function in self.program.translated_functions.items()}
        return Unfinished(suspension.tasks, self._entries, statement.tokens, arguments=arguments)

    def replay(self, unfinished: Unfinished, run: Callable[[], Statement]) -> Statement:
        """Carry on with a statement. `run` is its closure, made by `keeping`."""
        self._unfinished, self._work = unfinished, self.clock.work
        self._to_replay.extend(unfinished.journal)
        return run()

    def close(self) -> None:
        """Forget a statement that an exception has cut short."""
        if self._to_replay:
            self.clock.work = self._work
        self._to_replay.clear()
        self._entries, self._unfinished = None, Unfinished(())

    @contextmanager
    def set_aside(self) -> Iterator[None]:
        """Record nothing meanwhile: for an expression that the host evaluates during a statement."""
        entries, self._entries = self._entries, None
        try:
            yield
        finally:
            self._entries = entries

    def _replayed(self, evaluate: Evaluator) -> Any:
        entry = self._to_replay.popleft()
        if entry is not None:
            value, strays = entry
            self.progress.stray_values.extend(strays)
            return value
        if self._to_replay:
            return evaluate()

        # This is the term that stopped. Replaying has charged time and set parameters again, so undo that.
        unfinished, self._unfinished = self._unfinished, Unfinished(())
        self.clock.work = self._work
        for name, arguments in unfinished.arguments.items():
            if function := self.program.translated_functions.get(name):
                function.arguments = arguments
        return in_turn(*unfinished.tasks) if unfinished.tasks else evaluate()
