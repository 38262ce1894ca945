"""Reading `#screen`, `#udg`, `#font` and `#code`, and what is wrong with them."""

import io

import pytest
from PIL import Image

from zxbasic import ListingError
from zxbasic.formats import read_listing
from zxbasic.source.lister import listing_text
from zxbasic.source.scanner import scan
from zxbasic.tools.check import check_scan
from zxbasic.tools.renumber.listing import renumber_listing

SLOPE = "".join("." * row + "X" + "." * (7 - row) + "\n" for row in range(8))
SLOPE_BYTES = bytes(128 >> row for row in range(8))


def png(width, height, *black):
    picture, stream = Image.new("1", (width, height), 1), io.BytesIO()
    for pixel in black:
        picture.putpixel(pixel, 0)
    picture.save(stream, "PNG")
    return stream.getvalue()


FILES = {
    "a.scr": bytes(range(256)) * 27,
    "a.ch8": bytes(range(256)) * 3,
    "ten.bin": b"0123456789",
    "empty.bin": b"",
    "two.png": png(16, 8, (0, 0), (15, 7)),
    "font.png": png(128, 48, (8, 0)),
    "odd.png": png(12, 8),
    "cut.png": png(256, 192)[:60],
    "lib/part.bas": '#code "near.bin" 50000',
    "lib/near.bin": b"near",
}


def read_file(path):
    try:
        return FILES[path.replace("\\", "/")]
    except KeyError:
        raise FileNotFoundError(path) from None


def read(text):
    return read_listing(text, "main.bas", read_file=read_file)


@pytest.mark.parametrize(
    ("rows", "address", "data"),
    [
        ('#screen "a.scr"', 16384, FILES["a.scr"]),
        ('#font "a.ch8"  # bold', 64512, FILES["a.ch8"]),
        ('#font "font.png"', 64512, (bytes(8) + b"\x80").ljust(768, b"\0")),
        ('#code "ten.bin" 60000 as "digits"', 60000, b"0123456789"),
        ('#code "ten.bin" $5B00', 23296, b"0123456789"),
        ('#code "ten.bin" 0xFFF6', 65526, b"0123456789"),
        ('#include "lib/part.bas"', 50000, b"near"),
        ('#udg T "two.png"', 65520, b"\x80" + bytes(14) + b"\1"),
        ("#udg c\n" + SLOPE, 65384, SLOPE_BYTES),
        ("#udg a\n\n" + SLOPE.replace("\n", " XXXXxxxx\n  "), 65368, SLOPE_BYTES + b"\xff" * 8),
        (
            "#udg a\n" + "X.......XX......\n" * 8 + "XXX.....XXXX....\n" * 8,
            65368,
            b"".join(bytes([byte]) * 8 for byte in (128, 192, 224, 240)),
        ),
    ],
    ids=lambda value: value.split("\n")[0] if isinstance(value, str) else "",
)
@pytest.mark.parametrize("layout", ["{}\n10 CLS\n20 STOP", "10 CLS\n{}\n20 STOP", "10 CLS\n20 STOP\n{}"])
def test_an_asset_may_stand_anywhere(rows, address, data, layout):
    listing = read(layout.format(rows))
    assert listing.assets.contents == {(address, data)}
    assert (listing.program, listing.warnings) == (read("10 CLS\n20 STOP").program, [])


def test_the_font_makes_way_for_code():
    assets = read('#font "a.ch8"\n#code "ten.bin" 65000\n10 CLS').assets
    assert (assets.font.address, assets.chars, assets.ramtop) == (64000, 63744, 63999)


