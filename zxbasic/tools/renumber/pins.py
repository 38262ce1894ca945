"""Finds the line numbers that must stay as they are if a program is to do the same, and numbers the rest."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from zxbasic.analysis.constants import whole_constant
from zxbasic.analysis.flow import reached_by
from zxbasic.analysis.observations import Aspect, Observation, observe, sign_of_being_a_part
from zxbasic.analysis.parts import Parts
from zxbasic.analysis.statements import line_operand, positions
from zxbasic.errors import ZXBasicError, printable
from zxbasic.language.lines import HEADER_SIZE, split_program
from zxbasic.source.assets import PROGRAM_ADDRESS
from zxbasic.source.listing import Listing
from zxbasic.tools.renumber.numbering import Numbering, literal_spans, references_in

_MOST_LINES_NAMED = 6


class PinCause(NamedTuple):
    """A clause for a message, and the line and statement that it is about, if it is about one."""

    text: str
    place: tuple[int, int] | None = None


class UnsafeRenumbering(ZXBasicError):
    """No line can move without the risk of changing what the program does."""

    def __init__(self, cause: PinCause) -> None:
        self.cause = PinCause(f"no line can safely be renumbered: {cause.text}", cause.place)
        super().__init__(printable((f"line {cause.place[0]}: " if cause.place else "") + self.cause.text))


class Pins:
    """A pinned number must go on reaching the line that it reaches, and that line keeps its number."""

    def __init__(self, listing: Listing, parts: Parts) -> None:
        observations = observe(listing, parts)
        statements = observations.values.statements
        self._lines, self._places = list(split_program(listing.program)), positions(statements)
        self._numbers = sorted({number for _, number, _ in self._lines})
        self._causes: dict[int, PinCause] = {}  # by the pinned number
        self.distrusts_code = bool(observations.of(Aspect.UNTRUSTED))
        self._references = list(self._find_references())
        # Of all that observe where bytes are, only the one that looks furthest matters.
        self._in_memory = sorted(observations.of(Aspect.ADDRESSES), key=lambda each: -each.addresses[-1])[:1]

        is_part = None if parts.merged else sign_of_being_a_part(observations.values)
        by_lines = sorted(observations.of(Aspect.LINE_NUMBERS), key=lambda each: -len(each.lines))
        for observation in filter(None, (*by_lines, is_part)):
            self.pin(observation.lines, self._cause(observation))
        for place, (_, stored, tree) in zip(self._places, statements, strict=True):
            named = line_operand(tree)
            if named and not literal_spans(named[1], stored) and (line := whole_constant(named[1]) or 0) > 0:
                self.pin([line], PinCause(f"{named[0]} has a computed line number", place))
        for observation in observations.of(Aspect.BYTES):
            self.pin([*self._numbers_at(observation.addresses)], self._cause(observation))

    def pin(self, numbers: Sequence[int], cause: PinCause) -> None:
        """Pin some numbers. Of a range, it is enough to pin the lowest number that reaches each line."""
        if isinstance(numbers, range) and numbers:
            numbers = [numbers[0], *(line + 1 for line in self._numbers if line + 1 in numbers)]
        for number in numbers:
            self._causes.setdefault(number, cause)

    def numbering(
        self,
        start: int,
        step: int,
        only: Iterable[int] | None = None,
        anyway: bool = False,
        leaders: Mapping[int, int] = {},
    ) -> tuple[Numbering, list[PinCause]]:
        """The numbering nearest to the one asked for that is safe, with a note on each way that it differs.

        With `anyway` it is the one asked for, and the notes say what may break. `leaders` gives, for a line
        that has no number of its own, the line that it moves with. Raises ZXBasicError.
        """
        only = None if only is None else list(only)
        wanted = numbering = Numbering(self._numbers, start, step, only)
        if not (causes := self.against(wanted, leaders)):
            return Numbering(self._numbers, start, step, only, self._causes), []
        if anyway:
            return wanted, [cause._replace(text=f"the program may break: {cause.text}") for cause in causes]
        count = 0
        while count < len(self._causes):  # a numbering that keeps these pins may call for more
            numbering, count = Numbering(self._numbers, start, step, only, self._causes), len(self._causes)
            self.against(numbering, leaders)
        if all(old == new for old, new in numbering.new.items()):
            raise UnsafeRenumbering(causes[0])
        return numbering, list(self._notes())

    def against(self, numbering: Numbering, leaders: Mapping[int, int] = {}) -> list[PinCause]:
        """Why a numbering is not safe. This adds the pins that it shows to be needed."""
        for observation in self._in_memory:
            self.pin([*self._lengthened(numbering, observation.addresses)], self._cause(observation))
        for number, cause in list(self._causes.items()) if leaders else ():
            reached = reached_by(self._numbers, number)
            neighbours = self._numbers[max(0, reached - 1) : reached + 1]
            self.pin([leaders[line] for line in neighbours if line in leaders], cause)
        return list(dict.fromkeys(cause for pin, cause in self._causes.items() if not numbering.keeps(pin)))

    def _cause(self, observation: Observation) -> PinCause:
        index = observation.statement
        return PinCause(observation.cause, None if index is None else self._places[index])

    def _find_references(self) -> Iterator[tuple[range, int, int]]:
        """Each line number that a statement names with a literal: its addresses, its value and its digits."""
        for offset, _, body in self._lines:
            address = PROGRAM_ADDRESS + offset + HEADER_SIZE
            for _, _, (digits, hidden, number) in references_in(body):
                yield (
                    range(address + digits[0], address + (hidden or digits)[1]),
                    number,
                    digits[1] - digits[0],
                )

    def _numbers_at(self, addresses: Sequence[int]) -> Iterator[int]:
        """The line numbers that are stored, even in part, from the first to the last of some addresses."""
        places = [(stored, number) for stored, number, _ in self._references]
        for offset, line, _ in self._lines:
            places.append((range(PROGRAM_ADDRESS + offset, PROGRAM_ADDRESS + offset + HEADER_SIZE), line))
        return (
            number for stored, number in places if stored[0] <= addresses[-1] and addresses[0] <= stored[-1]
        )

    def _lengthened(self, numbering: Numbering, addresses: Sequence[int]) -> Iterator[int]:
        """The numbers whose digits would grow or shrink, and so move what is at some addresses."""
        for stored, number, digits in self._references:
            new = numbering.target(number)
            if stored.start <= addresses[-1] and new != number and len(str(new)) != digits:
                yield number

    def _notes(self) -> Iterator[PinCause]:
        by_cause: dict[PinCause, list[int]] = {}
        for number, cause in sorted(self._causes.items()):
            by_cause.setdefault(cause, []).append(reached_by(self._numbers, number))
        for cause, reached in by_cause.items():
            if kept := sorted(set(reached) - {len(self._numbers)}):
                verb = "keeps its number" if len(kept) == 1 else "keep their numbers"
                yield cause._replace(text=f"{cause.text}, so {self._in_words(kept)} {verb}")

    def _in_words(self, kept: list[int]) -> str:
        """Such as "lines 100, 200 to 290 and 400", for some positions among the lines."""
        words = []
        for _, group in groupby(enumerate(kept), lambda pair: pair[1] - pair[0]):
            run = [str(self._numbers[at]) for _, at in group]
            words += run if len(run) < 3 else [f"{run[0]} to {run[-1]}"]
        if len(words) > _MOST_LINES_NAMED:
            words[_MOST_LINES_NAMED - 1 :] = ["others"]
        return f"line{'s' * (len(kept) > 1)} " + " and ".join(", ".join(words).rsplit(", ", 1))
