"""VAL compiles a formula once for many sets of numbers. That must never show in a result or a time."""

import pytest

import zxbasic
from zxbasic.runtime.expressions import val

FORMULAS = ["#*x+#", "(#+#)*x", "x-#*#*#", "#/(#-#)", "(#>#)*x", "v(#)+#", "-#^#", "#e#+x", "x#+#", "#.#.#"]
NUMBERS = ["1", "2", "2", "300", "2.5", "0", "65536", ".1", "2", "1e38", "3"]


def outcomes(formula):
    zx = zxbasic.Spectrum()
    zx.enter("10 LET x=1.5: LET x2=4: DIM v(3): INPUT LINE a$: PRINT VAL a$")
    results = []
    for start in range(len(NUMBERS) - 2):
        zx.answer(formula.replace("#", "{}").format(*NUMBERS[start:]))
        results.append((zx.run(), zx.seconds, zx.display))
    return results


@pytest.mark.parametrize("formula", FORMULAS)
def test_a_formula_is_just_like_its_text(formula, monkeypatch):
    with_formulas = outcomes(formula)
    monkeypatch.setattr(val._Val, "_from_formula", lambda *_: None)
    assert with_formulas == outcomes(formula)


def test_a_formula_is_parsed_once(monkeypatch):
    parsed, parse = [], val.check_expression
    monkeypatch.setattr(val, "check_expression", lambda tokens: parsed.append(tokens) or parse(tokens))
    result = zxbasic.run('10 LET t=0: FOR i=1 TO 20: LET t=t+VAL (STR$ i+"*i-1"): NEXT i: PRINT t')
    assert result.output.strip() == "2850"
    assert len(parsed) == 1
