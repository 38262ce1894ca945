"""Runs a listing's ordinary tape and its compiled one on the ROM, and describes what each leaves."""

from skoolkit.simutils import SP

from tests.conformance.comparison import describe
from tests.rom.machine import BEEP_SOUNDS, Machine
from zxbasic.formats import read_listing
from zxbasic.formats.loader import listing_blocks
from zxbasic.formats.tape import Header
from zxbasic.language.lines import NO_AUTOSTART
from zxbasic.machine.display import DISPLAY, DISPLAY_END
from zxbasic.runtime.state.variable_area import split_area
from zxbasic.runtime.usr.landmarks import AFTER_KEY_CLICK, BEEPER
from zxbasic.tools.compile.compiler import CompileOptions
from zxbasic.tools.compile.files import compile_contents

SECONDS = 200


class Recorder(Machine):
    """A 48K that has begun to run a tape. It also keeps the screen as it was at each tone."""

    def __init__(self, blocks, inputs=(), keys=(), seconds=SECONDS):
        super().__init__(inputs)
        self.screens = []
        self.tape.extend(blocks)
        if types_run := Header.parse(blocks[0]).first >= NO_AUTOSTART:
            self.command('LOAD ""')
        self.hold(*keys)
        self.outcome = self.command("RUN" if types_run else 'LOAD ""', max_seconds=seconds)

    def _run_until(self, breakpoints, seconds=60):
        """Compiled code works out a tone for itself, and so joins the ROM only at BEEPER."""
        moved = {BEEPER if place == BEEP_SOUNDS else place: action for place, action in breakpoints.items()}
        return super()._run_until(moved, seconds)

    def _note_tone(self):
        if self.word(self.registers[SP]) != AFTER_KEY_CLICK:
            super()._note_tone()
            self.screens.append(bytes(self.memory[DISPLAY:DISPLAY_END]))

    def then(self, command, seconds=SECONDS):
        """Type a command, and describe the state after it."""
        self.outcome = self.command(command, max_seconds=seconds)
        return self.state()

    def state(self):
        """The order of the variables is left out: it may differ where the program cannot tell."""
        state = describe(self.outcome, bytes(self.memory), self.border, self.tones, self.printer_rows)
        if "variables" in state:
            state["variables"] = sorted(split_area(state["variables"]))
        return state | {"screens at tones": self.screens, "saved": list(self.tape)}


def compiled(text, **options):
    """The `CompiledTape` of a listing."""
    return compile_contents(read_listing(text), "test", CompileOptions(**options))[0]


def run_original(text, inputs=(), keys=(), seconds=SECONDS):
    return Recorder(listing_blocks(read_listing(text), b"test"), inputs, keys, seconds)


def run_compiled(text, inputs=(), keys=(), seconds=SECONDS, **options):
    return Recorder(compiled(text, **options).blocks, inputs, keys, seconds)


def check_alike(text, inputs=(), keys=(), **options):
    """Returns the two machines."""
    old, new = run_original(text, inputs, keys), run_compiled(text, inputs, keys, **options)
    assert new.state() == old.state(), text
    return old, new
