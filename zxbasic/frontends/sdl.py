"""pygame, imported without its banner or its warnings about packaging."""

import os
import warnings

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

with warnings.catch_warnings():
    warnings.simplefilter("ignore")
    import pygame
    from pygame._sdl2 import controller

__all__ = ["controller", "pygame"]
