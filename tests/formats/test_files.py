"""Tapes, snapshots, screens and zips, whole and damaged."""

import io
import struct
import zipfile
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from skoolkit.snapshot import write_snapshot

from tests.formats.signals import standard, tzx
from zxbasic.errors import FileError, ZXBasicError
from zxbasic.formats import Screen, program_blocks, program_of, read, read_bytes, read_listing, tap_bytes
from zxbasic.formats.files import LARGEST_FILE
from zxbasic.formats.tape import Header, data_block

PROGRAM, VARIABLES = b"\0\n\2\0\xfb\r", b"a\0\0\1\0\0"
BLOCKS = program_blocks(b"demo", PROGRAM, VARIABLES, 10)
CODE_BLOCKS = [Header(3, b"code", 2, 30000, 32768).block(), data_block(b"\1\2")]
TAP = tap_bytes(BLOCKS + CODE_BLOCKS)
PAIRS = {"bc": 0x0102, "de": 0x0304, "hl": 0x0506, "ix": 0x0708, "iy": 0x5C3A, "sp": 0xFF00, "pc": 0x1234}
REGISTERS = PAIRS | {"af": 0x1112, "af2": 0x1314, "bc2": 0x1516, "de2": 0x1718, "hl2": 0x191A}
REGISTERS |= {"i": 0x3F, "r": 0x85, "iff": 1, "im": 1}


def make_ram():
    memory = bytearray(0x10000)
    memory[23755:23768] = PROGRAM + VARIABLES + b"\x80"
    for address, value in ((23635, 23755), (23627, 23761), (23641, 23768), (0xFEFE, PAIRS["pc"])):
        struct.pack_into("<H", memory, address, value)
    memory[40000:40003] = b"\xed\xed\xed"
    return bytes(memory[0x4000:])


RAM = make_ram()


def fields(layout, names, **changed):
    return struct.pack(layout, *((REGISTERS | changed)[name] for name in names.split()))


SNA = fields("<B9HBB2HB", "i hl2 de2 bc2 af2 hl de bc iy ix iff r af sp im", iff=4, sp=0xFEFE) + b"\2" + RAM
Z80_VERSION_1 = (
    fields("<5HBB", "af bc hl pc sp i r", af=0x1211)
    + b"\5"
    + fields("<7H3B", "de bc2 de2 hl2 af2 iy ix iff iff im", af2=0x1413)
    + RAM
)


TZX = tzx(b"\x30\2hi", standard(BLOCKS[0]), b"\x20\0\0", b"\x11" + bytes(15) + b"\x0e\0\0" + BLOCKS[1])


def plus3(data):
    header = (b"PLUS3DOS\x1a\1\0" + struct.pack("<IBHHH", 128 + len(data), 0, len(data), 10, 6)).ljust(
        127, b"\0"
    )
    return header + bytes([sum(header) % 256]) + data


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


@pytest.fixture(scope="module")
def written_by_skoolkit(tmp_path_factory):
    names = {**PAIRS, "a": 0x11, "f": 0x12, "^a": 0x13, "^f": 0x14, "i": 0x3F, "r": 0x85}
    names |= {f"^{pair}": REGISTERS[f"{pair}2"] for pair in ("bc", "de", "hl")}
    registers = [f"{name}={value}" for name, value in names.items()]
    files = {}
    for ending in ("z80", "szx"):
        path = tmp_path_factory.mktemp("snapshots") / f"demo.{ending}"
        write_snapshot(str(path), list(RAM), registers, ["border=2", "iff=1", "im=1"])
        files[ending] = path.read_bytes()
    return files


def test_the_bytes_of_a_tap():
    assert tap_bytes(BLOCKS) == bytes.fromhex(
        "1300 00 00 64656D6F202020202020 0C00 0A00 0600 03  0E00 FF 000A0200FB0D 610000010000 61"
    )
    assert Header.parse(BLOCKS[0]) == (0, b"demo      ", 12, 10, 6)
    assert Header.parse(BLOCKS[1]) is None


@pytest.mark.parametrize(
    "data",
    [
        TAP,
        TZX,
        plus3(PROGRAM + VARIABLES),
        zipped({"read me.txt": "Hi", "__MACOSX/._a.tap": "", "a.tap": TAP}),
    ],
    ids=["TAP", "TZX", "+3DOS", "zip"],
)
def test_tapes_are_told_by_content(data):
    tape = read_bytes(data, "demo.bas")
    assert tape.blocks[:2] == BLOCKS
    assert program_of(tape)[:4] == (PROGRAM, VARIABLES, 10, [])


def test_snapshots_are_told_by_content(written_by_skoolkit):
    for data in (SNA, Z80_VERSION_1, *written_by_skoolkit.values()):
        snapshot = read_bytes(data, "demo")
        assert snapshot[:3] == (RAM, REGISTERS, 2)
        assert program_of(snapshot)[:4] == (PROGRAM, VARIABLES, None, [])


def test_a_compressed_z80_of_version_1():
    ram = b"\xed\xed\xc0\7" * 256
    data = Z80_VERSION_1[:12] + b"\x25" + Z80_VERSION_1[13:30] + ram + b"\0\xed\xed\0"
    assert read_bytes(data, "demo").ram == b"\7" * 49152


def test_a_screen_and_a_listing_of_the_same_size():
    assert read_bytes(bytes(6144) + b"8" * 768, "picture") == Screen(bytes(6144) + b"8" * 768)
    assert read_bytes(b"U" * 6144 + b"\n" * 768, "picture") == Screen(b"U" * 6144 + b"\n" * 768)
    assert read_bytes(b"10 CLS\n".ljust(6912, b"\n"), "picture").program == PROGRAM


