"""The one exception that the parser raises."""

from zxbasic.errors import ZXBasicError
from zxbasic.reports import Code


class BadSyntax(ZXBasicError):
    """Bytes that are not Sinclair BASIC.

    `offset` is the place of the mistake in `source`, the bytes that were given. `code` is the report
    that the ROM gives if it meets the mistake while running.
    """

    def __init__(self, offset: int, cause: str, code: Code = Code.NONSENSE, source: bytes = b"") -> None:
        super().__init__(offset, cause, code, source)
        self.offset, self.cause, self.code, self.source = offset, cause, code, source

    def __str__(self) -> str:
        return self.cause

    @property
    def hint(self) -> str | None:
        """The Sinclair way, if the mistake looks like a habit from another BASIC."""
        from zxbasic.language.hints import hint_for  # most errors are never shown

        return hint_for(self.source, self.offset)

    def within(self, source: bytes, offset: int) -> "BadSyntax":
        """The same mistake, at its place in other bytes."""
        return BadSyntax(offset, self.cause, self.code, source)
