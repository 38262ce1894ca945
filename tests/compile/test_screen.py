"""The compiler's screen library, against the same statements on the ROM.

Each statement is made twice: as BASIC for the ROM's interpreter, and as the calls that a compiler would make.
After each, the two machines must agree on the screen, the system variables, the channels and any report.
"""

from functools import cache
from itertools import product
from random import Random
from typing import NamedTuple

import pytest

from tests.compile.bench import Bench
from zxbasic import sysvars as sv
from zxbasic.arithmetic.functions import PI
from zxbasic.arithmetic.number import floating, pack
from zxbasic.language.keywords import CODES
from zxbasic.machine.keyboard import HALF_ROWS
from zxbasic.tools.compile.linker import runtime_library
from zxbasic.z80.names import ROM_ROUTINES

DISPLAY, DISPLAY_END, END_OF_CHANNELS = 16384, 23296, 23755
NO_MORE_LINES, LINE, WORKSPACE, TEXT, LOG, RANDOM_SHAPES = 0x6000, 0x6100, 0x7000, 0x8800, 0x9000, 0xA000
KEYBOARD_CHANNEL, SCREEN_CHANNEL = sv.CHANNELS, sv.CHANNELS + 5
COLOURS = {"INK": 10, "PAPER": 10, "FLASH": 2, "BRIGHT": 2, "INVERSE": 2, "OVER": 2}  # and how many values

# What only the interpreter and its calculator use, each with its length
INTERPRETERS_OWN = {sv.NSPPC: 4, sv.NXTLIN: 2, sv.K_CUR: 6, sv.STKBOT: 7, sv.T_ADDR: 2, sv.MEMBOT: 30}

SOURCE = f"""
own_output:                     ; a program's own channel, which keeps a running sum of what it is sent
        ld hl,({LOG})
        ld d,h
        ld e,l
        add hl,hl
        add hl,de
        ld e,a
        add hl,de
        ld ({LOG}),hl
        ret
"""


class Both(NamedTuple):
    """Some BASIC, and the calls that stand for it. Each is a label, registers, and bytes to POKE first."""

    basic: bytes = b""
    calls: tuple = ()

    def __add__(self, other):
        return Both(self.basic + other.basic, self.calls + other.calls)


def call(label, pokes=(), **registers):
    return Both(calls=((label, registers, dict(pokes)),))


def basic(*parts):
    """Keywords, punctuation and numbers, as they are in a line that the ROM has checked."""
    return Both(b"".join(map(_encoded, parts)))


def _encoded(part):
    if isinstance(part, str):
        return bytes([CODES[part]]) if part in CODES else part.encode()
    return b"0\x0e" + pack(part)


class Machines:
    """Two machines in the same state. The first interprets, and the second calls the library."""

    def __init__(self):
        self.rom, self.ours = self.both = [Bench(*runtime_library().labels, source=SOURCE) for _ in range(2)]

    def start(self, random):
        self.random, shapes, screen = random, random.randbytes(2048), random.randbytes(DISPLAY_END - DISPLAY)
        for bench in self.both:
            bench.reset()
        self.poke(RANDOM_SHAPES, shapes)
        self.poke(DISPLAY, screen)
        self.poke_word(sv.WORKSP, WORKSPACE)
        self.poke(NO_MORE_LINES, b"\x80")
        self.answer_scroll_with("y")

    def poke(self, address, data):
        for bench in self.both:
            bench.poke(address, bytes(data))

    def poke_word(self, address, value):
        self.poke(address, value.to_bytes(2, "little"))

    def answer_scroll_with(self, key):
        self.poke(ROM_ROUTINES["WAIT_KEY"], [0x3E, ord(key), 0xC9])  # LD A,key: RET

    def interpret(self, statement):
        self.rom.poke(LINE, statement + b"\r")
        self.rom.poke_word(sv.CH_ADD, LINE - 1)
        self.rom.poke_word(sv.NXTLIN, NO_MORE_LINES)
        self.rom.memory[sv.NSPPC], self.rom.memory[sv.SUBPPC] = sv.NO_JUMP, 0
        return self.rom.call("STMT_LOOP")

    def evaluate(self, expression):
        """The ROM's value of a whole number or a string, or its report."""
        self.rom.call("SET_WORK")
        self.rom.poke(LINE, expression.basic + b"\r")
        self.rom.poke_word(sv.CH_ADD, LINE)
        if report := self.rom.call("SCANNING").report:
            return report
        if self.rom.memory[sv.FLAGS] & sv.NUMERIC_RESULT:
            return self.rom.call("FP_TO_BC").bc
        string = self.rom.call("STK_FETCH")
        return self.rom.peek(string.de, string.bc)

    def make_calls(self, calls):
        """Gives the report, if there is one, and the time taken."""
        t_states = 0
        for label, registers, pokes in calls:
            for place, data in pokes.items():
                self.ours.poke(self.ours.labels.get(place, place), data)
            result = self.ours.call(
                label, **dict(zip("afbcdehl", self.random.randbytes(8), strict=True)) | registers
            )
            t_states += result.t_states
            if result.report:
                return result.report, t_states
        return None, t_states

    def check(self, statement):
        """Does a statement on both. Gives its report."""
        report = self.interpret(statement.basic).report
        assert self.make_calls(statement.calls)[0] == report, statement
        wanted, found = map(visible_memory, self.both)
        if wanted != found:
            pairs = enumerate(zip(wanted, found, strict=True), DISPLAY)
            pytest.fail(f"{[(at, a, b) for at, (a, b) in pairs if a != b][:8]} after {statement}")
        assert (self.ours.border, self.ours.word(LOG)) == (self.rom.border, self.rom.word(LOG)), statement
        return report


