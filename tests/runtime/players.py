"""Seeded programs that wait in every way, and a front end that presses random keys in fixed frames."""

from random import Random

from tests.conformance.generator import expand
from tests.library.machines import spectrum
from zxbasic.machine.memory import genuine_rom

ROUTINES = {
    40000: "010700 c9",  # gives 7
    40010: "0603 76 10fd 2150c3 34 4e 0600 c9",  # counts its calls at 50000, and takes three frames
    40030: "0628 3e0d d7 10fb c9",  # prints 40 new lines, so the ROM asks "scroll?"
    40040: "110900 21e803 c3b503",  # the ROM's beeper
    40050: "76 76 76 2151c3 86 77 c9",  # a channel's routine that adds up its codes at 50001, slowly
    40070: "3efd ed47 ed5e c9",  # starts the interrupt routine at 41000
    40080: "3b 3b 76 76 76 fd3600ff 21c800 22425c fd360a00 c37d1b",  # a slow error routine: GO TO 200
    40120: "2a3d5c 3690 23 369c c9",  # puts that routine in the way of errors
    40110: "010000 c33d1f",  # the ROM's PAUSE 0
    41000: "f5 e5 2152c3 34 e1 f1 c33800",
    65023: "28a0",
}
SETUP = (
    'CLEAR 39999: RANDOMIZE 7: LET a=1: LET n=0: LET a$="ab": LET k$="": DIM v(9): DIM t$(3,4)',
    'DEF FN f(x)=x+RND: DEF FN r(x)=VAL (("0" AND x<1)+("x+\\{168}r(x-1)+\\{187}x" AND x>0))',
    'DEF FN u(x,y$)=x+USR 40010+LEN y$+x: DATA 1,RND,"d",4',
)
IN_BASIC = (
    "LET a=a+PEEK 23672: POKE 50010+i,PEEK 23560",
    "LET k$=INKEY$: LET n=n+CODE k$+IN 65278",
    "LET a=SQR i+SQR i+SQR i+PEEK 23672",
    'FOR j=1 TO 200: LET n=n+(INKEY$>"")+PEEK 23672: NEXT j',
    "FOR j=1 TO 150: PRINT j;TAB 9;: NEXT j",
    "PAUSE {1..40}",
    "PAUSE 0: LET k$=INKEY$",
    "BEEP .{1..3},{0..20}",
    "INPUT a",
    'INPUT "Row ";(i);v(1+RND*8);" and ";LINE a$',
    'INPUT AT {0..4},0;"?";t$(1+RND*2)',
    "INPUT #2;''''''''\"prompt\";#1;a$",
    "PRINT ''''''INK {0..6};RND'a$,CHR$ 245;TAB 31;CHR$ 9;\"end\"",
    "DIM b$({100..400}): PRINT PAPER 5;b$+CHR$ 16+CHR$ 2+a$+CHR$ 13+b$;RND",
    "LIST {100..160}",
    "CIRCLE 128,88,{9..60}",
    'SAVE "x"CODE 50000,20',
    "RESTORE : READ a,v(2): PAUSE 2: READ k$,a",
    "LET a=RND+FN r({5..12})",
    'LET s$="he(ll)(oo)"',
    "GO SUB 900",
    "RANDOMIZE : PLOT OVER 1;RND*255,i",
)
IN_128_BASIC = (
    'PLAY "T240N{1..3}c(1de)","UW{0..7}X500N10gab"+("z" AND RND<.1)',
    'PLAY "1ce)","{2..7}&H"',
    "OUT 65533,8: OUT 49149,i: LET n=n+IN 65533: PLAY a$",
)
IN_MACHINE_CODE = (
    "LET a=RND+PEEK 50000+USR 40010*USR 40000+PEEK 50000+USR 40010",
    'LET v(1+RND*8)=FN u(RND,a$+"!")',
    'PRINT RND;"a"+STR$ .5+STR$ USR 40010;RND',
    "IF RND<2 AND USR 40010 THEN LET n=n+1",
    "FOR j=RND TO 1+SGN USR 40010: NEXT j",
    'LET c$=CHR$ 192+"40010": LET a=RND+VAL c$',
    "RESTORE 950: READ a,v(1+RND*8)",
    "PRINT ;: RANDOMIZE USR 40030",
    "RANDOMIZE USR 40040",
    "RANDOMIZE USR 40070",
    "RANDOMIZE USR 40110",
    "RANDOMIZE USR 40120: LET a=USR 40010/0",
    'POKE 23749,114: POKE 23750,156: LPRINT "ab";RND>0;CHR$ 13;: LLIST 950',
)
IN_BOTH = (
    'PLAY "T240N1"+CHR$ (97+SGN USR 40010),"1"+CHR$ (90+USR 40000): LET n=n+USR 40010',
    'RANDOMIZE USR 40070: PLAY "T240N1ce": SAVE !STR$ i CODE 50000,USR 40010',
)
QUICK = (
    "LET a=PEEK 23672+PEEK 23560: LET n=n+CODE INKEY$+a",
    "LET a=SQR i+SQR i+PEEK 23672",
    'PRINT i;INK 2;"a"\'RND>.5;',
    "PRINT TAB 30;i*99;",
    "IF i>130 THEN PAUSE 2",
    "IF i>130 THEN BEEP .03,0",
    "RESTORE : READ a,v(2): LET a=FN f(a)",
    'IF INKEY$>"" THEN GO SUB 900',
    "PLOT RND*255,i/9",
)
TEXTS = ("12\n", "3", "4\n", "8\b", "1+\n", "2\x022\n", "\n", "RND\n", "USR 40010\n")
KEYS = (("7",), ("1",), ("0", "CAPS"), ("ENTER",), ("5",), ("q", "w"), (), (), ())


