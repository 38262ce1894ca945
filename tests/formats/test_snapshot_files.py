"""The three snapshot formats as they are written, read by zxbasic, by SkoolKit and by Fuse."""

import shutil
import subprocess
from random import Random

import pytest
import skoolkit.snapshot

from zxbasic import FileError, formats
from zxbasic.formats.conversion import SNAPSHOT_WRITERS, snapshot_bytes
from zxbasic.formats.snapshot import RAM_SIZE, REGISTERS, Equipment, Snapshot, SoundRegisters


def random_snapshot(seed):
    """Its RAM has runs of every length, and many of the byte ED, which a Z80 file uses to mark a run."""
    random = Random(seed)
    lengths = (1, 1, 1, 2, 4, 5, 6, 255, 256, 257)
    runs = (
        bytes([random.choice((0xED, 0, random.randrange(256)))]) * random.choice(lengths) for _ in range(999)
    )
    registers = {name: random.randrange(0x5000, 0x10000) for name in REGISTERS}
    registers |= {"i": random.randrange(256), "r": random.randrange(256), "iff": seed & 1, "im": seed % 3}
    ram = bytearray(b"".join(runs).ljust(RAM_SIZE)[:RAM_SIZE])
    pushed = registers["sp"] - 2 - 0x4000  # an SNA file puts the program counter here
    ram[pushed : pushed + 2] = registers["pc"].to_bytes(2, "little")
    return Snapshot(bytes(ram), registers, random.randrange(8), random.randrange(69888))


def written(snapshot, path):
    path.write_bytes(snapshot_bytes(snapshot, path))
    return path


@pytest.mark.parametrize("ending", SNAPSHOT_WRITERS)
@pytest.mark.parametrize("seed", range(6))
def test_it_reads_back(tmp_path, ending, seed):
    snapshot = random_snapshot(seed)
    read = formats.read(written(snapshot, tmp_path / f"a{ending}"))
    assert (read[:3], read.t_states) == (snapshot[:3], None if ending == ".sna" else snapshot.t_states)


@pytest.mark.parametrize("ending", [".z80", ".szx"])
@pytest.mark.parametrize("seed", range(4))
def test_skoolkit_reads_it(tmp_path, ending, seed):
    snapshot = random_snapshot(seed)
    read = skoolkit.snapshot.Snapshot.get(str(written(snapshot, tmp_path / f"a{ending}")))
    read.af, read.af2, read.iff = read.a << 8 | read.f, read.a2 << 8 | read.f2, read.iff1
    registers = {name: getattr(read, name) for name in REGISTERS}
    assert (bytes(read.ram()), registers, read.border, read.tstates) == snapshot[:4]


@pytest.mark.skipif(not shutil.which("snapconv"), reason="needs Fuse's utilities")
@pytest.mark.parametrize("ending", SNAPSHOT_WRITERS)
@pytest.mark.parametrize("other", SNAPSHOT_WRITERS)
def test_fuse_converts_it(tmp_path, ending, other):
    snapshot, converted = random_snapshot(7), tmp_path / f"b{other}"
    subprocess.run(["snapconv", written(snapshot, tmp_path / f"a{ending}"), converted], check=True)
    read = formats.read(converted)
    assert read[:3] == snapshot[:3]
    assert read.t_states == snapshot.t_states or ".sna" in (ending, other)  # which has no time


def test_an_unknown_ending_is_refused():
    with pytest.raises(FileError, match=r"game\.tap: .* must end in \.z80, \.szx or \.sna"):
        snapshot_bytes(random_snapshot(0), "game.tap")


def test_an_sna_needs_its_stack_in_ram():
    snapshot = random_snapshot(0)
    snapshot.registers["sp"] = 0x4001
    with pytest.raises(FileError, match=r"game\.sna: .* use \.z80 or \.szx"):
        snapshot_bytes(snapshot, "game.sna")


@pytest.mark.skipif(not shutil.which("snapconv"), reason="needs Fuse's utilities")
@pytest.mark.parametrize(("ending", "other"), [(".z80", ".szx"), (".szx", ".z80")])
@pytest.mark.parametrize(
    "equipment",
    [
        Equipment("16K", joystick="cursor"),
        Equipment("48K", has_issue_2_keyboard=True, joystick="Kempston"),
        Equipment("48K", joystick="Sinclair 1", interface="Interface 1"),
        Equipment("48K", joystick="Sinclair 2", has_fuller_box=True),
    ],
)
def test_fuse_finds_the_same_equipment(tmp_path, ending, other, equipment):
    sound, converted = SoundRegisters(bytes(range(16)), 3), tmp_path / f"b{other}"
    snapshot = random_snapshot(7)._replace(equipment=equipment, sound=sound)
    subprocess.run(["snapconv", written(snapshot, tmp_path / f"a{ending}"), converted], check=True)
    read = formats.read(converted)
    assert (read.equipment, read.sound) == (equipment, sound)
