"""What differs between systems: marks for tests that need what one may lack, and the user's folders."""

import os
import sys
import tempfile
from pathlib import Path

import pytest


def _can_link():
    """Windows allows it only in Developer Mode, and Wine reports success but makes nothing."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            (link := Path(folder, "link")).symlink_to("target")
        except OSError:
            return False
        return link.is_symlink()


def _ignores_case():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "name").touch()
        return Path(folder, "NAME").exists()


def _needs(is_there, what):
    return pytest.mark.skipif(not is_there, reason=f"needs {what}")


def needs_unix(what):
    """`what` names the thing that Windows lacks."""
    return _needs(sys.platform != "win32", f"{what}, which Windows lacks")


needs_links = _needs(_can_link(), "symbolic links")
needs_names_in_any_case = _needs(_ignores_case(), "a disk that ignores the case of names")
needs_names_in_their_own_case = _needs(not _ignores_case(), "a disk that can hold both Hi and HI")
needs_full_device = _needs(sys.platform != "win32" and os.path.exists("/dev/full"), "a device that is full")
needs_signals = needs_unix("signals between processes")


def state_variables(folder):
    """The environment that puts drafts and history under `folder`, on any system."""
    return dict.fromkeys(("XDG_STATE_HOME", "LOCALAPPDATA", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), str(folder))
