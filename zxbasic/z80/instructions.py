"""Every Z80 instruction, documented or not, with its bytes and its T-states.

The table is written as Zilog's manual writes it: a row stands for a family, with letters for the bits of the
opcode that choose a register, a condition or an operation.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

# What each value of a field's bits stands for. A dash is a value that the family does not have.
_FIELDS = {
    "R": "b c d e h l - a",
    "S": "b c d e h l - a",
    "P": "bc de hl sp",
    "Q": "bc de hl af",
    "C": "nz z nc c po pe p m",
    "J": "nz z nc c",
    "A": "add adc - sbc - - - -",
    "L": "- - sub - and xor or cp",
    "O": "rlc rrc rl rr sla sra sll srl",
    "B": "0 1 2 3 4 5 6 7",
    "T": "0 8 16 24 32 40 48 56",
}

# The columns are the instruction, its bytes, its T-states, and its T-states with IX or IY in place of HL.
# `n` is a byte, `nn` a word, and `e` an address that is stored as a distance. Of two times, the first is for
# an instruction that jumps or repeats. An X is a bit that the Z80 ignores.
_TABLE = """
ld R,S        | 01RRRSSS       | 4     | 8
ld R,n        | 00RRR110 n     | 7     | 11
ld R,(hl)     | 01RRR110       | 7     | 19
ld (hl),R     | 01110RRR       | 7     | 19
ld (hl),n     | 36 n           | 10    | 19
ld a,(bc)     | 0A             | 7     |
ld a,(de)     | 1A             | 7     |
ld a,(nn)     | 3A nn          | 13    |
ld (bc),a     | 02             | 7     |
ld (de),a     | 12             | 7     |
ld (nn),a     | 32 nn          | 13    |
ld i,a        | ED 47          | 9     |
ld r,a        | ED 4F          | 9     |
ld a,i        | ED 57          | 9     |
ld a,r        | ED 5F          | 9     |

ld P,nn       | 00PP0001 nn    | 10    | 14
ld hl,(nn)    | 2A nn          | 16    | 20
ld (nn),hl    | 22 nn          | 16    | 20
ld P,(nn)     | ED 01PP1011 nn | 20    |
ld (nn),P     | ED 01PP0011 nn | 20    |
ld sp,hl      | F9             | 6     | 10
push Q        | 11QQ0101       | 11    | 15
pop Q         | 11QQ0001       | 10    | 14

ex de,hl      | EB             | 4     |
ex af,af'     | 08             | 4     |
ex (sp),hl    | E3             | 19    | 23
exx           | D9             | 4     |
ldi           | ED A0          | 16    |
ldd           | ED A8          | 16    |
ldir          | ED B0          | 21/16 |
lddr          | ED B8          | 21/16 |
cpi           | ED A1          | 16    |
cpd           | ED A9          | 16    |
cpir          | ED B1          | 21/16 |
cpdr          | ED B9          | 21/16 |

A a,R         | 10AAARRR       | 4     | 8
A a,(hl)      | 10AAA110       | 7     | 19
A a,n         | 11AAA110 n     | 7     |
L R           | 10LLLRRR       | 4     | 8
L (hl)        | 10LLL110       | 7     | 19
L n           | 11LLL110 n     | 7     |
inc R         | 00RRR100       | 4     | 8
dec R         | 00RRR101       | 4     | 8
inc (hl)      | 34             | 11    | 23
dec (hl)      | 35             | 11    | 23
add hl,P      | 00PP1001       | 11    | 15
adc hl,P      | ED 01PP1010    | 15    |
sbc hl,P      | ED 01PP0010    | 15    |
inc P         | 00PP0011       | 6     | 10
dec P         | 00PP1011       | 6     | 10

daa           | 27             | 4     |
cpl           | 2F             | 4     |
neg           | ED 01XXX100    | 8     |
scf           | 37             | 4     |
ccf           | 3F             | 4     |
nop           | 00             | 4     |
halt          | 76             | 4     |
di            | F3             | 4     |
ei            | FB             | 4     |
im 0          | ED 01X0X110    | 8     |
im 1          | ED 01X10110    | 8     |
im 2          | ED 01X11110    | 8     |

rlca          | 07             | 4     |
rrca          | 0F             | 4     |
rla           | 17             | 4     |
rra           | 1F             | 4     |
rrd           | ED 67          | 18    |
rld           | ED 6F          | 18    |
O R           | CB 00OOORRR    | 8     |
O (hl)        | CB 00OOO110    | 15    | 23
O (hl),R      | CB 00OOORRR    |       | 23
bit B,R       | CB 01BBBRRR    | 8     |
bit B,(hl)    | CB 01BBB110    | 12    | 20
bit B,(hl)    | CB 01BBBXXX    |       | 20
res B,R       | CB 10BBBRRR    | 8     |
res B,(hl)    | CB 10BBB110    | 15    | 23
res B,(hl),R  | CB 10BBBRRR    |       | 23
set B,R       | CB 11BBBRRR    | 8     |
set B,(hl)    | CB 11BBB110    | 15    | 23
set B,(hl),R  | CB 11BBBRRR    |       | 23

