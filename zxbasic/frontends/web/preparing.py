"""What makes a page start quickly: bytecode, and a snapshot of Python's memory with this package imported.

Both are for one build of Python, so this runs in Pyodide itself, under Node: page/prepare.js calls it. It
leaves each file in the folder `made`, under the kind of page that it is for.
"""

import gc
import marshal
import os
import pickle
import sys
import zipfile
import zipimport
from importlib import import_module
from importlib.util import MAGIC_NUMBER, cache_from_source, source_hash
from pathlib import Path

from zxbasic import formats
from zxbasic.frontends.web import bundle
from zxbasic.frontends.web.game import Choices, make_game
from zxbasic.frontends.web.player import GameHost
from zxbasic.machine.memory import genuine_rom

_UNCHECKED_HASH = (1).to_bytes(4, "little")  # the flags of a .pyc file
_FIRST_PROGRAM = '10 BORDER 1: FOR i=1 TO 2: PRINT AT i,i;"a";RND: NEXT i: PLOT 1,1: BEEP .02,0: INPUT a$'
_FIRST_FRAMES = 10
_SOON_NEEDED = (
    "frontends.web.bridge",
    "frontends.voice.synthesis",
    "runtime.usr.processor",
    "runtime.usr.services",
    "runtime.usr.page_core",
)


def write_bytecode(library: str, made: str) -> None:
    """Compile what a game starts with, for the small page, and then the tools, for the playground."""
    _play()
    ours, standard = _imported(library), _standard_bytecode(library)
    rest = {name: data for name, data in bundle.python_files(with_tools=False).items() if name not in ours}
    small = rest | standard | {name + "c": _compiled(library, name) for name in ours}
    _write(made, "small/python", bundle.archive(small))
    _write(made, "offline/python", bundle.archive(rest))

    import_module("zxbasic.frontends.web.workbench")
    tools = {name: data for name, data in _standard_bytecode(library).items() if name not in standard}
    tools |= {cache_from_source(name): _compiled(library, name) for name in _imported(library) - ours}
    _write(made, "playground/bytecode", bundle.archive(tools))

    for name, data in (standard | {cache_from_source(name): small[name + "c"] for name in ours}).items():
        _write(library, name, data)


def get_ready_for_snapshot(library: str, made: str) -> None:
    """Import what a game starts with, and forget all that may be different in a page."""
    _play()
    _write_rest_of_standard_library(Path(made, "offline", bundle.STANDARD_LIBRARY))
    genuine_rom.cache_clear()
    sys.path_importer_cache.clear()
    vars(zipimport)["_zip_directory_cache"].clear()
    import_module("sitecustomize").compiled.clear()
    gc.collect()
    gc.freeze()


def _play() -> None:
    """Run a little program, since much is imported or worked out only when it is first needed."""
    for name in _SOON_NEEDED:
        import_module(f"zxbasic.{name}")
    game = make_game(formats.read_listing(_FIRST_PROGRAM), os.curdir, Choices(), print)
    host = GameHost(os.curdir)
    host.start(pickle.dumps(game), {})
    assert host.player
    for _ in range(_FIRST_FRAMES):
        host.player.tick()


def _imported(library: str) -> set[str]:
    """The files of this package that have been imported."""
    paths = (str(getattr(module, "__file__", "")) for module in list(sys.modules.values()))
    return {os.path.relpath(path, library) for path in paths if path.startswith(f"{library}/zxbasic/")}


def _standard_bytecode(library: str) -> dict[str, bytes]:
    hook = import_module("sitecustomize")
    return {
        os.path.relpath(hook.bytecode_path(path), library): marshal.dumps(code)
        for path, code in hook.compiled.items()
    }


def _compiled(library: str, name: str) -> bytes:
    """A .pyc file of the kind that is used without a look at its source."""
    source = Path(library, name).read_bytes()
    code = compile(source, f"{library}/{name}", "exec", dont_inherit=True, optimize=2)
    return MAGIC_NUMBER + _UNCHECKED_HASH + source_hash(source) + marshal.dumps(code)


def _write_rest_of_standard_library(path: Path) -> None:
    """Leave out what is in the snapshot, and packages that nothing has used. The page compresses the rest."""
    library = next(entry for entry in sys.path if entry.endswith(".zip"))
    imported = {getattr(module, "__file__", "") for module in list(sys.modules.values())}
    with zipfile.ZipFile(library) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            if f"{library}/{name}" not in imported and (
                "/" not in name or name.partition("/")[0] in sys.modules
            ):
                new.writestr(zipfile.ZipInfo(name), old.read(name))


def _write(folder: str, name: str, data: bytes) -> None:
    (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
