"""Drawing a pixel changes the source, so that the program then puts that pixel in memory."""

from io import BytesIO

import pytest
from PIL import Image

from zxbasic import Spectrum, formats
from zxbasic.source.file_text import edited
from zxbasic.tools.editing import Document
from zxbasic.tools.editing.drawing import CannotDraw, figures, redraw

LOOP = 'FOR n=0 TO 7: READ r: POKE USR "b"+n,r: NEXT n'
BLANK = ",".join("0" * 8)


def picture(size, paper, ink, kind="PNG"):
    image = Image.new("RGBA", size, paper)
    image.putpixel((0, 0), ink)
    image.save(stream := BytesIO(), kind)
    return stream.getvalue()


def drawn(text, title, pixels, files=None):
    """The text and the files afterwards."""
    files = dict(files or {})
    document = Document(text, "a.bas", read_file=files.__getitem__)
    (figure,) = [each for each in figures(document) if each.title == title]
    edits, contents = redraw(document, figure, figure.with_pixels(pixels))
    return edited({"a.bas": text}, edits)["a.bas"], files | ({figure.span.file: contents} if contents else {})


def after_running(text, files):
    zx = Spectrum()
    zx.load_contents(formats.read_listing(text, "a.bas", read_file=files.__getitem__))
    zx.run(max_seconds=60)
    return zx


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (f"10 {LOOP}\n20 DATA 1,1, 1 ,1,1,1,1,1", " 1 ,", " 129 ,"),
        (f"10 {LOOP}\n20 DATA 0,0\n30 DATA bin 1,0,0,0,0,0", "bin 1", "bin 10000001"),
        (f'10 {LOOP}\n20 DATA 0,0,VAL "1",0,0,0,0,0', '"1"', '"129"'),
        (f"10 LET o=1: {LOOP}\n20 DATA 0,o,o ,o,0,0,0,0", "o ,", "129 ,"),
        (f"#define ONE 1\n10 {LOOP}\n20 DATA 0,0,ONE,0,0,0,0,0", ",ONE", ",129"),
        (f"10 RESTORE 30: {LOOP}\n20 DATA {BLANK}\n30 DATA 0,0,1,0,0,0,0,0", "0,1", "0,129"),
        ('10 POKE USR "b"+1,BIN 11: POKE USR "b"+2,BIN 00000001', "00000001", "10000001"),
        (
            '10 READ a$,a,b,c: POKE USR a$,a: POKE USR a$+1,b: POKE USR a$+2,c\n20 DATA "b",7,7,1',
            ",1",
            ",129",
        ),
        (
            f'10 READ k: FOR i=1 TO k: READ c: FOR n=0 TO 7: READ r: POKE USR "a"+8*c+n,r: NEXT n: NEXT i\n'
            f"20 DATA 2,5,{BLANK},1,9,9,1,9,9,9,9,9",
            "9,1,9",
            "9,129,9",
        ),
        (
            "10 FOR n=0 TO 299: READ r: NEXT n: " + f"{LOOP}\n20 DATA {'2,' * 302}1,2,2,2,2,2",
            ",1,",
            ",129,",
        ),
        (
            "#udg a\n" + "........ ........\n" * 2 + "........ .......x\n" + "........ ........\n" * 5,
            " .......x",
            " X......x",
        ),
    ],
    ids=["DATA", "BIN", "VAL", "variable", "defined", "RESTORE", "POKE", "READ", "counted", "long", "rows"],
)
def test_only_the_source_of_that_row_is_changed(text, old, new):
    text += "\n" * ("#udg" in text) + "10 STOP" * ("#udg" in text)
    changed, _ = drawn(text, "Graphic B", [(0, 2, True)])
    assert changed == text.replace(old, new)
    assert after_running(changed, {}).memory[65368 + 8 + 2] == 129


def test_a_font_in_data_is_drawn_on():
    text = (
        "10 FOR n=0 TO 767: POKE 64000+n,PEEK (15616+n): NEXT n: POKE 23607,249\n"
        f"20 FOR n=0 TO 7: READ r: POKE 64264+n,r: NEXT n\n30 DATA {BLANK}"
    )
    assert [each.title for each in figures(Document(text))] == ["Character A"]
    assert drawn(text, "Character A", [(7, 7, True)])[0] == text[:-1] + "1"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('10 POKE USR "b",1: POKE USR "b"+2,RND', "does not come from a number"),
        ('10 POKE USR "b",1: READ r: POKE USR "b"+2,255-r: DATA 1', "does not come from a number"),
        (
            f'#define ALL {BLANK}\nPOKE USR "b",1\n' + LOOP.replace("n=0", "n=1") + "\nDATA ALL",
            "does not come",
        ),
        ('10 FOR n=0 TO 7: POKE USR "b"+n,255: NEXT n', "shares its number"),
    ],
)
def test_a_row_with_no_number_of_its_own_is_refused(text, reason):
    with pytest.raises(CannotDraw, match=reason):
        drawn(text, "Graphic B", [(1, 2, True), (1, 2, "255" not in text)])


@pytest.mark.parametrize(
    "data",
    [
        bytes([128] + [0] * 63),
        picture((16, 32), (255, 255, 200, 255), (0, 0, 200, 255)),
        picture((16, 32), (0, 0, 0, 0), (255, 255, 255, 255)),
    ],
    ids=["bytes", "coloured", "transparent"],
)
def test_a_file_of_graphics_is_drawn_on_and_keeps_its_colours(data):
    text, is_picture = '#udg a "g"\n10 STOP', len(data) != 64
    title, pixel = ("Graphics E to H", (9, 10, True)) if is_picture else ("Graphic H", (1, 2, True))
    _, files = drawn(text, title, [pixel], {"g": data})
    assert bytes(after_running(text, files).memory[65368 : 65368 + 64]) == bytes(
        [128, *[0] * 57, 64, *[0] * 5]
    )
    if is_picture:
        assert Image.open(BytesIO(files["g"])).getpixel((9, 26)) == Image.open(BytesIO(data)).getpixel((0, 0))


def test_a_picture_of_another_kind_is_not_turned_into_a_png():
    files = {"g.bmp": picture((8, 8), (255, 255, 255, 255), (0, 0, 0, 255), "BMP")}
    with pytest.raises(CannotDraw, match="only a PNG"):
        drawn('#udg a "g.bmp"\n10 STOP', "Graphic A", [(1, 1, True)], files)
