"""A recording keeps the file that it replaces."""

from pathlib import Path

import pytest


@pytest.mark.parametrize("listing", ["10 LPRINT 1: BEEP .1,0", "10 PRINT 1/0"], ids=["ends", "fails"])
@pytest.mark.parametrize("option", ["--printer a.txt", "--wav a.wav", "--gif a.gif", "--screenshot a.png"])
def test_a_recording_keeps_the_file_that_it_replaces(headless, option, listing):
    path = Path(option.split()[1])
    path.write_bytes(b"precious")
    headless(listing, *option.split())
    assert path.read_bytes() != b"precious"
    assert Path(f"{path}.bak").read_bytes() == b"precious"


def test_a_file_that_is_loaded_and_then_recorded_over_is_read_first_and_kept(headless):
    Path("two.bas").write_text('10 LPRINT "two"')
    result = headless('10 LOAD "two"', "--printer", "two.bas")
    assert (Path("two.bas").read_text(), Path("two.bas.bak").read_text()) == ("two\n", '10 LPRINT "two"')
    assert "two.bas: the program loaded this file, which is kept as a backup" in result.stderr
