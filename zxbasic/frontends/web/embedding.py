"""Pyodide, ready to go inside a page. That takes seconds, so the result is kept in the user's cache."""

import hashlib
import json
import os
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from zxbasic.errors import FileError, notify
from zxbasic.frontends.web import bundle, npm
from zxbasic.frontends.web.pages import PAGE_FOLDER, PYODIDE_FILES, packed
from zxbasic.writing import write_safely

_MOST_KEPT = 3  # from other versions of this package
_LONGEST_WAIT = 600  # seconds


def packed_pyodide() -> dict[str, str]:
    """Pyodide's files, and bytecode for this package, each `packed`. Raises NpmError."""
    pyodide = npm.fetch(npm.PYODIDE, "Pyodide") / "pyodide"
    python = bundle.python_files(with_tools=True)
    digest = hashlib.sha256(b"".join(data for name, data in python.items() if name.endswith(".py")))
    kept = pyodide.parents[1] / f"packed-{digest.hexdigest()[:16]}.json"
    with suppress(OSError, ValueError):
        return dict(json.loads(kept.read_bytes()))
    compiled = _compile(pyodide, python)
    files = {name: npm.read(pyodide / name) for name in PYODIDE_FILES} | compiled
    texts = {name: packed(data) for name, data in files.items()}
    if compiled:
        with suppress(OSError, FileError):
            for older in sorted(kept.parent.glob("packed-*.json"), key=os.path.getmtime)[:-_MOST_KEPT]:
                older.unlink()
            write_safely(kept, json.dumps(texts).encode(), backup=False)
    return texts


def _compile(pyodide: Path, python: dict[str, bytes]) -> dict[str, bytes]:
    """The files that `bundle.compile_imported` makes. Without them, the page only starts more slowly."""
    try:
        with tempfile.TemporaryDirectory() as scratch:
            for name, data in python.items():
                (path := Path(scratch, name)).parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
            command = ["node", str(PAGE_FOLDER / "compile.js"), str(pyodide), scratch]
            subprocess.run(
                command, stdin=subprocess.DEVNULL, capture_output=True, check=True, timeout=_LONGEST_WAIT
            )
            return {
                name: Path(scratch, name).read_bytes() for name in (bundle.STANDARD_LIBRARY, bundle.BYTECODE)
            }
    except (OSError, subprocess.SubprocessError):
        notify("Node could not run Pyodide to compile the page's Python, so the page will start more slowly")
        return {}
