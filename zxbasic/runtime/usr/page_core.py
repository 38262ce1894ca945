"""The Z80 in a web page: npm's z80-emulator, which frontends/web/page/z80.js runs on this core's state."""

from array import array
from collections.abc import Set
from importlib import import_module

from zxbasic.runtime.usr.z80 import REGISTER_FILE, Z80

_SCRIPT = "z80_script"  # the name under which the page's worker gives z80.js to Python


class PageCore:
    """The `Core` in a web page. The script keeps nothing between calls, so any number of cores share it."""

    def __init__(self, z80: Z80, memory: bytearray) -> None:
        self._z80, self._script = z80, import_module(_SCRIPT)
        self.memory, self.registers = memory, array("q", [0] * len(REGISTER_FILE))

    def run(self, until: int, stops: Set[int], likeliest: int) -> None:
        """The script ends its run after every OUT that could page memory, so it need not ask which do."""
        addresses = array("H", (*stops, likeliest))
        outputs = self._script.run(self.memory, self.registers, self._z80.read_port, until, addresses)
        self._add_outputs(outputs.to_py() if outputs else [])

    def explore(self, until: int) -> set[int]:
        visited, outputs = self._script.explore(
            self.memory, self.registers, self._z80.read_port, until
        ).to_py()
        self._add_outputs(outputs)
        return set(visited)

    def _add_outputs(self, numbers: list[int]) -> None:
        self._z80.outputs += zip(numbers[::3], numbers[1::3], numbers[2::3], strict=True)
