"""From a picture to the 8 x 8 characters in it, for user-defined graphics and fonts."""

import numpy as np

from zxbasic.errors import refusal
from zxbasic.pictures.opening import on_background, open_picture

_LEAST_CONTRAST = 32  # of 255. A picture with less is all ink or all paper


def read_glyphs(data: bytes, file: str) -> bytes:
    """Eight bytes for each cell of a picture, in reading order, with dark as ink. Raises FileError."""
    picture = open_picture(data, file)
    width, height = picture.size
    if width % 8 or height % 8:
        raise refusal(
            file, f"the picture is {width} x {height}, but each side must be a multiple of 8 pixels"
        )
    greys = np.asarray(on_background(picture).convert("L"))
    darkest, lightest = int(greys.min()), int(greys.max())
    is_ink = greys < ((darkest + lightest) / 2 if lightest - darkest >= _LEAST_CONTRAST else 128)
    opacity = np.asarray(picture.getchannel("A"))
    is_opaque = opacity >= 128
    if not (is_ink & is_opaque).any() and not is_opaque.all():  # a white shape with nothing behind it
        is_ink = is_opaque
    return np.packbits(is_ink & is_opaque, axis=1).reshape(-1, 8, width // 8).swapaxes(1, 2).tobytes()