def program(seed, is_quick):
    """A quick one goes round often enough to reach the hot tier."""
    random = Random(seed)
    choices = IN_BASIC + (IN_MACHINE_CODE if genuine_rom() and seed % 2 else IN_128_BASIC)
    lines = dict(zip((10, 20, 30), SETUP, strict=True)) | {40: f"FOR i=1 TO {999 if is_quick else 60}"}
    for number in range(100, 100 + 10 * random.randint(2, 6), 10):
        lines[number] = expand(random.choice(QUICK if is_quick else choices), random)
    if genuine_rom() and seed % 4 == 1 and not is_quick:
        lines[50] = random.choice(IN_BOTH)
    lines |= {200: "NEXT i: STOP", 900: "PAUSE 3: RETURN", 950: "DATA RND+USR 40010,2*USR 40010"}
    return "\n".join(f"{number} {text}" for number, text in lines.items())


def with_routines(listing, **options):
    zx = spectrum(listing, **options)
    for address, code in ROUTINES.items():
        data = bytes.fromhex(code)
        zx.memory[address : address + len(data)] = data
    return zx


def key_presses(seed, frames, is_quick):
    """What to do in which frame: text to type, keys to hold, or None for BREAK. The hot tier needs gaps."""
    random, presses, frame = Random(seed), {}, 0
    while (frame := frame + random.choice((8, 70, 200) if is_quick else (1, 3, 8, 8, 20, 90))) < frames:
        presses[frame] = random.choice(TEXTS if random.random() < 0.4 else KEYS)
    if random.random() < 0.2:
        presses[random.randrange(frames // 2, frames)] = None
    return presses


class Player:
    """Makes `presses` in their frames. It asks to be called at least once in `stride` frames."""

    has_keys = True

    def __init__(self, zx, presses, has_viewer, stride):
        self.zx, self.has_viewer, self._stride = zx, has_viewer, stride
        self._presses = sorted(presses.items(), reverse=True)
        zx.attach(self)

    def frame(self):
        now = self.zx.frames
        while self._presses and self._presses[-1][0] <= now:
            press = self._presses.pop()[1]
            if press is None:
                self.zx.press_break()
            elif isinstance(press, str):
                self.zx.type(press)
            else:
                self.zx.hold(*press)
        return min(self._stride, self._presses[-1][0] - now) if self._presses else self._stride
