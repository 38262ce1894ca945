import pytest

from zxbasic.pictures.rendering import BORDER_HEIGHT, BORDER_WIDTH, PALETTE, has_flash, image, pixels


def display(attribute, bytes_set=()):
    bitmap = bytearray(6144)
    for offset, byte in bytes_set:
        bitmap[offset] = byte
    return bytes(bitmap) + bytes([attribute]) * 768


@pytest.mark.parametrize(
    ("offset", "byte", "x", "y"),
    [(0, 128, 0, 0), (256, 1, 7, 1), (32, 128, 0, 8), (2049, 64, 9, 64), (6143, 1, 255, 191)],
)
def test_a_bit_of_the_display_file_is_one_pixel(offset, byte, x, y):
    rows, columns = (pixels(display(0o70, [(offset, byte)]), 7) == 0).nonzero()
    assert (list(columns), list(rows)) == ([BORDER_WIDTH + x], [BORDER_HEIGHT + y])


@pytest.mark.parametrize(
    ("attribute", "flash", "ink", "paper"),
    [
        (0o21, False, 1, 2),
        (0o21, True, 1, 2),
        (0o121, False, 9, 10),
        (0o221, False, 1, 2),
        (0o321, True, 10, 9),
    ],
)
def test_bright_and_flash(attribute, flash, ink, paper):
    picture = pixels(display(attribute, [(0, 128)]), 4, flash)
    assert list(picture[BORDER_HEIGHT, BORDER_WIDTH - 1 : BORDER_WIDTH + 2]) == [4, ink, paper]


def test_has_flash_looks_only_at_the_attributes():
    assert has_flash(display(128))
    assert not has_flash(display(127, [(0, 255)]))


def test_an_image_is_enlarged_without_blur():
    picture = image(display(0o126, [(0, 128)]), 1, scale=3).convert("RGB")
    assert picture.size == (960, 720)
    counts = {colour: count for count, colour in picture.getcolors()}
    assert counts.keys() == {PALETTE[1], (255, 0, 0), (255, 255, 0)}
    assert counts[255, 255, 0] == 9
