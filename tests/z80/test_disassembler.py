"""Any bytes come back from their disassembly, and each instruction does what SkoolKit's Z80 does."""

import random

import pytest
from skoolkit.simulator import Simulator
from skoolkit.simutils import PC, SP, A, B, C, D, F, H, IXh, IYl, L, T

from zxbasic.z80.assembler import AsmBlock, assemble, rows_of
from zxbasic.z80.disassembler import decode, disassemble, source_of
from zxbasic.z80.names import NAMES_BY_ADDRESS

PREFIXES = ["", "cb", "ed", "dd", "fd", "ddcb85", "fdcb05"]
OPCODES = [bytes.fromhex(prefix) + bytes([last]) for prefix in PREFIXES for last in range(256)]


def reassembled(data, address, names=None):
    result = assemble([AsmBlock(rows_of("\n".join(source_of(data, address, names)), "a.asm"))])
    assert result.diagnostics == []
    return result.blocks[0].data


def test_every_opcode_comes_back_whole_or_cut_off():
    for opcode in OPCODES:
        for data in (opcode, opcode + b"\x80", opcode + b"\x7f\xff"):
            assert reassembled(data, 40000) == data


@pytest.mark.parametrize("address", [0, 23000, 65536 - 4000])
def test_random_bytes_come_back(address):
    rng = random.Random(address)
    data = bytes(rng.choices([*range(256), *b"\xdd\xfd\xed\xcb\x18" * 10], k=4000))
    names = NAMES_BY_ADDRESS | {at: f"at{at}" for at in range(address, address + 4000, 3)}
    assert reassembled(data, address) == reassembled(data, address, names) == data


def test_lengths_times_and_targets_are_the_simulators():
    simulator = Simulator([0] * 65536)
    for opcode in OPCODES:
        data = opcode + b"\x20\x90\x00"
        instruction = decode(data, 40000)
        times, reached = set(), set()
        simulator.memory[59998:60000] = [0, 0]
        for flags, b, c in ((0, 0, 1), (255, 1, 1), (0, 2, 2)):
            for register, value in {
                A: 7,
                F: flags,
                B: b,
                C: c,
                D: 190,
                H: 200,
                L: 0,
                SP: 60000,
                T: 0,
            }.items():
                simulator.registers[register] = value
            simulator.registers[IXh : IYl + 1] = [0] * 4
            simulator.memory[40000 : 40000 + len(data)] = data
            simulator.memory[51200], simulator.memory[60000:60002] = 0, [0, 0]
            simulator.run(40000)
            times.add(simulator.registers[T])
            reached.add(simulator.registers[PC])
        assert sorted(times, reverse=True) == list(instruction.t_states), instruction
        following = 40000 + len(instruction.data)
        expected = {following} if instruction.falls_through else set()
        if instruction.transfer == "call":  # it goes on from the address that it has stacked
            reached.add(int.from_bytes(bytes(simulator.memory[59998:60000]), "little"))
        if instruction.target is not None:
            expected.add(instruction.target)
        elif instruction.transfer:
            expected.add(51200 if instruction.text == "jp (hl)" else 0)
        elif len(times) == 2:
            expected.add(40000)
        assert reached == ({40000} if instruction.text == "halt" else expected), instruction


def test_the_text_and_the_names():
    data = bytes.fromhex("cd0116 3a085c 011000 ddcbfe00 ed70 ed71 ed6b0040 dd00 fd36")
    assert [instruction.text for instruction in disassemble(data, 40000, NAMES_BY_ADDRESS)] == [
        "call CHAN_OPEN",
        "ld a,(LAST_K)",
        "ld bc,$0010",
        "rlc (ix-2),b",
        "in f,(c)",
        "out (c),0",
        "defb $ED,$6B,$00,$40 ; ld hl,($4000)",
        "defb $DD",
        "nop",
        "defb $FD,$36",
    ]