def visible_memory(bench):
    memory = bytearray(bench.peek(DISPLAY, END_OF_CHANNELS - DISPLAY))
    for address, length in INTERPRETERS_OWN.items():
        memory[address - DISPLAY : address - DISPLAY + length] = bytes(length)
    memory[sv.FLAGS - DISPLAY] &= ~sv.NUMERIC_RESULT
    return memory


@cache
def _machines():
    return Machines()


def machines(seed=0):
    _machines().start(Random(seed))
    return _machines()


# Random statements


def mostly_below(random, limit):
    """A byte that is now and then at the limit or past it."""
    return (
        random.choice([limit, limit + 1, random.randrange(256)])
        if random.random() < 0.04
        else random.randrange(limit)
    )


def colour_item(random):
    keyword, count = random.choice(list(COLOURS.items()))
    value = 8 if count == 2 and random.random() < 0.05 else mostly_below(random, count)
    has_checked_form = value < min(count, 8) and keyword not in ("INVERSE", "OVER")
    form = "checked" if has_checked_form and random.random() < 0.5 else "item"
    return basic(keyword, value) + call(f"{keyword.lower()}_{form}", a=value)


def string_item(codes):
    """In BASIC, ENTER has to be written with CHR$."""
    written = b'"%b"' % codes.replace(b'"', b'""').replace(b"\r", basic('"+', "CHR$", 13, '+"').basic)
    if len(codes) == 1:
        return Both(written) + call("print_char", a=codes[0])
    return Both(written) + call("print_string", {TEXT: codes}, de=TEXT, bc=len(codes))


def random_codes(random):
    kinds = [range(32, 128), b"  a", range(128, 165), range(32, 165), [*range(32, 256), *b" " * 99]]
    kind = random.choice([*kinds, [*range(8), *range(9, 24), *b"abc\x90\x83\0\1\2" * 4]])
    return bytes(random.choices(kind, k=random.choice([0, 1, 1, 1, 2, 5, 12, 40])))


def print_item(random):
    row, column, tab = mostly_below(random, 22), mostly_below(random, 32), random.randrange(600)
    stream = random.choice([0, 1, 1, 2, 2, 3, 4, 16])
    weighted = [
        (10, string_item(random_codes(random))),
        (3, basic("AT", row, ",", column) + call("print_at", b=row, c=column)),
        (1, basic("AT", row % 3, ",", column) + call("print_at", b=row % 3, c=column)),
        (4, colour_item(random)),
        (1, basic("TAB", tab) + call("print_tab", bc=tab)),
        (1, basic("STR$", 7) + call("print_reselect") + call("print_char", a=ord("7"))),
        (1, basic(",") + call("print_comma")),
        (2, basic("'") + call("print_newline")),
        (1, basic("#", stream) + call("print_stream", a=stream)),
    ]
    weights, items = zip(*weighted, strict=True)
    return random.choices(items, weights)[0]


