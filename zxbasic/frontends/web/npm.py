"""The packages that pages take from npm, at the versions in page/package.json, kept in the user's cache.

Pyodide is also kept ready to go inside a page, with what `preparing` makes, since that takes seconds.
"""

import hashlib
import json
import os
import shutil
import subprocess
import tempfile
import zlib
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Literal

import platformdirs

from zxbasic.errors import FileError, ZXBasicError, notify, printable
from zxbasic.frontends.web import bundle
from zxbasic.frontends.web.pages import (
    DOWNLOAD_FOLDERS,
    PAGE_FOLDER,
    PYODIDE_FILES,
    Z80_FILES,
    packed,
    pinned_versions,
)
from zxbasic.writing import write_safely

PYODIDE = frozenset(("pyodide", "ws", "@types/emscripten"))
"""Pyodide and what it depends on."""
Z80 = frozenset(("z80-emulator", "z80-base"))
"""The Z80 and what it depends on. The packages that are in neither set are the editor's."""

_OPTIONS = ("--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund", "--loglevel=error")
_LONGEST_WAIT = 600  # seconds

_MOST_KEPT = 3  # from other versions of this package
_PREPARED_FROM = (".py", ".lark", "/prepare.js")


class NpmError(ZXBasicError):
    """Packages that a page needs cannot be fetched."""


def fetch(names: Iterable[str], what: str) -> Path:
    """The node_modules folder that holds these packages. `what` names them for the user."""
    manifest, folder = _manifest_and_folder(names)
    if not folder.is_dir():
        try:
            _install(manifest, folder, what)
        except (OSError, subprocess.TimeoutExpired) as error:
            cause = getattr(error, "strerror", None) or "npm took too long"
            raise NpmError(printable(f"cannot fetch {what} into {_cache()}: {cause}")) from None
    return folder / "node_modules"


def _manifest_and_folder(names: Iterable[str]) -> tuple[str, Path]:
    versions = pinned_versions()
    manifest = json.dumps({"private": True, "dependencies": {name: versions[name] for name in sorted(names)}})
    return manifest, _cache() / f"{zlib.crc32(manifest.encode()):08x}"


def read(path: Path) -> bytes:
    """A file of a package that has been fetched."""
    try:
        return path.read_bytes()
    except OSError as error:
        raise NpmError(printable(f"{path}: {error.strerror}: delete {_cache()} to fetch it again")) from None


def _cache() -> Path:
    return platformdirs.user_cache_path("zxbasic", appauthor=False) / "npm"


def _find(program: str) -> str | None:
    """A search by the bare name would begin, on Windows, in the current folder, which may be a download."""
    names = (f"{program}.cmd", f"{program}.exe") if os.name == "nt" else (program,)
    paths = (os.path.join(folder, name) for folder in os.get_exec_path() for name in names)
    return next((path for path in paths if os.path.isabs(path) and shutil.which(path)), None)


def _install(manifest: str, folder: Path, what: str) -> None:
    """The folder gets its name only when it is whole, so an interrupted fetch leaves nothing to trust."""
    npm = _find("npm")
    if not npm:
        raise NpmError(f"npm is needed to fetch {what}, once. It comes with Node.js: install that first")
    notify(f"fetching {what} through npm, once, into {folder.parent}")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        (work := Path(scratch) / "work").mkdir()
        (work / "package.json").write_text(manifest, "utf-8")
        done = subprocess.run(
            [npm, "install", *_OPTIONS],
            cwd=work,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_LONGEST_WAIT,
        )
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip().splitlines()[:3]
            raise NpmError(printable(f"npm could not fetch {what}: {'; '.join(said)}"))
        try:
            os.rename(work, folder)
        except OSError:
            if not folder.is_dir():  # or else another zxbasic got there first
                raise


def packed_z80() -> dict[str, str]:
    """The Z80's scripts, each `packed`. Raises NpmError."""
    folder = fetch(Z80, "the Z80")
    return {name: packed(read(folder / name)) for name in Z80_FILES}


def supplies(kind: Literal["small", "offline", "playground"]) -> dict[str, str]:
    """The `packed` files of Pyodide, and those that make it start sooner, for a kind of page.

    Raises NpmError. A small page needs no Node and fetches nothing, so it may have to go without them.
    """
    if kind == "small" and not (_find("node") and _manifest_and_folder(PYODIDE)[1].is_dir()):
        return {}
    files = _packed_pyodide()
    common = {name: text for name, text in files.items() if "/" not in name and kind != "small"}
    own = {name.removeprefix(f"{kind}/"): text for name, text in files.items() if name.startswith(f"{kind}/")}
    return common | own


def supplies_for_downloads() -> dict[str, str]:
    """What else the playground must hold to make game pages, under the kind of page that each is for."""
    return {name: text for name, text in _packed_pyodide().items() if name.startswith(DOWNLOAD_FOLDERS)}


def _packed_pyodide() -> dict[str, str]:
    pyodide = fetch(PYODIDE, "Pyodide") / "pyodide"
    python = bundle.python_files(with_tools=True)
    sources = (name.encode() + data for name, data in python.items() if name.endswith(_PREPARED_FROM))
    kept = pyodide.parents[1] / f"packed-{hashlib.sha256(b''.join(sources)).hexdigest()[:16]}.json"
    with suppress(OSError, ValueError):
        return dict(json.loads(kept.read_bytes()))
    prepared = _prepare(pyodide, python)
    files = {name: read(pyodide / name) for name in PYODIDE_FILES} | prepared
    with ThreadPoolExecutor() as threads:
        texts = dict(zip(files, threads.map(packed, files.values()), strict=True))
    if prepared:
        with suppress(OSError, FileError):
            for older in sorted(kept.parent.glob("packed-*.json"), key=os.path.getmtime)[:-_MOST_KEPT]:
                older.unlink()
            write_safely(kept, json.dumps(texts).encode(), backup=False)
    return texts


def _prepare(pyodide: Path, python: dict[str, bytes]) -> dict[str, bytes]:
    """The files that page/prepare.js makes. Without them, the page only starts more slowly."""
    try:
        with tempfile.TemporaryDirectory(prefix="zxbasic-preparing-") as scratch:
            for name, data in python.items():
                (path := Path(scratch, "python", name)).parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
            (made := Path(scratch, "made")).mkdir()
            subprocess.run(
                [_find("node") or "", PAGE_FOLDER / "prepare.js", pyodide, scratch],
                env=os.environ | {"TZ": "UTC"},  # or the snapshot would have the author's time zone
                stdin=subprocess.DEVNULL,
                capture_output=True,
                check=True,
                timeout=_LONGEST_WAIT,
            )
            return {
                path.relative_to(made).as_posix(): path.read_bytes()
                for path in made.rglob("*")
                if path.is_file()
            }
    except (OSError, subprocess.SubprocessError):
        notify("Node could not run Pyodide to prepare the page's Python, so the page will start more slowly")
        return {}
