"""A long record that only grows at its end, such as the BEEPs so far, and that is cheap to copy."""

from collections.abc import Collection, Iterator
from itertools import chain, islice
from typing import Generic, TypeVar

T = TypeVar("T")

RECORD_LENGTH = 100_000  # how many of the latest tones, utterances or sound chip writes are kept

_PAGE = 256  # entries


class Record(Generic[T]):
    """Keeps the last `most` entries. They must be immutable, since copies share each full page of them."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._full_pages: tuple[tuple[T, ...], ...] = ()
        self._last_page: list[T] = []

    def __iter__(self) -> Iterator[T]:
        surplus = _PAGE * len(self._full_pages) + len(self._last_page) - self._most
        return islice(chain(*self._full_pages, self._last_page), max(0, surplus), None)

    def __copy__(self) -> "Record[T]":
        copy: Record[T] = Record(self._most)
        copy._full_pages, copy._last_page = self._full_pages, self._last_page.copy()
        return copy

    def append(self, entry: T) -> None:
        self._last_page.append(entry)
        if len(self._last_page) == _PAGE:
            self._full_pages = (*self._full_pages, tuple(self._last_page))[-(self._most // _PAGE + 1) :]
            self._last_page = []

    def extend(self, entries: Collection[T]) -> None:
        if len(self._last_page) + len(entries) < _PAGE:
            self._last_page += entries
            return
        for entry in entries:
            self.append(entry)
