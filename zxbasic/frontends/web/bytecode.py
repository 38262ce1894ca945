"""Compiles the modules that a page starts with, since compiling them is about half of its start-up.

Bytecode is for one version of Python, so Pyodide itself must make it, under Node. That is why only pages that
hold Pyodide have any.
"""

import importlib
import marshal
import os
import sys
import zipfile
from importlib.util import MAGIC_NUMBER, cache_from_source, source_hash
from pathlib import Path

from zxbasic.frontends.web import bundle

STANDARD_LIBRARY = "python_stdlib.zip"
BYTECODE = "bytecode"

_UNCHECKED_HASH = (1).to_bytes(4, "little")  # the flags of a .pyc file
_MOST_KEPT = 3  # from other versions of this package
_FIRST_MODULES = ("web.bridge", "web.workbench", "voice.synthesis")


def compiled_files(pyodide: Path) -> dict[str, bytes]:
    """The standard library, partly compiled, and an archive of our bytecode. They are kept beside `pyodide`.

    If Node cannot make them there are none, and the page only starts more slowly.
    """
    import hashlib
    import subprocess
    import tempfile

    from zxbasic.errors import FileError, notify
    from zxbasic.frontends.web import sources
    from zxbasic.writing import write_safely

    files = bundle.python_files(with_tools=True)
    code = b"".join(data for name, data in files.items() if name.endswith(".py"))
    digest = hashlib.sha256(code).hexdigest()[:16]
    kept = {name: pyodide.parents[1] / f"{digest}-{name}" for name in (STANDARD_LIBRARY, BYTECODE)}
    try:
        if not all(path.is_file() for path in kept.values()):
            with tempfile.TemporaryDirectory() as scratch:
                for name, data in files.items():
                    (path := Path(scratch, name)).parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(data)
                command = ["node", str(sources.FOLDER / "compile.js"), str(pyodide), scratch]
                subprocess.run(
                    command, stdin=subprocess.DEVNULL, capture_output=True, check=True, timeout=600
                )
                for name, path in kept.items():
                    for older in sorted(path.parent.glob(f"*-{name}"), key=os.path.getmtime)[:-_MOST_KEPT]:
                        older.unlink(missing_ok=True)
                    write_safely(path, Path(scratch, name).read_bytes(), backup=False)
        return {name: path.read_bytes() for name, path in kept.items()}
    except (OSError, FileError, subprocess.SubprocessError):
        notify("Node could not run Pyodide to compile the page's Python, so the page will start more slowly")
        return {}


def compile_imported(folder: str) -> None:
    """Inside Pyodide, with the bundle in `folder`: write both files there."""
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
    Path(folder, BYTECODE).write_bytes(bundle.archive(ours))


def _compiled(source: bytes, path: str) -> bytes:
    """A .pyc file of the kind that is used without a look at its source."""
    code = compile(source, path, "exec", dont_inherit=True)
    return MAGIC_NUMBER + _UNCHECKED_HASH + source_hash(source) + marshal.dumps(code)
