"""VAL and VAL$, which compile their text as the program runs."""

from collections.abc import Sequence
from functools import lru_cache
from math import inf
from typing import Any

from zxbasic.arithmetic import read_number
from zxbasic.language import ast
from zxbasic.language.parser import BadSyntax, check_expression
from zxbasic.reports import Code
from zxbasic.runtime.expressions.calls import checking_cost
from zxbasic.runtime.expressions.terms import Apply, Constant, Evaluator, Term, failure
from zxbasic.runtime.expressions.translator import Translator
from zxbasic.runtime.timing import costs
from zxbasic.runtime.timing.formulas import reading_cost

_MOST_TEXTS = 512  # that one VAL keeps translated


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

    def evaluate(self, tokens: bytes) -> Any:
        if tokens.replace(b".", b"", 1).isdigit() and not self._gives_string:  # a lone number: not cached
            self._clock.work += reading_cost(tokens) + costs.TERM_CHECKED + costs.NUMBER
            return read_number(tokens)
        evaluate, cost = self._compiled(tokens)
        self._clock.work += cost
        return self._nested(None, evaluate)

    def _compile(self, tokens: bytes) -> tuple[Evaluator, float]:
        outer = self._outer
        inner = outer.inner(outer.parameters, outer.defadd_poked)
        return _compile_text(inner, tokens, self._gives_string).closure(self._clock), inner.cost
