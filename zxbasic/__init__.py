"""Sinclair BASIC for the 48K and 128K ZX Spectrum: exact to the ROM, at its pace or far faster.

`run` is the one call for the simple case, and `Spectrum` is the machine, for control.
"""

from zxbasic.errors import EvaluationError, FileError, ListingError, ZXBasicError, ZXBasicWarning
from zxbasic.reports import Report
from zxbasic.runtime.driver import Result
from zxbasic.spectrum import Spectrum, parse, run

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
