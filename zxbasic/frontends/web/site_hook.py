"""A page has this as sitecustomize.py, so it runs before Pyodide imports most of the standard library.

That library is a zip of sources, and zipimport compiles each of them twice. With this, it compiles each once,
or not at all if the page holds its bytecode.
"""

import marshal
import os
import zipimport
from types import CodeType

FOLDER = os.path.join(os.path.dirname(__file__), "stdlib")

compiled: dict[str, CodeType] = {}
"""By the path of the source."""

_compile_source = vars(zipimport)["_compile_source"]


def bytecode_path(source_path: str) -> str:
    return os.path.join(FOLDER, source_path.partition(".zip/")[2] + "c")


def _code_of(path: str, source: bytes) -> CodeType:
    if path not in compiled:
        try:
            with open(bytecode_path(path), "rb") as file:
                compiled[path] = marshal.loads(file.read())
        except FileNotFoundError:
            compiled[path] = _compile_source(path, source)
    return compiled[path]


if __name__ == "sitecustomize":
    vars(zipimport)["_compile_source"] = _code_of
