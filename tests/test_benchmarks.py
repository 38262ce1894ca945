"""The benchmarks are too slow to run here, but a change to the code must not leave one unable to start."""

from importlib import import_module
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[1] / "benchmarks"


@pytest.mark.parametrize("name", sorted(path.stem for path in FOLDER.glob("[a-z]*.py")))
def test_a_benchmark_can_be_imported(name):
    if name == "browser":
        pytest.importorskip("playwright")
    assert callable(import_module(f"benchmarks.{name}").main)
