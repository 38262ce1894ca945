"""A program or a script that was written against a released version still works.

The lists beside this file were taken from the release itself. Add to them, but never change a row.
"""

import re
from inspect import Parameter, signature
from pathlib import Path
from pkgutil import resolve_name

import pytest
from click.testing import CliRunner

import zxbasic
from zxbasic import formats
from zxbasic.cli import main
from zxbasic.frontends.window import Window
from zxbasic.tools.debugger import Debugger
from zxbasic.tools.profile import profile

REPL_COMMANDS = """help list edit delete renumber check open save save! recover drafts speed window screen
screenshot quit break unbreak step next out continue where vars watch unwatch trace profile""".split()


def rows(name):
    return Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()[1:]


def assert_takes(function, arguments):
    """It can be called in each way that the released one could: by position, by name, and with defaults."""
    now = signature(function)
    now = now.replace(parameters=[each for each in now.parameters.values() if each.name != "self"])
    by_position = arguments[: arguments.index("*")] if "*" in arguments else arguments
    for old, new in zip(by_position, now.parameters.values(), strict=False):
        assert new.name == old.strip("*=")
        assert new.kind == (Parameter.VAR_POSITIONAL if old[0] == "*" else Parameter.POSITIONAL_OR_KEYWORD)
    named = [argument for argument in arguments if argument[0] != "*"]
    now.bind(**{argument.rstrip("="): None for argument in named})
    now.bind(**{argument: None for argument in named if not argument.endswith("=")})


@pytest.mark.parametrize("row", rows("names.txt"))
def test_a_released_name_takes_its_arguments(row):
    name, bracket, arguments = row.removesuffix(")").partition("(")
    found = resolve_name(name)
    assert found is not None
    if bracket:
        assert_takes(found, arguments.split(", ") if arguments else [])


@pytest.mark.parametrize("name", ["Result", "Report", "Listing", "Screen", "Snapshot", "Tape"])
def test_a_released_tuple_unpacks_as_it_did(name):
    row = next(row for row in rows("names.txt") if f":{name}(" in row)
    path, fields = row.removesuffix(")").split("(")
    values = list(range(len(fields.split(", "))))
    assert list(resolve_name(path)(*values)) == values


@pytest.mark.parametrize("row", rows("options.txt"))
def test_a_released_command_has_its_options(row):
    command, *options = row.split()
    shown = CliRunner().invoke(main, [command, "--help"]).output
    assert set(options) <= set(re.findall(r"(?<![\w-])--?[a-z-]+", shown))


def test_the_repl_has_its_released_commands():
    shown = CliRunner().invoke(main, ["repl"], input=".help\n").output
    assert set(REPL_COMMANDS) <= set(re.findall(r"\.([a-z!]+)", shown))


def test_objects_have_their_released_attributes():
    zx = zxbasic.Spectrum(currah=True)
    zx.enter('10 LET s$="a": PAUSE 1: BEEP .1,0: LPRINT 7\n20 STOP')
    debugger = Debugger(zx)
    debugger.break_at(20)
    debugger.run()
    (costliest,) = [line for line in profile(zx).lines if line.statements == 4]
    expected = [
        (zx, "memory variables"),
        (zx.printer, "text rows"),
        (zx.tones[0], "start duration hertz"),
        (zx.speech[0], "start text codes"),
        (debugger, "breakpoints conditions watches stop trace"),
        (debugger.stop, "reason"),
        (costliest, "seconds passes statements"),
        (Window(zx, mute=True), "speed closed"),
        (zxbasic.ListingError("a.bas", 1, 2, "cause"), "file line column cause hint"),
    ]
    for owner, names in expected:
        assert [name for name in names.split() if not hasattr(owner, name)] == []


def test_warnings_are_text():
    (warning,) = formats.read_listing("10 PRINT 1\n10 PRINT 2", "twice.bas").warnings
    assert isinstance(warning, str)
    assert warning.startswith("twice.bas:2:")
