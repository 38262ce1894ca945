"""No circle of imports holds more than three files. The order of the layers is in pyproject.toml."""

import pytest

grimp = pytest.importorskip("grimp", exc_type=ImportError)  # Wine 8 cannot load its compiled part

LARGEST_CIRCLE = 3


def circles(graph):
    """The sets of modules that all import each other, directly or not."""
    reached = {module: reachable(graph, module) for module in graph.modules}
    found = {frozenset(other for other in reached[module] if module in reached[other]) for module in reached}
    return [sorted(circle) for circle in found if circle]


def reachable(graph, module):
    found, pending = set(), [module]
    while pending:
        fresh = graph.find_modules_directly_imported_by(pending.pop()) - found
        found |= fresh
        pending += fresh
    return found


def test_a_circle_is_found():
    graph = grimp.ImportGraph()
    for importer, imported in ("ab", "bc", "cd", "da", "de", "fa"):
        graph.add_import(importer=importer, imported=imported)
    assert circles(graph) == [list("abcd")]


def test_circles_are_small():
    """grimp counts imports for typing, and those inside functions."""
    graph = grimp.build_graph("zxbasic", cache_dir=None)
    assert [circle for circle in circles(graph) if len(circle) > LARGEST_CIRCLE] == []
