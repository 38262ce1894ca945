"""Generated instructions, expressions and programs assemble to the bytes that pasmo makes."""

import random
import re
import shutil
import subprocess

import pytest

from zxbasic.z80.assembler import AsmBlock, assemble, rows_of
from zxbasic.z80.instructions import BY_TEXT

pytestmark = pytest.mark.skipif(not shutil.which("pasmo"), reason="pasmo is not installed")


@pytest.fixture
def compare(tmp_path):
    def compare(rows):
        text = "\n".join(rows) + "\n"
        (tmp_path / "a.asm").write_text(text, "utf-8")
        pasmo = subprocess.run(["pasmo", "a.asm", "a.bin"], cwd=tmp_path, capture_output=True, text=True)
        assert pasmo.returncode == 0, pasmo.stderr
        result = assemble([AsmBlock(rows_of(text, "a.asm"))])
        assert result.errors == []
        assert result.blocks[0].data == (tmp_path / "a.bin").read_bytes()

    return compare


def number(rng, value):
    spellings = "{0} {0}d ${0:x} #{0:X} 0x{0:x} 0{0:X}h %{0:b} {0:b}b {0:o}q".split()
    return rng.choice(spellings).format(value)


def is_known_to_pasmo(mnemonic, operands):
    copies_to_register = mnemonic != "ld" and len(operands) > 1 and operands[-2].endswith("+d)")
    return not copies_to_register and operands not in (("f", "(c)"), ("(c)", "0"))


@pytest.mark.parametrize("seed", range(3))
def test_every_instruction(compare, seed):
    rng = random.Random(seed)
    values = {
        "n": lambda: number(rng, rng.randrange(256)),
        "nn": lambda: number(rng, rng.randrange(65536)),
        "+d": lambda: f"{rng.randint(-128, 127):+}",
        "e": lambda: f"${rng.randint(-126, 129):+}",
    }
    rows = [" org 40000"]
    for (mnemonic, operands), encoding in BY_TEXT.items():
        if is_known_to_pasmo(mnemonic, operands):
            blanks = r"\be\b" if "e" in encoding.layout else r"\bnn?\b|\+d"
            row = re.sub(blanks, lambda blank: values[blank[0]](), f" {mnemonic} {','.join(operands)}")
            rows.append(rng.choice([str.upper, str])(row))
    assert len(rows) == 1 + 696 + 102  # the documented instructions, and those with SLL or half of IX or IY
    compare(rows)


def expression(rng, depth):
    """Operators meet without brackets, but one of a single operand comes only first, as pasmo requires."""

    def operand():
        if depth and rng.random() < 0.3:
            return f"({expression(rng, depth - 1)})"
        plain = [number(rng, rng.randrange(rng.choice([4, 300, 65536]))) for _ in range(6)]
        return rng.choice([*plain, "$", "'a'", '"\\n"', "early", "late"])

    signs = "+ - + - * * & and | or xor = != < > <= >= eq ne lt le gt ge && || / % mod << >> shl shr".split()
    text = rng.choice(["", "", "", "-", "+", "~", "!", "not ", "high ", "low "]) + operand()
    for sign in rng.choices(signs, k=rng.randrange(5)):
        text += f" {sign} {rng.randint(1, 15) if sign in signs[-7:] else operand()}"
    return text


@pytest.mark.parametrize("seed", range(3))
def test_expressions(compare, seed):
    rng = random.Random(seed)
    compare([" org 30000", "early equ 77", *(f" dw {expression(rng, 2)}" for _ in range(700)), "late:"])


def test_a_program_with_every_directive(compare):
    compare(
        r"""
width   equ 32
        ORG 50000
start:  ld hl,text      ; a comment, with "quotes
.next   ld a,(hl)
        cp ';'
        and (1|2)
        ld b,(2)*(3)
        ld (ix),-1
        ex af,af'       ; isn't a string
        djnz .next
        ld bc,size
  inner jp (iy)
text    defm "a;b\"\x41\101\n", 'it''s\', "a"+128, ""
        db 1,-1,low text,high text
        dw start,$,'x'
        ds 3
        defs width/8,255
size    equ $-text
        org $+5
        rst width+8
        end start
        this is not read
        """.split("\n")
    )
