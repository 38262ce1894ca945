"""The script that makes the table of costs."""

from pathlib import Path

import numpy as np
import pytest

from benchmarks.timing import fit
from benchmarks.timing.micro import Kind, Micro
from zxbasic.runtime.timing import costs
from zxbasic.runtime.timing.tally import table


def test_every_cost_is_a_whole_number_held_as_a_float():
    assert all(type(cost) is float and cost.is_integer() and cost >= 0 for cost in table().values())


def test_a_run_is_counted_entry_by_entry():
    before = table()
    sample = fit.measure(Micro(Kind("LET x=PI+PI+PI", copies=1), seed=0), {})
    rounds = sample.counts["STATEMENTS", "NEXT"]
    assert sample.counts["FUNCTIONS", "PI"] == pytest.approx(3 * rounds)
    assert sample.counts["OPERATORS", "+"] == pytest.approx(2 * rounds)
    assert sample.waited == pytest.approx(0, abs=1)
    assert abs(sample.error(before)) < 0.05
    assert table() == before
    assert type(costs.LINE) is float


def test_least_squares_keeps_a_figure_from_going_negative():
    matrix = np.array([[1.0, 0.0], [1.0, 1.0]])
    assert fit.non_negative_least_squares(matrix, np.array([1.0, 3.0])) == pytest.approx([1, 2], abs=1e-3)
    assert fit.non_negative_least_squares(matrix, np.array([3.0, 1.0])) == pytest.approx([2, 0], abs=1e-3)


def test_rewriting_the_table_reaches_every_entry_and_nothing_else():
    source = Path(costs.__file__).read_text(encoding="utf-8")
    figures = {entry: float(index) for index, entry in enumerate(table())}
    changed, names = fit.rewritten(source, figures), {}
    exec(changed, names)
    assert figures == {
        entry: names[entry[0]][entry[1]] if entry[1:] else names[entry[0]] for entry in figures
    }
    assert fit.rewritten(changed, table()) == source
