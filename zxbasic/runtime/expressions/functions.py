"""BASIC's functions: the tables at the end give each keyword its meaning. Operands arrive rounded."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from math import inf
from typing import Any

from zxbasic import arithmetic
from zxbasic.arithmetic import Number, read_number
from zxbasic.copying import state_without
from zxbasic.language import ast
from zxbasic.language.charset import FIRST_UDG
from zxbasic.language.keywords import BY_WORD, NUMBER, Effect, Keyword, Kind, Quirk
from zxbasic.language.parser import check_expression
from zxbasic.language.syntax_error import BadSyntax
from zxbasic.machine.clock import Clock
from zxbasic.machine.display import ATTRIBUTES, ROW_ADDRESSES
from zxbasic.machine.keyboard import Keyboard
from zxbasic.machine.memory import UDG_COUNT, word
from zxbasic.machine.ports import Ports
from zxbasic.reports import BasicError, Code
from zxbasic.runtime import MachinePart
from zxbasic.runtime.expressions.calls import checking_cost
from zxbasic.runtime.expressions.terms import Apply, Constant, Cost, Evaluator, Inline, Term, failure
from zxbasic.runtime.expressions.translator import FunctionTranslator, Translator
from zxbasic.runtime.routines.output.channels import LAST_STREAM, Channels
from zxbasic.runtime.routines.output.glyphs import Glyphs
from zxbasic.runtime.routines.output.pen import Pen
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.state.progress import Progress
from zxbasic.runtime.state.variables import NUMBER_SIZE
from zxbasic.runtime.timing import costs
from zxbasic.runtime.timing.formulas import floor_cost, printing_cost, reading_cost, series_cost
from zxbasic.sysvars import CAPS_LOCK, DEFADD, FLAGS2, SEED, STKEND, UDG

# VAL and VAL$, which translate their text as the program runs

_MOST_TEXTS = 512  # that one VAL keeps translated


def translate_val(translator: Translator, name: str, nodes: Sequence[ast.Expression]) -> Term:
    """The term for VAL or VAL$. Its text can use the parameters of the DEF FN that it is in."""
    text, gives_string = translator.expression(nodes[0]), name == "VAL$"
    if isinstance(text, Constant):
        return _translate_text(translator, text.value, gives_string)
    translator.calls, translator.translates_when_run = inf, True
    translator.stray_sources += 1
    return Apply(_Val(translator, gives_string).evaluate, text)


def _translate_text(translator: Translator, tokens: bytes, gives_string: bool) -> Term:
    try:
        node = check_expression(tokens)
    except BadSyntax as error:
        return failure(error.code)
    if ast.is_string(node) != gives_string:
        return failure(Code.NONSENSE)
    translator.cost += checking_cost(tokens, node)
    return translator.expression(node)


class _Val:
    """One VAL or VAL$ whose text is not known until it runs."""

    def __init__(self, outer: Translator, gives_string: bool) -> None:
        self._outer, self._gives_string = outer, gives_string
        self._clock, self._nested = outer.clock, outer.environment.calls.nested
        self._translated = lru_cache(_MOST_TEXTS)(self._translate)

    def evaluate(self, tokens: bytes) -> Any:
        if tokens.replace(b".", b"", 1).isdigit() and not self._gives_string:  # a lone number: not cached
            self._clock.work += reading_cost(tokens) + costs.TERM_CHECKED + costs.NUMBER
            return read_number(tokens)
        evaluate, cost = self._translated(tokens)
        self._clock.work += cost
        return self._nested(None, evaluate)

    def _translate(self, tokens: bytes) -> tuple[Evaluator, float]:
        outer = self._outer
        inner = outer.inner(outer.parameters, outer.defadd_poked)
        return _translate_text(inner, tokens, self._gives_string).closure(self._clock), inner.cost


CHARACTERS = [bytes([code]) for code in range(256)]
_MINUS = Keyword(ord("-"), "-", Kind.FUNCTION, (NUMBER,), Effect.NOTHING)
_BYTE = (0, 255)
_FONT_SIZE = 96  # characters


@dataclass(eq=False, repr=False)
class Function:
    """A BASIC function that is one Python `call`. The keyword's row gives its roundings and its effects.

    `Apply` explains the other fields. `effects` overrides the row's, for one form of a keyword.
    """

    call: Callable[..., Any]
    cost: Cost | None = None
    bounds: tuple[int, int] | None = None
    inline: Inline | None = None
    effects: Effect | None = None
    gives_float: bool = False

    def __call__(self, translator: Translator, name: str, nodes: Sequence[ast.Expression]) -> Term:
        keyword = BY_WORD.get(name, _MINUS)
        effects = keyword.effects if self.effects is None else self.effects
        operands = translator.operands(keyword, nodes)
        translator.stray_sources += Quirk.STRAY_VALUE in keyword.quirks
        translator.runs_machine_code |= Effect.MACHINE_CODE in effects
        facts: dict[str, Any] = {
            "bounds": self.bounds,
            "inline": self.inline,
            "gives_float": self.gives_float,
        }
        term = Apply(self.call, *operands, effects=effects, cost=self.cost, **facts)
        return term if effects else translator.folded(term, *operands)


def code(text: bytes) -> int:
    """CODE: of the first character, or 0 for an empty string."""
    return text[0] if text else 0


def logical_not(number: Number) -> int:
    return 0 if number else 1


class MachineFunctions(MachinePart):
    """The functions that read memory and the keys. `usr` runs machine code, and gives the BC register."""

    memory: bytearray
    clock: Clock
    keyboard: Keyboard
    ports: Ports
    addresses: WatchedAddresses
    usr: Callable[[int], Number]

    def translate_peek(self, translator: Translator, name: str, nodes: Sequence[ast.Expression]) -> Term:
        keyword = BY_WORD[name]
        (address,) = translator.operands(keyword, nodes)
        if isinstance(address, Constant):
            if address.value - DEFADD in (0, 1):  # DEFADD names the running FN
                translator.calls = inf
            if address.value - STKEND in (0, 1):
                return Apply(self.peek_stack_end, address, Constant(translator.stacked), effects=Effect.READS)
        return Apply(self.addresses.peek, address, effects=keyword.effects, inline="peek")

    def rnd(self) -> Number:
        memory = self.memory
        seed, value = arithmetic.next_random(memory[SEED] | memory[SEED + 1] << 8)
        memory[SEED], memory[SEED + 1] = seed & 255, seed >> 8
        return value

    def peek_stack_end(self, address: int, stacked: int) -> int:
        """STKEND, which programs read to find the free memory, includes the calculator stack."""
        return (self.addresses.workspace + NUMBER_SIZE * stacked).to_bytes(3, "little")[address - STKEND]

    def graphic_address(self, text: bytes) -> int:
        """USR with a string: where that user-defined graphic is kept."""
        if len(text) == 1:
            index = text.lower()[0] - ord("a") if text.isalpha() else text[0] - FIRST_UDG
            if 0 <= index < UDG_COUNT:
                return word(self.memory, UDG) + 8 * index & 0xFFFF
        raise BasicError(Code.INVALID_ARGUMENT)

    def inkey(self) -> bytes:
        """INKEY$ reads the keys that are down at this moment."""
        key = self.keyboard.character(self.memory[FLAGS2] & CAPS_LOCK)
        if key:
            self.clock.work += costs.KEY_READ
        return key


class ScreenFunctions(MachinePart):
    """The functions that use the screen or a channel."""

    memory: bytearray
    clock: Clock
    progress: Progress
    channels: Channels
    glyphs: Glyphs
    pen: Pen

    def string_of(self, number: Number) -> bytes:
        """STR$."""
        self.channels.reselect()
        if -1 < number < 1 or number == -65536:
            leftover = arithmetic.leftover(number)
            if leftover is not None:
                self.progress.stray_values.append(leftover)
        text = arithmetic.format_number(number)
        self.clock.work += printing_cost(number) + costs.DIGIT_STORED * len(text)
        return text

    def inkey_from_stream(self, stream: int) -> bytes:
        """INKEY$#n. Opening a keyboard channel drops any waiting key, so it hardly ever finds one."""
        if stream > LAST_STREAM:
            raise BasicError(Code.INTEGER_OUT_OF_RANGE)
        self.clock.work += costs.STREAM_READ
        with self.channels.borrowed(stream):
            if self.channels.letter != "K":
                raise BasicError(Code.INVALID_DEVICE)
        return b""

    def attr(self, row: int, column: int) -> int:
        """ATTR. The ROM checks neither number: it mixes their bits into an address, whatever they are."""
        return self.memory[ATTRIBUTES + ((row & 31) << 5 ^ column)]

    def screen(self, row: int, column: int) -> bytes:
        """SCREEN$: the first character of the font that a cell shows, plain or inverted."""
        place = self.glyphs.place_in_font(ROW_ADDRESSES[row] ^ column)
        if place is None:
            found, cost = b"", costs.GLYPH_COMPARED * _FONT_SIZE
        else:
            found, cost = CHARACTERS[32 + place], costs.GLYPH_COMPARED * place + costs.GLYPH_FOUND
        self.clock.work += cost
        self.progress.stray_values.append(found)  # the ROM stacks its answer twice
        return found


