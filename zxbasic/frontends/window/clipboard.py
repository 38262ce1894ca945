"""The text on the user's clipboard."""

from zxbasic.frontends.sdl import pygame

_TEXT_TYPES = ("text/plain;charset=utf-8", "text/plain")


def clipboard_text() -> str:
    """As it would be typed: with "\\n" for each kind of line end, and no other control characters."""
    text = _read().replace("\r\n", "\n").replace("\r", "\n").replace("\t", " ").replace("\xa0", " ")
    return "".join(char for char in text if char == "\n" or char.isprintable())


def _read() -> str:
    try:
        if hasattr(pygame.scrap, "get_text"):  # pygame-ce
            return str(pygame.scrap.get_text())
        pygame.scrap.init()
        data = next(filter(None, map(pygame.scrap.get, _TEXT_TYPES)), b"")
    except pygame.error:
        return ""
    return data.decode("utf-8", "replace")
