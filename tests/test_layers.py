"""Each part imports only from those above it in docs/architecture.md."""

import ast
from pathlib import Path

import pytest

import zxbasic

PACKAGE = Path(zxbasic.__file__).parent
LAYERS = """reports errors copying writing arithmetic language source formats machine runtime views
spectrum tools frontends cli""".split()
OUTSIDE_WORLD = {"pygame", "sounddevice", "time", "prompt_toolkit"}


def imports(layer):
    """The dotted names that a layer's files import."""
    for path in [*PACKAGE.glob(f"{layer}.py"), *PACKAGE.glob(f"{layer}/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".") for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_every_part_is_a_layer():
    parts = {
        path.stem for path in PACKAGE.iterdir() if path.suffix == ".py" or (path / "__init__.py").exists()
    }
    assert parts - {"__init__", "__main__"} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_from_those_above(layer):
    used = {name[1] if name[1] in LAYERS else "spectrum" for name in imports(layer) if name[0] == "zxbasic"}
    assert used <= set(LAYERS[: LAYERS.index(layer) + 1])


@pytest.mark.parametrize("layer", LAYERS[: LAYERS.index("frontends")])
def test_only_front_ends_know_the_outside_world(layer):
    assert not {name[0] for name in imports(layer)} & OUTSIDE_WORLD
