"""Makes the playground, which is one file too, and serves it to this machine."""

import json
import re
from collections.abc import Iterator
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socketserver import TCPServer
from urllib.parse import urlsplit

from zxbasic import formats
from zxbasic.frontends.project.samples import GAMES, sample_folder
from zxbasic.frontends.web import npm, pages
from zxbasic.frontends.web.game import Choices, make_game
from zxbasic.frontends.web.project import Project, new_project
from zxbasic.machine.memory import genuine_rom

LOOPBACK = "127.0.0.1"

_PACKAGE_IMPORT = re.compile(r"""^(?:import|export) [^;]*? from ["']([^#"']+)["'];""", re.M)


def playground_page() -> bytes:
    """Raises NpmError."""
    samples = pages.packed(json.dumps({"Games": list(games()), "Examples": list(examples())}).encode())
    content = {"samples": samples} | npm.supplies_for_downloads()
    has_rom = genuine_rom() is not None
    files = npm.supplies("playground") | (npm.packed_z80() if has_rom else {})
    files |= {"python": pages.packed_python(with_tools=True)} | (pages.packed_rom() if has_rom else {})
    modules = pages.scripts_of("playground.js")
    modules |= _packages(modules)
    return pages.page("playground", "zxbasic playground", content, files, modules).encode()


def _packages(modules: dict[str, str]) -> dict[str, str]:
    """The script of each package that the modules import, and of each that those do."""
    folder = npm.fetch(pages.pinned_versions().keys() - npm.PYODIDE - npm.Z80, "CodeMirror")
    found: dict[str, str] = {}
    unread = [name for script in modules.values() for name in _PACKAGE_IMPORT.findall(script)]
    while unread:
        if (name := unread.pop()) not in found:
            manifest = json.loads(npm.read(folder / name / "package.json"))
            script = manifest.get("module") or manifest["exports"]["import"]
            found[name] = npm.read(folder / name / script).decode()
            unread += _PACKAGE_IMPORT.findall(found[name])
    return found


def games() -> Iterator[tuple[str, Project]]:
    for name, description in GAMES.items():
        yield description.partition(":")[0], _sample(sample_folder("programs") / f"{name}.bas")


def examples() -> Iterator[tuple[str, Project]]:
    """Each listing, and the main listing of each folder."""
    for path in sorted(sample_folder("examples").iterdir()):
        if (
            listing := path / f"{path.name}.bas" if path.is_dir() else path
        ).suffix == ".bas" and listing.exists():
            yield listing.stem.title(), _sample(listing)


def _sample(path: Path) -> Project:
    listing = formats.program_of(formats.read(path))
    files = {Path(file).name: Path(file).read_bytes() for file in listing.source_map.files[1:]}
    files |= make_game(listing, str(path.parent), Choices(), lambda warning: None).tapes
    return new_project(path.name, path.read_text("utf-8"), files)


class PageServer(ThreadingHTTPServer):
    """Serves `page`, on loopback, and nothing from the disk. Port 0 is any that is free. Raises OSError."""

    def __init__(self, port: int) -> None:
        super().__init__((LOOPBACK, port), _Handler)
        self.page = b""

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer would look up this machine's name as well, which can be slow

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.server_address[1]}/"

    def handle_error(self, *_: object) -> None:
        """A browser that goes away in the middle of the page is no fault."""


class _Handler(BaseHTTPRequestHandler):
    server: PageServer

    def do_GET(self) -> None:
        if self.do_HEAD():
            self.wfile.write(self.server.page)

    def do_HEAD(self) -> bool:
        if urlsplit(self.path).path not in ("/", "/index.html"):
            self.send_error(HTTPStatus.NOT_FOUND)
            return False
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(self.server.page)))
        self.end_headers()
        return True

    def log_message(self, *_: object, **__: object) -> None:
        pass
