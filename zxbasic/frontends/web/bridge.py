"""All that page/worker.js calls. JavaScript's values are made Python's here, and errors are made words."""

import pkgutil
import random
from typing import Any, Protocol

from zxbasic.errors import ZXBasicError
from zxbasic.frontends.web.player import Player, Update

_FOLDER = "/work"
_PACKAGES = {"numpy": "numpy", "PIL": "Pillow"}  # by the name that is imported


class PageHost(Protocol):
    """A page's own methods. One of them, `start`, makes a new player."""

    player: Player | None


class Bridge:
    """`host` names the class of the page's host, as "module:Class"."""

    def __init__(self, host: str) -> None:
        random.seed()  # or every visit would have the state that is in the snapshot of Python's memory
        self._host: PageHost = pkgutil.resolve_name(host)(_FOLDER)

    def tick(self) -> Update | None:
        return self._host.player.tick() if self._host.player else None

    def tell_player(self, method: str, parameters: Any) -> None:
        if self._host.player:
            getattr(self._host.player, method)(*_plain(parameters.to_py()))

    def ask_host(self, method: str, parameters: Any) -> dict[str, object]:
        """A refusal may name a package that is `missing`, for the worker to fetch before it asks again."""
        try:
            return {"kind": "answer", "value": getattr(self._host, method)(*_plain(parameters.to_py()))}
        except ZXBasicError as error:
            return {"kind": "refusal", "message": str(error)}
        except ModuleNotFoundError as error:
            if not (package := _PACKAGES.get(str(error.name).partition(".")[0])):
                raise
            message = (
                f"Pictures and recordings need {package}, which could not be fetched from Pyodide's "
                "distribution. Try again online, or use zxbasic convert to make a .scr or a .tap."
            )
            return {"kind": "refusal", "message": message, "missing": package}


def _plain(value: Any) -> Any:
    """Pyodide gives a Uint8Array as a memoryview."""
    if isinstance(value, list):
        return [_plain(each) for each in value]
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    return value.tobytes() if isinstance(value, memoryview) else value
