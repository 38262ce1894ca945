"""The text on the user's clipboard."""

import locale
import sys

from zxbasic.frontends.sdl import pygame


def read() -> str:
    try:
        if hasattr(pygame.scrap, "get_text"):  # pygame-ce
            return str(pygame.scrap.get_text())
        pygame.scrap.init()
        for text_type, encoding in _encodings().items():
            if data := pygame.scrap.get(text_type):
                return data.decode(encoding, "replace").partition("\0")[0]
    except pygame.error:
        pass
    return ""


def _encodings() -> dict[str, str]:
    """On Windows, pygame gives the system's own bytes, whatever the type's name says, with a NUL after."""
    unicode, plain = ("utf-16-le", locale.getencoding()) if sys.platform == "win32" else ("utf-8", "utf-8")
    return {"text/plain;charset=utf-8": unicode, "text/plain": plain}
