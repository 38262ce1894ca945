import random

import pytest

import zxbasic
from tests.library.machines import debugging
from tests.tools.test_going_back import Player
from zxbasic.errors import ZXBasicError
from zxbasic.tools.debugger import history

TWICE = """
10 LET b=7: PRINT USR @go
20 PRINT "back"
#asm 60000
go:     ld bc,3
.again: push bc
        call add5
        pop bc
        dec c
        jr nz,.again
        ld bc,(total)
        ret
add5:   ld hl,(total)
        ld de,5
        add hl,de
        ld (total),hl
        ret
total:  defw 0
#endasm
"""

# It waits, is interrupted, prints, sounds, copies, reads keys, and passes the address that USR returns to.
BUSY = """
10 FOR i=1 TO 2: PRINT "a";USR @go;"b": NEXT i
#asm 60000
go:     halt
        ld hl,FRAMES
        ld de,16384
        ld bc,3
        ldir
        ld a,16
        out (254),a
        xor a
        out (254),a
        in a,(254)
        ld (16400),a
        ld a,"*"
        rst 16
        ld bc,7
        call STACK_BC
        call FP_TO_BC
        ret
#endasm
"""


def with_code(rows):
    return debugging(f'10 RANDOMIZE USR @go\n20 PRINT "back"\n#asm 60000\n{rows}\n#endasm')


def state(debugger):
    zx = debugger.zx
    memory = bytearray(bytes(zx.memory))
    memory[23662:23665] = bytes(3)  # where CONTINUE goes, which the debugger sets at each statement's stop
    return zx.position, zx.seconds, dict(debugger.registers), hash(bytes(memory))


def places(debugger, *steps):
    """The label or the statement that each step comes to."""
    reached = []
    for step in steps:
        step()
        address = debugger.address
        reached.append(debugger.place if address is None else debugger.code.name_of(address).split()[-1])
    return reached


def test_a_step_goes_into_a_usr_and_out_again():
    d = debugging(TWICE)
    assert places(d, d.step, d.step, d.step, d.step, d.step, d.step, d.step_out, d.step_out) == [
        *[(10, 1), (10, 2), "@go", "@go.again", "@go.again+1", "@add5", "@go.again+4", (20, 1)]
    ]
    assert d.resume().output == "15\nback\n"


def test_stepping_over_passes_a_usr_a_call_and_a_block_copy():
    d = debugging(TWICE)
    assert places(d, d.step_over, d.step_over, d.step_over) == [(10, 1), (10, 2), (20, 1)]
    d = debugging(BUSY)
    d.break_at("@go")
    d.run()
    d.code_breakpoints.clear()
    texts = []
    while d.address is not None:
        texts.append(d.code.row_at(d.address).text.split()[0])
        d.step_over()
    assert " ".join(texts) == "halt ld ld ld ldir ld out xor out in ld ld rst ld call call ret"


def test_stepping_over_follows_a_subroutine_that_takes_data_from_after_its_call():
    d = with_code("go: call skip\n defb 0,0\nnext: ret\nskip: pop hl\n inc hl\n inc hl\n jp (hl)")
    assert places(d, d.step, d.step, d.step_over) == [(10, 1), "@go", "@next"]


@pytest.mark.parametrize("ending", ["ret", "reti", "retn"])
def test_stepping_over_stops_after_each_kind_of_return(ending):
    d = with_code(f"go: call one\nback: nop\n nop\n ret\none: nop\n {ending}")
    assert places(d, d.step, d.step, d.step_over) == [(10, 1), "@go", "@back"]


def test_stepping_out_is_not_misled_by_a_call_after_a_pop():
    d = with_code("go: call one\nback: ret\none: push bc\nhere: pop bc\n call two\n ret\ntwo: ret")
    d.break_at("here")
    assert places(d, d.run, d.step_out) == ["@here", "@back"]


def test_a_breakpoint_has_a_condition_on_registers_labels_and_variables():
    d = debugging(TWICE)
    d.break_at("@add5", condition="C=1 AND b=7 AND PEEK @total=$0A")
    d.run()
    assert d.stop[:3] == ("breakpoint", 10, 2)
    assert (d.stop.address, d.registers["bc"]) == (d.address_of("@add5"), 1)
    assert [d.code.name_of(call) for call in d.code.callers()] == ["60004 @go.again+1"]
    assert d.resume().output == "15\nback\n"


@pytest.mark.parametrize("place", [60003, "60003", "$EA63", "@go+3", "@go.again", "<text>:6"])
def test_an_address_has_many_spellings(place):
    d = debugging(TWICE)
    d.break_at_address(place)
    assert d.code_breakpoints == {60003: None}


@pytest.mark.parametrize(
    "place", [-1, 65536, "1.5", '"a"', "@none", "nothing", "<text>:2", "other.asm:6", ""]
)
def test_a_bad_address_is_refused(place):
    with pytest.raises(ZXBasicError):
        debugging(TWICE).break_at_address(place)


def test_registers_and_flags_can_be_set():
    d = with_code("go: ret z\n ld bc,0\n ret")
    with pytest.raises(ZXBasicError, match="not stopped in machine code"):
        d.registers["a"] = 1
    d.break_at("go")
    d.enter("PRINT USR @go")
    d.registers["B"], d.registers["c"], d.registers["carry"] = 1, 2, 1
    assert (d.registers["bc"], d.registers["f"]) == (258, 0x55)
    for name, value in (("a", 256), ("zero", 2), ("im", 3), ("q", 0)):
        with pytest.raises(ZXBasicError):
            d.registers[name] = value
    assert d.enter("CONTINUE").output == "258\n"


