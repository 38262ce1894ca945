"""Sinclair BASIC for the 48K and 128K ZX Spectrum: exact to the ROM, at its pace or far faster.

`run` is the one call for the simple case, and `Spectrum` is the machine, for control.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from zxbasic.errors import EvaluationError, FileError, ListingError, ZXBasicError, ZXBasicWarning
from zxbasic.reports import Report

if TYPE_CHECKING:
    from zxbasic.spectrum import Result, Spectrum, parse, run
else:
    _PACKAGES = {"formats": "zxbasic.formats", "language": "zxbasic.language.ast"}  # as the manual uses them

    def __getattr__(name):
        """The machine is imported on first use, since `zxbasic --help` and many tools have no need of it."""
        if name in ("Result", "Spectrum", "parse", "run"):
            return getattr(import_module("zxbasic.spectrum"), name)
        if name in _PACKAGES:
            import_module(_PACKAGES[name])
            return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})


__all__ = [
    "EvaluationError",
    "FileError",
    "ListingError",
    "Report",
    "Result",
    "Spectrum",
    "ZXBasicError",
    "ZXBasicWarning",
    "parse",
    "run",
]
