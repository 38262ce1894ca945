"""What the playground shows of a debugger, and how its statements answer to places in the project's text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice

from zxbasic.errors import Span
from zxbasic.frontends.host.values import as_typed, with_sizes
from zxbasic.frontends.web.player import span_of_instruction
from zxbasic.frontends.web.project import MAIN, Project
from zxbasic.frontends.web.project_text import ProjectText
from zxbasic.source.lister import list_line
from zxbasic.source.source_map import SourceMap
from zxbasic.tools.debugger import Debugger, Place
from zxbasic.tools.debugger.code import FLAGS, PAIRS
from zxbasic.views import Value

_MOST_CALLS = 30  # of the stack, innermost first
_ELEMENTS_PREVIEWED = 12
_LONGEST_STRING = 256  # characters
_INSTRUCTIONS, _INSTRUCTIONS_BEFORE = 6, 2


class DebuggerView:
    """Describes a debugger whose machine was given `project`. page/types.d.ts lists the keys."""

    def __init__(self, debugger: Debugger, project: Project) -> None:
        self._debugger, self._zx, self._project = debugger, debugger.zx, project
        self._breakpoint_maps: dict[Place, list[SourceMap]] = {}

    # The project's text

    @cached_property
    def _text(self) -> ProjectText:
        return ProjectText(self._project)

    @cached_property
    def _maps(self) -> list[SourceMap]:
        """A map for the main listing, and one for each other listing that it might LOAD."""
        found = (self._text.document_for(key) for key in (MAIN, *self._project["files"]))
        return [SourceMap.of(document.scan) for document in dict.fromkeys(each[0] for each in found if each)]

    def _present_map(self) -> SourceMap:
        """The map of whichever listing is in the Spectrum now."""
        lines = self._zx.lines
        return max((each.for_program(lines) for each in self._maps), key=lambda each: len(each.lines))

    def set_breakpoints(self, cursors: Iterable[tuple[str, int]]) -> None:
        """Each is a file's key and an offset in the row whose first statement or instruction is meant."""
        debugger, self._breakpoint_maps = self._debugger, defaultdict(list)
        debugger.code_breakpoints.clear()
        for _, (path, row, _) in filter(None, (self._text.cursor(*cursor) for cursor in cursors)):
            if (address := debugger.code.address_of_row(path, row)) is not None:
                debugger.break_at_address(address)
                continue
            for source_map in self._maps:
                if place := source_map.statement_at(path, row):
                    self._breakpoint_maps[place].append(source_map)
        debugger.breakpoints = dict.fromkeys(self._breakpoint_maps)

    def is_false_stop(self) -> bool:
        """Whether the stop is at a breakpoint that belongs to that line number in another listing."""
        stop = self._debugger.stop
        if not stop or stop.reason != "breakpoint" or stop.address is not None:
            return False
        maps = self._breakpoint_maps.get((stop.line, stop.statement), [])
        return not any(each.for_program(self._zx.lines).lines for each in maps)

    def heat(self, seconds: Mapping[Place, float]) -> list[dict[str, object]]:
        """Each row that has taken any time, with its share of all the `seconds`."""
        source_map, total = self._present_map(), sum(seconds.values())
        shares: dict[tuple[str, int], float] = defaultdict(float)
        for place, taken in seconds.items():
            if taken and (location := source_map.locate(*place)):
                shares[location.span.file, location.span.row] += taken / total
        places = ((self._text.place(Span(file, row, 1)), share) for (file, row), share in shares.items())
        return [{**place, "share": round(share, 3)} for place, share in places if place]

    # The moment

    def describe(self, is_held: bool, elements_wanted: Mapping[str, int]) -> dict[str, object]:
        """`elements_wanted` says how many elements to give of each array that the user has opened."""
        debugger, zx = self._debugger, self._zx
        by_kind = sorted(zx.variables.items(), key=lambda item: ("(" in item[0], "$" in item[0], item[0]))
        variables = [_variable(key, value, elements_wanted.get(key, 0)) for key, value in by_kind]
        source_map = self._present_map()
        stack = [self._statement(source_map, place) for place in debugger.stack[: -_MOST_CALLS - 1 : -1]]
        shown = {"variables": variables, "stack": stack, "depth": zx.gosub_depth}
        if not is_held:
            return shown
        statement = self._statement(source_map, zx.position or (0, 0))
        if debugger.address is None:
            return shown | {"next": statement}
        code = debugger.code
        calls = [self._instruction(address) for address in code.callers()]
        rows = code.disassemble(debugger.address, _INSTRUCTIONS, _INSTRUCTIONS_BEFORE)
        return shown | {
            "next": self._instruction(debugger.address),
            "stack": [*calls, statement, *stack],
            "registers": self._registers(),
            "instructions": [
                (code.name_of(row.address), row.text, row.address == debugger.address) for row in rows
            ],
        }

    def _statement(self, source_map: SourceMap, place: Place) -> dict[str, object]:
        line, number = place
        if line < 0:
            return {"name": "", "text": "A typed command", "place": None}
        if location := source_map.locate(line, number):
            return {
                "name": f"{line}:{number}",
                "text": location.text,
                "place": self._text.place(location.span),
            }
        text = list_line(line, self._debugger.statement_at(place)).strip().removeprefix(str(line))
        return {"name": f"{line}:{number}", "text": text.strip(), "place": None}

    def _instruction(self, address: int) -> dict[str, object]:
        span, text = span_of_instruction(self._zx, address), self._debugger.code.row_at(address).text
        return {"name": str(address), "text": text, "place": span and self._text.place(span)}

    def _registers(self) -> list[dict[str, object]]:
        registers = self._debugger.registers
        values = {"A": f"${registers['a']:02X} {registers['a']}"}
        values |= {pair.upper(): f"${registers[pair]:04X} {registers[pair]}" for pair in PAIRS}
        values["flags"] = " ".join(flag for flag in FLAGS if registers[flag]) or "none"
        return [{"name": name, "value": value} for name, value in values.items()]


def _variable(key: str, value: Value, elements_wanted: int) -> dict[str, object]:
    shown: dict[str, object] = {"name": with_sizes(key, value)}
    if not isinstance(value, list):
        return shown | {"value": _text_of(value)}
    elements = list(islice(_elements(value), max(elements_wanted, _ELEMENTS_PREVIEWED) + 1))
    texts = [_text_of(element) for _, element in elements]
    names = (key.replace("()", f"({','.join(map(str, subscripts))})") for subscripts, _ in elements)
    return shown | {
        "key": key,
        "value": ", ".join(texts[:_ELEMENTS_PREVIEWED] + ["…"] * (len(texts) > _ELEMENTS_PREVIEWED)),
        "elements": [
            {"name": name, "value": text} for name, text in zip(names, texts[:elements_wanted], strict=False)
        ],
        "hasMore": 0 < elements_wanted < len(elements),
    }


def _text_of(value: Value) -> str:
    if isinstance(value, str) and len(value) > _LONGEST_STRING:
        return f"{as_typed(value[:_LONGEST_STRING])}… ({len(value):,} in all)"
    return as_typed(value)


def _elements(value: Value, subscripts: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], Value]]:
    if isinstance(value, list):
        for subscript, part in enumerate(value, 1):
            yield from _elements(part, (*subscripts, subscript))
    else:
        yield subscripts, value
