"""`#asm` blocks and `.asm` files in a listing: their places, their labels, and their mistakes."""

import pytest

from zxbasic import Spectrum
from zxbasic.source.listing import read_listing
from zxbasic.source.scanner import scan

pytestmark = pytest.mark.usefixtures("in_folder")

COUNTER = """\
#define STEP_UP 3
10 RANDOMIZE USR @bump: PRINT PEEK @count
#asm
bump:   ld hl,count
        ld a,(hl)
        add a,STEP_UP
        ld (hl),a
        ret
count:  defb 4
#endasm
"""


@pytest.fixture
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def code(text):
    return [(each.address, each.data.hex()) for each in read_listing(text, "p.bas").assets.items]


def mistakes(text):
    return [each.in_full() for each in scan(text, "p.bas").diagnostics]


def loaded(text):
    zx = Spectrum()
    zx.load_bytes(text.encode(), "p.bas")
    return zx


def test_basic_calls_a_block_by_its_labels():
    zx = loaded(COUNTER)
    zx.run()
    assert zx.screen_text()[0].strip() == "7"
    assert zx.memory[23730] + 256 * zx.memory[23731] == 65368 - 9 - 1


def test_the_source_map_has_each_label_and_instruction():
    assembly = loaded(COUNTER).source_map.assembly
    assert assembly.labels == {"bump": 65359, "count": 65367}
    assert assembly.rows[65362] == ("        ld a,(hl)", "p.bas", 5)
