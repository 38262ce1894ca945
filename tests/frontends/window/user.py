"""pygame's events as a person makes them."""

from zxbasic.frontends.sdl import pygame


def down(key, text="", mod=0, scancode=None):
    """A key going down, and the text that it types. `key` is pygame's code, or a character."""
    key = ord(key) if isinstance(key, str) else key
    events = [pygame.event.Event(pygame.KEYDOWN, key=key, scancode=scancode or key, unicode=text, mod=mod)]
    return events + [pygame.event.Event(pygame.TEXTINPUT, text=text)] * bool(text and text.isprintable())


def up(key):
    key = ord(key) if isinstance(key, str) else key
    return [pygame.event.Event(pygame.KEYUP, key=key, scancode=key)]


def tap(key, text="", mod=0):
    return down(key, text, mod) + up(key)


def typing(text):
    return [event for char in text.replace("\n", "\r") for event in tap(char.lower(), char)]


def event(kind, **attributes):
    return [pygame.event.Event(kind, **attributes)]
