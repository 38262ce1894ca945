"""Compiles the modules that a page starts with, since compiling them is about half of its start-up.

Bytecode is for one version of Python, so Pyodide itself runs this, under Node. That is why only pages that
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
_FIRST_MODULES = ("web.bridge", "web.workbench", "voice.synthesis")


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
    Path(folder, BYTECODE).write_bytes(bundle.archive(ours))


def _compiled(source: bytes, path: str) -> bytes:
    """A .pyc file of the kind that is used without a look at its source."""
    code = compile(source, path, "exec", dont_inherit=True)
    return MAGIC_NUMBER + _UNCHECKED_HASH + source_hash(source) + marshal.dumps(code)
