"""The circuit board: which model it is, and the port through which a 128K pages its memory."""

from zxbasic.errors import notify
from zxbasic.formats.snapshot import Equipment
from zxbasic.models import SPECTRUM_48, Model
from zxbasic.reports import BasicError, Code

USUAL_PAGING = 0x10  # bank 0 at 49152, the first screen, and the ROM that holds 48 BASIC
PAGING_LOCK = 0x20  # once this is written, the port is ignored until the machine is reset
PAGING_NOTICE = "the 128K's memory, which zxbasic does not do"  # in each message about paging
_PAGING_BITS = 0x1F
_PAGING_LINES = 0x8002  # port 32765 answers any address with these two lines low
_USUAL_LINES, _USUAL_PORT = 0x80FF, 32765 & 0x80FF  # what the ports that programs use for it have in common


def is_paging_port(port: int) -> bool:
    return not port & _PAGING_LINES


def is_meant_for_paging(port: int) -> bool:
    """Whether programs use this port for paging. On a 48K, others that a 128K answers may be an add-on's."""
    return port & _USUAL_LINES == _USUAL_PORT


def is_usual_paging(value: int) -> bool:
    return value & _PAGING_BITS == USUAL_PAGING


class Board:
    """Holds the current `model`. Other parts must not keep it, since a 48K may become a 128K during a run.

    `fixed_model` is the one that the user asked for, if any.
    """

    def __init__(self, fixed_model: Model | None = None) -> None:
        self.fixed_model = fixed_model
        self.model = self.first_model = fixed_model or SPECTRUM_48
        self.is_locked = False
        self.has_tried_paging = False  # as a 48K
        self.equipment = Equipment()  # of the snapshot that it was loaded from, to be saved again

    @property
    def may_become_128k(self) -> bool:
        return not (self.fixed_model or self.model.has_banks)

    def would_page(self, port: int, value: int) -> bool:
        return self._answers(port) and not is_usual_paging(value)

    def _answers(self, port: int) -> bool:
        return self.model.has_banks and not self.is_locked and is_paging_port(port)

    def write_port(self, port: int, value: int) -> None:
        if self._answers(port):
            self.check_paging(value, f"OUT {port},{value}")
            self.is_locked = bool(value & PAGING_LOCK) and self.model.basic == "48"  # 128 BASIC needs it
        elif not self.model.has_banks and is_meant_for_paging(port):
            self.check_paging(value, f"OUT {port},{value}")

    def check_paging(self, value: int, cause: str) -> None:
        """Deal with a program that asks for any memory but the usual.

        A 128K stops, since it could only go wrong from here. A 48K goes on after one notice, since this is
        also how a program that runs on both finds out which it has.
        """
        if is_usual_paging(value):
            return
        if self.model.has_banks:
            notify(f"{cause} pages {PAGING_NOTICE}: this needs an emulator")
            raise BasicError(Code.INVALID_ARGUMENT)
        if not self.has_tried_paging:
            self.has_tried_paging = True
            notify(
                f"{cause} tries to page {PAGING_NOTICE}. The program goes on as a 48K: "
                "if it is only for the 128K, it will go wrong, and needs an emulator"
            )
