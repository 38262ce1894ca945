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

NPM_FILE = "https://cdn.jsdelivr.net/npm/{package}@{version}/{path}"
"""Where a small page fetches a file of one of npm's packages. The hashes below were taken from npm's own."""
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
Z80_FILES = {
    "z80-base/dist/Flag.js": "sha256-hMyfIjclwYap54my9s29GdBM6y9eqmYpxwt96++eQbY=",
    "z80-base/dist/Utils.js": "sha256-ANZszuMcgSSCtD3Vva+YSPzysKwONAaAV2rYViRyWE4=",
    "z80-base/dist/RegisterSet.js": "sha256-UzYzm/Mzga+4bglOTIdDNUeKcmoW81C8UsKX+FuZcqA=",
    "z80-emulator/dist/Decode.js": "sha256-MfzYHITdn1TGa5ee234ul+w54NuuB1u/umDbDLzJ0BI=",
    "z80-emulator/dist/Z80.js": "sha256-hCb/m/yJhW5PUZugLYhW/oRHeHpCecYghxUld/6KEnE=",
}
"""The same for the Z80's scripts, each of which comes after those that it imports."""

_PICKLE_PROTOCOL = 5  # the page's Python is not this one
_SURROGATE = re.compile("[\ud800-\udfff]")  # what a file's name has for a byte that is not UTF-8

PAGE_FOLDER = Path(__file__).parent / "page"

_IMPORT = re.compile(r'^(?:import|export) (?:[^;]*? from )?"#page/([\w/-]+\.js)";', re.M)


def game_page(title: str, game: Game, has_rom: bool, supplies: Mapping[str, str]) -> str:
    """`supplies` are the `packed` files from npm that the page is to hold. It fetches any others itself."""
    files = {name: text for name, text in supplies.items() if has_rom or name not in Z80_FILES}
    files |= python_and_rom(with_tools=False, has_rom=has_rom)
    content = {"game": packed(pickle.dumps(game.for_sharing(), _PICKLE_PROTOCOL))}
    return page("game", title, content, files, scripts_of("game.js"))


def python_and_rom(with_tools: bool, has_rom: bool) -> dict[str, str]:
    """The `packed` files for the worker that do not come from npm."""
    files = {"python": bundle.archive(bundle.python_files(with_tools))}
    if has_rom:
        files |= {"roms": bundle.archive(bundle.rom_files()), "z80.js": read_source("z80.js").encode()}
    return {name: packed(data) for name, data in files.items()}


def packed(data: bytes) -> str:
    return base64.b64encode(gzip.compress(data, 6, mtime=0)).decode()


def page(
    name: str,
    title: str,
    content: Mapping[str, str],
    for_worker: Mapping[str, str],
    modules: Mapping[str, str],
) -> str:
    """The page of this name in page/, with its own `packed` files, its worker's, and its scripts."""
    downloads = {file: _download(f"pyodide/{file}", digest) for file, digest in PYODIDE_FILES.items()}
    if "roms" in for_worker:
        downloads |= {file: _download(file, digest) for file, digest in Z80_FILES.items()}
    settings = {
        "downloads": downloads,
        "workerFiles": [*downloads, *(file for file in for_worker if file not in downloads)],
        "distribution": PYODIDE_DISTRIBUTION.format(version=pinned_versions()["pyodide"]),
        "keyboard": events.keyboard_rows(),
    }
    files = {**content, **for_worker}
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


def _download(file: str, digest: str) -> dict[str, str]:
    """Where to fetch a file, whose path begins with its package, and the hash that it must have."""
    package, _, path = file.partition("/")
    return {
        "url": NPM_FILE.format(package=package, version=pinned_versions()[package], path=path),
        "hash": digest,
    }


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
