"""The page's Z80, under Node, against SkoolKit's: the same registers, memory, OUTs and T-states."""

import json
import random
import re
import subprocess
from pathlib import Path

import pytest

from zxbasic.frontends.web import pages
from zxbasic.machine.clock import FRAME
from zxbasic.machine.memory import RAM, SIZE, genuine_rom
from zxbasic.runtime.usr.z80 import REGISTER_FILE, Z80

PREFIXES = ("", "cb", "ed", "dd", "fd", "ddcb", "fdcb")
HALT = b"\x76"
# The two differ in two undocumented flags of INIR and its like, until the last pass puts them right.
BLOCK_INPUT_AND_OUTPUT = (b"\xed\xb2", b"\xed\xb3", b"\xed\xba", b"\xed\xbb")


@pytest.fixture(scope="module")
def compare(z80, tmp_path_factory):
    scripts = [*((z80 / name).read_text() for name in pages.Z80_FILES), pages.read_source("z80.js")]
    joined = tmp_path_factory.mktemp("z80") / "joined.mjs"
    joined.write_text(re.sub("(?m)^import .*$", "", "\n".join(scripts)))

    def compare(memory, cases):
        command = ["node", Path(__file__).with_name("run_z80.mjs"), joined]
        given = json.dumps({"memory": memory.hex(), "cases": cases})
        done = subprocess.run(command, input=given, capture_output=True, text=True, check=True)
        reference = Z80(bytearray(memory), lambda port: port * 7 + (port >> 8) & 255)
        for case, result in zip(cases, json.loads(done.stdout), strict=True):
            reference.memory[:] = poked(memory, case["pokes"])
            for index, value in enumerate(case["registers"]):
                reference.registers[index] = value
            reference.outputs.clear()
            reference.explore(case["until"])
            assert named(result["registers"]) == named(reference.registers), case
            assert result["outputs"] == [number for output in reference.outputs for number in output], case
            assert reference.memory == poked(memory, case["pokes"] + result["changes"]), case

    return compare


def poked(memory, pokes):
    memory = bytearray(memory)
    for address, value in pokes:
        memory[address] = value
    return memory


def named(registers):
    return dict(zip(REGISTER_FILE, registers, strict=True))


def case_of(code, chance):
    """Any registers, at any time in the frame, and often just before the interrupt."""
    registers = {name: chance.choice([chance.randrange(256)] * 2 + [0, 127, 255]) for name in REGISTER_FILE}
    registers |= {name: chance.randrange(SIZE) for name in ("sp", "pc", "memptr")}
    registers |= {"iff": chance.randrange(2), "im": chance.randrange(3), "halted": 0, "unused": 0}
    moment = chance.choice([chance.randrange(FRAME)] * 2 + [FRAME - chance.randrange(20)])
    registers["time"] = chance.choice([0, 70_000]) * FRAME + moment  # the second is past 32 bits
    if code in BLOCK_INPUT_AND_OUTPUT:
        registers["b"] = 1
    return {
        "pokes": [[registers["pc"] + offset & 0xFFFF, byte] for offset, byte in enumerate(code)],
        "registers": list(registers.values()),
        "until": registers["time"] + (9 if code == HALT else 1),
    }


def test_every_instruction(compare):
    chance, cases = random.Random(1), []
    for prefix in map(bytes.fromhex, PREFIXES):
        for opcode in [*range(256)] * 8:
            displacement = chance.randbytes(len(prefix) // 2)
            if prefix or opcode != 0xED:  # which is tried as a prefix
                cases.append(case_of(prefix + displacement + bytes([opcode]), chance))
    compare(chance.randbytes(SIZE), cases)


def test_the_rom_starts_up(compare):
    registers = [0] * len(REGISTER_FILE)
    compare(genuine_rom() + bytes(SIZE - RAM), [{"pokes": [], "registers": registers, "until": 120 * FRAME}])
