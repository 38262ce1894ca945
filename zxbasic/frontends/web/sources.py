"""The page's own HTML, CSS and JavaScript, which are installed as they are written."""

import json
import re
from pathlib import Path

FOLDER = Path(__file__).parent / "page"

_IMPORT = re.compile(r'^(?:import|export) [^;]*? from "#page/([\w/-]+\.js)";', re.M)


def read(name: str) -> str:
    return (FOLDER / name).read_text("utf-8")


def pinned_versions() -> dict[str, str]:
    """The exact version of each package from npm."""
    versions: dict[str, str] = json.loads(read("package.json"))["dependencies"]
    return versions


def modules(entry: str) -> dict[str, str]:
    """A script and all of ours that it imports, each by the name under which it is imported."""
    found: dict[str, str] = {}
    unread = [entry]
    while unread:
        if (key := f"#page/{(name := unread.pop())}") not in found:
            found[key] = read(name)
            unread += _IMPORT.findall(found[key])
    return found
