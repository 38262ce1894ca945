"""A program or a script that follows the manual of the latest release still works.

The lists here hold what that manual shows, and nothing else. They change only with an upgrade step in the
changelog, or to add what a new release shows.
"""

import re
import subprocess
import sys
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
from zxbasic.tools.shrink import shrink

REPL_COMMANDS = """help list find replace auto edit delete renumber check open save save! recover
drafts memory udg speed window screen screenshot quit break unbreak step next out continue back
reverse where vars watch unwatch trace profile""".split()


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


@pytest.mark.parametrize("row", rows("options.txt"))
def test_a_released_command_has_its_options(row):
    command, *options = row.split()
    shown = CliRunner().invoke(main, [command, "--help"])
    assert shown.exit_code == 0
    assert set(options) <= set(re.findall(r"(?<![\w-])--?[a-z-]+", shown.output))


def test_the_repl_has_its_released_commands():
    shown = CliRunner().invoke(main, ["repl"], input=".help\n").output
    assert set(REPL_COMMANDS) <= set(re.findall(r"\.([a-z!]+)", shown))


def test_objects_have_their_released_attributes():
    text = "#udg a\n" + "XXXXXXXX\n" * 8 + "10 BEEP .1,0: GO SUB @last\n20 @last: STOP"
    zx, listing = zxbasic.Spectrum(), formats.read_listing(text)
    zx.load_contents(listing)
    debugger = Debugger(zx)
    debugger.break_at("@last")
    result, measured = debugger.run(), profile(zx)
    with pytest.raises(zxbasic.ListingError) as mistake:
        zx.enter("PRINT (")
    with pytest.raises(zxbasic.EvaluationError) as failure:
        zx.evaluate("1/0")
    expected = [
        (
            zx,
            "model autostart question memory variables display border assets fonts ay ay_state tones speech",
        ),
        (
            zx,
            "tape tape_position lines loaded_files source_map front_end paused seconds_played seconds frames",
        ),
        (zx, "flash idle keys_seen editing edit_line position statements gosub_stack gosub_depth tracer"),
        (zx, "observer controls inputs load_dir"),
        (result, "status report output seconds statements"),
        (failure.value.report, "code message line statement"),
        (zx.printer, "text rows"),
        (zx.tones[0], "start duration hertz"),
        (zx.ay_state, "registers"),
        (zx.assets.items[0], "kind address data"),
        (listing, "program variables autostart warnings source_map"),
        (zx.source_map, "locate statement_at labels label_of line_of files"),
        (zx.source_map.locate(line=10, statement=2), "span text label"),
        (debugger, "breakpoints conditions watches stop place stack trace"),
        (debugger.stop, "reason"),
        (measured, "table tables"),
        (measured.lines[0], "seconds passes statements"),
        (measured.labels[0], "name seconds statements"),
        (measured.subroutines[0], "line label calls seconds own_seconds"),
        (shrink(formats.read_listing("10 STOP")), "new reasons"),
        (Window(zx, mute=True), "speed closed"),
        (mistake.value, "file line column cause hint diagnostic"),
        (mistake.value.diagnostic, "message severity hint span fix"),
        (mistake.value.diagnostic.span, "file row column end_row end_column"),
    ]
    for owner, names in expected:
        assert [name for name in names.split() if not hasattr(owner, name)] == []


@pytest.mark.parametrize("name", ["formats.tap_bytes", "language.ast.Let", "errors.Diagnostic"])
def test_one_import_reaches_the_dotted_names(name):
    subprocess.run([sys.executable, "-c", f"import zxbasic; zxbasic.{name}"], check=True)


def test_warnings_are_text():
    (warning,) = formats.read_listing("10 PRINT 1\n10 PRINT 2", "twice.bas").warnings
    assert isinstance(warning, str)
    assert warning.startswith("twice.bas:2:")
