"""`copy` and `restore`: an independent machine, at any stop."""

import copy
import gc
import types
from collections import deque
from enum import Enum

import pytest

import zxbasic
from tests.library.machines import Watcher, rows, spectrum
from tests.runtime.players import Player, with_routines
from zxbasic.machine.memory import genuine_rom
from zxbasic.source.source_map import SourceMap

needs_rom = pytest.mark.skipif(genuine_rom() is None, reason='needs the extra "rom"')

STOPS = [
    "FOR j=1 TO 9999: GO SUB 20: NEXT j",
    "INPUT v(2)",
    "PAUSE 500",
    "BEEP 9,0",
    'PLAY "3c(de))","10gab)"',
    "PRINT ''''''''''''''''''''''''1",
    'SAVE "a"',
    'LOAD ""DATA v()',
    pytest.param("LET v(1)=FN f(2): GO TO 10", marks=needs_rom),
]


def parts_of(zx):
    """Every object that a machine can reach and that could change, by its id."""
    unchanging = (
        str,
        bytes,
        int,
        float,
        type,
        Enum,
        range,
        frozenset,
        types.ModuleType,
        SourceMap,
        type(None),
    )
    found, pending = {}, [zx]
    while pending:
        part = pending.pop()
        if isinstance(part, types.FunctionType):
            pending += part.__closure__ or ()
        elif isinstance(part, types.MethodType | types.BuiltinMethodType):
            pending.append(part.__self__)
        elif not isinstance(part, unchanging) and id(part) not in found:
            found[id(part)] = part
            pending += gc.get_referents(part)
    return {key: part for key, part in found.items() if not isinstance(part, tuple)}


@pytest.mark.parametrize("statement", STOPS)
def test_a_copy_shares_nothing_that_can_change(statement):
    setup = '1 DIM v(2): DIM t$(9): LET s$="a": LPRINT 1: BEEP .01,0: PLOT 1,1: READ a: DATA 1'
    zx = with_routines(f"{setup}\n10 {statement}\n20 RETURN: DEF FN f(x)=x+USR 40110", currah=True)
    Player(zx, {}, has_viewer=True, stride=100)
    zx.listen(deque().append)
    assert zx.run(max_seconds=3).status in ("limit", "waiting")
    ours, theirs = parts_of(zx), parts_of(zx.copy())
    assert len(theirs) > 50
    assert [ours[key] for key in ours.keys() & theirs.keys()] == []


def test_two_futures_from_one_input():
    zx = spectrum('10 DIM v(9): INPUT "Which? ";v(1+INT (RND*9)): PRINT v(1);RND>0')
    zx.run()
    zx.type("4")
    zx.resume()
    other = zx.copy()
    assert (other.question, other.edit_line, other.editing, other.display) == (
        "Which? ",
        "4",
        True,
        zx.display,
    )
    zx.type("1\n")
    other.type("2\n")
    assert (other.resume().output, zx.resume().output) == ("421\n", "411\n")


@pytest.mark.parametrize("make", [copy.copy, copy.deepcopy])
def test_the_standard_library_s_copies_are_real_ones(make):
    zx = spectrum("10 PRINT a\nLET a=1")
    other = make(zx)
    other.variables["a"], other.memory[16384] = 2, 255
    other.enter("10 STOP")
    assert (zx.variables["a"], zx.memory[16384], zx.enter("GO TO 10").output) == (1, 0, "1\n")


def test_a_copy_has_none_of_the_host_s_connections():
    zx, heard = spectrum("10 BEEP .1,0: LPRINT 1: INPUT a", ["1"]), []
    zx.run(max_statements=0)
    Watcher(zx, lambda: heard.append("frame"))
    zx.listen(heard.append)
    zx.tracer, zx.observer = lambda *place: heard.append(place), heard.append
    assert (zx.copy().resume().status, heard) == ("waiting", [])
    assert zx.resume().status == "finished"


def test_a_copy_reads_the_original_s_files_but_writes_none(tmp_path):
    zx = spectrum('POKE 40000,7: SAVE "a"CODE 40000,1: POKE 40000,0', save_dir=tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    other = zx.copy()
    assert other.enter('LOAD "a"CODE : SAVE "a"CODE 0,9: SAVE "b"').report.code == "0"
    assert (other.memory[40000], len(other.tape)) == (7, 4)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_restoring_keeps_the_connections_and_the_views(tmp_path):
    zx, frames, heard = spectrum('10 INPUT a: LPRINT a: BEEP .1,a: SAVE "a"', "12", save_dir=tmp_path), [], []
    zx.answer("5")
    memory, variables, printer = zx.memory, zx.variables, zx.printer
    zx.run(max_statements=0)
    saved = zx.copy()
    Watcher(zx, lambda: frames.append(zx.seconds))
    zx.listen(heard.append)
    for _ in range(2):
        first = zx.resume()
        zx.restore(saved)
        assert (zx.seconds, dict(variables), printer.text) == (saved.seconds, {}, "")
        assert bytes(memory) == bytes(saved.memory)
    (tmp_path / "a.tap").unlink()
    frames.clear()
    assert zx.resume() == first
    assert (variables["a"], printer.text, len(heard), bool(frames)) == (5, "5\n", 3, True)
    assert (tmp_path / "a.tap").exists()
    assert zx.enter("INPUT b: PRINT b").output == "12\n"


def test_a_copy_s_front_end_misses_no_frame():
    def frames_seen(zx):
        seen = []
        Watcher(zx, lambda: seen.append(zx.frames))
        zx.resume()
        return seen

    zx = spectrum("10 BEEP SQR .01,0")  # the limit and a new frame both come before the tone
    zx.run(max_statements=0)
    Watcher(zx, lambda: None)
    zx.resume(max_seconds=0.001)
    stopped_in, other = zx.frames, zx.copy()
    assert frames_seen(other)[0] == stopped_in


def test_a_tracer_may_copy_but_a_front_end_may_not():
    zx, copies = spectrum("10 LET a=1: LET a=2: CIRCLE 99,99,50"), []
    zx.tracer = lambda *place: copies.append(zx.copy())
    zx.run()
    assert [(each.position, each.variables.get("a")) for each in copies[1:]] == [((10, 2), 1), ((10, 3), 2)]
    copies[0].resume()
    assert (copies[0].display, copies[0].seconds) == (zx.display, zx.seconds)
    Watcher(zx, zx.copy)
    with pytest.raises(zxbasic.ZXBasicError, match="while it is running"):
        zx.run()


def test_a_copy_keeps_its_place_in_a_line_that_has_been_replaced():
    zx = spectrum("10 INPUT a: PRINT a\n20 PRINT 2")
    zx.run()
    zx.enter("5 REM\n20 PRINT 3")
    other = zx.copy()
    for each in (zx, other):
        each.answer("1")
        assert each.resume().output == "1\n3\n"
    assert rows(other) == rows(zx)
