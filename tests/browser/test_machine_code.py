"""Machine code and the ROM in a page, against the library."""

from pathlib import Path

from tests.browser.visitor import Visitor, pixels_of, serve_npm
from zxbasic import Spectrum

SCROLLER = Path(__file__).parents[2] / "examples" / "scroller.bas"

LISTING = """\
10 POKE 23672,0: POKE 23673,0: RANDOMIZE USR @hello: PRINT USR 7962,PEEK 0;" ";PEEK 1234
20 RANDOMIZE USR @count: PAUSE 10: PRINT "interrupts ";USR @stop
30 PRINT "frames ";PEEK 23672+256*PEEK 23673
40 PRINT "key ";USR @key: PLAY "1c": PRINT PEEK 75: RANDOMIZE USR @fail
#asm 60000
hello:  ld a,2
        call CHAN_OPEN
        ld hl,$0095             ; print the start of the ROM's table of keywords
.next:  ld a,(hl)
        and 127
        rst 16
        inc l
        jr nz,.next
        ld hl,0                 ; and copy some of its code into contended memory
        ld de,20480
        ld bc,2048
        ldir
        ret
count:  ld hl,tick
        ld ($f0ff),hl
        ld a,$f0
        ld i,a
        im 2
        ret
tick:   push hl
        ld hl,ticks
        inc (hl)
        pop hl
        jp $38
stop:   im 1
        ld bc,(ticks)
        ret
key:    ld a,$df
        in a,(254)
        ld c,a
        ld b,0
        rra
        jr c,key
        ret
fail:   rst 8
        defb 5
ticks:  defw 0
#endasm
"""


def test_a_small_page_gives_the_librarys_screen(new_context, pyodide, z80, convert, tmp_path):
    (file := tmp_path / "code.bas").write_text(LISTING)
    zx = Spectrum()
    zx.load(file)
    zx.hold("p")
    assert str(zx.run().report) == "6 Number too big, 40:4"
    serve_npm(context := new_context(), pyodide, z80)
    visitor = Visitor(context, convert(file))
    visitor.sees("key")
    visitor.page.keyboard.down("p")
    visitor.reads("report", "6 Number too big, 40:4")
    visitor.lets_pass(0.2)
    assert visitor.rows[:22] == zx.screen_text()[:22]
    assert visitor.pixels()[: 176 * 256 * 3] == pixels_of(zx)[: 176 * 256 * 3]
    visitor.page.close()


def test_the_scroller_glides_and_fires_in_an_offline_page(new_context, z80, convert):
    visitor = Visitor(new_context(), convert(SCROLLER, "--offline"))
    visitor.sees("BASIC prints")
    visitor.page.keyboard.down("p")
    visitor.hears()
    visitor.sees("Shots: ")
    visitor.page.close()


def test_a_crash_is_explained(new_context, pyodide, z80, convert, tmp_path):
    (file := tmp_path / "crash.bas").write_text(
        "10 PRINT USR @go\n#asm\ngo: ld hl,65400\n push hl\n ret\n#endasm"
    )
    serve_npm(context := new_context(), pyodide, z80)
    visitor = Visitor(context, convert(file))
    visitor.reads(
        "report", 'has crashed, and reset the machine. It last ran "ret" at 65367, which went to 65400'
    )
    visitor.page.close()
