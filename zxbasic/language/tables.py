"""Builds the Lark parser, and keeps its tables on disk as Python keeps bytecode.

Making the tables takes many times longer than loading them. They are a pickle, so they never go in
a folder that other users share.
"""

import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress

import lark

from zxbasic.language import builder
from zxbasic.language.lexer import Lexer

_HERE = os.path.dirname(__file__)


def load_parser(folders: Iterator[str] | list[str] | None = None) -> lark.Lark:
    """The parser, from the first of `folders` that has its tables or will take them."""
    with open(os.path.join(_HERE, "grammar.lark"), encoding="utf-8") as file:
        grammar = file.read()
    version = f"{sys.implementation.cache_tag}-lark-{lark.__version__}-{zlib.crc32(grammar.encode()):08x}"
    for folder in _cache_folders() if folders is None else folders:
        path = os.path.join(folder, f"grammar.{version}.tables")
        if os.access(path, os.R_OK):
            return _build(grammar, path)
        with suppress(OSError):
            return _build_and_keep(grammar, path)
    return _build(grammar, None)


def _cache_folders() -> Iterator[str]:
    yield os.path.join(_HERE, "__pycache__")
    named = os.environ.get("LOCALAPPDATA" if os.name == "nt" else "XDG_CACHE_HOME")
    folder = named or os.path.expanduser("~/.cache")
    if os.path.isabs(folder):
        yield os.path.join(folder, "zxbasic")


def _build_and_keep(grammar: str, path: str) -> lark.Lark:
    """Lark writes to a draft, which is then renamed, so that no other process sees half a file."""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    draft = f"{path}.{os.urandom(6).hex()}"
    try:
        open(draft, "xb").close()  # fails before the slow part if the folder is read-only
        parser = _build(grammar, draft)
        os.replace(draft, path)
    finally:
        with suppress(OSError):
            os.remove(draft)
    return parser


def _build(grammar: str, cache: str | None) -> lark.Lark:
    return lark.Lark(
        grammar,
        parser="lalr",
        lexer=Lexer,
        start=["statement", "expression"],
        transformer=builder,
        keep_all_tokens=True,  # with this and no placeholders, Lark calls the builder directly
        maybe_placeholders=False,
        cache=cache or False,
    )
