"""Generated code for the statements that run most."""

from zxbasic.runtime.program import Statement
from zxbasic.runtime.runtime import Runtime

HOT = 1 << 60


class HotCode:
    def __init__(self, rt: Runtime) -> None:
        self._rt = rt

    def run(self, statement: Statement, last: int) -> Statement | None:
        return None
