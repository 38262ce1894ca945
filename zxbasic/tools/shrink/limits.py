"""What must stay as it is if a program is to do the same, and why."""

from dataclasses import dataclass, field
from enum import Flag, auto


class Keep(Flag):
    NOTHING = 0
    NAMES = auto()
    LINE_NUMBERS = auto()  # though lines may still be dropped and joined
    STATEMENT_NUMBERS = auto()
    BYTES = auto()
    LINES = LINE_NUMBERS | STATEMENT_NUMBERS  # every statement stays where it is
    EVERYTHING = NAMES | LINES | BYTES


_IN_WORDS = {
    Keep.NAMES: "names were kept",
    Keep.LINE_NUMBERS: "line numbers were kept",
    Keep.LINES: "lines were not dropped, joined or renumbered",
    Keep.LINES | Keep.NAMES: "names were kept, and lines were not dropped, joined or renumbered",
    Keep.EVERYTHING: "nothing was changed",
}


@dataclass
class Limits:
    kept: Keep = Keep.NOTHING
    names: set[str] = field(default_factory=set)  # single names that must stay
    fixed_lines: set[int] = field(default_factory=set)  # those whose bytes must stay
    has_unknown_jumps: bool = False  # so that any statement may follow any other
    _causes: dict[str, dict[str, list[int]]] = field(default_factory=dict)  # by effect, then by cause

    def keep(self, what: Keep, line: int | None, cause: str) -> None:
        self.kept |= what
        self.note(_IN_WORDS[what], line, cause)

    def note(self, effect: str, line: int | None, cause: str) -> None:
        lines = self._causes.setdefault(effect, {}).setdefault(cause, [])
        if line is not None and line not in lines:
            lines.append(line)

    def reasons(self, has_long_names: bool) -> list[str]:
        """A sentence for each cause, with the first line that has it."""
        effects = list(self._causes)
        if Keep.BYTES in self.kept:
            effects = [_IN_WORDS[Keep.EVERYTHING]]
        return [
            f"{effect}: {cause}{_places(lines)}"
            for effect in effects
            for cause, lines in self._causes[effect].items()
            if has_long_names or effect != _IN_WORDS[Keep.NAMES]
        ]


def _places(lines: list[int]) -> str:
    others = f" and {len(lines) - 1} more" if len(lines) > 1 else ""
    return f" (line {min(lines)}{others})" if lines else ""
