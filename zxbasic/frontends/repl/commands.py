"""The table of commands beyond BASIC. Each begins with a full stop, which no line of BASIC can."""

import re
from collections.abc import Callable
from typing import NamedTuple

from zxbasic.errors import ZXBasicError
from zxbasic.frontends.repl.session import Session

Action = Callable[..., None]


class DotCommand(NamedTuple):
    """`pattern` matches what may follow the name. `action` is called with the session and the groups."""

    name: str
    usage: str
    pattern: str
    action: Action

    @property
    def summary(self) -> str:
        return (self.action.__doc__ or "").partition("\n")[0].removesuffix(".")

    def __str__(self) -> str:
        return f"{self.name} {self.usage}".rstrip()

    def run(self, session: Session, argument: str) -> None:
        if not (found := re.fullmatch(self.pattern, argument, re.IGNORECASE)):
            raise ZXBasicError(f"usage: {self}")
        self.action(session, *found.groups())


class CommandTable(dict[str, DotCommand]):
    def add(self, name: str, usage: str = "", pattern: str = "") -> Callable[[Action], Action]:
        """A decorator. The first row of the function's docstring is the command's help."""

        def register(action: Action) -> Action:
            self[name] = DotCommand(name, usage, pattern, action)
            return action

        return register


NUMBER = r"([0-9]{1,9})"
LINE = r"([0-9]{1,9}|@[^\s:]+?)"  # a number or a label, for `Session.line_number`
ANYTHING = r"(.+)?"
