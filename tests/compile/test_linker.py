"""The linker keeps what is reached, and nothing else."""

import pytest

from tests.compile.bench import Bench
from zxbasic.reports import Code
from zxbasic.tools.compile.linker import AsmLibrary, runtime_library


def linked(text, *wanted):
    return [row.text for row in AsmLibrary({"a.asm": text}).link(wanted)]


@pytest.mark.parametrize(
    "ending",
    ["ret", "jp 0", "jr $", "jmp 0", "jp (hl)", "rst 8\n defb 1", "rst ERROR_1", "defb 1", "ret\n defw 1"],
)
def test_a_routine_that_ends_leaves_out_the_next(ending):
    assert "second: ret" not in linked(f"first:\n {ending}\nsecond: ret", "first")


@pytest.mark.parametrize(
    "ending", ["", "ret z", "jp c,0", "jmp c,0", "djnz $", "call 0", "rst $28\n defb $38"]
)
def test_a_routine_that_runs_on_keeps_the_next(ending):
    assert "second: ret" in linked(f"first:\n {ending}\nSIZE equ 1\nsecond: ret", "first")


def test_references_are_followed_and_comments_go_with_their_routines():
    text = (
        "; File\n\nA1 equ B1\nB1 equ 2\nC1 equ 3\n; One\none: ret\n; Two\ntwo:\n.in: ret\nthree: jp two.in+A1"
    )
    assert linked(text, "three", "CLS") == [
        *("A1 equ B1", "B1 equ 2"),
        *("; Two", "two:", ".in: ret", "three: jp two.in+A1"),
    ]


def test_a_label_is_defined_once():
    with pytest.raises(ValueError, match="one is defined in a.asm and in b.asm"):
        AsmLibrary({"a.asm": "one: ret", "b.asm": "one: ret"})


def test_the_whole_library_assembles():
    assert Bench(*runtime_library().labels).size


def test_the_bench_gives_registers_times_and_reports():
    bench = Bench(source="double: add hl,hl\n ret nc\n jp invalid_colour")
    call = bench.call("double", hl=300)
    assert (call.hl, call.t_states, call.report) == (600, 22, None)
    assert bench.call("double", hl=40000).report == Code.INVALID_COLOUR
