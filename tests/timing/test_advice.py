"""docs/faster.md is true: each of its times is measured again here, on the Spectrum's clock."""

import re

import pytest

import zxbasic
from tests.rom.machine import Machine
from tests.test_docs import ROOT, blocks, text
from zxbasic.machine.clock import T_STATES_PER_SECOND
from zxbasic.tools.profile import profile

PAGE = text(ROOT / "docs" / "faster.md")
SLOW, QUICK, HARNESS = (listing for _, listing, _ in blocks(PAGE, "basic"))


def machine(listing):
    zx = zxbasic.Spectrum()
    zx.load_bytes(listing.encode(), "stars.bas")
    return zx


def milliseconds(statements, before=""):
    """For one pass of the harness's line 3000."""
    harness = re.sub("(?m)^3000 .*", lambda _: f"3000 {statements}", HARNESS)
    (cost,) = [cost for cost in profile(machine(before + harness)).lines if cost.line == 3000]
    return 1000 * cost.seconds / 20


def figures(heading):
    return [float(cell) for cell in re.search(rf"(?m)^\| {re.escape(heading)} \|(.*)\|$", PAGE)[1].split("|")]


@pytest.mark.parametrize(("statements", "stated"), re.findall(r"\| `([^`]+)` \| ([\d.]+) (?=\|)", PAGE))
def test_a_statement_takes_the_time_that_is_stated(statements, stated):
    assert round(milliseconds(statements), 1) == float(stated)


def test_the_time_to_find_a_line():
    fillers = (
        "".join(f"{line} REM\n" for line in range(1, int(count) + 1)) for count in figures("Lines before it")
    )
    assert [round(milliseconds("GO TO 4000", lines), 1) for lines in fillers] == figures(
        "`GO TO 4000`, in ms"
    )


def test_the_time_to_find_a_variable():
    counts = map(int, figures("Variables made before it"))
    fillers = ("".join(f"{n + 1} LET v{n}=0\n" for n in range(count)) for count in counts)
    assert [round(milliseconds("LET a=a+1", lines), 1) for lines in fillers] == figures("`LET a=a+1`, in ms")


def test_the_profile_that_is_shown():
    (_, shown, _), *_ = blocks(PAGE, "text")
    assert profile(machine(SLOW)).summary(top=3).startswith(shown.partition("\n")[2].rstrip())


def test_the_example_becomes_as_much_faster_as_is_stated_and_so_it_does_on_the_rom():
    stated = map(float, re.search(r"from ([\d.]+) seconds to (\d+\.\d)", PAGE).groups())
    for listing, seconds in zip((SLOW, QUICK), stated, strict=True):
        assert round(machine(listing).run().seconds, 1) == seconds
        rom = Machine(contended=True)
        rom.enter(listing)
        assert rom.run().t_states / T_STATES_PER_SECOND == pytest.approx(seconds, rel=0.04)


def test_the_example_draws_the_same_either_way():
    slow, quick = machine(SLOW), machine(QUICK)
    slow.run(), quick.run()
    assert slow.display == quick.display
