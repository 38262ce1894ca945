"""`#asm` blocks and `.asm` files in a listing: their places, their labels, and their mistakes."""

from pathlib import Path

import pytest

from zxbasic import Spectrum, ZXBasicWarning, formats
from zxbasic.source.includes import files_of
from zxbasic.source.lister import listing_text, statement_texts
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


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#asm 60000\nret\n#endasm", [(60000, "c9")]),
        ("#asm $EA60 ; a note\nret\n#endasm ; another", [(60000, "c9")]),
        ("#define BASE 6e4+1\n#asm BASE\nret\n#endasm", [(60001, "c9")]),
        ("#asm\norg 60000\nret\norg 61000\nnop\n#endasm", [(60000, "c9"), (61000, "00")]),
        ("#asm 60000\norg 60000\nret\n#endasm", [(60000, "c9")]),
        ("#asm\nnop\n#endasm\n#asm\nret\n#endasm", [(65366, "00"), (65367, "c9")]),
        ("#asm\njp far\n#endasm\n#asm 65366\nfar: ret\n#endasm", [(65363, "c356ff"), (65366, "c9")]),
        ("#asm\nnop\norg 65367\nret\n#endasm", [(65366, "00c9")]),
        ("#asm\nnop\norg $+2\nret\n#endasm", [(65364, "00"), (65367, "c9")]),
        ("#asm\n# a comment\n#define N 30+2\ndefb N*2\n#endasm", [(65367, "40")]),
        (
            '#define A BIN 11\n#define B2 $10\n#define K CODE "a"-2^3\n#asm\ndb B2,K\n#endasm',
            [(65366, "1059")],
        ),
        ("#asm\nld (FRAMES),a\njp CLS\n#endasm", [(65362, "32785cc36b0d")]),
        ("#asm\n#endasm", []),
    ],
)
def test_where_code_goes(text, expected):
    assert (code(text), mistakes(text)) == (expected, [])


def test_code_that_aligns_itself_is_given_the_room_that_it_needs():
    listing = read_listing("#asm\nret\ndefs (256-$%256)%256\ntable: defs 200\n#endasm")
    (asset,) = listing.assets.items
    assert listing.source_map.assembly.labels["table"] % 256 == 0
    assert 64000 < asset.address < asset.end <= 65368


@pytest.mark.parametrize("address", ["", " 60000"])
def test_code_that_starts_with_a_relative_org_is_written_again_at_its_address(address):
    old = read_listing(f"#asm{address}\norg $+2\nret\n#endasm\n#asm\nnop\n#endasm")
    assert read_listing(listing_text(old, None)).assets.contents == old.assets.contents


def test_code_keeps_clear_of_the_other_assets():
    Path("font.ch8").write_bytes(bytes(768))
    Path("top.bin").write_bytes(bytes(8))
    text = '#font "font.ch8"\n#asm\ndefs 100\n#endasm\n#define TOP 65360\n#code "top.bin" TOP'
    assert [address for address, _ in code(text)] == [65360, 65260, 64256]


def test_a_file_of_assembly_reads_its_own_binaries():
    Path("lib").mkdir()
    Path("lib/Ship.ASM").write_text('ship: incbin "ship.bin"\r\n', "utf-16")
    Path("lib/ship.bin").write_bytes(b"\1\2")
    Path("p.bas").write_text('#code "lib/Ship.ASM" as "ship"\n10 PRINT @ship')
    listing = formats.read("p.bas")
    assert [(each.address, each.data, each.name) for each in listing.assets.items] == [
        (65366, b"\1\2", "ship")
    ]
    files = ["p.bas", str(Path("lib/Ship.ASM")), str(Path("lib/ship.bin"))]
    assert list(listing.source_map.files) == files_of("p.bas") == files


