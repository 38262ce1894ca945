"""Blocks as a reader finds them in a file, and the check that makes a tape of them."""

from collections.abc import Iterable

from zxbasic.errors import Diagnostic, Span, refusal
from zxbasic.formats.tape import Header, Tape, TapeFile, first_program, tape_files, timing

_MOST_NAMED = 5  # more faults than this get one summary


class Unplayable(Exception):
    """Raised by a reader, with the reason why a tape's signal cannot be played."""


class Playback:
    """The blocks that a reader has found in a file, before they are checked.

    `faults` says, by a block's index, what the reader knows of its damage. `remarks` are any other warnings.
    """

    def __init__(self, blocks: Iterable[bytes] = ()) -> None:
        self.blocks = list(blocks)
        self.faults: dict[int, str] = {}
        self.remarks: list[str] = []
        self.has_turbo_blocks = False

    def add(self, block: bytes, fault: str | None = None) -> None:
        if fault:
            self.faults[len(self.blocks)] = fault
        self.blocks.append(block)

    def add_cut_short(self, block: bytes, size: int) -> None:
        self.add(block, f"is cut short: the file ends after {len(block):,} of its {size:,} bytes")

    def note_speed(self, zero: float) -> None:
        """`zero` is the length of a pulse of a 0 in a block. A tape that runs a little fast is not turbo."""
        self.has_turbo_blocks |= zero < 0.8 * timing.ZERO

    @property
    def last_header(self) -> Header | None:
        """The header that the next block would be the data of."""
        return Header.parse(self.blocks[-1]) if self.blocks else None

    def tape(self, file: str, program: int | None = None, allow_damage: bool = False) -> Tape:
        """The tape, from its start or from the program with this number in the catalogue.

        Raises FileError if its first program is damaged, or if nothing is whole. Other damage is only a
        warning, since the ROM passes over it, or the program may never load that block.
        """
        files = list(tape_files(self.blocks))
        if not files:
            raise refusal(file, self.remarks[0] if self.remarks else "the tape holds no blocks")
        if program is not None:
            files = files[_place_of(program, files, file, allow_damage) :]
        if not allow_damage and (fatal := self._fatal_damage(files, program is not None)):
            raise refusal(file, self._describe(fatal, min(fatal.faults)) + _advice(fatal, files))
        warnings = [Diagnostic(text, Span(file)) for text in self._damage(files) + summary(self.remarks)]
        return Tape(
            [block for block in self.blocks[files[0].start :] if block], warnings, self.has_turbo_blocks
        )

    def _fatal_damage(self, files: list[TapeFile], is_first_chosen: bool) -> TapeFile | None:
        """The file whose damage makes the tape useless, if any."""
        start = files[0].start if is_first_chosen else first_program(self.blocks)
        programs = [each for each in files if each.is_program and start in (None, each.start)]
        if programs:
            return programs[0] if programs[0].faults else None
        return files[0] if all(each.faults for each in files) else None

    def _describe(self, file: TapeFile, index: int) -> str:
        return f"{file.describe_block(index)} {self.faults.get(index, file.faults[index])}"

    def _damage(self, files: list[TapeFile]) -> list[str]:
        damaged = [(each, index) for each in files for index in each.faults]
        if len(damaged) <= _MOST_NAMED:
            return [self._describe(*each) for each in damaged]
        first = ", ".join(str(index + 1) for _, index in damaged[:_MOST_NAMED])
        return [f"{len(damaged):,} blocks are damaged ({first} and more): zxbasic catalogue shows which"]


def summary(remarks: list[str]) -> list[str]:
    """The remarks, or if there are many, one that stands for them all."""
    if len(remarks) <= _MOST_NAMED:
        return remarks
    return [f"{remarks[0]}; and there are {len(remarks) - 1:,} more such faults"]


def _place_of(number: int, files: list[TapeFile], file: str, allow_damage: bool) -> int:
    """The index in `files` of the program with this number. A damaged one may have lost its header."""
    place = next((place for place, each in enumerate(files) if each.number == number), None)
    if place is None:
        cause = f"the tape has no file {number}"
    elif files[place].is_program or (allow_damage and files[place].header is None):
        return place
    else:
        cause = f"file {number} is {files[place].describe()}, not a program"
    numbers = [str(each.number) for each in files if each.is_program]
    shown = ", ".join(numbers[:20]) + " and more" * (len(numbers) > 20)
    raise refusal(file, f"{cause}; " + (f"the programs are numbered {shown}" if numbers else "it has none"))


def _advice(damaged: TapeFile, files: list[TapeFile]) -> str:
    advice = "; zxbasic list shows what can be saved of it" if damaged.is_program and damaged.data else ""
    if whole := next((each for each in files if each.is_program and not each.faults), None):
        advice += f"; --program {whole.number} takes {whole.describe()}, which is whole"
    return advice
