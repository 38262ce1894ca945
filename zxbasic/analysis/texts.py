"""What is known of a string: its very values if they are few, or else its characters and its length."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from zxbasic.analysis.bounds import MOST_LISTED, Bounds
from zxbasic.analysis.constants import Constant, operation_on, slice_of
from zxbasic.language.keywords import CODES

LONGEST_STRING = 0xFFFF

_ALL_CODES = frozenset(range(256))
_DIGITS = frozenset(b"0123456789")
# An expression with one of these may look at memory, or lead to other text that does, or leave a stray value.
_FAR_REACHING = frozenset(CODES[word] for word in ("PEEK", "USR", "VAL", "VAL$", "FN", "STR$", "SCREEN$"))


class Texts(NamedTuple):
    """The values that a string may have. `a | b` is their join: what is known of a string that is either.

    `reaches_far` says that the program may have put a keyword such as PEEK or FN in it. What a person types,
    or loads as an array, does not count for that: they could as well have given a command.
    """

    codes: frozenset[int]  # the characters that may be in it
    longest: int
    reaches_far: bool = False
    listed: frozenset[bytes] | None = None  # the only values that it may have

    @classmethod
    def of(cls, values: Iterable[Constant | None], may_reach_far: bool = True) -> "Texts":
        """What is known of just these strings. None stands for a report, which gives no value."""
        texts = frozenset(value for value in values if isinstance(value, bytes))
        codes, longest = frozenset(b"".join(texts)), max(map(len, texts), default=0)
        reaches_far = may_reach_far and not codes.isdisjoint(_FAR_REACHING)
        is_few = len(texts) <= MOST_LISTED and longest <= LONGEST_STRING
        return cls(codes, min(longest, LONGEST_STRING), reaches_far, texts if is_few else None)

    @property
    def is_digits(self) -> bool:
        return self.codes <= _DIGITS

    def may_spell(self, word: bytes) -> bool:
        """Whether it has the characters and the room to hold a word, in capitals or small letters."""
        letters = frozenset(bytes(self.codes).lower())
        return len(word) <= self.longest and letters.issuperset(word.lower())

    def __or__(self, other: "Texts") -> "Texts":
        return self if self == other else _join(self, other)

    def widened(self, larger: "Texts") -> "Texts":
        """Widening: `larger` with no list of values, nor any limit on a length that has grown."""
        longest = LONGEST_STRING if larger.longest > self.longest else larger.longest
        return larger._replace(longest=longest, listed=None)

    def characters(self) -> "Texts":
        """Any one of its characters."""
        return Texts.of((bytes([code]) for code in self.codes), self.reaches_far)

    def as_part_of_any_length(self) -> "Texts":
        """What a string array holds once this is assigned to it, and is cut short or padded with spaces."""
        return Texts(self.codes | {ord(" ")}, LONGEST_STRING, self.reaches_far)


NO_TEXT = Texts.of([])
EMPTY_TEXT = Texts.of([b""])
ANY_TEXT = Texts(_ALL_CODES, LONGEST_STRING, reaches_far=True)
TYPED_TEXT = Texts(_ALL_CODES, LONGEST_STRING)
ANY_KEY = Texts.of([b"", *(bytes([code]) for code in _ALL_CODES)], may_reach_far=False)


@lru_cache(maxsize=1024)
def _join(first: Texts, second: Texts) -> Texts:
    listed = None if first.listed is None or second.listed is None else first.listed | second.listed
    return Texts(
        first.codes | second.codes,
        max(first.longest, second.longest),
        first.reaches_far or second.reaches_far,
        listed if len(listed or ()) <= MOST_LISTED else None,
    )


@lru_cache(maxsize=1024)
def texts_where(text: Texts, comparison: str, other: Texts) -> Texts:
    """The strings in `text` for which `value comparison other` may be true."""
    if text.listed is None or other.listed is None or len(other.listed) > 1:
        return other if comparison == "=" and other.listed is not None else text
    kept = (each for each in text.listed for only in other.listed if operation_on(comparison, each, only))
    return Texts.of(kept, text.reaches_far)


@lru_cache(maxsize=1024)
def concatenated(left: Texts, right: Texts) -> Texts:
    reaches_far = left.reaches_far or right.reaches_far
    firsts, seconds = left.listed, right.listed
    if firsts is not None and seconds is not None and len(firsts) * len(seconds) <= MOST_LISTED:
        return Texts.of((first + second for first in firsts for second in seconds), reaches_far)
    return Texts(left.codes | right.codes, min(left.longest + right.longest, LONGEST_STRING), reaches_far)


@lru_cache(maxsize=1024)
def sliced(text: Texts, first: Bounds, last: Bounds | None) -> Texts:
    """`text(first TO last)`. With no `last`, the slice runs to the end."""
    firsts, lasts = first.rounded(), (LONGEST_STRING,) if last is None else last.rounded()
    if text.listed is not None and len(text.listed) * len(firsts) * len(lasts) <= MOST_LISTED:
        slices = (
            slice_of(each, start, len(each) if last is None else end)
            for each in text.listed
            for start in firsts
            for end in lasts
        )
        return Texts.of(slices, text.reaches_far)
    longest = min(text.longest, max(0, lasts[-1] - firsts[0] + 1)) if firsts and lasts else 0
    return Texts(text.codes, longest, text.reaches_far)


@lru_cache(maxsize=1024)
def indexed(text: Texts, subscript: Bounds) -> Texts:
    """`text(subscript)`, which is one character."""
    places = subscript.rounded()
    if text.listed is None or len(text.listed) * len(places) > MOST_LISTED:
        return text.characters()
    return Texts.of((slice_of(each, at, at) for each in text.listed for at in places), text.reaches_far)
