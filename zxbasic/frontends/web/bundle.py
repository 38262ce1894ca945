"""The Python that a page runs: this package as it is installed, the parser's tables, and the ROMs."""

import json
from collections.abc import Iterator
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
        import png

        from zxbasic.tools import manual

        for name, path in _walk(Path(charset_normalizer.__file__).parent, (".py",)):  # for dropped listings
            files[f"charset_normalizer/{name}"] = path.read_bytes()
        files["png.py"] = Path(png.__file__).read_bytes()
        files["zxbasic/docs/language.md"] = manual.page_path().read_bytes()
    name, tables = saved_tables()
    files[f"zxbasic/language/__pycache__/{name}"] = tables
    return files | {"sitecustomize.py": files["zxbasic/frontends/web/site_hook.py"]}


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
