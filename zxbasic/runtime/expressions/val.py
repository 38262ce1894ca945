"""VAL and VAL$, which compile their text as the program runs.

For speed, each recent text is kept compiled. Programs also build text that differs only in its numbers, as
`VAL (STR$ a+"*"+STR$ b)` does, so plain arithmetic is compiled once for each *formula*, which is the text
without its numbers.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from math import inf
from typing import Any

from zxbasic.arithmetic import Number, read_number
from zxbasic.language import ast
from zxbasic.language.keywords import CODES
from zxbasic.language.parser import BadSyntax, check_expression
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.expressions.calls import checking_cost
from zxbasic.runtime.expressions.terms import Apply, Constant, Evaluator, Slot, Term, failure
from zxbasic.runtime.expressions.translator import Translator
from zxbasic.runtime.timing import costs
from zxbasic.runtime.timing.formulas import reading_cost

_MOST_TEXTS, _MOST_FORMULAS = 512, 64  # that one VAL keeps

_LITERAL = rb"(?<![A-Za-z0-9])((?:\d+\.?\d*|\.\d+)(?:[Ee][-+]?\d+)?)"
# None of these can call anything, or cares whether its operand is a constant.
_PLAIN_WORDS = "RND PI SIN COS TAN ASN ACS ATN LN EXP INT SQR SGN ABS NOT OR AND <= >= <>".split()
_PLAIN_CODES = b"()*+,-./<=>^" + bytes(code for code in range(128) if chr(code).isalnum())
_PLAIN_CODES += bytes(CODES[word] for word in _PLAIN_WORDS)


def compile_val(translator: Translator, name: str, nodes: Sequence[ast.Expression]) -> Term:
    """The text sees the same parameters as the expression that it is in."""
    text, gives_string = translator.expression(nodes[0]), name == "VAL$"
    if isinstance(text, Constant):
        return _compile_text(translator, text.value, gives_string)
    translator.calls, translator.compiles_when_run = inf, True
    translator.stray_sources += 1
    return Apply(_Val(translator, gives_string).evaluate, text)


def _compile_text(translator: Translator, tokens: bytes, gives_string: bool) -> Term:
    try:
        node = check_expression(tokens)
    except BadSyntax as error:
        return failure(error.code)
    if ast.is_string(node) != gives_string:
        return failure(Code.NONSENSE)
    translator.cost += checking_cost(tokens, node)
    return translator.expression(node)


class _Val:
    """One VAL or VAL$ whose text is not known until it runs."""

    def __init__(self, outer: Translator, gives_string: bool) -> None:
        self._outer, self._gives_string = outer, gives_string
        self._clock, self._nested = outer.clock, outer.environment.calls.nested
        self._compiled = lru_cache(_MOST_TEXTS)(self._compile)
        self._formulas: dict[tuple[bytes, ...], _Formula] = {}

    def evaluate(self, tokens: bytes) -> Any:
        if tokens.replace(b".", b"", 1).isdigit() and not self._gives_string:  # a lone number: not cached
            self._clock.work += reading_cost(tokens) + costs.TERM_CHECKED + costs.NUMBER
            return read_number(tokens)
        evaluate, cost = self._compiled(tokens)
        self._clock.work += cost
        return self._nested(None, evaluate)

    def _compile(self, tokens: bytes) -> tuple[Evaluator, float]:
        outer = self._outer
        is_plain = not (tokens.translate(None, _PLAIN_CODES) or self._gives_string or outer.defadd_poked)
        if is_plain and (compiled := self._from_formula(tokens)):
            return compiled
        inner = outer.inner(outer.parameters, outer.defadd_poked)
        return _compile_text(inner, tokens, self._gives_string).closure(self._clock), inner.cost

    def _from_formula(self, tokens: bytes) -> tuple[Evaluator, float] | None:
        pieces = re.split(_LITERAL, tokens)
        key, literals = tuple(pieces[::2]), pieces[1::2]
        if key in self._formulas and (compiled := self._formulas[key].filled_in(tokens, literals)):
            return compiled
        if len(self._formulas) >= _MOST_FORMULAS:
            self._formulas.clear()
        formula = _Formula(self._outer, tokens)
        if not formula.is_usable(len(literals)):
            return None
        self._formulas[key] = formula
        return formula.filled_in(tokens, literals)


class _Formula(Translator):
    """Compiles a text with a `Slot` for each literal, and for each constant that is folded from them."""

    def __init__(self, outer: Translator, tokens: bytes) -> None:
        super().__init__(outer.environment, outer.parameters)
        self._values: list[Number] = []  # in the slots
        self._folds: list[Evaluator | None] = []  # what works out each of them; None for a literal
        self._has_failed = False
        self._evaluate = _compile_text(self, tokens, gives_string=False).closure(self.clock)
        self._types = [*map(type, self._values)]
        self.cost -= _text_cost(tokens)

    def literal(self, value: Number) -> Term:
        self._folds.append(None)
        return Slot(self._values, value)

    def folded(self, term: Term, *operands: Term) -> Term:
        kinds = set(map(type, operands))
        if kinds - {Constant} != {Slot}:
            return super().folded(term, *operands)
        cost, constant = self.cost, super().folded(term)
        self.cost = cost  # it depends on the numbers
        if not isinstance(constant, Constant):
            self._has_failed = True
            return term
        self._folds.append(term.closure(self.clock))
        return Slot(self._values, constant.value)

    def is_usable(self, literals: int) -> bool:
        """Not if the text is nonsense, has no numbers, or has a constant part that gives a report."""
        return 0 < literals == self._folds.count(None) and not self._has_failed

    def filled_in(self, tokens: bytes, literals: list[bytes]) -> tuple[Evaluator, float] | None:
        """What evaluates a text of this formula, and its cost.

        None if a constant gives a report, or has changed its form: the time of its operator depends on that.
        """
        clock, slots, evaluate, digits = self.clock, self._values, self._evaluate, iter(literals)
        before = clock.work
        try:
            for index, fold in enumerate(self._folds):
                slots[index] = fold() if fold else read_number(next(digits))
        except BasicError:
            return None
        finally:
            folding_cost, clock.work = clock.work - before, before
        values = slots.copy()
        if [*map(type, values)] != self._types:
            return None

        def evaluate_with_values() -> Any:
            slots[:] = values
            return evaluate()

        return evaluate_with_values, self.cost + folding_cost + _text_cost(tokens)


def _text_cost(tokens: bytes) -> float:
    """The part of the cost that changes with the digits."""
    return reading_cost(tokens) + costs.NUMBER_BYTE * len(tokens)
