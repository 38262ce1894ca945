"""Where in memory the compiled code can go.

    program | variables ->      <- stack | compiled code |   the ROM's stack | RAMTOP

It goes as high as it can, but if possible clear of all the memory that the program is known to use. No result
depends on that: if the program does come to need the memory, the runtime gives it up.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from zxbasic.analysis.dataflow import FIRST_RAMTOP, DataFlow
from zxbasic.analysis.statements import variable_name
from zxbasic.formats.tape import Header
from zxbasic.language import ast
from zxbasic.source.assets import MEMORY_END, PROGRAM_ADDRESS
from zxbasic.source.numbers import SIZE

ROOM_FOR_ROM_STACK = 192  # below RAMTOP, so that commands typed after a report leave the code whole

_ROOM_TO_WORK = 768  # for the workspace, and the stack
_SHARE_FOR_GROWTH = 1 / 8  # of the free memory, since the coldest code is worth less than not running out
_USUAL_STRING, _USUAL_ARRAY = 48, 2048  # bytes, where the size is not known
_LEAST_ROOM = 3072  # for code. A CLEAR or an array that would leave less is not allowed for


def free_memory(
    values: DataFlow, used: int, earlier: Sequence[DataFlow], code_files: Sequence[Header]
) -> range:
    """The largest run of addresses for code. `used` is the end of the program, its numbers and spare room.

    The `earlier` programs on the tape may have moved RAMTOP, or left something in memory for this one.
    """
    floor = used + _ROOM_TO_WORK
    ceilings = [FIRST_RAMTOP, *(top for each in earlier for top in _ramtops(each))]
    ceilings += (each.first for each in code_files if each.first > used)
    ceilings += (top for top in _ramtops(values) if top > floor + _LEAST_ROOM)
    ceiling = min(ceilings)
    for size in sorted(_sizes_of_arrays(values)):
        floor += size if floor + size + _LEAST_ROOM < ceiling else 0
    floor += int(max(0, ceiling - floor - 2 * _LEAST_ROOM) * _SHARE_FOR_GROWTH)
    inherited = [area for each in earlier for area in _addresses_used(each, floor)]
    gap = _largest_gap(floor, ceiling, [*inherited, *_addresses_used(values, floor)])
    return gap if len(gap) >= _LEAST_ROOM else _largest_gap(floor, ceiling, inherited)


def _largest_gap(floor: int, ceiling: int, areas: Sequence[range]) -> range:
    gaps = []
    for area in sorted(areas, key=lambda each: each.start):
        gaps.append(range(floor, min(area.start, ceiling) - ROOM_FOR_ROM_STACK))
        floor = max(floor, area.stop + _ROOM_TO_WORK)
    return max([*gaps, range(floor, ceiling - ROOM_FOR_ROM_STACK)], key=len)


def _ramtops(values: DataFlow) -> Iterator[int]:
    """The least that each CLEAR may make RAMTOP, where that can be told."""
    for index in values.reached:
        match values.statements[index].tree:
            case ast.Command("CLEAR", (operand,)) if (
                PROGRAM_ADDRESS < (top := values.value(index, operand).low) < MEMORY_END
            ):
                yield int(top)


def _sizes_of_arrays(values: DataFlow) -> list[int]:
    """What each string and array is likely to take, apart from those that were saved with the program."""
    sizes: dict[str, float] = defaultdict(float)
    for index in values.reached:
        match tree := values.statements[index].tree:
            case ast.Dim(name, subscripts):
                bounds = [values.value(index, each) for each in subscripts if not isinstance(each, ast.Range)]
                unit = 1 if name.endswith("$") else SIZE
                least = unit * math.prod(max(1, each.low) for each in bounds)
                most = unit * math.prod(max(1, each.high) for each in bounds)
                name, size = variable_name(tree), min(most, max(least, _USUAL_ARRAY))
            case ast.Let(ast.Variable(name), value) if name.endswith("$"):
                literals = (each for each in ast.walk(value) if isinstance(each, ast.String))
                size = _USUAL_STRING + sum(len(each.value) for each in literals)
            case _:
                continue
        if size < FIRST_RAMTOP - PROGRAM_ADDRESS and name not in values.saved:
            sizes[name] = max(size, sizes[name])
    return [*map(int, sizes.values())]


def _addresses_used(values: DataFlow, floor: int) -> Iterator[range]:
    """What each PEEK, POKE, USR and tape statement may use, if that is known to be above `floor`."""
    for index in values.reached:
        found = [access.operand for access in values.accesses(index) if access.keyword in ("PEEK", "USR")]
        length = 1.0
        match values.statements[index].tree:
            case ast.Command("POKE", (address, _)):
                found.append(values.value(index, address))
            case ast.Tape(form="CODE", arguments=(address, *rest)):
                found.append(values.value(index, address))
                length = values.value(index, rest[0]).high if rest else math.inf
        for bounds in found:
            if floor < bounds.low <= FIRST_RAMTOP:
                yield range(int(bounds.low), int(min(bounds.high + max(length, 1), FIRST_RAMTOP + 1)))