jp nn         | C3 nn          | 10    |
jp C,nn       | 11CCC010 nn    | 10    |
jp (hl)       | E9             | 4     | 8
jr e          | 18 e           | 12    |
jr J,e        | 001JJ000 e     | 12/7  |
djnz e        | 10 e           | 13/8  |
call nn       | CD nn          | 17    |
call C,nn     | 11CCC100 nn    | 17/10 |
rst T         | 11TTT111       | 11    |
ret           | C9             | 10    |
ret C         | 11CCC000       | 11/5  |
reti          | ED 4D          | 14    |
retn          | ED 01XXX101    | 14    |

in a,(n)      | DB n           | 11    |
in R,(c)      | ED 01RRR000    | 12    |
in f,(c)      | ED 70          | 12    |
ini           | ED A2          | 16    |
ind           | ED AA          | 16    |
inir          | ED B2          | 21/16 |
indr          | ED BA          | 21/16 |
out (n),a     | D3 n           | 11    |
out (c),R     | ED 01RRR001    | 12    |
out (c),0     | ED 71          | 12    |
outi          | ED A3          | 16    |
outd          | ED AB          | 16    |
otir          | ED B3          | 21/16 |
otdr          | ED BB          | 21/16 |
"""

INDEX_PREFIXES = {"ix": 0xDD, "iy": 0xFD}
CONDITIONS = frozenset(_FIELDS["C"].split())


class Encoding(NamedTuple):
    """One instruction, such as `ld (ix+d),n`, and its bytes, such as `(0xDD, 0x36, "d", "n")`."""

    mnemonic: str
    operands: tuple[str, ...]
    layout: tuple[int | str, ...]
    t_states: tuple[int, ...]

    @property
    def size(self) -> int:
        return len(self.layout) + ("nn" in self.layout)

    @property
    def opcode(self) -> bytes:
        """The bytes that tell this instruction from the others."""
        return bytes(part for part in self.layout if isinstance(part, int))


def signed(value: int, bits: int) -> int:
    """The low bits of a value, read as a two's complement number."""
    half = 1 << bits - 1
    return (value + half) % (2 * half) - half


def _family(text: str, code: str) -> Iterator[tuple[str, str]]:
    """A row's instruction and bytes, with each value of its fields filled in."""
    if field := next(filter(str.isupper, text), None):
        words = _FIELDS[field].split()
        width = len(words).bit_length() - 1
        for value, word in enumerate(words):
            if word != "-":
                bits = f"{value:0{width}b}"
                yield from _family(text.replace(field, word), code.replace(field * width, bits))
    elif "X" in code:
        for bit in "01":
            yield from _family(text, code.replace("X", bit, 1))
    else:
        yield text, code


def _with_index(register: str, plain: Encoding) -> Encoding | None:
    """What the prefix for IX or IY makes of an instruction, if it makes any difference."""
    first, *rest = plain.layout
    if plain.mnemonic == "jp":
        changes = {"(hl)": f"({register})"}
    elif "(hl)" in plain.operands:  # then H and L keep their meanings
        changes, rest = {"(hl)": f"({register}+d)"}, ["d", *rest]
    else:
        changes = {"hl": register, "h": register + "h", "l": register + "l"}
    operands = tuple(changes.get(operand, operand) for operand in plain.operands)
    if operands == plain.operands:
        return None
    return plain._replace(operands=operands, layout=(INDEX_PREFIXES[register], first, *rest))


def _encodings() -> Iterator[Encoding]:
    for row in filter(None, _TABLE.splitlines()):
        text, code, times, indexed_time = (column.strip() for column in row.split("|"))
        for member, bits in _family(text, code):
            mnemonic, *operands = re.split("[ ,]", member)
            layout = tuple(
                part if part.islower() else int(part, 2 if len(part) == 8 else 16) for part in bits.split()
            )
            plain = Encoding(mnemonic, tuple(operands), layout, ())
            if times:
                yield plain._replace(t_states=tuple(map(int, times.split("/"))))
            for register in INDEX_PREFIXES:
                if indexed_time and (indexed := _with_index(register, plain)):
                    yield indexed._replace(t_states=(int(indexed_time),))


BY_OPCODE: dict[bytes, Encoding] = {}
"""Every instruction, by its `opcode`."""

BY_TEXT: dict[tuple[str, tuple[str, ...]], Encoding] = {}
"""The usual encoding of each mnemonic and its operands. Where there are several, it is the table's first."""

for _encoding in _encodings():
    BY_OPCODE.setdefault(_encoding.opcode, _encoding)
    BY_TEXT.setdefault((_encoding.mnemonic, _encoding.operands), _encoding)

MNEMONICS = frozenset(mnemonic for mnemonic, _ in BY_TEXT)
