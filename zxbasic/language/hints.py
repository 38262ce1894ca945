"""The Sinclair way to write what other BASICs write differently."""

import re


def hint_for(source: bytes, offset: int) -> str | None:
    return "use LET" if re.match(rb"[A-Za-z]\w*\$?=", source[offset:]) else None
