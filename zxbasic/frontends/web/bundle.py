"""The Python that a page runs: this package as it is installed, and the parser's tables.

Compiling it is about half of a page's start-up. Bytecode is for one version of Python, so Pyodide itself runs
`compile_imported`, under Node. That is why only pages that hold Pyodide have any bytecode.
"""

import importlib
import json
import marshal
import os
import sys
import zipfile
from collections.abc import Iterator
from importlib.util import MAGIC_NUMBER, cache_from_source, source_hash
from pathlib import Path

import zxbasic
from zxbasic.language.parse_tables import saved_tables
from zxbasic.machine.memory import EDITOR_ROM, genuine_rom
from zxbasic.models import SPECTRUM_48, SPECTRUM_128

# A page has all of the package but for the command line, the tools and the front ends, and then these.
_FOR_GAMES = (
    *("frontends/__init__.py", "frontends/host/__init__.py"),
    *("frontends/host/options.py", "frontends/host/pace.py"),
    *("frontends/keys/", "frontends/sound/", "frontends/voice/", "frontends/web/"),
)
_FOR_PLAYGROUND = (
    "tools/",
    "frontends/host/values.py",
    "frontends/project/__init__.py",
    "frontends/project/source_file.py",
)
_LEFT_OUT = (
    "cli/",
    "tools/",
    "frontends/",
    "programs/",
    "examples/",
    "docs/",
    "runtime/usr/skoolkit_core.py",
)

STANDARD_LIBRARY = "python_stdlib.zip"
BYTECODE = "bytecode"

_UNCHECKED_HASH = (1).to_bytes(4, "little")  # the flags of a .pyc file
_FIRST_MODULES = ("web.bridge", "web.workbench", "voice.synthesis")


def python_files(with_tools: bool) -> dict[str, bytes]:
    """Each file by its path from a folder on `sys.path`. The tools include all that makes a game page."""
    package, wanted = Path(zxbasic.__file__).parent, _FOR_GAMES + _FOR_PLAYGROUND * with_tools
    endings = (".py", ".lark") + (".html", ".css", ".js", ".json", ".txt", ".asm") * with_tools
    files = {
        f"zxbasic/{name}": path.read_bytes()
        for name, path in _walk(package, endings)
        if name.startswith(wanted) or not name.startswith(_LEFT_OUT)
    }
    if with_tools:
        import charset_normalizer

        from zxbasic.tools import manual

        for name, path in _walk(Path(charset_normalizer.__file__).parent, (".py",)):  # for dropped listings
            files[f"charset_normalizer/{name}"] = path.read_bytes()
        files["zxbasic/docs/language.md"] = manual.page_path().read_bytes()
    name, tables = saved_tables()
    return files | {f"zxbasic/language/__pycache__/{name}": tables}


def rom_files() -> dict[str, bytes]:
    """The ROMs of the extra "rom", by name. PLAY makes a 48K a 128K, so a page takes those of both."""
    return {
        name: rom for name in (SPECTRUM_48.rom, EDITOR_ROM, SPECTRUM_128.rom) if (rom := genuine_rom(name))
    }


def archive(files: dict[str, bytes]) -> bytes:
    """A row of JSON with each file's path and size, and then their bytes. page/worker.js unpacks it."""
    index = json.dumps([(path, len(data)) for path, data in files.items()])
    return b"".join([index.encode(), b"\n", *files.values()])


def _walk(folder: Path, endings: tuple[str, ...]) -> Iterator[tuple[str, Path]]:
    for path in sorted(folder.rglob("*")):
        if path.suffix in endings and "node_modules" not in (name := path.relative_to(folder)).parts:
            yield name.as_posix(), path


def compile_imported(folder: str) -> None:
    """Write the standard library, partly compiled, and an archive of our bytecode, beside the bundle."""
    for name in _FIRST_MODULES:
        importlib.import_module(f"zxbasic.frontends.{name}")
    imported = {str(getattr(module, "__file__", "")) for module in list(sys.modules.values())}
    library = next(entry for entry in sys.path if entry.endswith(".zip"))
    # The new zip is not compressed, since the page compresses it better whole.
    with zipfile.ZipFile(library) as old, zipfile.ZipFile(Path(folder, STANDARD_LIBRARY), "w") as new:
        for name in old.namelist():
            if (path := f"{library}/{name}") in imported:
                new.writestr(zipfile.ZipInfo(name + "c"), _compiled(old.read(name), path))
            else:
                new.writestr(zipfile.ZipInfo(name), old.read(name))
    ours = {
        os.path.relpath(cache_from_source(path), folder): _compiled(Path(path).read_bytes(), path)
        for path in sorted(imported)
        if path.startswith(folder)
    }
    Path(folder, BYTECODE).write_bytes(archive(ours))


def _compiled(source: bytes, path: str) -> bytes:
    """A .pyc file of the kind that is used without a look at its source."""
    code = compile(source, path, "exec", dont_inherit=True)
    return MAGIC_NUMBER + _UNCHECKED_HASH + source_hash(source) + marshal.dumps(code)
