"""Bytes for a test's line. Unlike the real tokeniser, it never looks for a reading that parses."""

import re

from zxbasic.language.keywords import CODES

_KEYWORD = "|".join(map(re.escape, sorted(CODES, key=len, reverse=True)))


def typed(text):
    """Keywords are in capitals, and take the spaces beside them. Every other character is its own code."""
    return re.sub(f" ?({_KEYWORD}) ?", lambda found: chr(CODES[found[1]]), text).encode("latin-1")


def hidden(number):
    """The hidden form of a small whole number, as text."""
    return f"\x0e\0\0{chr(number % 256)}{chr(number // 256)}\0"
