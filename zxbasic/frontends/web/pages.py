"""Puts a page together as one file, which works from disk and needs nothing of a server.

Scripts go in as they are, through an import map of data: URLs, so no bundler is needed. Other files go in
compressed, for page/files.js to read. They are attributes, since WebKit takes seconds over so much text.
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
from zxbasic.frontends.web.poster import Poster, poster_of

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
"""The hash of each of the Z80's scripts. A script comes after those that it imports."""

DOWNLOAD_FOLDERS = ("small/", "offline/")
"""How the names begin of the files that the playground holds only for the game pages that it makes."""

_PICKLE_PROTOCOL = 5  # the page's Python is not this one
_SURROGATE = re.compile("[\ud800-\udfff]")  # what a file's name has for a byte that is not UTF-8

PAGE_FOLDER = Path(__file__).parent / "page"

_IMPORT = re.compile(r'^(?:import|export) (?:[^;]*? from )?"#page/([\w/-]+\.js)";', re.M)


def game_page(title: str, game: Game, has_rom: bool, supplies: Mapping[str, str]) -> str:
    """`supplies` are `packed` files from `npm`. The page fetches those of npm's that it is not given."""
    files = {name: text for name, text in supplies.items() if has_rom or name not in Z80_FILES}
    files |= packed_rom() if has_rom else {}
    if "python" not in files:
        files["python"] = packed_python(with_tools=False)
    content = {"game": packed(pickle.dumps(game.for_sharing(), _PICKLE_PROTOCOL))}
    return page("game", title, content, files, scripts_of("game.js"), poster_of(game))


def packed_python(with_tools: bool) -> str:
    return packed(bundle.archive(bundle.python_files(with_tools)))


def packed_rom() -> dict[str, str]:
    """The ROMs, and our own script for the Z80."""
    return {
        "roms": packed(bundle.archive(bundle.rom_files())),
        "z80.js": packed(read_source("z80.js").encode()),
    }


def packed(data: bytes) -> str:
    return base64.b64encode(gzip.compress(data, 6, mtime=0)).decode()


def page(
    name: str,
    title: str,
    content: Mapping[str, str],
    for_worker: Mapping[str, str],
    modules: Mapping[str, str],
    poster: Poster | None = None,
) -> str:
    """The page of this name in page/, with its own `packed` files, its worker's, and its scripts."""
    downloads = {file: _download(f"pyodide/{file}", digest) for file, digest in PYODIDE_FILES.items()}
    if "roms" in for_worker:
        downloads |= {file: _download(file, digest) for file, digest in Z80_FILES.items()}
    for_worker = {file: for_worker[file] for file in sorted(for_worker, key=_when_needed)}
    settings = {
        "downloads": downloads,
        "workerFiles": [*downloads, *(file for file in for_worker if file not in downloads)],
        "held": list(for_worker),
        "distribution": PYODIDE_DISTRIBUTION.format(version=pinned_versions()["pyodide"]),
        "keyboard": events.keyboard_rows(),
        "poster": poster and poster._asdict() | {"display": base64.b64encode(poster.display).decode()},
    }
    files = {**content, **for_worker}
    scripts = {**modules, "#page/worker.js": read_source("worker.js")}
    imports = {key: _data_url(source) for key, source in scripts.items()}
    elements = [
        f'<script type="application/json" id="settings">{_json(settings)}</script>',
        f'<script type="importmap">{_json({"imports": imports})}</script>',
        f'<script type="module" async>import "#page/{name}.js";</script>',
        *(
            f'<data id="file:{key}" value="{files[key]}" hidden></data>'
            for key in sorted(files, key=_when_needed)
        ),
    ]
    shown = html.escape(_SURROGATE.sub("\ufffd", title))
    style = read_source("player.css") + read_source(f"{name}.css")
    head = _filled("head.html", title=shown, credits=read_source("credits.txt"), style=style)
    player = read_source("player.html")
    return _filled(f"{name}.html", title=shown, head=head, player=player, scripts="\n".join(elements))


def _when_needed(file: str) -> int:
    """For sorting: a page starts on its first files while the later ones are still arriving."""
    return 2 if file.startswith(DOWNLOAD_FOLDERS) else int(file == "snapshot")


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
