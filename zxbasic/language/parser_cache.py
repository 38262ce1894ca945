"""Builds the Lark parser, and keeps its tables on disk as Python keeps bytecode.

Making the tables takes many times longer than loading them. Lark's own cache is not used: it keeps its
pickle in a folder that other users can write to, and another process could read it half written.
"""

import io
import os
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import lark

from zxbasic.errors import FileError
from zxbasic.language import builder
from zxbasic.language.lexer import Lexer

_HERE = os.path.dirname(__file__)


class _Callbacks:
    """The builder's functions, in a form that can be saved with the tables, as a module cannot."""

    def __getattr__(self, name: str) -> Any:
        return getattr(builder, name)


def load_parser(folders: Iterable[str] | None = None) -> lark.Lark:
    """The parser, from the first of `folders` that has its tables. Failing that, it is built and saved."""
    grammar = _grammar()
    paths = []
    for folder in _cache_folders() if folders is None else folders:
        paths.append(path := os.path.join(folder, _file_name(grammar, sys.implementation.cache_tag)))
        with suppress(Exception), open(path, "rb") as file:  # a damaged pickle can raise anything
            return lark.Lark.load(file)
    parser = _build(grammar)
    for path in paths:
        with suppress(OSError, FileError):
            _save(parser, path)
            break
    return parser


def saved_tables(cache_tag: str) -> tuple[str, bytes]:
    """The name and the contents of the tables' file, for another Python that has this same Lark."""
    return _file_name(_grammar(), cache_tag), _tables(load_parser())


def _grammar() -> str:
    with open(os.path.join(_HERE, "grammar.lark"), encoding="utf-8") as source:
        return source.read()


def _file_name(grammar: str, cache_tag: str) -> str:
    return f"grammar.{cache_tag}-lark-{lark.__version__}-{zlib.crc32(grammar.encode()):08x}.pickle"


def _tables(parser: lark.Lark) -> bytes:
    parser.save(tables := io.BytesIO())
    return tables.getvalue()


def _cache_folders() -> Iterator[str]:
    """The user's folder is looked up only if the package's own has no tables, as that takes an import."""
    yield os.path.join(_HERE, "__pycache__")
    import platformdirs

    with suppress(RuntimeError):  # the user has no home folder
        if os.path.isabs(users := platformdirs.user_cache_dir("zxbasic", appauthor=False)):
            yield users


def _build(grammar: str) -> lark.Lark:
    return lark.Lark(
        grammar,
        parser="lalr",
        lexer=Lexer,
        start=["statement", "expression"],
        transformer=_Callbacks(),
        keep_all_tokens=True,  # with this and no placeholders, Lark calls the builder directly
        maybe_placeholders=False,
    )


def _save(parser: lark.Lark, path: str) -> None:
    from zxbasic.writing import write_safely

    os.makedirs(os.path.dirname(path), exist_ok=True)
    write_safely(path, _tables(parser), backup=False)
