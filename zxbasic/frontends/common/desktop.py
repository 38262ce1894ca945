"""Whether there is anywhere to put a window."""

import os
import sys


def has_display() -> bool:
    """Left to itself, SDL would open a window that nobody can see."""
    if any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"))):
        return True
    return sys.platform in ("win32", "darwin") and "SSH_CONNECTION" not in os.environ