@pytest.mark.parametrize(
    ("rows", "row", "cause"),
    [
        ('#screen "gone.png"', 2, "there is no file gone.png"),
        ('#screen "ten.bin"', 2, "6,912 bytes, but this file has 10"),
        ('#screen "cut.png"', 2, "cannot use cut.png: the picture is damaged"),
        ('#screen "a.scr"\n#screen "a.scr"', 3, "overlap the screen at 16384 to 23295, from main.bas:2"),
        ('#font "ten.bin"', 2, "768 bytes, but this file has 10"),
        ('#font "two.png"', 2, "96 characters, but the picture has 2"),
        ('#font "a.ch8"\n#font "a.ch8"', 3, "there is a font already"),
        ('#udg a "odd.png"', 2, "12 x 8"),
        ('#udg a "ten.bin"', 2, "not a multiple of 8"),
        ('#udg u "two.png"', 2, "2 graphics from u do not fit"),
        ("#udg z\n" + SLOPE, 2, "there is no graphic z"),
        ('#udg a "two.png"\n#udg b\n' + SLOPE, 3, "the graphic b would overlap the graphics a to b"),
        ('#code "ten.bin" 65360\n#udg a\n' + SLOPE, 3, "would overlap the code"),
        ("#udg a\n" + SLOPE[9:], 2, "7 high"),
        ("#udg a\n" + SLOPE.replace("..X.....", "..X...."), 5, "7 wide"),
        ("#udg a\n" + SLOPE.replace("..X.....", "..X....." * 2), 5, "16 wide, but the first is 8"),
        ("#udg a\n" + SLOPE.replace("..X.....", "..O....."), 5, "only . and X, not O"),
        ('#code "empty.bin" 60000', 2, "empty"),
        ('#code "ten.bin" 100', 2, "in the ROM"),
        ('#code "ten.bin" 23550', 2, "system variables"),
        ('#code "ten.bin" 65527', 2, "do not fit"),
        ('#code "ten.bin" 60000\n#code "ten.bin" 60009', 3, "overlap the code at 60000 to 60009"),
        ('#code "ten.bin" 23800', 2, "overlaps the program"),
        ('#code "ten.bin" 25000\n20 REM ' + "x" * 1200, 2, "overlaps the program"),
        ('#font "a.ch8" as "elevenchars"', 2, "at most 10 characters"),
        ('#tapename "elevenchars"', 2, "at most 10 characters"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_asset_is_an_error_at_its_row(rows, row, cause):
    text = f"10 CLS\n{rows}"
    with pytest.raises(ListingError, match=cause) as error:
        read(text)
    assert (error.value.file, error.value.line) == ("main.bas", row)
    assert check_scan(scan(text, "main.bas", read_file=read_file)) == [error.value.diagnostic]


@pytest.mark.parametrize(
    ("row", "warning"),
    [
        ("#screen layout", ""),
        ("#code for the ship, part 2", ""),
        ("#udg data follows", ""),
        ("#font", ""),
        ("#udg a", "no file and no rows"),
        ("#screen title.png", 'like #screen "title.png"'),
        ('#code "ten.bin"', 'like #code "scroll.bin" 60000'),
        ('#Font "a.ch8"', "did you mean #font"),
    ],
)
def test_a_row_of_another_shape_is_a_comment(row, warning):
    listing = read(f"{row}\n10 CLS")
    assert not listing.assets.items
    assert [warning in each for each in listing.warnings] == [True] * bool(warning)


def test_check_warns_of_a_clear_that_undoes_the_protection():
    text = '#font "a.ch8"\n10 CLEAR 64511: CLEAR: CLEAR 65000'
    (warning,) = check_scan(scan(text, "main.bas", read_file=read_file))
    assert warning.in_full().startswith("main.bas:2:24: warning: this CLEAR leaves assets unprotected")


def test_listing_and_renumbering_keep_the_assets():
    text = '#tapename "A" "B"\n#font "a.ch8" as "f"\n#udg e "two.png"\n#code "ten.bin" 60000\n'
    text += f"#udg a\n{SLOPE}1 GO TO 1\n"
    listing = read(text)
    again = read(listing_text(listing, ""))
    assert (again.program, again.assets.contents) == (listing.program, listing.assets.contents)
    assert (again.assets.tape_names, again.assets.font.name) == (("A", "B"), "f")
    renumbered = renumber_listing(text, file="main.bas", read_file=read_file)
    assert (renumbered.text, renumbered.warnings) == (text.replace("1 GO TO 1", "10 GO TO 10"), [])
