"""A Spectrum is deterministic, and touches nothing outside itself."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import zxbasic
from tests.library.machines import spectrum
from zxbasic import Spectrum

USES_THE_CLOCK = "10 FOR i=1 TO 300: RANDOMIZE: PLOT RND*255,RND*175: LET t=PEEK 23672: NEXT i: BEEP .1,t/9"


def state(zx):
    return bytes(zx.memory), zx.seconds, zx.tones


def test_the_same_calls_give_the_same_bytes():
    first, second = spectrum(USES_THE_CLOCK), spectrum(USES_THE_CLOCK)
    assert first.run() == second.run()
    assert state(first) == state(second)


def test_looking_changes_nothing():
    watched, alone = spectrum(USES_THE_CLOCK), spectrum(USES_THE_CLOCK)
    watched.run(max_statements=0)
    while watched.resume(max_statements=100).status == "limit":
        assert len(bytes(watched.memory)) == 65536
    alone.run()
    assert (watched.display, dict(watched.variables)) == (alone.display, dict(alone.variables))


def test_machines_share_nothing():
    before = state(Spectrum())
    zx = spectrum('10 LET a=1: POKE USR "a",1: POKE 23606,8: OPEN #2,"p": PRINT 1: BEEP .1,0: SAVE "a"')
    zx.hold("a")
    zx.run()
    fresh = Spectrum()
    assert state(fresh) == before
    assert (fresh.tape, fresh.printer.text, fresh.evaluate("INKEY$")) == ([], "", "")


def test_machines_running_one_listing_keep_their_own_variables():
    listing = "10 DEF FN f(x)=x+n: INPUT n\n20 LET n=FN f(1): GO TO 20"
    machines = [spectrum(listing, [start]) for start in ("0", "5000")]
    for turn in (Spectrum.run, Spectrum.resume, Spectrum.resume):
        for zx in machines:
            turn(zx, max_statements=1000)
    assert [zx.variables["n"] for zx in machines] == [1499, 6499]


def test_machines_run_in_threads():
    limit = sys.getrecursionlimit()
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(zxbasic.run, [USES_THE_CLOCK] * 8))
    assert set(results) == {zxbasic.run(USES_THE_CLOCK)}
    assert sys.getrecursionlimit() == limit


def test_a_run_imports_no_front_end_and_writes_no_file(tmp_path):
    script = (
        "import sys, zxbasic\n"
        "zxbasic.run('10 BEEP .1,0: CIRCLE 9,9,5: SAVE \"a\": COPY')\n"
        "print(*sorted({'pygame', 'sounddevice', 'numpy', 'PIL', 'skoolkit'} & set(sys.modules)), end='')"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert list(tmp_path.iterdir()) == []


def test_changing_a_parsed_tree_changes_nothing_else():
    listing = "10 PRINT 41+1: PRINT 41+1: REM"
    first, second, remark = zxbasic.parse(listing)[10]
    first.items[0].left.value, remark.keyword = 7, "STOP"
    assert second.items[0].left.value == 41
    assert zxbasic.run(listing).output == "42\n42\n"
    assert zxbasic.parse(listing)[10][2].keyword == "REM"


def test_the_deepest_tree_can_be_had():
    (statement,) = zxbasic.parse("10 PRINT a" + "+a" * 990)[10]
    assert statement.items[0].right.name == "a"
