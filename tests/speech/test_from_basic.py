import pytest

import zxbasic
from tests.library.machines import spectrum


def run(listing, currah=True):
    zx = spectrum(listing, currah=currah)
    return zx, zx.run(max_seconds=120)


def texts(zx):
    return [utterance.text for utterance in zx.speech]


@pytest.mark.parametrize(
    "statements, printed, said",
    [
        ('LET s$="he(ll)(oo)": PAUSE 1: PRINT s$', "*e(ll)(oo)", ["he(ll)(oo)"]),
        ('LET s$="taxis": PAUSE 1: PRINT s$', "?ax?s", []),
        ('LET s$="no": PAUSE 1: LET s$(1)="g": PAUSE 1: PRINT s$', "*o", ["no", "go"]),
        ('DIM s$(2): LET s$="no": PAUSE 2: PRINT s$', "no", []),
        ('LET keys=0: LET s$="no": PAUSE 1: PRINT s$', "*o", ["no"]),
        ('LET s$="no": FOR i=1 TO 20: NEXT i: PRINT s$', "*o", ["no"]),
        ('PRINT PEEK 23730+256*PEEK 23731;" ";USR "a"', "65111 65368", []),
        ('PRINT PEEK 65364;" ";PEEK 65365', "81 255", []),
        ('LET s$=",,,": PAUSE 1: PRINT PEEK 65364;" ";: PAUSE 50: PRINT PEEK 65364', "78 81", [",,,"]),
    ],
)
def test_what_a_program_sees(statements, printed, said):
    zx, result = run(f"10 {statements}")
    assert (result.output.strip(), texts(zx)) == (printed, said)


def test_without_the_unit_nothing_changes():
    zx, result = run('10 LET s$="no": PAUSE 2: PRINT s$;PEEK 23730+256*PEEK 23731', currah=False)
    assert (result.output.strip(), texts(zx)) == ("no65367", [])


def test_a_program_can_wait_for_room_in_the_queue():
    zx, heard = zxbasic.Spectrum(currah=True), []
    zx.listen(lambda utterance: heard.append((zx.seconds, utterance.start)))
    zx.enter(f'10 FOR i=1 TO 3: LET s$="{"a" * 100}"\n20 IF s$(1)<>"*" THEN GO TO 20\n30 NEXT i')
    assert zx.run(max_seconds=60).status == "finished"
    accepted, starts = zip(*heard, strict=True)
    assert [start - starts[0] for start in starts] == pytest.approx([0, 6.37, 12.74])
    assert accepted[2] - starts[0] == pytest.approx(50 * 0.0637, abs=0.04)


@pytest.mark.parametrize(
    "setting, said",
    [("REM", ["(bb)(ee)"]), ("LET keys=0", []), ("LET keys=0: PAUSE 1: LET keys=1", ["(bb)(ee)"])],
)
def test_key_voices(setting, said):
    zx = zxbasic.Spectrum(currah=True)
    zx.enter(f"10 {setting}\n20 GO TO 20")
    zx.run(max_seconds=0.2)
    zx.hold("b")
    zx.resume(max_seconds=0.2)
    assert texts(zx) == said
