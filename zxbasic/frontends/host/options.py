"""Whether there is anywhere to put a window."""

import os
import sys


def has_display() -> bool:
    """SDL cannot be asked: with no display it opens an invisible window and reports success."""
    if any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"))):
        return True
    return sys.platform in ("win32", "darwin") and "SSH_CONNECTION" not in os.environ
