"""Renumbering, renaming and shrinking leave a generated program doing the same, or leave it alone."""

import random
import warnings
from contextlib import suppress
from itertools import cycle

import pytest

from benchmarks.shrinking import behaviour
from tests.analysis.programs import HAZARDS, JUMPS, NAMES, program
from zxbasic import Spectrum, ZXBasicError
from zxbasic.formats import read, read_listing
from zxbasic.source.file_text import edited
from zxbasic.source.lister import listing_text
from zxbasic.tools import editing
from zxbasic.tools.renumber.listing import renumber_listing
from zxbasic.tools.shrink import Options, shrink

SEEDS = range(2 * len(HAZARDS))


def renumbered(text, rng, file="<text>"):
    with suppress(ZXBasicError):
        return renumber_listing(text, rng.choice((1, 10, 1000)), rng.choice((1, 7, 10)), file).text
    return text


def renamed(text, rng, file="<text>"):
    """The text after a try at renaming each variable, the function and a line."""
    line = rng.randrange(2, 29) * 10
    for old, new in [*zip(NAMES, ("z", "bb", "q", "w", "x2"), strict=True), ("f", "g"), (line, line + 1)]:
        document = editing.Document(text, file)
        words = [word for word in document.words() if word.symbol and word.symbol.name == str(old)]
        with suppress(editing.CannotRename):
            edits = editing.rename(document, editing.Place(*words[0].span[:3]), str(new)) if words else []
            text = edited(document.scan.files, edits)[file]
    return text


def shrunk(text, rng, file="<text>"):
    options = rng.choice((Options(), Options(numbers=True), Options(width=40)))
    return listing_text(shrink(read_listing(text, file), options).new, "")


@pytest.mark.parametrize(
    ("tool", "seeds"), [(renumbered, SEEDS), (shrunk, SEEDS), (renamed, SEEDS[: len(HAZARDS)])]
)
def test_a_changed_program_does_the_same(tool, seeds):
    changed = 0
    for seed in seeds:
        old = read_listing(text := program(seed))
        new = read_listing(tool(text, random.Random(seed)))
        assert behaviour(new, 300) == behaviour(old, 300), seed
        changed += new.program != old.program
    assert changed > len(seeds) / 2


def run_with_parts(path):
    zx = Spectrum(cycle("132"))
    with warnings.catch_warnings(action="ignore"):
        zx.load_contents(read(path))
        zx.load_dir = path.parent
        result = zx.run(max_statements=300)
    return result.output, result.report and result.report.code


@pytest.mark.parametrize("tool", [renumbered, shrunk])
@pytest.mark.parametrize(
    "variables",
    [
        "#variable a: Num = 105\n#variable a: Num = 205",  # the ROM finds the first
        "#variable b: NumArray(1) = 1\n#variable a: Num = 105",
    ],
)
def test_a_jump_by_a_saved_variable_reaches_the_same_line(tmp_path, tool, variables):
    path = tmp_path / "main.bas"
    text = f'#autostart 5\n5 GO TO a\n105 PRINT "first": STOP\n205 PRINT "second"\n{variables}\n'
    path.write_text(tool(text, random.Random(0)))
    assert run_with_parts(path) == ("first\n", "9")


@pytest.mark.parametrize("tool", [renumbered, shrunk])
@pytest.mark.parametrize(
    ("use", "definition"),
    [
        ("PRINT FN a(23621)", "DEF FN a(x)=PEEK x"),
        ("PRINT FN a()", "DEF FN a()=PEEK 23621"),
        ("READ a: PRINT a", "DATA PEEK 23621"),
        ("LET total=7: READ a: PRINT a", "DATA VAL a$"),
    ],
)
def test_a_function_or_data_in_another_part_sees_the_same(tmp_path, tool, use, definition):
    main, text = tmp_path / "main.bas", f'5 MERGE "part"\n6 LET a$="total"\n7 {use}\n'
    (tmp_path / "part.bas").write_text(f"9000 {definition}\n")
    main.write_text(tool(text, random.Random(0), str(main)))
    assert run_with_parts(main)[0].endswith("\n7\n")


@pytest.mark.parametrize("tool", [renumbered, shrunk, renamed])
@pytest.mark.parametrize("seed", range(6))
def test_a_program_in_two_parts_does_the_same_once_either_is_changed(tmp_path, tool, seed):
    rng, rows = random.Random(seed), program(seed, JUMPS[:4]).splitlines()
    other = program(seed + 100, JUMPS[:4]).splitlines()
    cut = rng.randrange(6, 25)
    texts = {
        tmp_path / "main.bas": "\n".join(['1 MERGE "part"', *rows[3:cut], *rows[cut + 3 :]]),
        tmp_path / "part.bas": "\n".join([*rows[cut : cut + 3], other[cut + 5]]),
    }
    for path, text in texts.items():
        path.write_text(text)
    expected = run_with_parts(tmp_path / "main.bas")
    for path, text in texts.items():
        path.write_text(tool(text, rng, str(path)))
        assert run_with_parts(tmp_path / "main.bas") == expected