def test_print_and_poke_leave_the_code_where_it_is():
    d = debugging(TWICE)
    d.break_at("add5")
    d.run()
    before = state(d)
    assert d.enter_beside_code("PRINT BC;b").output == "37\n"
    assert d.enter_beside_code("LET b=1") is None
    assert state(d) == before
    d.enter_beside_code("POKE @total+ATTR (0,0)-56,100")
    d.code_breakpoints.clear()
    assert d.resume().output == "115\nback\n"


def test_a_disassembly_reaches_back_from_an_address():
    d = debugging(TWICE)
    assert [row.text for row in d.code.disassemble(60007, 4, before=3)] == [
        *["ld bc,$0003", "push bc", "call add5", "pop bc"]
    ]


def test_stepping_changes_nothing_and_each_step_can_be_undone():
    d, plain = debugging(BUSY), debugging(BUSY)
    d.step()
    states = []
    while d.place:
        states.append(state(d))
        result = d.step()
    assert result == plain.zx.run()
    assert state(d) == state(plain)
    assert len(states) > 500
    for expected in states[:-20:-1]:
        d.step_back()
        assert state(d) == expected
    d.break_at_address("@go+16")
    d.reverse_continue()
    d.reverse_continue()
    for expected in reversed(states[: states.index(state(d))]):
        d.step_back()
        assert state(d) == expected


@pytest.mark.parametrize("seed", range(3))
def test_going_back_in_a_game_that_never_returns(seed, monkeypatch):
    monkeypatch.setattr(history, "_SPACING_IN_CODE", 0.3)
    d = with_code(
        "go: ld a,254\n ld i,a\n ld hl,tick\n ld ($FEFF),hl\n im 2\n"
        "loop: halt\n xor a\n in a,(254)\n add a,e\n ld e,a\nseen: jr loop\n"
        "tick: inc d\n ei\n ret"
    )
    Player(d.zx, seed)
    d.run(max_seconds=1)
    d.break_at(random.Random(seed).choice(["seen", "tick"]))
    states = [d.resume() and state(d) for _ in range(25)]
    d.step()
    assert len({registers["e"] - registers["d"] * 191 & 255 for _, _, registers, _ in states}) > 1
    d.step_back()
    for expected in reversed(states):
        assert state(d) == expected
        d.reverse_continue()


def test_a_change_at_a_stop_is_part_of_the_history():
    d = debugging(TWICE)
    d.break_at("add5")
    d.run()
    d.code_breakpoints.clear()
    d.step(), d.step()
    d.registers["de"] = 1000
    assert d.resume().output == "1010\nback\n"
    assert places(d, d.step_back, d.step_back) == [(20, 1), "@go.again+12"]
    assert d.registers["bc"] == 1010
    assert places(d, lambda: d.step_back(into_code=False), d.step_back) == [(10, 2), (10, 1)]


def test_a_line_that_is_typed_at_a_stop_outlasts_going_back():
    d = debugging(TWICE)
    d.break_at("add5")
    d.run()
    d.code_breakpoints.clear()
    d.enter('20 PRINT "new"')
    assert places(d, d.step_back) == [(10, 2)]
    assert d.resume().output == "15\nnew\n"


CRASH = "go: ld hl,65500\n push hl\nlast: ret"  # the Z80 runs on through the graphics, and round to 0


def test_a_crash_is_a_stop_from_which_one_steps_back():
    d = with_code(CRASH)
    d.run()
    assert d.stop[:3] == ("crash", 10, 1)
    assert places(d, d.step_back, d.step_back, d.step_back, d.step_back) == ["@last", "@go+3", "@go", (10, 1)]
    assert d.zx.crash is None


def test_going_on_from_a_crash_resets_and_even_that_can_be_undone():
    d = with_code(CRASH)
    d.run()
    assert (d.resume().status, d.zx.lines, d.stop) == ("reset", {}, None)
    assert places(d, d.step_back) == ["@last"]
    assert list(d.zx.lines) == [10, 20]


@pytest.mark.parametrize("typed", ["LIST", "30 REM"])
def test_typing_at_a_crash_keeps_the_program(typed):
    d = with_code(CRASH)
    d.run()
    d.enter(typed)
    assert (d.zx.crash, d.address, list(d.zx.lines)[:2]) == (None, None, [10, 20])


@pytest.mark.parametrize(
    "rows", ["go: push bc\nlast: ret", "go: pop bc\nlast: ret", "go: push de\nlast: ret"]
)
def test_a_warning_of_a_stray_ret_is_a_stop_from_which_one_steps_back_to_it(rows):
    d = with_code(rows)
    with pytest.warns(zxbasic.ZXBasicWarning, match="POP"):
        d.run(max_seconds=5)
    assert d.stop.reason == "stray"
    assert places(d, d.step_back, d.step_back) == ["@last", "@go"]


@pytest.mark.parametrize("rows", [CRASH, "go: ld hl,30000\n ld sp,23800\nlast: push hl\n push hl\n jr last"])
def test_a_command_abandons_code_that_would_not_return_before_it_can_do_harm(rows):
    d = with_code(rows)
    lines = d.zx.lines
    d.break_at("last")
    d.run()
    assert d.enter("LET a=1").report.code == "0"
    assert d.zx.lines == lines


def test_an_edit_does_not_let_stopped_code_run_on_into_a_crash():
    d = with_code("go: nop\nlast: jp 0")
    d.break_at("last")
    d.run()
    d.zx.enter("30 REM")
    assert (list(d.zx.lines), d.zx.crash) == ([10, 20, 30], None)


def test_loading_another_program_forgets_a_crash():
    d = with_code(CRASH)
    d.run()
    d.zx.load_bytes(b"10 REM")
    assert d.zx.crash is None
