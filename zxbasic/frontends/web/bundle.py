"""The Python that a page runs: this package and Lark as they are installed, and the parser's tables."""

import json
from collections.abc import Iterator
from pathlib import Path

import lark

import zxbasic
from zxbasic.language.parser_cache import saved_tables

CACHE_TAG = "cpython-314"
"""Pyodide's `sys.implementation.cache_tag`, which is in the name of the tables."""

# A page has all of the package but for the command line, the tools and the front ends, and then these.
_FOR_GAMES = (
    *("frontends/__init__.py", "frontends/common/__init__.py", "frontends/common/pace.py"),
    *("frontends/keys/", "frontends/sound/", "frontends/voice/", "frontends/web/"),
)
_FOR_PLAYGROUND = ("tools/", "frontends/common/source_file.py")
_LEFT_OUT = ("cli/", "tools/", "frontends/", "programs/", "examples/", "docs/")
_NOT_NEEDED_OF_LARK = ("tools/", "grammars/", "__pyinstaller/")


def python_files(with_tools: bool) -> dict[str, bytes]:
    """Each file by its path from a folder on `sys.path`. The tools include all that makes a game page."""
    package, wanted = Path(zxbasic.__file__).parent, _FOR_GAMES + _FOR_PLAYGROUND * with_tools
    endings = (".py", ".lark") + (".html", ".css", ".js", ".json", ".txt") * with_tools
    files = {
        f"zxbasic/{name}": path.read_bytes()
        for name, path in _walk(package, endings)
        if name.startswith(wanted) or not name.startswith(_LEFT_OUT)
    }
    for name, path in _walk(Path(lark.__file__).parent, (".py",)):
        if not name.startswith(_NOT_NEEDED_OF_LARK):
            files[f"lark/{name}"] = path.read_bytes()
    if with_tools:
        from zxbasic.tools import manual

        files["zxbasic/docs/language.md"] = manual.page_path().read_bytes()
    name, tables = saved_tables(CACHE_TAG)
    return files | {f"zxbasic/language/__pycache__/{name}": tables}


def archive(files: dict[str, bytes]) -> bytes:
    """A row of JSON with each file's path and size, and then their bytes. page/worker.js unpacks it."""
    index = json.dumps([(path, len(data)) for path, data in files.items()])
    return b"".join([index.encode(), b"\n", *files.values()])


def _walk(folder: Path, endings: tuple[str, ...]) -> Iterator[tuple[str, Path]]:
    for path in sorted(folder.rglob("*")):
        if path.suffix in endings and "node_modules" not in (name := path.relative_to(folder)).parts:
            yield name.as_posix(), path