def test_a_program_with_no_header():
    assert read_bytes(PROGRAM, "out.bas").program == PROGRAM


@pytest.mark.parametrize(
    ("data", "name", "message"),
    [
        (b"", "x.tap", "empty"),
        (TAP[:30], "x", r'block 2 \(the data of program "demo"\) is cut short'),
        (TAP[:21], "x", "block 1 .* has no data after it"),
        (TAP[:26] + b"?" + TAP[27:], "x", "block 2 .* bad checksum"),
        (TZX[:-3], "x", "block 2 .* is cut short"),
        (tzx(b"\x40" + bytes(4)), "x", r"block 1 \(ID 0x40\) is a snapshot"),
        (plus3(PROGRAM)[:-1], "x", "cut short"),
        (SNA[:-1], "x.sna", "cut short"),
        (bytes(30) + b"\x36\0\0\x80\4" + bytes(51), "x", "memory block 8 is missing"),
        (bytes(30) + b"\x36\0\0\x80\x80" + bytes(51), "x", "other than a 16K, 48K or 128K"),
        (bytes(30) + b"\x36\0\0\x80\0" + bytes(51), "x", "memory block 8 is missing"),
        (bytes(range(256)), "x.p", "ZX81"),
        (b"%PDF-1.4", "x", "PDF"),
        (b"fLaC\0", "x", "FLAC recording; convert it to WAV"),
        (b"EXTENDED CPC DSK File\r\n", "x", r"\+3 disc image"),
        (b"SINCLAIR\2boot    B\x20\0\x20\0\1", "x", "disc image is cut short"),
        ((bytes(0x8E3) + b"\x16\0\0\0\x10").ljust(655360, b"\0"), "x", "the disc holds no files"),
        (b"10 CLS\n20 REM \0" + b"x" * 200, "x", "line 2 holds a NUL"),
        (bytes(range(32, 256)) * 2 + b"\0?", "x", "this is not a listing"),
        (b"# nothing\n", "x", "no lines of BASIC"),
        (zipped({"a.tap": TAP})[:-9], "x", "zip is cut short"),
        (zipped({"a.zip": zipped({})}), "x", "another zip"),
        (zipped({"a.tap": bytes(LARGEST_FILE + 1)}), "x", "limit of 16 MB"),
        (bytes(LARGEST_FILE + 1), "x", "limit of 16 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(data, name, message):
    with pytest.raises(FileError, match=message):
        read_bytes(data, name)


@pytest.mark.parametrize(
    ("data", "warning"),
    [
        (TAP[:-1], 'block 4 (the data of bytes "code") is cut short'),
        (TAP[:-1] + b"?", 'block 4 (the data of bytes "code") has a bad checksum'),
        (TZX + b"\x60\0\0\0\0", "block 5 (ID 0x60) is of an unknown kind"),
        (zipped({"a.tap": TAP, "b.tap": TAP}), "read a.tap, and not b.tap"),
        (tap_bytes(program_blocks(b"x", b"\0\1\5\0\xfb:{\xe8\r")), "line 1 has ON ERR, which is Timex"),
        (tap_bytes(program_blocks(b"x", b"\0\2\x09\0\xf1a=|(a,a\r")), "line 2 has STICK, which is Timex"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_faults_that_leave_the_first_program_whole_are_warnings(data, warning):
    (message,) = read_bytes(data, "x").warnings
    assert warning in message


def test_symbols_in_strings_and_numbers_are_not_timex_keywords():
    program = read_listing('10 PRINT "~|(";126: REM }1').program
    assert read_bytes(tap_bytes(program_blocks(b"x", program)), "x").warnings == []


@pytest.mark.parametrize("line", ["ON ERR GO TO 9", "SOUND 7,62;8,15", "LET a=STICK (1,1)", "DELETE 1,9"])
def test_timex_basic_is_named_in_a_listing(line):
    with pytest.raises(ZXBasicError, match="Timex"):
        read_bytes(f"10 {line}".encode(), "x")


def test_a_listing_in_a_zip_includes_from_the_zip():
    listing = read_bytes(zipped({"a.bas": '#include "lib/b.bas"', "lib/b.bas": "10 CLS"}), "x.zip")
    assert (listing.program, listing.warnings) == (PROGRAM, [])


def test_a_file_that_cannot_be_read(tmp_path):
    for path in (tmp_path, tmp_path / "missing.bas"):
        with pytest.raises(FileError, match="cannot be read"):
            read(path)


def test_a_szx_page_is_not_unpacked_past_its_size(written_by_skoolkit):
    page = b"\1\0\5" + zlib.compress(bytes(1_000_000))
    with pytest.raises(FileError, match="block 5 .* 16,385 bytes"):
        read_bytes(written_by_skoolkit["szx"] + b"RAMP" + struct.pack("<I", len(page)) + page, "x")


@settings(max_examples=400)
@given(data=st.data())
def test_damaged_files_raise_only_the_librarys_errors(written_by_skoolkit, data):
    samples = {"tap": TAP, "tzx": TZX, "sna": SNA, "bas": plus3(PROGRAM), "zip": zipped({"a.tap": TAP})}
    samples |= written_by_skoolkit
    ending = data.draw(st.sampled_from(sorted(samples)))
    damaged = bytearray(samples[ending])
    for place, byte in data.draw(st.lists(st.tuples(st.integers(0, 200), st.integers(0, 255)), max_size=4)):
        damaged[place % len(damaged)] = byte
    length = data.draw(st.none() | st.integers(0, len(damaged)))
    try:
        program_of(read_bytes(bytes(damaged[:length]), f"demo.{ending}"), "demo")
    except ZXBasicError as error:
        assert str(error).startswith("demo")
