"""Assembly and machine code with each of the commands."""

import zipfile
from pathlib import Path

import pytest

from zxbasic import formats

GAME = """\
#define TIMES 3
5 REM count in machine code
7 LET total=0: POKE @count,1
9 FOR i=1 TO TIMES: GO SUB 95: NEXT i: PRINT total: STOP
95 RANDOMIZE USR @bump: LET total=total+PEEK @count: RETURN
#asm
bump:   ld hl,count
        inc (hl)
        ret
count:  defb 0
#endasm
"""
# The code finds the first character of the first line's string.
NOSY = '10 PRINT 1+1;"A": PRINT USR @look\n#asm\nlook: ld a,(23777)\nld c,a\nld b,0\nret\n#endasm'
IN_A_REM = r"10 REM \{1}\{42}\{0}\{201}" + "\n20 PRINT USR 23760\n"


@pytest.fixture(autouse=True)
def game(in_an_empty_folder):
    Path("game.bas").write_text(GAME)


def printed(zxbasic, file, *options):
    return zxbasic("run", "--headless", file, *options).stdout.split()


@pytest.mark.parametrize("output", ["out.tap", "out.z80", "out.bas"])
def test_convert(zxbasic, output):
    assert zxbasic("convert", "game.bas", "-o", output).exit_code == 0
    assert printed(zxbasic, output)[-1] == "9"


def test_a_zip_an_include_load_and_the_128k(zxbasic):
    with zipfile.ZipFile("game.zip", "w") as archive:
        archive.writestr("a.bas", '#include "lib/b.bas"\n10 PRINT USR @go')
        archive.writestr("lib/b.bas", '#code "c.asm"')
        archive.writestr("lib/c.asm", 'go: incbin "d.bin"')
        archive.writestr("lib/d.bin", b"\1\7\0\xc9")
    assert printed(zxbasic, "game.zip") == ["7"]
    assert printed(zxbasic, "game.bas", "--model", "128") == ["9"]
    Path("loader.bas").write_text('10 LOAD "game"')
    assert printed(zxbasic, "loader.bas")[-1] == "9"


def test_check_takes_a_file_of_assembly(zxbasic):
    Path("a.asm").write_text("go: ret\n  jp gone\n")
    result = zxbasic("check", "a.asm")
    assert (result.exit_code, result.stdout) == (1, "a.asm:2:6: the label gone is not defined\n")


def test_shrink_leaves_the_program_to_code_that_is_not_trusted(zxbasic):
    Path("nosy.bas").write_text(NOSY)
    assert "--trust-code" in zxbasic("shrink", "nosy.bas", "-o", "out.bas").stdout
    assert printed(zxbasic, "out.bas") == printed(zxbasic, "nosy.bas") == ["2A", "65"]


@pytest.mark.parametrize("output", ["out.bas", "out.tap"])
def test_shrink_with_trusted_code(zxbasic, output):
    assert "in 4 lines became" in zxbasic("shrink", "game.bas", "-o", output, "--trust-code").stdout
    data = Path(output).read_bytes()
    assert b"total" not in data
    assert b"count in" not in data
    assert printed(zxbasic, output)[-1] == "9"


def test_trusted_code_in_a_rem_keeps_its_place(zxbasic):
    Path("rem.bas").write_text(IN_A_REM)
    zxbasic("shrink", "rem.bas", "-o", "out.tap", "--trust-code")
    assert printed(zxbasic, "out.tap") == ["42"]


def test_renumber_needs_the_code_to_be_trusted(zxbasic):
    refused = zxbasic("renumber", "game.bas")
    assert (refused.exit_code, "--trust-code" in refused.stderr) == (2, True)
    expected = (
        GAME.replace("\n5 ", "\n10 ").replace("\n7 ", "\n20 ").replace("\n9 ", "\n30 ").replace("95", "40")
    )
    assert zxbasic("renumber", "game.bas", "--trust-code").stdout == expected


def test_renumber_keeps_a_line_that_only_assembly_names(zxbasic):
    Path("p.bas").write_text('1 GO TO VAL "@last"\n2 STOP\n50 PRINT 1\n#asm\nlast equ 50\n#endasm')
    assert zxbasic("renumber", "p.bas").stdout.startswith('10 GO TO VAL "@last"\n20 STOP\n50 PRINT')


def test_the_disassembly_of_a_tape_assembles_to_its_bytes(zxbasic):
    zxbasic("convert", "game.bas", "-o", "game.tap")
    text = zxbasic("list", "--disassemble", "game.tap").stdout
    assert "#asm 65362\nL65362:\n    ld hl,$FF57          ; 65362 2157FF\n" in text
    assert formats.read_listing(text).assets.contents == formats.read("game.bas").assets.contents


def test_a_tape_with_only_code_is_disassembled(zxbasic):
    Path("a.bin").write_bytes(bytes.fromhex("cd6b0d"))
    zxbasic("convert", "a.bin@23296", "-o", "a.tap")
    assert "#     call CLS " in zxbasic("list", "--disassemble", "a.tap").stdout


def test_code_in_a_rem_is_disassembled_as_comments(zxbasic):
    Path("rem.bas").write_text(IN_A_REM)
    text = zxbasic("list", "--disassemble", "rem.bas").stdout
    assert "# The REM in line 10, at 23760 to 23763\n# L23760:\n#     ld bc,$002A " in text
    assert formats.read_listing(text).program == formats.read("rem.bas").program


def test_a_snapshot_is_disassembled_from_each_usr(zxbasic):
    zxbasic("convert", "game.bas", "-o", "game.z80")
    assert "# Code in memory, at 65362 to 65366\n" in zxbasic("list", "--disassemble", "game.z80").stdout


def test_a_program_with_no_code_says_so(zxbasic):
    result = zxbasic("list", "--disassemble", "-", stdin="10 REM plain")
    assert (result.stdout.strip(), "no machine code" in result.stderr) == ("10 REM plain", True)
