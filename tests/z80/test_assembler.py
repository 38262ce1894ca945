"""Labels, blocks, names from outside, the shortest jump, and the place and cause of each mistake."""

import random
import subprocess
import sys

import pytest

from zxbasic.errors import Span, refusal
from zxbasic.z80.assembler import MOST_ROWS, AsmBlock, assemble, measure, rows_of
from zxbasic.z80.disassembler import decode
from zxbasic.z80.lexer import pieces_of


def read_binary(name, beside):
    if (name, beside) != ("ship.bin", "a.asm"):
        raise refusal(name, "there is no such file")
    return b"\x01\x02\x03"


def assembled(text, names=None):
    return assemble([AsmBlock(rows_of(text, "a.asm"), 0x8000)], names, read_binary)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("in f,(c)\nin (c)\nout (c),0\nsll (iy-1),a\nres 1,(ix+2),h", "ed70 ed70 ed71 fdcbff37 ddcb028c"),
        ("db 0b101, 6^3, 2*-3+1, 1==1, 7%10, ~$80, 0&&1/0", "05 05 fb ff 07 7f 00"),
        ("dw x\nx equ y+1\ny equ z1*2\nz1: nop", "0500 00"),
        ("one:\n.x jr .x\nk equ 1\n jr .x\ntwo:\n.x jr one.x", "18fe 18fc 18fa"),
        ("Loop: nop\nloop: dw Loop,loop\nDone: dw DONE", "00 0080 0180 0580"),
        ("call CHAN_OPEN\nld a,(LAST_K)", "cd0116 3a085c"),
        ("call CLS\nCLS: ret", "cd0380 c9"),
        ("sub: call sub", "cd0080"),
        ("org there\nds count,7\ndw $\nthere equ $9000\ncount equ two-one\none db 1\ntwo", "07 0190 01"),
        ('incbin "ship.bin"\ndw $', "010203 0380"),
        ("\tnop\r\n\r\n\tret ; é\r\n", "00 c9"),
        ("org 65535\nret\nafter:", "c9"),
        ("x jmp x\njmp nc,x\njmp pe,x\njmp 0\njmp (hl)", "18fe 30fc ea0080 c30000 e9"),
    ],
)
def test_bytes(text, code):
    result = assembled(text)
    assert (result.diagnostics, result.blocks[0].data) == ([], bytes.fromhex(code))


