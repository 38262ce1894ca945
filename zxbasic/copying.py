"""Copying a machine's state, which is made of plain objects that refer to one another.

`duplicate` is `copy.deepcopy` made several times faster, and strict. It refuses what it cannot really copy,
such as a closure, a generator or a file, so that no two machines share one unnoticed. A class leaves out its
caches and its links to the host with `__getstate__`. It may instead say how it is made, with `__reduce__`, or
copy itself, with `__copy__`.
"""

import sys
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator
from enum import Enum
from functools import cache, partial
from itertools import chain, islice
from os import PathLike
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any, Generic, TypeVar

T = TypeVar("T")

_UNCHANGING = frozenset((type(None), bool, int, float, str, bytes, range, slice, frozenset, type))
_ATTRIBUTES_SIZE = 96  # bytes for each object, on average, that `getsizeof` leaves out


def duplicate(original: T, reusing: Iterable[tuple[object, object]] = ()) -> T:
    """A copy that shares nothing that can change.

    `reusing` pairs parts of the original with objects that are to become their copies, in place of new ones.
    """
    copy: T = _Copier(reusing).copy(original)
    return copy


def duplicate_with_size(original: T) -> tuple[T, int]:
    """A copy, and about how many bytes it will take when the original has changed and shares less with it."""
    copier = _Copier(())
    return copier.copy(original), copier.size


def state_without(instance: object, *names: str) -> dict[str, Any]:
    """For `__getstate__`: the attributes, less these cached properties, which are made again when needed."""
    return {name: value for name, value in vars(instance).items() if name not in names}


class _Copier:
    def __init__(self, reusing: Iterable[tuple[object, object]]) -> None:
        self._reused = {id(original): target for original, target in reusing}
        self._copies: dict[int, Any] = {}
        self._originals: list[object] = []  # kept alive, so that no id is used twice

    def copy(self, value: Any) -> Any:
        kind: Any = type(value)
        if kind in _UNCHANGING:
            return value
        copy = self._copies.get(id(value))
        return _method_for(kind)(self, value) if copy is None else copy

    @property
    def size(self) -> int:
        """An estimate in bytes. Each item of a list counts as a float, since most are elements of arrays."""
        made = self._copies.values()
        numbers = sum(len(each) for each in made if type(each) is list)
        return sum(map(sys.getsizeof, made)) + _ATTRIBUTES_SIZE * len(made) + sys.getsizeof(0.0) * numbers

    def noted(self, original: object, copy: T) -> T:
        """Remember a copy, so that other references to the original get the same one. Returns the copy."""
        self._copies[id(original)] = copy
        self._originals.append(original)
        return copy

    def begun(self, original: object) -> Any:
        """The object, still without its attributes, that is to become an instance's copy."""
        reused = self._reused.get(id(original))
        return self.noted(original, object.__new__(type(original)) if reused is None else reused)

    def items(self, values: Any) -> Any:
        """Copies of the values; or, for speed, the same collection if none of them can change."""
        return values if _UNCHANGING.issuperset(map(type, values)) else map(self.copy, values)

    def of_tuple(self, value: tuple[Any, ...]) -> tuple[Any, ...]:
        items = self.items(value)
        return value if items is value else self.noted(value, tuple.__new__(type(value), items))

    def of_sequence(self, value: list[Any] | deque[Any]) -> Any:
        copy = self.noted(value, deque[Any](maxlen=value.maxlen) if isinstance(value, deque) else [])
        copy.extend(self.items(value))
        return copy

    def of_set(self, value: set[Any]) -> set[Any]:
        return self.noted(value, set(self.items(value)))

    def of_dict(self, value: dict[Any, Any]) -> dict[Any, Any]:
        copy = self.noted(value, value.copy())  # of the same type, and with any default
        if not value:
            return copy
        if not _UNCHANGING.issuperset(map(type, value)):
            copy.clear()
            dict.update(copy, zip(map(self.copy, value), self.items(value.values()), strict=True))
        elif not _UNCHANGING.issuperset(map(type, value.values())):
            dict.update(copy, zip(value, map(self.copy, value.values()), strict=True))
        return copy

    def of_bytearray(self, value: bytearray) -> bytearray:
        return self.noted(value, bytearray(value))

    def of_method(self, value: MethodType) -> MethodType:
        return MethodType(self.copy(value.__func__), self.copy(value.__self__))

    def of_partial(self, value: "partial[Any]") -> "partial[Any]":
        return partial(self.copy(value.func), *self.items(value.args), **self.of_dict(value.keywords))

    def of_function(self, value: Callable[..., Any]) -> Callable[..., Any]:
        owner = getattr(value, "__self__", None)  # as in `a_list.append`
        if owner is not None and not isinstance(owner, ModuleType):
            method: Callable[..., Any] = getattr(self.copy(owner), value.__name__)
            return method
        if getattr(value, "__closure__", None):
            raise TypeError(f"cannot copy the closure {value.__qualname__}: leave it out in __getstate__")
        return value

    def of_constant(self, value: T) -> T:
        return value

    def of_self_copying(self, value: Any) -> Any:
        return self.noted(value, value.__copy__())

    def of_reducible(self, value: Any) -> Any:
        make, arguments = value.__reduce__()
        return self.noted(value, self.copy(make)(*self.items(arguments)))

    def of_instance(self, value: Any) -> Any:
        """Most of the time is spent here, so for speed `copy` is written out in the loop."""
        copies, copy = self._copies, self.begun(value)
        state = value.__getstate__() or {}
        if type(state) is tuple:  # a class with slots gives those apart from any other attributes
            state = state[0] | state[1] if state[0] else state[1]
        for name, item in state.items():
            kind: Any = type(item)
            if kind not in _UNCHANGING:
                known = copies.get(id(item))
                item = _method_for(kind)(self, item) if known is None else known
            setattr(copy, name, item)
        return copy


_METHODS: dict[type, Callable[[_Copier, Any], Any]] = {
    **dict.fromkeys((list, deque), _Copier.of_sequence),
    **dict.fromkeys((dict, Counter, defaultdict), _Copier.of_dict),
    **dict.fromkeys((FunctionType, BuiltinFunctionType), _Copier.of_function),
    set: _Copier.of_set,
    bytearray: _Copier.of_bytearray,
    MethodType: _Copier.of_method,
    partial: _Copier.of_partial,
}


@cache
def _method_for(kind: Any) -> Callable[[_Copier, Any], Any]:
    if kind in _METHODS:
        return _METHODS[kind]
    is_reducible = kind.__reduce__ is not object.__reduce__
    if issubclass(kind, tuple) and not hasattr(kind, "__copy__"):
        return _Copier.of_tuple
    if issubclass(kind, Enum | PathLike | str | type):
        return _Copier.of_constant
    if not kind.__module__.startswith("zxbasic."):
        raise TypeError(f"cannot copy a {kind.__qualname__}: leave it out in __getstate__")
    if hasattr(kind, "__copy__"):
        return _Copier.of_self_copying
    if is_reducible:
        return _Copier.of_reducible
    return _Copier.of_instance


# A long record that only grows at its end, such as the BEEPs so far, and that is cheap to copy.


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
