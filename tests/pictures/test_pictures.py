"""Picture files as screens, graphics and fonts."""

import random
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from zxbasic import FileError
from zxbasic.pictures import fitting
from zxbasic.pictures.png import png_bytes, read_png
from zxbasic.pictures.reading import read_glyphs, read_screen
from zxbasic.pictures.rendering import image

SCREEN_AREA = (32, 24, 288, 216)
ARROW = bytes([0x18, 0x3C, 0x7E, 0xFF, 0x18, 0x18, 0x18, 0x10])


def saved(picture, kind="PNG"):
    stream = BytesIO()
    picture.save(stream, kind)
    return stream.getvalue()


def shown(screen):
    return image(screen, 0).convert("RGB").crop(SCREEN_AREA)


def converted(picture, kind="PNG"):
    return shown(read_screen(saved(picture, kind), "a.png"))


def any_screen(seed=1):
    return random.Random(seed).randbytes(6912)


@pytest.mark.parametrize("seed", range(3))
def test_a_picture_that_obeys_the_colour_rules_converts_exactly(seed):
    picture = shown(any_screen(seed))
    assert converted(picture).tobytes() == picture.tobytes()


@pytest.mark.parametrize("scale", [1, 3])
def test_a_screenshot_loses_its_border_and_its_enlargement(scale):
    screen = any_screen()
    assert converted(image(screen, 2, scale=scale)).tobytes() == shown(screen).tobytes()


@pytest.mark.parametrize("normal", [170, 192, 205, 216])
def test_other_emulators_palettes_are_exact_too(normal):
    picture = shown(any_screen())
    assert (
        converted(picture.point(lambda level: normal if level == 215 else level)).tobytes()
        == picture.tobytes()
    )


def test_one_cell_with_a_third_colour_leaves_the_rest_exact():
    picture = shown(bytes([0xF0]) * 6144 + bytes([0o61]) * 768)
    clashing = picture.copy()
    clashing.putpixel((4, 0), (0, 215, 0))
    assert converted(clashing).tobytes() == picture.tobytes()


def test_text_printed_on_a_plain_area_can_be_read():
    for colour, attribute in ((0, 0, 0), 0o07), ((215, 215, 215), 0o70):
        screen = read_screen(saved(Image.new("RGB", (256, 192), colour)), "a.png")
        assert screen == bytes(6144) + bytes([attribute]) * 768


@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_a_ramp_of_greys_is_dithered_to_an_even_ramp(kind):
    result = np.asarray(converted(Image.linear_gradient("L").resize((640, 480)), kind).convert("L"))
    bands = result.reshape(8, -1).mean(axis=1)
    assert list(bands) == sorted(set(bands))
    assert abs(bands - np.arange(16, 256, 32)).max() < 40


def test_orange_is_a_mixture_of_red_and_yellow():
    colours = converted(Image.new("RGB", (256, 192), (255, 150, 0))).getcolors()
    assert {colour for _, colour in colours} == {(255, 0, 0), (255, 255, 0)}


def test_a_picture_of_another_shape_is_whole_and_centred():
    assert converted(Image.new("RGB", (100, 200), "white")).getbbox() == (80, 0, 176, 192)


def test_sixteen_bit_greys_are_not_all_white():
    ramp = Image.fromarray(np.linspace(0, 65535, 256, dtype=np.uint16)[None].repeat(192, axis=0))
    assert np.asarray(converted(ramp))[:, :64].mean() < 40


def drawn(glyphs, columns, ink, paper):
    bits = np.unpackbits(np.frombuffer(glyphs, np.uint8).reshape(-1, columns, 8).swapaxes(1, 2), axis=2)
    return Image.fromarray(np.array([paper, ink], np.uint8)[bits.reshape(-1, 8 * columns)])


@pytest.mark.parametrize(
    ("ink", "paper"),
    [
        ((0, 0, 0), (255, 255, 255)),
        ((0, 255, 0), (255, 255, 255)),
        ((0, 0, 0, 255), (0, 0, 0, 0)),
        ((255, 255, 0, 255), (0, 0, 0, 0)),
        ((255, 255, 255, 255), (0, 0, 0, 0)),
    ],
)
def test_glyphs_come_in_reading_order_with_dark_or_opaque_as_ink(ink, paper):
    glyphs = ARROW + bytes(8) + ARROW[::-1] + bytes(range(8))
    assert read_glyphs(saved(drawn(glyphs, 2, ink, paper)), "a.png") == glyphs


@pytest.mark.parametrize(("colour", "byte"), [("black", 255), ("white", 0)])
def test_a_plain_glyph_is_all_ink_or_all_paper(colour, byte):
    assert read_glyphs(saved(Image.new("RGB", (8, 8), colour)), "a.png") == bytes([byte] * 8)


def test_glyphs_must_be_whole():
    with pytest.raises(FileError, match="a.png: the picture is 12 x 8"):
        read_glyphs(saved(Image.new("RGB", (12, 8))), "a.png")


def test_a_damaged_picture_is_named():
    whole = saved(shown(any_screen()))
    for size in (0, 8, 30, 60, len(whole) // 2):
        with pytest.raises(FileError, match="a.png: .*damaged"):
            read_screen(whole[:size], "a.png")


def test_a_huge_picture_is_refused_before_it_is_unpacked(monkeypatch):
    monkeypatch.setattr(fitting, "MOST_PIXELS", 100)
    with pytest.raises(FileError, match="limit of 100 pixels"):
        read_screen(saved(Image.new("RGB", (20, 20)))[:-30], "a.png")


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "P with few colours", "RGB", "RGBA"])
@pytest.mark.parametrize("has_transparent_colour", [False, True])
def test_a_small_png_is_read_as_pillow_reads_it(mode, has_transparent_colour):
    noise = Image.frombytes("RGBA", (5, 7), random.Random(1).randbytes(140))
    picture = noise.resize((37, 29), Image.Resampling.BICUBIC)  # which calls for each of PNG's filters
    picture = picture.convert("RGB").quantize(3) if " " in mode else picture.convert(mode)
    if has_transparent_colour and picture.mode in ("L", "P", "RGB"):
        picture.info["transparency"] = picture.getpixel((3, 3))
    pixels = read_png(data := saved(picture))
    expected = Image.open(BytesIO(data)).convert("RGBA").tobytes()
    assert b"".join(pixels.colours) == expected
    assert Image.open(BytesIO(png_bytes(pixels))).tobytes() == expected
