"""PLAY as a wait that can be stopped, copied and given up; and as sound."""

import pytest

from tests.frontends.listening import pitch, read_wav
from tests.library.machines import spectrum
from zxbasic.frontends.wav import WavRecorder

ENDLESS = '10 PLAY "T200N3ce(10gab))","UW6X900N5CE)"'
SILENT = bytes((255, 0, 0, 0))


def playing(listing=ENDLESS, seconds=1.0):
    zx = spectrum(listing, model="128")
    assert zx.run(max_seconds=seconds).status == "limit"
    return zx


def mixer_and_volumes(zx):
    return zx.ay_state.registers[7:11]


def test_stops_and_copies_make_no_difference():
    whole, zx = playing(seconds=5), playing(seconds=0.001)
    while zx.seconds < 4:
        zx.resume(max_seconds=0.0377)
        zx = zx.copy()
    assert len(zx.ay) > 100
    assert zx.ay == whole.ay[: len(zx.ay)]


@pytest.mark.parametrize("listing", [ENDLESS, '10 PLAY ")"'])
def test_an_endless_tune_stops_at_the_time_limit(listing):
    assert playing(listing, 0.5).resume(max_seconds=0.25).seconds == pytest.approx(0.75, abs=0.001)


def test_ten_minutes_of_a_tune_count_as_a_limit_on_statements():
    result = spectrum('10 PLAY "T60N9c)"', model="128").run(max_statements=5)
    assert (result.status, round(result.seconds)) == ("limit", 600)


def test_a_hosts_break_does_not_wait_for_the_note_to_end():
    zx = playing('10 PLAY "T60N9_9_9c"')
    zx.press_break()
    result = zx.resume()
    assert (str(result.report), mixer_and_volumes(zx)) == ("L BREAK into program, 10:1", SILENT)
    assert result.seconds < 1.05


def test_a_command_silences_a_tune_that_was_stopped():
    zx = playing()
    assert mixer_and_volumes(zx) != SILENT
    result = zx.enter("POKE 23672,0: PAUSE 10: PRINT PEEK 23672")
    assert (int(result.output) >= 10, mixer_and_volumes(zx)) == (True, SILENT)  # interrupts are on again
    assert zx.seconds < 1.5


def test_a_snapshot_begins_an_endless_tune_again(tmp_path):
    zx = playing()
    zx.save_snapshot(tmp_path / "tune.szx")
    other = spectrum("", model="128")
    other.load(tmp_path / "tune.szx")
    assert other.run(max_seconds=2).status == "limit"
    assert [write[1:] for write in other.ay[: len(zx.ay)]] == [write[1:] for write in zx.ay]


@pytest.mark.parametrize("note", ["O2c", "O4#f", "O5a", "O8B"])
def test_a_note_in_a_wav_file_has_the_pitch_of_its_registers(tmp_path, note):
    zx = spectrum(f'10 PLAY "{note[:2]}N7{note[2:]}"', model="128")
    with WavRecorder(zx, tmp_path / "note.wav"):
        zx.run()
    period = int.from_bytes(zx.ay_state.registers[:2], "little")
    assert pitch(read_wav(tmp_path / "note.wav")) == pytest.approx(1_773_450 / 16 / period, rel=0.005)
