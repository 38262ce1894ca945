"""Sound recordings of tapes, read and written; and other people's tools as the judges of both."""

import shutil
import subprocess

import numpy as np
import pytest
from skoolkit import tap2sna

from tests.formats.signals import BLOCKS, GREETING, generalised, program, sound, turbo, tzx, wav
from zxbasic.errors import FileError
from zxbasic.formats import convert, files, list_program, read, read_bytes, tap_bytes
from zxbasic.formats.salvage import program_to_list

CLEAN = sound(BLOCKS)
TIME = np.arange(len(CLEAN)) / 44100
HISS = np.random.default_rng(1).normal(size=len(CLEAN))

needs_fuse = pytest.mark.skipif(not shutil.which("tape2wav"), reason="needs Fuse's utilities")


def dull(samples):
    """Through two poles at 900 Hz."""
    hertz = np.fft.rfftfreq(1 << 19, 1 / 44100)
    return np.fft.irfft(np.fft.rfft(samples, 1 << 19) / (1 + 1j * hertz / 900) ** 2)[: len(samples)]


RECORDINGS = {
    "8 bits": lambda: wav(CLEAN, bits=8),
    "24 bits, extensible": lambda: wav(CLEAN, bits=24, extensible=True),
    "32 bits": lambda: wav(CLEAN / 2, bits=32),
    "floating point": lambda: wav(CLEAN, bits=32, floats=True),
    "8 kHz": lambda: wav(sound(BLOCKS, 8000), 8000),
    "11 kHz": lambda: wav(sound(BLOCKS, 11025), 11025),
    "96 kHz": lambda: wav(sound(BLOCKS, 96000), 96000),
    "inverted": lambda: wav(-CLEAN),
    "quiet, off centre": lambda: wav(CLEAN / 1000 + 0.2),
    "hissy": lambda: wav((CLEAN + HISS / 2) / 4),
    "humming": lambda: wav((CLEAN + 4 * np.sin(2 * np.pi * 50 * TIME)) / 5),
    "dull": lambda: wav(dull(CLEAN)),
    "thin": lambda: wav((CLEAN - dull(CLEAN)) / 2),
    "slow": lambda: wav(sound(BLOCKS, speed=0.85)),
    "fast": lambda: wav(sound(BLOCKS, speed=1.15)),
    "stereo, out of phase": lambda: wav(np.c_[CLEAN, -CLEAN], bits=24),
    "stereo, one channel only noise": lambda: wav(np.c_[HISS / 4, CLEAN / 50]),
    "never finished": lambda: (data := wav(CLEAN))[:52] + bytes(4) + data[56:-1],
}


@pytest.mark.parametrize("name", RECORDINGS)
def test_recordings_give_their_blocks_exactly(name):
    assert read_bytes(RECORDINGS[name](), "x")[:2] == (BLOCKS, [])


def test_a_block_is_taken_from_the_channel_in_which_it_is_whole():
    left, right = CLEAN.copy(), CLEAN.copy()
    left[24000:25000] = 9 * HISS[:1000]
    right[-30000:-29000] = 9 * HISS[:1000]
    assert read_bytes(wav(np.c_[left, right] / 20), "x")[:2] == (BLOCKS, [])


