"""TR-DOS discs, as TRD and SCL images; and calls to TR-DOS itself."""

import io
import random
import struct
import zipfile

import pytest

from zxbasic import Spectrum, formats
from zxbasic.errors import FileError, ZXBasicWarning
from zxbasic.formats.salvage import program_to_list
from zxbasic.formats.tape import catalogue
from zxbasic.tools.check import check_text


def entry(name, kind, first, second, data):
    sectors = -(-len(data) // 256)
    return struct.pack("<8scHHB", name.ljust(8), kind, first, second, sectors), data.ljust(
        sectors * 256, b"\0"
    )


def basic(name, text, line=0, variables=b""):
    program = formats.read_listing(text).program
    data = program + variables
    return entry(name, b"B", len(data), len(program), data + b"\x80\xaa" + struct.pack("<H", line))


def trd(*files, size=655360):
    names, sectors = b"", b""
    for fields, data in files:
        track, sector = divmod(16 + len(sectors) // 256, 16)
        names, sectors = names + fields + bytes([sector, track]), sectors + data
    return ((names.ljust(0x8E3, b"\0") + b"\x16\0\0\0\x10").ljust(4096, b"\0") + sectors).ljust(size, b"\0")


def scl(*files):
    data = b"".join([b"SINCLAIR", bytes([len(files)]), *(f[0] for f in files), *(f[1] for f in files)])
    return data + struct.pack("<I", sum(data))


BOOT = '10 STOP\n20 LOAD "bytes" CODE : LOAD "n" DATA q(): LOAD "t" DATA t$(): PRINT v;PEEK 40299;q(2);t$(2)'
FILES = [
    basic(b"other", '10 PRINT "other"'),
    entry(b"\1ld", b"C", 30000, 600, bytes(600)),
    basic(b"boot", BOOT, 20, b"v\0\0\7\0\0"),
    entry(b"bytes", b"C", 40000, 300, bytes(299) + b"\x08"),
    entry(b"n", b"D", 24545, 13, b"\1\2\0" + bytes(5) + b"\0\0\x09\0\0"),
    entry(b"t", b"D", 24487, 9, b"\2\2\0\2\0abcd"),
    entry(b"tune", b"p", 0x3374, 0, b"x"),
]
each_format = pytest.mark.parametrize("image", [trd, scl])


@each_format
def test_the_catalogue(image):
    disc = formats.read_bytes(image(*FILES), "disc")
    size = len(formats.read_listing(BOOT).program) + 6
    assert [" ".join(row.split()) for row in catalogue(disc.blocks).splitlines()] == [
        f'1 program "boot" {size} LINE 20',
        '2 program "other" 13',
        '3 bytes "bytes" 300 CODE 40000',
        '4 number array "n" 13 DATA a()',
        '5 character array "t" 9 DATA a$()',
        '6 bytes "tune" 256 CODE 13172',
    ]
    assert disc.warnings == []


@each_format
def test_boot_runs_with_its_variables_and_finds_the_other_files(image):
    zx = Spectrum()
    zx.load_bytes(image(*FILES))
    assert zx.run().output.endswith("\n789cd\n")
    zx.load_bytes(image(*FILES), program=2)
    assert zx.run().output == "other\n"


@each_format
def test_a_disc_in_a_zip_is_preferred_to_its_notes(image):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("README.TXT", "Notes")
        archive.writestr(f"GAME.{image.__name__.upper()}", image(*FILES))
    assert formats.read_bytes(data.getvalue(), "x") == formats.read_bytes(image(*FILES), "x")


@pytest.mark.parametrize("padding", range(246, 252))
def test_the_autostart_line_may_be_in_the_next_sector(padding):
    disc = formats.read_bytes(trd(basic(b"a", "300 REM " + "x" * padding, 300)), "x")
    assert formats.program_of(disc).autostart == 300


def test_a_length_that_counts_the_end_of_the_variables():
    program = formats.read_listing("10 STOP").program
    disc = formats.read_bytes(scl(entry(b"a", b"B", 7, 6, program + b"\x80\xaa\x0a\0")), "x")
    assert formats.program_of(disc)[:3] == (program, b"", 10)


def test_an_image_may_be_trimmed_or_lack_its_mark():
    whole, unmarked = formats.read_bytes(trd(*FILES), "x"), trd(*FILES).replace(b"\x16\0\0\0\x10", bytes(5))
    assert formats.read_bytes(trd(*FILES, size=0), "x") == formats.read_bytes(unmarked, "X.TRD") == whole


@pytest.mark.parametrize(
    ("data", "warning"),
    [
        (trd(*FILES[:4], size=0)[:-300], "is cut short: the file ends after 213 of its 302 bytes"),
        (scl(*FILES[:4])[:-304], "is cut short: the file ends after 213 of its 302 bytes"),
        (scl(*FILES)[:-1] + b"\1", "has a bad checksum"),
        (trd(*FILES)[:14] + b"\x77" + trd(*FILES)[15:], "entry 1 of the disc's catalogue is damaged"),
    ],
    ids=["short TRD", "short SCL", "checksum", "entry"],
)
def test_damage_outside_the_first_program_is_a_warning(data, warning):
    (given,) = formats.read_bytes(data, "x.trd").warnings
    assert warning in given


def test_noise_is_not_taken_for_a_disc():
    with pytest.raises(FileError, match="not a TR-DOS disc image"):
        formats.read_bytes(random.Random(1).randbytes(8192), "x.trd")


def test_a_program_that_is_cut_short_is_refused_but_can_be_listed():
    data = scl(basic(b"boot", "10 CLS\n20 REM " + "x" * 99))[:60]
    with pytest.raises(FileError, match='program "boot".* is cut short'):
        formats.read_bytes(data, "x")
    listing, is_whole = program_to_list(formats.read_bytes(data, "x", allow_damage=True), "x")
    assert formats.list_program(listing.program).startswith("  10 CLS") and not is_whole


@each_format
def test_no_damage_gives_anything_but_a_message(image):
    chance, whole = random.Random(1), image(*FILES)[:8192]
    refused = 0
    for _ in range(300):
        data = bytearray(whole[: chance.choice([len(whole), chance.randrange(9, len(whole))])])
        for _ in range(8):
            data[chance.randrange(min(len(data), 120))] = chance.choice([0, 255, chance.randrange(256)])
        try:
            formats.read_bytes(bytes(data), f"x.{image.__name__}")
        except FileError:
            refused += 1
    assert 0 < refused < 300


@pytest.mark.parametrize("call", ["RANDOMIZE USR 15616", 'LET e=USR VAL "15619"', "PRINT 1+USR 15363"])
def test_a_call_to_tr_dos_is_explained(call):
    text = f'10 {call}: REM : LOAD "x" CODE'
    (finding,) = check_text(text)
    assert "is for TR-DOS, and zxbasic has no disc drive" in finding
    zx = Spectrum()
    zx.enter(text)
    with pytest.warns(ZXBasicWarning, match="is for TR-DOS"):
        assert str(zx.run(max_seconds=1).report) == "A Invalid argument, 10:1"


def test_so_is_one_from_machine_code():
    pytest.importorskip("skoolkit")
    zx = Spectrum()
    zx.memory[40000:40004] = b"\xcd\x13\x3d\xc9"
    with pytest.warns(ZXBasicWarning, match="the call to 15635 is for TR-DOS"):
        assert zx.enter("RANDOMIZE USR 40000", max_seconds=1).report.code == "A"
