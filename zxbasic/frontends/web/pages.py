"""Puts a page together as one file, which works from disk and needs nothing of a server.

Scripts go in as they are, through an import map of data: URLs, so no bundler is needed. Other files go in
compressed, as elements that page/files.js reads.
"""

import base64
import gzip
import html
import json
import pickle
import re
from collections.abc import Mapping
from pathlib import Path
from string import Template

from zxbasic.frontends.web import bundle, events
from zxbasic.frontends.web.game import Game

PYODIDE_PACKAGE = "https://cdn.jsdelivr.net/npm/pyodide@{version}/"
"""The CDN's copy of npm's package, from which the hashes below were taken. A small page fetches this."""
PYODIDE_DISTRIBUTION = "https://cdn.jsdelivr.net/pyodide/v{version}/full/"
"""Where numpy and Pillow come from, since npm's package does not have them."""
PYODIDE_FILES = {
    "pyodide.mjs": "sha256-G7jMFPlAWqp81OAMEu3QqFOd6cwCZhjW7lqWY/Nn3HA=",
    "pyodide.asm.mjs": "sha256-IlFLi+aYDiigLIsdY4fOjf5mb8Tt+NVHz/Xc4p/02XI=",
    "pyodide.asm.wasm": "sha256-4U1JzsqbSg4nTqkY86iY3i04gLblVzps/hoiZ+zHAyk=",
    "python_stdlib.zip": "sha256-K9M5ShRb+75bvJ2darkTaru5hsb+9sFCs6KWIieqXCg=",
    "pyodide-lock.json": "sha256-XcL8EZEIvBSMdFfchudnW1yH4cr9QgucNMHq73s2wBA=",
}
"""The hash of each file at the version in page/package.json. The lock file has those of numpy and Pillow."""

_PICKLE_PROTOCOL = 5  # the page's Python is not this one
_SURROGATE = re.compile("[\ud800-\udfff]")  # what a file's name has for a byte that is not UTF-8

PAGE_FOLDER = Path(__file__).parent / "page"

_IMPORT = re.compile(r'^(?:import|export) [^;]*? from "#page/([\w/-]+\.js)";', re.M)


def game_page(title: str, game: Game, pyodide: Mapping[str, str]) -> str:
    """`pyodide` is from `npm.packed_pyodide`. If it is empty, the page fetches Pyodide itself."""
    files = {
        "game": packed(pickle.dumps(game.for_sharing(), _PICKLE_PROTOCOL)),
        "python": packed(bundle.archive(bundle.python_files(with_tools=False))),
    }
    return page("game", title, files | dict(pyodide), scripts_of("game.js"))


def packed(data: bytes) -> str:
    return base64.b64encode(gzip.compress(data, 6, mtime=0)).decode()


def page(name: str, title: str, files: Mapping[str, str], modules: Mapping[str, str]) -> str:
    """The page of this name in page/, with its `packed` files and its scripts."""
    version = pinned_versions()["pyodide"]
    settings = {
        "pyodide": PYODIDE_PACKAGE.format(version=version),
        "distribution": PYODIDE_DISTRIBUTION.format(version=version),
        "pyodideFiles": list(PYODIDE_FILES),
        "hashes": PYODIDE_FILES,
        "keyboard": events.keyboard_rows(),
    }
    scripts = {**modules, "#page/worker.js": read_source("worker.js")}
    imports = {key: _data_url(source) for key, source in scripts.items()}
    elements = [
        f'<script type="application/json" id="settings">{_json(settings)}</script>',
        f'<script type="importmap">{_json({"imports": imports})}</script>',
        *(f'<script type="text/plain" id="file:{key}">{text}</script>' for key, text in files.items()),
        f'<script type="module">import "#page/{name}.js";</script>',
    ]
    shown = html.escape(_SURROGATE.sub("\ufffd", title))
    style = read_source("player.css") + read_source(f"{name}.css")
    head = _filled("head.html", title=shown, credits=read_source("credits.txt"), style=style)
    player = read_source("player.html")
    return _filled(f"{name}.html", title=shown, head=head, player=player, scripts="\n".join(elements))


def _filled(template: str, **parts: str) -> str:
    return Template(read_source(template)).substitute(parts)


def _data_url(script: str) -> str:
    return "data:text/javascript;charset=utf-8;base64," + base64.b64encode(script.encode()).decode()


def _json(value: object) -> str:
    """With no "<", so that nothing in it can end its element."""
    return json.dumps(value).replace("<", "\\u003c")


def read_source(name: str) -> str:
    return (PAGE_FOLDER / name).read_text("utf-8")


def pinned_versions() -> dict[str, str]:
    """The exact version of each package from npm."""
    versions: dict[str, str] = json.loads(read_source("package.json"))["dependencies"]
    return versions


def scripts_of(entry: str) -> dict[str, str]:
    """A script and all of ours that it imports, each by the name under which it is imported."""
    found: dict[str, str] = {}
    unread = [entry]
    while unread:
        if (key := f"#page/{(name := unread.pop())}") not in found:
            found[key] = read_source(name)
            unread += _IMPORT.findall(found[key])
    return found
