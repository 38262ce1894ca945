"""Pictures: a screen as coloured pixels, and a picture file as a screen, as graphics or as a font.

`rendering` and `fitting` import numpy and Pillow, which is slow, so they are imported only when needed.
"""

PICTURE_ENDINGS = (".png", ".gif", ".bmp", ".jpg", ".jpeg")

_PNG_AND_GIF = (b"\x89PNG", b"GIF87a", b"GIF89a")
_JPEG = b"\xff\xd8\xff"


def is_picture(data: bytes) -> bool:
    """Whether a file starts as a PNG, a GIF, a JPEG or a BMP does."""
    if data.startswith(b"BM"):  # two reserved words, and the high bytes of a header's size
        return data[6:10] + data[15:18] == bytes(7)
    return data.startswith(_PNG_AND_GIF) or _JPEG + b"\xc0" <= data[:4] < _JPEG + b"\xff"