def test_a_recording_may_be_larger_than_other_files(tmp_path, monkeypatch):
    (path := tmp_path / "side.wav").write_bytes(wav(CLEAN))
    monkeypatch.setattr(files, "LARGEST_FILE", 10_000)
    assert read(path).blocks == BLOCKS
    with open(path, "r+b") as stream:
        stream.truncate(files.LARGEST_RECORDING + 1)
    with pytest.raises(FileError, match="limit of 2,048 MB"):
        read(path)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (wav(HISS / 4), "no Spectrum tape signal"),
        (wav(np.zeros(9)), "no Spectrum tape signal"),
        (wav(CLEAN)[:30], "cut short"),
        (wav(CLEAN[:9]).replace(b"\1\0\1\0", b"\2\0\1\0", 1), "compressed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(data, message):
    with pytest.raises(FileError, match=message):
        read_bytes(data, "x")


@pytest.mark.parametrize("gap", [900, 950, 1000, 1050])
def test_the_lines_on_both_sides_of_a_gap_are_saved(gap):
    lines = [f'{number:4} PRINT "this is line {number}"' for number in range(10, 210, 10)]
    samples = sound(program(b"long", "\n".join(lines)))
    samples[120_000 : 120_000 + gap] = 0
    with pytest.raises(FileError, match=r'data of program "long"\) is damaged: .* at 0:01 in the recording'):
        read_bytes(wav(samples), "x")
    listing, is_whole = program_to_list(read_bytes(wav(samples), "x", allow_damage=True), "x")
    assert not is_whole
    assert len(set(lines) & set(list_program(listing.program).splitlines())) >= 18


@pytest.fixture
def tap(tmp_path):
    (tmp_path / "in.tap").write_bytes(tap_bytes(BLOCKS))
    return tmp_path / "in.tap"


@pytest.mark.parametrize("ending", [".tzx", ".wav"])
def test_what_is_written_reads_back(tap, ending):
    assert convert([tap], tap.with_suffix(ending)) == []
    assert read(tap.with_suffix(ending))[:2] == (BLOCKS, [])


def test_slowing_a_turbo_block_gets_a_warning(tap):
    tap.write_bytes(tzx(turbo(GREETING[0]), turbo(GREETING[1], zero=400)))
    (warning,) = convert([tap], tap.with_suffix(".wav"))
    assert "turbo blocks were slowed" in warning


def run(*command):
    subprocess.run(command, check=True, capture_output=True)


@needs_fuse
@pytest.mark.parametrize("rate", ["11025", "44100"])
def test_fuses_sound_is_read(tap, rate):
    run("tape2wav", "-r", rate, tap, tap.with_suffix(".wav"))
    assert read(tap.with_suffix(".wav"))[:2] == (BLOCKS, [])


@needs_fuse
def test_fuse_hears_the_same_in_generalised_blocks(tmp_path):
    (tmp_path / "in.tzx").write_bytes(tzx(*map(generalised, GREETING)))
    run("tapeconv", tmp_path / "in.tzx", tmp_path / "out.csw")
    assert read(tmp_path / "out.csw")[:2] == read(tmp_path / "in.tzx")[:2] == (GREETING, [])


@needs_fuse
@pytest.mark.parametrize("ending", [".tzx", ".wav"])
def test_fuse_reads_what_is_written(tap, ending):
    convert([tap], tap.with_suffix(ending))
    if ending == ".wav":
        run("audio2tape", tap.with_suffix(".wav"), tap.with_suffix(".tzx"))
    run("tapeconv", tap.with_suffix(".tzx"), tap.with_name("back.tap"))
    assert tap.with_name("back.tap").read_bytes() == tap.read_bytes()


@needs_fuse
def test_the_roms_own_loader_reads_our_sound(tmp_path):
    """Fuse turns the samples into a direct recording, which SkoolKit plays to the ROM edge by edge."""
    blocks = program(b"loader", '10 LOAD ""CODE', 10) + BLOCKS[2:]
    (tmp_path / "in.tap").write_bytes(tap_bytes(blocks))
    convert([tmp_path / "in.tap"], tmp_path / "out.wav")
    run("tapeconv", tmp_path / "out.wav", tmp_path / "direct.tzx")
    tap2sna.main(["-c", "fast-load=0", "--start", "0x1303", f"{tmp_path}/direct.tzx", f"{tmp_path}/end.z80"])
    memory = bytes(16384) + read(tmp_path / "end.z80").ram
    assert memory[40000:].startswith(blocks[3][1:-1])
    assert memory[23610] == 255  # report 0
