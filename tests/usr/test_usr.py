"""What machine code finds, and what it may change, judged by the ROM."""

from itertools import pairwise

import pytest

from tests.usr.bench import ORIGIN, run_beside_rom, spectrum
from zxbasic.machine.memory import genuine_rom

SCREEN_CHANNEL = "3e02 cd0116 "  # LD A,2; CALL CHAN-OPEN
FIRST_ARGUMENT = "dd2a0b5c "  # LD IX,(DEFADD)


@pytest.mark.parametrize(
    ("listing", "code", "output"),
    [
        pytest.param("10 PRINT USR 40000", "013930 c9", "12345\n", id="gives BC"),
        pytest.param("10 PRINT USR 40000", "c9", "40000\n", id="BC starts as the address"),
        pytest.param("10 PRINT USR 40000", "44 4d c9", "11563\n", id="HL starts as the return address"),
        pytest.param("10 PRINT USR 40000", "c1 c5 c9", "11563\n", id="so does the top of the stack"),
        pytest.param("10 PRINT USR 40000", "f5 c1 c9", "16468\n", id="AF"),
        pytest.param("10 PRINT USR 40000", "fde5 c1 c9", "23610\n", id="IY"),
        pytest.param("10 PRINT USR 40000", "d9 e5 d9 c1 c9", "10072\n", id="H'L'"),
        pytest.param("10 PRINT USR 40000", "e1 ef a2 38 c9", "0.5\n", id="a result of its own"),
        pytest.param("10 PRINT USR 40000", "010700 cd2b2d cda22d 03 c9", "8\n", id="calls STACK-BC itself"),
        pytest.param("10 PRINT 7+USR 40000", "ef 31 38 cda22d c9", "14\n", id="the calculator stack"),
        pytest.param("10 PRINT USR 40000;USR 40000+1", "2a5d5c 4e 0600 c9", "5944\n", id="CH_ADD"),
        pytest.param(
            '10 LET r=USR 40000: PRINT "!"',
            SCREEN_CHANNEL + "3e48 d7 3ef5 d7 3e0d d7 c9",
            "H PRINT \n!\n",
            id="RST 16",
        ),
        pytest.param(
            "10 LET a=1: LET r=USR 40000: PRINT a", "2a4b5c 23 23 23 364d c9", "77\n", id="changes a number"
        ),
        pytest.param(
            "10 DIM a(2): FOR i=1 TO 40: LET a(1)=a(1)+USR 40000: NEXT i: PRINT a(1);a(2)",
            "2a4b5c 110d00 19 34 010100 c9",
            "4040\n",
            id="changes an array in a loop",
        ),
        pytest.param(
            "10 LET a=1: LET r=USR 40000: PRINT b", "2a4b5c 3662 c9", "1\n", id="renames a variable"
        ),
        pytest.param(
            '10 FOR i=1 TO 3: PRINT "a";: LET r=USR 40000: NEXT i',
            "2a535c 3e22 01ff00 edb1 34 c9",
            "abc",
            id="changes the program",
        ),
        pytest.param(
            "10 LET a=5: GO SUB 30: PRINT a: STOP\n20 REM\n30 LET r=USR 40000: RETURN",
            "211400 cd6e19 cdb819 cde819 c9",
            "5\n",
            id="deletes a line",
        ),
        pytest.param(
            "10 DEF FN f(x)=USR 40000: FOR i=300 TO 339: LET t=FN f(i): NEXT i: PRINT t",
            FIRST_ARGUMENT + "dd4e04 dd4605 c9",
            "339\n",
            id="a numeric argument",
        ),
        pytest.param(
            '10 DEF FN f(s$)=USR 40000: PRINT FN f("a"+"b")',
            FIRST_ARGUMENT + "dd6e04 dd6605 23 4e dd4606 c9",
            f"{2 * 256 + ord('b')}\n",
            id="a string argument",
        ),
        pytest.param(
            '10 DEF FN f(s$)=USR 40000: LET a$="cat": LET r=FN f(a$): PRINT a$',
            FIRST_ARGUMENT + "dd6e04 dd6605 35 c9",
            "bat\n",
            id="a string argument is the variable itself",
        ),
        pytest.param(
            '10 DEF FN f(s$)=USR 40000: DEF FN g(t$)=FN f(t$): LET a$="cat": LET b$=a$: DIM c$(2,3)\n'
            "20 LET c$(2)=a$: LET r=FN f(b$)+FN f(c$(2))+FN g(c$(2,3)): PRINT a$;b$;c$(2)",
            FIRST_ARGUMENT + "dd6e04 dd6605 35 c9",
            "catbatbas\n",
            id="and not its twin, even as a row or by way of another FN",
        ),
        pytest.param(
            "10 LET r=USR 40000",
            SCREEN_CHANNEL + "061e c5 3e41 d7 3e0d d7 c1 10f6 c9",
            "A\n" * 30,
            id="scroll? is cleared",
        ),
        pytest.param(
            '10 POKE 23613,PEEK 23730-5: PLOT 300,0: PRINT "on": STOP\n20 PRINT "and on"',
            "c9",
            "on\nand on\n",
            id="the POKE that ignores errors",
        ),
        pytest.param(
            '10 DEF FN f(s$)=PEEK (PEEK 23563+256*PEEK 23564+4): LET a$="x": PRINT FN f(a$)-PEEK 23627',
            "c9",
            "3\n",
            id="PEEK finds the arguments too",
        ),
        pytest.param(
            '10 POKE 23739,64: POKE 23740,156: PRINT "HAL";: POKE 23739,244: POKE 23740,9',
            "3c c3f409",
            "IBM",
            id="a channel's own routine",
        ),
    ],
)
def test_routine(listing, code, output):
    assert run_beside_rom(listing, code).output == output


