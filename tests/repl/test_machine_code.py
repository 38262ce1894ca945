import re
from pathlib import Path

from tests.test_docs import ROOT, blocks, text

CODE = """#asm 60000
go:     ld bc,5
        call twice
        ret
twice:  sla c
        ret
#endasm
10 PRINT USR @go"""


def test_the_manual_finds_a_missing_pop_as_it_says(pipe):
    page = text(ROOT / "docs" / "machine-code.md")
    Path("scroll.bas").write_text(blocks(page, "basic")[0][1].replace("        pop hl\n", ""), "utf-8")
    section = page.partition("## Finding a missing POP")[2].partition("\n## ")[0]
    session = "".join(code for _, code, _ in blocks(section, "text"))
    shown = pipe(*re.findall("^> (.*)", session, re.MULTILINE), file="scroll.bas")
    rows = [row for row in session.splitlines() if not row.startswith("> ")]
    assert shown.out.splitlines() == [row for row in rows if not row.startswith(("USR", "Stopped"))]
    assert shown.err.splitlines()[-2:] == [row for row in rows if row.startswith(("USR", "Stopped"))]


def test_a_stop_in_machine_code_can_be_looked_at_and_changed(pipe):
    commands = [".break 60007 IF C=5", "run", ".where", ".disassemble", ".set c C+1", "print BC", ".next"]
    out = pipe(CODE, *commands, "poke @twice,0", ".memory PC-2 to PC", ".unbreak @twice", "continue").out
    assert "60007 @twice  sla c\n  called by 60003 @go+3  call twice\n  called by 10:1  PRINT USR" in out
    assert "twice:\n> 60007  CB21      sla c\n" in out
    assert "\n6\n60009 @twice+2  ret\n" in out
    assert re.search(r"60007 +0 +33 +201", out)
    assert "Breakpoints: none\n12\n" in out


def test_a_crash_keeps_the_program(pipe):
    shown = pipe("10 POKE 4e4,199: PRINT USR 4e4", "run", "list")
    assert "USR 40000 at 10:2 has crashed" in shown.out + shown.err
    assert "10 POKE 4e4,199" in shown.out


def test_commands_for_machine_code_say_when_there_is_none(pipe):
    shown = pipe(".registers", ".set a 1", ".disassemble")
    assert shown.err.count("the program is not stopped in machine code") == 3
