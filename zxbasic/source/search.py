"""When the likeliest reading of each word does not make a statement, searches for readings that do."""

from bisect import bisect_right
from heapq import heappop, heappush
from itertools import accumulate

from zxbasic.language.parser import BadSyntax, check_line
from zxbasic.source.words import Reading, Vocabulary, codes_of, is_keyword_as_name

_MOST_TRIES = 400
_MOST_FRUITLESS_TRIES = 40  # in a row, that get no further along the statement
_MOST_SUSPECTS = 12  # words before a mistake that may be to blame for it

Choices = tuple[tuple[int, int], ...]
"""For each word that does not have its likeliest reading: its index, and the rank of the reading chosen."""


class StatementSearch:
    """`codes` has the codes of each piece of one statement, and `options` the readings of each word.

    The search is best-first: it changes one word at a time, in the attempt that has got furthest.
    """

    def __init__(self, codes: list[bytes], options: dict[int, list[Reading]], vocabulary: Vocabulary) -> None:
        self._codes, self._options, self._words = codes, options, list(options)
        self._option_codes = {index: list(map(codes_of, readings)) for index, readings in options.items()}
        self._keywords_as_names = [
            (index, codes_of(reading))
            for index, readings in options.items()
            for reading in readings
            if is_keyword_as_name(reading) and vocabulary.looks_like_keyword(reading[0].text)
        ]

    def best_readings(self) -> dict[int, Reading] | None:
        """The likeliest reading of each word with which the statement parses, if there is one."""
        queue: list[tuple[int, int, int, Choices]] = [(0, 0, 0, ())]
        seen: set[Choices] = {()}
        furthest, fruitless = -1, 0
        for _ in range(_MOST_TRIES):
            if not queue or fruitless == _MOST_FRUITLESS_TRIES:
                break
            _, cost, _, choices = heappop(queue)
            ranks = dict(choices)
            fault = self._first_fault(choices)
            if fault is None:
                return {index: readings[ranks.get(index, 0)] for index, readings in self._options.items()}
            furthest, fruitless = (fault, 0) if fault > furthest else (furthest, fruitless + 1)
            for index in self._words[: bisect_right(self._words, fault)][-_MOST_SUSPECTS:]:
                for rank in range(1, len(self._options[index])):
                    if ranks.get(index) == rank:
                        continue
                    changed = tuple(sorted({**ranks, index: rank}.items()))
                    if changed not in seen:
                        seen.add(changed)
                        heappush(queue, (-fault, cost + rank, -index, changed))
        return None

    def _first_fault(self, choices: Choices) -> int | None:
        """The index of the piece at which the statement goes wrong with these readings."""
        codes = self._codes.copy()
        for index, rank in choices:
            codes[index] = self._option_codes[index][rank]
        faults = [self._first_run_together(codes)]
        try:
            check_line(b"".join(codes))
        except BadSyntax as error:
            faults.append(bisect_right(list(accumulate(map(len, codes))), error.offset))
        return min((fault for fault in faults if fault is not None), default=None)

    def _first_run_together(self, codes: list[bytes]) -> int | None:
        """Where a keyword, read as a name, would make one longer name with its neighbour.

        Spaces are dropped, so `ink 2` would pass as the name ink2 in a program that has a variable ink.
        """
        for index, as_name in self._keywords_as_names:
            if codes[index] != as_name:
                continue
            before = next((codes[at] for at in reversed(range(index)) if codes[at]), b"")
            if before[-1:].isalnum():
                return index
            following = next((at for at in range(index + 1, len(codes)) if codes[at]), None)
            if following and codes[following][:1].isalnum():
                return following
        return None