def print_statement(random):
    statement = basic("PRINT") + call("print_begin")
    if random.random() < 0.02:
        statement = basic("LPRINT") + call("print_begin_on", a=3)
    for _ in range(random.randrange(6)):
        statement += print_item(random) + basic(";")
    ending = call("print_newline") if random.random() < 0.6 else basic(";")
    return statement + string_item(random_codes(random)) + ending


def other_statement(random):
    colour = mostly_below(random, 8)
    return random.choice(
        [
            basic("CLS") + call("clear_screen"),
            basic("BORDER", colour) + call("set_border", a=colour),
            *[call("colours_begin") + colour_item(random) + call("colours_end")] * 6,
        ]
    )


def drawing_begun(random, keyword):
    if random.random() < 0.6:
        return basic(keyword) + call("draw_begin")
    statement = basic(keyword) + call("draw_begin_coloured")
    for _ in range(random.randint(1, 3)):
        statement += colour_item(random) + basic(";")
    return statement


def plot_statement(random):
    x, y = random.randrange(256), mostly_below(random, 176)
    operands = basic(x, ",", y)
    if random.random() < 0.2:
        operands += basic("*", "LEN", "STR$", 7) + call("print_reselect")
    return drawing_begun(random, "PLOT") + operands + call("plot_point", c=x, b=y)


def draw_statement(random):
    x, y = (random.randint(-most, most) for most in random.choices([0, 2, 9, 40, 40, 120, 260], k=2))
    return drawing_begun(random, "DRAW") + basic(x, ",", y) + call("draw_line", de=x, hl=y)


def curve(keyword, x, y, last):
    """CIRCLE or an arc, from its operands on."""
    label, operands = "draw_circle" if keyword == "CIRCLE" else "draw_arc", {"curve_x": pack(x) + pack(y)}
    return basic(x, ",", y, ",", last) + call(label, operands, **dict(zip("aedcb", pack(last), strict=True)))


def random_number(random, least, most):
    """Whole or not, and now and then very large or very small."""
    if random.random() < 0.04:
        return random.choice([0, 1, -1, 0.5, 2.0**-125, 2.0**126, 65535, -65536, 300, 2.0**20, 2 * PI])
    return random.choice([round, floating])(round(random.uniform(least, most) * 2**20) / 2**20)


def circle_statement(random):
    radius = random_number(random, -2, random.choice([2, 9, 30, 90, 140]))
    x, y = random_number(random, -9, 240), random_number(random, -9, 190)
    return drawing_begun(random, "CIRCLE") + curve("CIRCLE", x, y, radius)


def arc_statement(random):
    size, turn = random.choice([1, 5, 40, 90]), random.choice([0.1, 3, 3, 7, 200])
    x, y = random_number(random, -size, size), random_number(random, -size, size)
    return drawing_begun(random, "DRAW") + curve("DRAW", x, y, random_number(random, -turn, turn))


def poke_something(pair):
    """Changes something that printing or drawing depends on."""
    random = pair.random
    byte, own_output = random.randrange(256), pair.ours.labels["own_output"]
    words = [
        (sv.CHARS, random.choice([15360, RANDOM_SHAPES + byte])),
        (sv.UDG, RANDOM_SHAPES + byte),
        (sv.COORDS, random.randrange(65536)),
        (sv.ATTR_P, random.randrange(65536)),
        (sv.DF_CC, random.randrange(DISPLAY, DISPLAY + 4096)),
        (sv.STRMS + 10, random.choice([0, 1, 6, 6, 6, 16])),  # stream 2
        (sv.STRMS + 2, random.choice([1, 6, 6, 6])),  # stream -2
        (SCREEN_CHANNEL, random.choice([own_output, ROM_ROUTINES["PRINT_OUT"]])),
        (KEYBOARD_CHANNEL, random.choice([own_output, ROM_ROUTINES["PRINT_OUT"]])),
    ]
    bytes_ = [
        (sv.P_FLAG, byte),
        (sv.SCR_CT, random.choice([0, 1, 2, 255])),
        (sv.DF_SZ, random.choice([1, 2, 2, 3, 10])),
        (sv.S_POSN, random.randrange(36)),
        (sv.S_POSN + 1, random.randint(1, 4)),
        (SCREEN_CHANNEL + 4, random.choice(b"SSSKX")),
    ]
    if random.random() < 0.5:
        pair.poke_word(*random.choice(words))
    else:
        address, value = random.choice(bytes_)
        pair.poke(address, [value])
    pair.answer_scroll_with(random.choice("yyyn"))