def test_incbin_reads_only_the_listings_folder():
    Path("game").mkdir()
    Path("secret").write_bytes(b"x")
    text = '#asm\nincbin "../secret"\n#endasm'
    (mistake,) = scan(text, "game/p.bas").diagnostics
    assert "outside the program's folder" in mistake
    assert read_listing(text, "game/p.bas", allow=".").assets.items[0].data == b"x"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("10 CLS\n#asm\n  ld a,nothing\n#endasm", "3:8: the label nothing is not defined"),
        ("#asm\nret\n10 CLS", "1:1: this #asm has no #endasm"),
        ("#asm\n10 CLS", "1:1: warning: this row was read as a comment, since it has no #endasm"),
        ("10 CLS\n#endasm", "2:1: warning: this #endasm has no #asm"),
        ("#asm BASE\nret\n#endasm", "1:1: BASE is not a defined word"),
        ("#asm 100\nret\n#endasm", "1:1: 100 is in the ROM"),
        ("#asm\norg 23600\nret\n#endasm", "1:1: cannot place the code: it would overlap the system"),
        ("#asm 23800\nret\n#endasm", "1:1: the code at 23800 to 23800 overlaps the program"),
        ("#asm 60000\norg 50000\nret\n#endasm", "1:1: this says 60000, but an ORG puts the code at 50000"),
        ("#asm 60000\nret\n#endasm\n#asm 60000\nret\n#endasm", "5:1: this overlaps p.bas:2"),
        ("#asm\ndefs 30000\ndefs 30000\n#endasm", "1:1: there is no room in memory for 60,000 bytes"),
        ("#define N 1/2\n#asm\nld a,N\n#endasm", "3:6: N is defined as 1/2, which is not a whole number"),
        ("#define N 1\n#asm\nN: ret\n#endasm", "3:1: warning: N is also a defined word"),
        ('#code "none.asm"', "1:1: cannot use none.asm: there is no file"),
        ("10 GO SUB @go\n#asm\ngo: ret\n#endasm", "1:11: @go is an assembly label, not a line"),
        ("@go: PRINT USR @go\n#asm\ngo: ret\n#endasm", "1:16: @go is both an assembly label and a line's"),
        ("#code 60000 01 39", "1:1: warning: this row was read as a comment, since #code takes a file"),
        (
            '#code "a.bin" later',
            "1:1: warning: this row was read as a comment, since later is not a defined word",
        ),
        ('#code "a.txt" 60000', "1:1: warning: a.txt is assembly, but its text goes into memory"),
        ('#code "a.tap" 60000', "1:1: warning: a.tap is a tape"),
        ('#code "a.tzx" 60000', "1:1: warning: a.tzx is a tape"),
        ('#include "a.asm"', "1:1: cannot include a.asm: a file of assembly needs #code"),
    ],
)
def test_mistakes(text, expected):
    for name in ("a.txt", "a.asm"):
        Path(name).write_text("; scrolls\nstart:\n ld a,1\n ret\n")
    Path("a.bin").write_bytes(b"\xc9")
    for name in ("a.tap", "a.tzx"):
        formats.convert(["a.bin@60000"], name)
    assert [each[: len(expected) + 6] for each in mistakes(text)] == [f"p.bas:{expected}"]


def test_a_long_comment_that_is_nearly_a_row_of_bytes_is_read_at_once():
    assert mistakes("#code 60000" + " 01" * 60 + " and so on") == []


def test_prose_may_be_loaded_as_bytes():
    Path("story.txt").write_text("You call for help.\nNobody comes, or so it seems.\n")
    assert mistakes('#code "story.txt" 60000') == []


@pytest.mark.parametrize(
    ("written", "stored"),
    [
        ("PRINT @go-1;@go+1;@go'@go.on;@five^2", "PRINT 60000-1;60000+1;60000'60001;5^2"),
        ('PRINT USR VAL "@go";"\\@go"', 'PRINT USR VAL "60000";"@go"'),
        ('PRINT PEEK @FRAMES;"@CLS"', 'PRINT PEEK 23672;"@CLS"'),
        ("@go: GO TO @go", "GO TO 10"),
    ],
)
def test_labels_in_basic(written, stored):
    text = f"10 {written}\n#asm 60000\nfive equ 5\ngo: nop\n.on: ret\n#endasm"
    assert read_listing(text).program == read_listing(f"10 {stored}").program


def test_a_listing_is_written_again_with_the_same_program_and_code():
    Path("out").mkdir()
    Path("a.asm").write_text("other: jp go")
    Path("a.bin").write_bytes(b"\7")
    old = read_listing(
        '#define N 3\n#code "a.asm"\n10 PRINT USR @go;"\\@go"\n#asm\ngo: ld a,N\n incbin "a.bin"\n#endasm',
        "p.bas",
    )
    new = read_listing(listing_text(old, "out"), "out/p.bas", allow=".")
    assert (new.program, new.assets.contents) == (old.program, old.assets.contents)


def test_lines_are_shown_with_their_labels_and_never_an_address_for_a_line():
    zx = loaded("100 POKE @go-1,@size: GO TO 100\n#asm\nsize equ 100\ngo: ret\n#endasm\n110 PRINT @size")
    assert statement_texts(zx.listing(), zx.source_map) == {
        100: "POKE @go-1,100: GO TO 100",
        110: "PRINT @size",
    }


def test_typed_assembly_joins_what_is_there_already():
    zx = loaded(COUNTER)
    zx.enter("#asm\ntwice: call bump\njp bump\n#endasm")
    assert zx.enter("RANDOMIZE USR @twice: PRINT PEEK @count").output.strip() == "10"
    assert read_listing(zx.assets.directives(None)).assets.contents == zx.assets.contents
    with pytest.warns(ZXBasicWarning, match="twice has a new value"):
        zx.enter("#asm\ntwice: ret\n#endasm")