@pytest.mark.parametrize(
    "listing",
    [
        "10 PRINT 65536-USR 7962",
        "10 LET f=65535-USR 7962",
        "10 DIM a(100): GO SUB 20\n20 PRINT INT ((65536-USR 7962)/1)",
        "10 DEF FN f()=65536-USR 7962: PRINT FN f()",
        '10 PRINT AT 10,0;"up": LET r=USR 3582*0',
    ],
)
def test_routines_of_the_rom(listing):
    assert run_beside_rom(listing).report.code == "0"


@pytest.mark.parametrize(
    ("code", "report"),
    [
        pytest.param("cf 1a", "R Tape loading error, 10:2", id="RST 8"),
        pytest.param("cf ff", "0 OK, 10:2", id="RST 8 with no error"),
        pytest.param("fd360008 ed7b3d5c c9", "9 STOP statement, 10:2", id="ERR_SP"),
        pytest.param("216300 22455c cf 05", "6 Number too big, 99:2", id="with PPC changed"),
        pytest.param("ef a1 a0 05 38 c9", "6 Number too big, 10:2", id="from the calculator"),
    ],
)
def test_ending_in_a_report(code, report):
    assert str(run_beside_rom("10 LET a=1: LET a=USR 40000: PRINT a", code).report) == report


def test_basic_goes_on_from_where_the_code_has_read_to():
    zx = spectrum("10 RANDOMIZE USR 40000: PRINT 1: PRINT 2", "010900 2a5d5c 09 225d5c c9")
    assert zx.run().output == "2\n"


def test_a_jump_to_the_main_loop_ends_the_program():
    result = spectrum("10 RANDOMIZE USR 40000: PRINT 1", "c3a912").run()
    assert (result.report.code, result.output) == ("0", "")


@pytest.mark.parametrize(("code", "byte_kept"), [("c3b711", 0xC3), ("c7", 0)], ids=["NEW", "RST 0"])
def test_starting_afresh(code, byte_kept):
    zx = spectrum("10 CLEAR 39999: RANDOMIZE USR 40000", code)
    assert (zx.run().status, zx.listing(), zx.memory[ORIGIN]) == ("reset", "", byte_kept)


def test_code_reads_the_rom_as_it_is():
    zx = spectrum("10 RANDOMIZE USR 40000", "210000 1100a0 010040 edb0 c9")
    zx.run()
    assert bytes(zx.memory[0xA000:0xE000]) == genuine_rom()


def test_the_python_core_agrees(monkeypatch):
    monkeypatch.setattr("skoolkit.CCMIOSimulator", None)
    assert run_beside_rom("10 PRINT USR 40000", SCREEN_CHANNEL + "3e48 d7 76 010700 c9").output == "H7\n"


def test_a_brief_routine_may_finish_after_the_time_limit():
    zx = spectrum("10 RANDOMIZE USR 3582: GO TO 10", "c9")
    times = [zx.run(max_seconds=0.3).seconds, *(zx.resume(max_seconds=0.3).seconds for _ in range(5))]
    assert all(0.3 <= later - earlier < 0.45 for earlier, later in pairwise(times))


@pytest.mark.parametrize(
    "change",
    [
        lambda zx: zx.variables.set_element("a()", [1], 7),
        lambda zx: zx.variables.update({"a()": [7, 0]}),
        lambda zx: zx.enter("LET a(1)=7"),
        lambda zx: zx.enter("FOR i=-9000 TO 7: LET a(1)=i: NEXT i"),
        lambda zx: zx.enter("POKE PEEK 23627+256*PEEK 23628+8,7"),
    ],
    ids=["set_element", "the whole array", "LET", "generated code", "POKE"],
)
def test_code_sees_each_change_to_an_array(change):
    zx = spectrum("10 DIM a(2): PRINT USR 40000", "2a4b5c 010800 09 4e c9")  # BC is the byte at VARS+8
    assert zx.run().output == "0\n"
    change(zx)
    assert zx.enter("PRINT USR 40000").output == "7\n"