def check_a_run(seed, kinds, length=40):
    """One run in three has POKEs between its statements."""
    pair = machines(seed)
    for _ in range(length):
        if seed % 3 == 0 and pair.random.random() < 0.3:
            poke_something(pair)
        pair.check(pair.random.choice(kinds)(pair.random))


PRINTING = [print_statement] * 7 + [other_statement]
DRAWING = [plot_statement, draw_statement] * 3 + [other_statement, print_statement]
CURVES = [circle_statement, arc_statement] * 2 + [plot_statement, other_statement]


@pytest.mark.parametrize("seed", range(30))
def test_printing(seed):
    check_a_run(seed, PRINTING)


@pytest.mark.parametrize("seed", range(15))
def test_drawing(seed):
    check_a_run(seed, DRAWING)


@pytest.mark.parametrize("seed", range(8))
def test_curves(seed):
    check_a_run(seed, CURVES)


def test_the_table_of_radii_gives_the_chords_that_the_square_root_would():
    bench = machines().ours
    for radius in (quarters / 4 for quarters in range(4, 530)):
        number = dict(zip("aedcb", pack(radius), strict=True))
        bench.poke(bench.labels["curve.size"], pack(radius))
        from_table = bench.call("count_circle_chords", h=not radius.is_integer(), **number).a
        assert from_table == bench.call("count_chords", **number).a, radius


def test_an_interrupt_during_cls_leaves_no_mark():
    pair = machines()
    pair.interpret(basic("CLS").basic)
    pair.ours.held = ("A",)  # so that the interrupt goes deeper into the stack
    for t_states in range(2000, 46000, 170):
        pair.ours.memory[sv.FRAMES] = 0
        pair.ours.call("clear_screen", interrupt_after=t_states)
        assert pair.ours.memory[sv.FRAMES] == 1
        assert pair.ours.peek(DISPLAY, DISPLAY_END - DISPLAY) == pair.rom.peek(DISPLAY, DISPLAY_END - DISPLAY)
    pair.ours.held = ()


def test_a_string_of_more_than_255_codes():
    pair, codes = machines(), bytes(range(35, 165)) * 5
    assert pair.check(basic("PRINT") + call("print_begin") + string_item(codes) + basic(";")) is None


def test_attr_and_point():
    pair = machines()
    for first, second in product([0, 1, 7, 8, 23, 24, 31, 32, 100, 175, 176, 255], repeat=2):
        operands = basic("(", first, ",", second, ")")
        assert pair.ours.call("read_attr", b=first, c=second).a == pair.evaluate(basic("ATTR") + operands)
        point = pair.ours.call("read_point", c=first, b=second)
        assert (point.report or point.a) == pair.evaluate(basic("POINT") + operands)


@pytest.mark.parametrize("font", [15360, RANDOM_SHAPES + 5])
def test_screen_string(font):
    pair, found = machines(), set()
    pair.poke_word(sv.CHARS, font)
    for inverse in (0, 1):
        item = basic("INVERSE", inverse, ";") + call("inverse_item", a=inverse)
        pair.check(
            basic("PRINT") + call("print_begin") + item + string_item(bytes(range(32, 160))) + basic(";")
        )
    for row, column in [*product(range(9), range(32)), (0, 40), (24, 3), (33, 1), (255, 255)]:
        read = pair.ours.call("read_screen", b=row, c=column)
        text = bytes([read.a] * read.carry)
        assert text == pair.evaluate(basic("SCREEN$", "(", row, ",", column, ")"))
        found.add(text)
    assert len(found) == 97


@pytest.mark.parametrize("caps_lock", [0, sv.CAPS_LOCK])
def test_inkey(caps_lock):
    pair, keys, found = machines(), [key for half_row in HALF_ROWS for key in half_row], set()
    pair.poke(sv.FLAGS2, [caps_lock])
    for held in [(), *product(keys, [keys[0], keys[1], keys[-4], None])]:
        pair.rom.held = pair.ours.held = held
        read = pair.ours.call("read_inkey")
        text = bytes([read.a] * read.carry)
        assert text == pair.evaluate(basic("INKEY$")), held
        found.add(text)
    pair.rom.held = pair.ours.held = ()
    assert {b"", b"A", b"+", b"\r"} < found
