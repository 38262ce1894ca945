import tracemalloc

import pytest

import zxbasic
from tests.frontends.listening import loud_span, pitch, read_wav
from tests.systems import needs_full_device
from zxbasic.errors import FileError, ZXBasicWarning
from zxbasic.frontends.sound.mixer import RATE
from zxbasic.frontends.wav import WavRecorder


def record(path, program, **options):
    zx = zxbasic.Spectrum(currah=True)
    with WavRecorder(zx, path, **options):
        result = zx.enter(program)
    return zx, result, read_wav(path)


def test_each_note_is_at_the_roms_pitch_and_time(tmp_path):
    zx, result, samples = record(tmp_path / "a.wav", "BEEP .5,0: PAUSE 10: BEEP .5,9: BEEP .5,48")
    assert len(samples) / RATE == pytest.approx(result.seconds, abs=0.001)
    notes = [samples[round(start * RATE) :][: round(duration * RATE)] for start, duration, _ in zx.tones]
    assert [pitch(note) for note in notes] == pytest.approx([tone.hertz for tone in zx.tones], abs=0.1)
    assert [pitch(note) for note in notes[:2]] == pytest.approx([261.63, 440], rel=0.001)


def test_the_recording_starts_when_it_is_asked_to(tmp_path):
    zx = zxbasic.Spectrum()
    zx.enter("BEEP 5,0")
    with WavRecorder(zx, tmp_path / "a.wav"):
        zx.enter("BEEP .5,0")
    assert len(read_wav(tmp_path / "a.wav")) / RATE == pytest.approx(0.5, abs=0.2)


def test_a_silent_program_gives_a_silent_file(tmp_path):
    *_, samples = record(tmp_path / "a.wav", "PAUSE 50")
    assert len(samples) / RATE == pytest.approx(1, abs=0.2)
    assert not samples.any()


def test_queued_speech_is_finished_and_does_not_delay_the_beeper(tmp_path):
    zx, _, samples = record(tmp_path / "a.wav", 'LET s$=",,,,,": PAUSE 2: LET s$="(ar)": PAUSE 2: BEEP .1,24')
    last = zx.speech[-1]
    assert loud_span(samples) == pytest.approx((zx.tones[0].start, last.start + last.duration), abs=0.06)


def test_a_long_recording_is_not_kept_in_memory(tmp_path):
    zx = zxbasic.Spectrum()
    zx.enter("10 FOR n=1 TO 10: BEEP 10,0: NEXT n")
    with WavRecorder(zx, tmp_path / "a.wav"):
        tracemalloc.start()
        zx.run()
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert peak < (tmp_path / "a.wav").stat().st_size / 4


def test_a_recording_stops_at_its_limit(tmp_path):
    with pytest.warns(ZXBasicWarning, match="limit of 2 seconds") as notices:
        *_, samples = record(tmp_path / "a.wav", "FOR n=1 TO 9: BEEP 1,0: NEXT n", longest=2)
    assert (len(samples), len(notices)) == (2 * RATE, 1)


def test_a_path_that_cannot_be_written_is_refused_at_once(tmp_path):
    with pytest.raises(FileError, match=r"a\.wav: cannot write the sound: No such file"):
        WavRecorder(zxbasic.Spectrum(), tmp_path / "missing" / "a.wav")


@needs_full_device
def test_a_full_disk_does_not_stop_the_program():
    zx = zxbasic.Spectrum()
    recorder = WavRecorder(zx, "/dev/full")
    assert zx.enter("BEEP 1,0: BEEP 1,0: PRINT 7").output == "7\n"
    with pytest.raises(FileError, match="No space left"):
        recorder.close()