def _two_forms(is_first: Callable[[Sequence[ast.Expression]], bool], *forms: Function) -> FunctionTranslator:
    """For a keyword with two meanings: the first of `forms` if `is_first` holds for its operands."""
    return lambda translator, name, nodes: forms[0 if is_first(nodes) else 1](translator, name, nodes)


class Functions(MachinePart):
    """Translates a call of any function."""

    machine: MachineFunctions
    screen: ScreenFunctions

    def __call__(self, translator: Translator, name: str, nodes: Sequence[ast.Expression]) -> Term:
        return self._table[name](translator, name, nodes)

    def __getstate__(self) -> dict[str, object]:
        return state_without(self, "_table")

    @cached_property
    def _table(self) -> dict[str, FunctionTranslator]:
        return function_table(self.machine, self.screen)


def function_table(machine: MachineFunctions, screen: ScreenFunctions) -> dict[str, FunctionTranslator]:
    return PURE_FUNCTIONS | {
        "VAL": translate_val,
        "VAL$": translate_val,
        "STR$": Function(screen.string_of, effects=Effect.CHANGES | Effect.KEYS),  # it may reopen channel K
        "ATTR": Function(screen.attr, bounds=_BYTE),
        "POINT": Function(screen.pen.point, bounds=_BYTE),
        "SCREEN$": Function(screen.screen),
        "RND": Function(machine.rnd, gives_float=True),
        "PEEK": machine.translate_peek,
        "IN": Function(machine.ports.read, bounds=_BYTE),
        "INKEY$": _two_forms(any, Function(screen.inkey_from_stream), Function(machine.inkey)),
        "USR": _two_forms(
            lambda nodes: ast.is_string(nodes[0]),
            Function(machine.graphic_address, effects=Effect.READS),
            Function(machine.usr),
        ),
    }


# The functions that use no part of the machine
PURE_FUNCTIONS: dict[str, FunctionTranslator] = {
    "-": Function(arithmetic.negate, inline="negate"),
    "NOT": Function(logical_not, inline="not"),
    "ABS": Function(arithmetic.absolute),
    "SGN": Function(arithmetic.sign, bounds=(-1, 1)),
    "INT": Function(arithmetic.floor, floor_cost, inline="floor"),
    "SIN": Function(arithmetic.sin, partial(series_cost, "SIN")),
    "COS": Function(arithmetic.cos, partial(series_cost, "COS")),
    "TAN": Function(arithmetic.tan, partial(series_cost, "TAN")),
    "ASN": Function(arithmetic.asn),
    "ACS": Function(arithmetic.acs),
    "ATN": Function(arithmetic.atn),
    "LN": Function(arithmetic.ln),
    "EXP": Function(arithmetic.exp, partial(series_cost, "EXP")),
    "SQR": Function(arithmetic.sqr, partial(series_cost, "SQR")),
    "PI": Function(lambda: arithmetic.PI),
    "LEN": Function(len, bounds=(0, 65535)),
    "CODE": Function(code, bounds=_BYTE, inline="code"),
    "CHR$": Function(CHARACTERS.__getitem__),
}
