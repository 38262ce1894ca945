"""Odd tapes that the ROM loads, and each way in which a file can describe a tape's signal."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from skoolkit import tap2sna

from tests.formats.signals import (
    BLOCKS,
    DATA,
    GREETING,
    HEADER,
    RETURN,
    bit_pulses,
    calls,
    code,
    csw,
    csw_block,
    direct,
    generalised,
    jump,
    loop,
    program,
    pure,
    pzx,
    sequence,
    sound,
    standard,
    tone,
    turbo,
    tzx,
    wav,
)
from zxbasic import Spectrum
from zxbasic.errors import FileError, ZXBasicError
from zxbasic.formats import program_of, read, read_bytes, tap_bytes

pytestmark = pytest.mark.filterwarnings("ignore::zxbasic.errors.ZXBasicWarning")

LEAD_IN = tone() + sequence([667, 735])
SPLIT_FLAG = pure(b"\xff", last_bits=3) + pure(b"\xff", last_bits=5)
OTHER = program(b"other", '10 PRINT "wrong"', 10)


def spoilt(block):
    return block[:5] + bytes([block[5] ^ 1]) + block[6:]


ODD_BLOCKS = {
    "a long header": [HEADER + b"\x21\x43", DATA],
    "long data": [HEADER, DATA + b"\x77"],
    "junk first": [b"\x42", b"\xff\1\2\3", HEADER[:9], HEADER, DATA],
    "a header with a bad checksum first": [spoilt(OTHER[0]), OTHER[1], HEADER, DATA],
    "damaged bytes first": [*map(spoilt, code(b"c", b"123456")), HEADER, DATA],
}
ODD_SIGNALS = {
    "extra bits": standard(HEADER) + turbo(DATA + b"\xa0", last_bits=3),
    "split data": standard(HEADER) + LEAD_IN + pure(DATA[:4]) + pure(DATA[4:], pause=9),
    "split in a byte": standard(HEADER) + LEAD_IN + SPLIT_FLAG + pure(DATA[1:]),
    "a block that goes on": standard(HEADER) + standard(DATA[:6], pause=0) + turbo(DATA[6:], count=0),
    "bits as pulses": standard(HEADER) + LEAD_IN + sequence(bit_pulses(DATA[:3])) + pure(DATA[3:]),
    "a pilot in a loop": standard(HEADER) + loop(40, tone(count=80)) + sequence([667, 735]) + pure(DATA),
    "an unheard block before the data": standard(HEADER) + turbo(b"\1\2\3", pilot=600) + standard(DATA),
    "no pauses": LEAD_IN + pure(HEADER) + LEAD_IN + pure(DATA),
    "a jump": jump(3) + standard(OTHER[0]) + standard(OTHER[1]) + standard(HEADER) + standard(DATA),
    "calls": calls(4, 2) + jump(5) + standard(DATA) + RETURN + standard(HEADER) + RETURN,
}
ODD_TAPES = {name: tap_bytes(blocks) for name, blocks in ODD_BLOCKS.items()}
ODD_TAPES |= {name: tzx(signal) for name, signal in ODD_SIGNALS.items()}
NOT_FOR_SKOOLKIT = {"a jump", "calls"}  # it does not follow them

SIGNALS = {
    "CSW 1": csw(BLOCKS, 1),
    "CSW 2": csw(BLOCKS, 2),
    "PZX": pzx(BLOCKS),
    "direct": tzx(direct(BLOCKS)),
    "direct, cut in the middle of pulses": tzx(direct(BLOCKS, parts=50)),
    "CSW block": tzx(csw_block(BLOCKS)),
    "generalised": tzx(*map(generalised, BLOCKS)),
    "generalised, four symbols": tzx(*(generalised(block, 2) for block in BLOCKS)),
    "generalised, 256 symbols": tzx(*(generalised(block, 8) for block in BLOCKS)),
    "turbo": tzx(*(turbo(block, zero=400) for block in BLOCKS)),
    "turbo in pieces": tzx(*(LEAD_IN + pure(block[:2], 400) + pure(block[2:], 400) for block in BLOCKS)),
}


def output(data):
    zx = Spectrum()
    zx.load_bytes(data)
    return zx.run().output


@pytest.mark.parametrize("name", ODD_TAPES)
def test_the_first_program_loads(name):
    assert output(ODD_TAPES[name]) == "good day\n"


@pytest.mark.parametrize("name", sorted(ODD_TAPES.keys() - NOT_FOR_SKOOLKIT))
def test_the_roms_own_loader_loads_it_too(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # SkoolKit takes a path that begins with C: for a URL
    tape = tmp_path / ("odd.tap" if name in ODD_BLOCKS else "odd.tzx")
    tape.write_bytes(ODD_TAPES[name])
    options = ["-cfast-load=0", '-cload=LOAD ""', "-ctimeout=60", "--start", "0x1303"]  # to the report
    tap2sna.main([*options, tape.name, str(tmp_path / "end.z80")])
    assert program_of(read(tmp_path / "end.z80")).program == DATA[1:-1]


@pytest.mark.parametrize("name", ODD_BLOCKS)
@pytest.mark.parametrize("command", ['LOAD ""', 'MERGE "": GO TO 10'])
def test_a_later_program_loads(name, command):
    assert output(tap_bytes(program(b"a", f"1 {command}", 1) + ODD_BLOCKS[name])).endswith("good day\n")


def test_bytes_with_long_blocks_load_and_verify():
    long_blocks = [block + b"\x55" for block in code(b"c", b"\7")]
    loader = program(b"a", '1 LOAD ""CODE : VERIFY ""CODE : PRINT PEEK 40000;PEEK 40001', 1)
    assert output(tap_bytes(loader + 2 * long_blocks)).endswith("70\n")


def test_a_tape_with_only_a_screen_shows_it():
    screen = bytes(range(256)) * 27
    zx = Spectrum()
    zx.load_bytes(tap_bytes(code(b"picture", screen, 16384)))
    zx.run()
    assert zx.display == screen


@pytest.mark.parametrize("name", SIGNALS)
def test_signals_give_their_blocks_exactly(name):
    assert read_bytes(SIGNALS[name], "x")[:2] == (BLOCKS, [])


def test_a_loop_repeats_its_blocks():
    assert read_bytes(tzx(loop(3, standard(HEADER), standard(DATA))), "x")[:2] == (3 * GREETING, [])


def test_a_tape_that_goes_round_for_ever_ends():
    assert read_bytes(tzx(standard(HEADER), standard(DATA), jump(-2)), "x")[:2] == (2 * GREETING, [])


@pytest.mark.parametrize(
    ("more", "warning"),
    [
        (jump(9), "TZX block 3 (ID 0x23) goes to a block that is not there"),
        (loop(65535, b"\x30\xff" + bytes(255)), "is repeated past the limit"),
        (b"\x19\1\0\0\0?", "TZX block 3 (ID 0x19) is damaged"),
        (standard(b"\xff\1\2") * 500, "500 blocks are damaged (3, 4, 5, 6, 7 and more)"),
        (b"\x60\0\0\0\0" * 500, "499 more such faults"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_later_faults_get_one_warning(more, warning):
    (message,) = read_bytes(tzx(standard(HEADER), standard(DATA), more), "x").warnings
    assert warning in message


def test_an_endless_signal_is_refused():
    with pytest.raises(FileError, match="limit of 20,000,000 pulses"):
        read_bytes(tzx(loop(65535, tone(count=65535))), "x")


def test_a_damaged_first_program_is_refused_with_the_way_to_the_next():
    data = tap_bytes([HEADER, spoilt(DATA), *OTHER])
    with pytest.raises(FileError, match='block 2 .* bad checksum.* --program 2 takes program "other"'):
        read_bytes(data, "x")
    assert read_bytes(data, "x", program=2)[:2] == (OTHER, [])


SAMPLES = [csw(GREETING, 1), csw(GREETING, 2), pzx(GREETING), wav(sound([HEADER], 8000), 8000)]
SAMPLES += [tzx(generalised(HEADER), csw_block([DATA])), ODD_TAPES["calls"], ODD_TAPES["a pilot in a loop"]]


@settings(max_examples=300)
@given(
    st.sampled_from(range(len(SAMPLES))),
    st.lists(st.tuples(st.integers(0, 90), st.integers(0, 255)), max_size=4),
    st.none() | st.integers(0, 200),
)
def test_damaged_signals_raise_only_the_librarys_errors(sample, changes, length):
    damaged = bytearray(SAMPLES[sample])
    for place, byte in changes:
        damaged[max(12, place % len(damaged))] = byte
    try:
        read_bytes(bytes(damaged[:length]), "demo")
    except ZXBasicError as error:
        assert str(error).startswith("demo")
