"""The text on the user's clipboard."""

from zxbasic.frontends.sdl import pygame

_TEXT_TYPES = ("text/plain;charset=utf-8", "text/plain")


def read() -> str:
    try:
        if hasattr(pygame.scrap, "get_text"):  # pygame-ce
            return str(pygame.scrap.get_text())
        pygame.scrap.init()
        data = next(filter(None, map(pygame.scrap.get, _TEXT_TYPES)), b"")
    except pygame.error:
        return ""
    return data.decode("utf-8", "replace")
