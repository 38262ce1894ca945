"""The input that a host has given a machine, as one value that can be recorded and played back."""

from typing import NamedTuple

from zxbasic.machine.keyboard import Keyboard
from zxbasic.machine.ports import Ports
from zxbasic.runtime.compiler.statements.input import Answers


class Controls(NamedTuple):
    """The keys that are down, the joystick's bits, and the text and answers that have yet to be read."""

    held: frozenset[str]
    joystick: int
    typed: str
    answers: tuple[str, ...]

    @classmethod
    def of(cls, keyboard: Keyboard, ports: Ports, answers: Answers) -> "Controls":
        return cls(keyboard.held, ports.joystick, "".join(keyboard.typed), tuple(answers.queued))

    def give_to(self, keyboard: Keyboard, ports: Ports, answers: Answers) -> None:
        """Set all but the held keys. The queues are changed in place, since a waiting INPUT holds them."""
        ports.joystick = self.joystick
        for queue, items in ((keyboard.typed, self.typed), (answers.queued, self.answers)):
            queue.clear()
            queue.extend(items)