@pytest.mark.parametrize(
    ("text", "row", "column", "cause"),
    [
        (" jr $+130", 1, 5, "JR is out of range by 1 byte"),
        ("x ds 130\n djnz x", 2, 7, "DJNZ is out of range by 4 bytes"),
        (" ld hl,de", 1, 5, "there is no LD with the operands hl,de"),
        (" ld ixh,(ix+1)", 1, 5, "there is no LD with the operands ixh,(ix+1)"),
        (" jp (50000)", 1, 5, "there is no JP with the operands (50000)"),
        (" push", 1, 2, "PUSH needs an operand"),
        (" lod a,1", 1, 2, "there is no instruction lod"),
        ("lod a,1", 1, 1, "there is no instruction lod"),
        ("x lod a,1\n jp x", 1, 3, "there is no instruction lod"),
        (" rett", 1, 2, "there is no instruction rett"),
        (" ld a,256", 1, 7, "256 does not fit in a byte"),
        (" db 1,-300", 1, 7, "-300 does not fit in a byte"),
        ("x ld b,(x)", 1, 9, "32768 does not fit in a byte"),
        (" inc (ix+128)", 1, 9, "a displacement goes from -128 to 127, and this is 128"),
        (" im 3", 1, 5, "IM takes only 0, 1, 2 here, not 3"),
        (" dw 65536", 1, 5, "65536 is more than 65535"),
        (" dw 12g", 1, 5, "12g is not a number"),
        (" dw 1/0", 1, 6, "this divides by zero"),
        (" dw (1", 1, 5, "this bracket is not closed"),
        (" dw 1+", 1, 6, "a value is missing after +"),
        (" dw 1 2", 1, 7, "expected an operator or a comma, not 2"),
        (" db 1,", 1, 6, "an operand is missing beside this comma"),
        (' db "ab', 1, 5, "this string is not closed"),
        (' db "é"', 1, 5, "é is not an ASCII character"),
        (" ld a,(hl+1)", 1, 8, "hl is a register, and cannot be part of a value"),
        ("hl: nop", 1, 1, "the register hl cannot be a label"),
        (" jr 1+nowhere", 1, 7, "the label nowhere is not defined"),
        ("x nop\nx nop", 2, 1, "the label x is already defined, at a.asm:1"),
        ("w equ x\nx equ y\ny equ x\n db w", 2, 3, "the EQU of x is circular: it depends on its own value"),
        ("x equ 1 1\n db x", 1, 9, "expected an operator or a comma, not 1"),
        (" equ 1", 1, 2, "EQU needs a label before it"),
        (" org 1,2", 1, 8, "ORG has too many operands"),
        ("x ds y-x+1\ny", 1, 3, "this depends on an address that it moves, so it has no one value"),
        (" org 65535\n ld a,1\n nop", 2, 2, "this ends at 65536, which is past 65535"),
        (" dw 1\n org $-1\n nop", 3, 2, "this overlaps a.asm:1, at address 32769"),
        (' incbin "x"', 1, 9, "x: there is no such file"),
        ("two macro n\n db n\n endm", 1, 5, "this assembler has no macros"),
        (" dw " + "(" * 500, 1, 5, "an expression may have 100 operators and brackets"),
        (" db " + "1," * 5000, 1, 1, "a row may have 4,000 characters"),
        ("\n" * MOST_ROWS, MOST_ROWS + 1, 1, "there are more than 200,000 rows of assembly"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_mistakes(text, row, column, cause):
    assert [(*error.span[:3], error.message) for error in assembled(text).errors] == [
        ("a.asm", row, column, cause)
    ]


def test_all_mistakes_are_reported_in_order():
    errors = assembled(" ld a,300\n jp x\n ld q\n db 300,y,400").errors
    assert [error.span[1:3] for error in errors] == [(1, 7), (2, 5), (3, 5), (4, 5), (4, 9), (4, 11)]


def test_a_minus_that_covers_a_sum_gets_a_warning():
    result = assembled(" db -1+2\n db -(1+2),-1*2,0-1+2")
    assert result.blocks[0].data.hex() == "fdfdfe01"
    assert [(found.severity, *found.span[1:3]) for found in result.diagnostics] == [("warning", 1, 5)]


def test_blocks_share_labels_and_say_where_they_are():
    first = rows_of("main call far\n db 0", "game.bas", 10)
    second = rows_of("far: jp main", "far.asm")
    result = assemble([AsmBlock(first, 60000), AsmBlock(second), AsmBlock(rows_of(" org 9\n end far", "x"))])
    assert [(block.address, block.data.hex(), block.has_org, block.entry) for block in result.blocks] == [
        (60000, "cd64ea00", False, None),
        (60004, "c360ea", False, None),
        (9, "", True, 60004),
    ]
    far = result.labels["far"]
    assert (far.value, far.definition) == (60004, Span("far.asm", 1, 1, 1, 4))
    assert far.uses == [Span("game.bas", 10, 11, 10, 14), Span("x", 2, 6, 2, 9)]
    assert result.rows == {60000: first[0], 60004: second[0]}


@pytest.mark.parametrize("kind", [dict, lambda names: names.get])
def test_names_from_outside_come_between_labels_and_the_predefined(kind):
    result = assembled("own db own-$,lives,SEED", kind({"own": 9, "lives": -3, "SEED": 4}))
    assert result.blocks[0].data.hex() == "00fd04"
    assert list(result.outside_uses) == ["lives", "SEED"]


def test_a_size_is_known_before_the_address_or_the_outside_names():
    (block,) = measure(
        [AsmBlock(rows_of('x ld hl,later\n incbin "ship.bin"\n jmp x', "a.asm"))], {}, read_binary
    )
    assert block.size == 8


@pytest.mark.parametrize("seed", range(5))
def test_each_shortest_jump_arrives_and_is_long_only_if_it_must_be(seed):
    rng = random.Random(seed)
    targets = [min(299, max(0, row + rng.randint(-45, 45))) for row in range(300)]
    result = assembled("\n".join(f"x{n} jmp z,x{to}\n ds {rng.randrange(4)}" for n, to in enumerate(targets)))
    assert result.diagnostics == []
    data = result.blocks[0].data
    for row, target in enumerate(targets):
        address = result.labels[f"x{row}"].value
        jump = decode(data[address - 0x8000 :], address)
        assert jump.target == result.labels[f"x{target}"].value
        assert jump.text.startswith("jr") == (-126 <= jump.target - address <= 129 + (len(jump.data) == 3))


def test_a_long_chain_of_constants():
    text = "\n".join(f"k{n} equ k{n + 1}+1" for n in range(3000))
    assert assembled(text + "\nk3000 equ 0").labels["k0"].value == 3000


def test_any_text_gives_bytes_or_mistakes():
    rng = random.Random(1)
    words = (
        """ld jp jmp bit in db ds dw org equ end incbin x .y a c hl ix ( ( ) ) , , : + - $ % 1 300 ' "z" é"""
    )
    for _ in range(1500):
        rows = [" ".join(rng.choices(words.split(), k=rng.randrange(7))) for _ in range(4)]
        for error in assembled("\n".join(rows)).errors:
            assert 1 <= error.span.column <= len(rows[error.span.row - 1])


def test_the_pieces_of_a_row():
    assert [tuple(piece) for piece in pieces_of('go: LD c,low x+"a" ;hi')] == [
        ("label", "go", 1),
        ("punctuation", ":", 3),
        ("mnemonic", "LD", 5),
        ("register", "c", 8),
        ("punctuation", ",", 9),
        ("operator", "low", 10),
        ("name", "x", 14),
        ("operator", "+", 15),
        ("string", '"a"', 16),
        ("comment", ";hi", 20),
    ]


def test_the_package_needs_nothing_from_skoolkit():
    script = (
        "import sys, zxbasic.z80.assembler, zxbasic.z80.disassembler; sys.exit('skoolkit' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
