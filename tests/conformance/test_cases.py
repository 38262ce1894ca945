"""Each program in `cases/` does what it says, and leaves zxbasic in the state that it leaves the ROM in."""

import pytest

from tests.conformance.case_files import CASES
from tests.conformance.comparison import run_on_rom, run_on_zxbasic
from zxbasic.formats import tokenise
from zxbasic.language.keywords import KEYWORDS
from zxbasic.reports import LETTERS


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case):
    ours = run_on_zxbasic(case.listing, case.inputs, case.keys)
    assert ours["ending"] == case.ending
    assert ours.get("text", [])[: len(case.rows)] == case.rows
    assert ours == run_on_rom(case.listing, case.inputs, case.keys)


def test_every_keyword_has_a_case():
    statements = (line.partition(" ")[2] for case in CASES for line in case.listing.splitlines())
    used = {code for text in statements if "\\{" not in text for code in tokenise(text)}
    assert [KEYWORDS[code] for code in range(165, 256) if code not in used] == []


def test_every_report_has_a_case():
    assert {case.ending[0] for case in CASES} >= set(LETTERS)


def test_the_comparison_sees_one_pixel():
    theirs, ours = run_on_rom("10 PLOT 0,0"), run_on_zxbasic("10 PLOT 0,1")
    assert {part for part in theirs if theirs[part] != ours[part]} == {"pixels", "program", "COORDS"}
