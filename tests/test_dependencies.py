"""Versions that are known not to work are ruled out. `make lowest` tries the oldest that are allowed."""

import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

PROJECT = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text("utf-8"))["project"]
NEEDS = [Requirement(text) for text in PROJECT["dependencies"] + PROJECT["optional-dependencies"]["rom"]]


@pytest.mark.parametrize(
    ("name", "version"), [("prompt_toolkit", "3.0.51"), ("skoolkit", "10.2"), ("pygls", "4.0")]
)
def test_an_unsupported_version_is_ruled_out(name, version):
    (need,) = (need for need in NEEDS if need.name == name)
    assert version not in need.specifier


@pytest.mark.parametrize(
    ("machine", "python", "wanted"),
    [("AMD64", "3.13", "pygame"), ("AMD64", "3.14", "pygame-ce"), ("ARM64", "3.11", "pygame-ce")],
)
def test_windows_gets_the_one_pygame_that_has_a_wheel(machine, python, wanted):
    system = {"sys_platform": "win32", "platform_machine": machine, "python_version": python}
    assert [need.name for need in NEEDS if "pygame" in need.name and need.marker.evaluate(system)] == [wanted]
