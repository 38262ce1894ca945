"""Pictures: a screen as coloured pixels, and a picture file as a screen, as graphics or as a font.

The modules here import numpy and Pillow, which is slow, so ask `is_picture` before importing one.
"""

import re

PICTURE_ENDINGS = (".png", ".gif", ".bmp", ".jpg", ".jpeg")

_SIGNATURE = rb"(?s)\x89PNG|GIF8[79]a|\xff\xd8\xff[\xc0-\xfe]|BM.{4}\0{4}.{5}\0{3}"


def is_picture(data: bytes) -> bool:
    """Whether a file starts as a PNG, a GIF, a JPEG or a BMP does."""
    return re.match(_SIGNATURE, data) is not None
