"""Makes the parts of one Spectrum, from the hardware up, and hands each the others that it uses."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from zxbasic.arithmetic import Number
from zxbasic.formats import Snapshot
from zxbasic.machine.beeper import Beeper
from zxbasic.machine.board import Board
from zxbasic.machine.clock import Clock
from zxbasic.machine.deck import Deck
from zxbasic.machine.interrupt import Interrupt
from zxbasic.machine.keyboard import Keyboard
from zxbasic.machine.memory import SIZE
from zxbasic.machine.ports import Ports
from zxbasic.machine.printer import Printer
from zxbasic.machine.ram_disc import RamDisc
from zxbasic.machine.sound_chip import SoundChip
from zxbasic.runtime.driver import Driver
from zxbasic.runtime.execution.loop import RunLoop
from zxbasic.runtime.execution.reporter import Reporter
from zxbasic.runtime.expressions.calls import Calls, PokedArguments, UserFunction
from zxbasic.runtime.expressions.functions import Functions, MachineFunctions, ScreenFunctions
from zxbasic.runtime.expressions.journal import Journal
from zxbasic.runtime.expressions.stray_values import StrayValues
from zxbasic.runtime.expressions.translator import Environment
from zxbasic.runtime.fast.policy import HotCode
from zxbasic.runtime.fast.printing import FastPrint
from zxbasic.runtime.routines.editor import Editor
from zxbasic.runtime.routines.jumps import Jumps
from zxbasic.runtime.routines.model_choice import ModelChoice
from zxbasic.runtime.routines.output.channels import Channels
from zxbasic.runtime.routines.output.glyphs import Glyphs
from zxbasic.runtime.routines.output.listing import Lister
from zxbasic.runtime.routines.output.pen import Pen
from zxbasic.runtime.routines.output.printers import SerialPrinter
from zxbasic.runtime.routines.reset import Reset
from zxbasic.runtime.routines.strings import Strings
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.state.installer import Installer
from zxbasic.runtime.state.program import Program
from zxbasic.runtime.state.progress import Progress
from zxbasic.runtime.state.variable_area import VariableArea
from zxbasic.runtime.state.variables import Variables
from zxbasic.runtime.statements.assignment import AssignmentStatements, DataStatements
from zxbasic.runtime.statements.basic_128 import Basic128Statements, PlayStatement
from zxbasic.runtime.statements.control import ControlStatements
from zxbasic.runtime.statements.drawing import DrawingStatements
from zxbasic.runtime.statements.hardware import HardwareStatements
from zxbasic.runtime.statements.input import Answers, InputStatement
from zxbasic.runtime.statements.planner import Planner
from zxbasic.runtime.statements.printing import PrintingStatements, PrintItems
from zxbasic.runtime.statements.tape import TapeStatements
from zxbasic.runtime.supervisor import Supervisor
from zxbasic.source.assets import AssemblyMap
from zxbasic.source.source_map import SourceMap
from zxbasic.sysvars import POUT

if TYPE_CHECKING:
    from zxbasic.runtime.execution.command_line import CommandLine
    from zxbasic.runtime.execution.cost_meter import CostMeter
    from zxbasic.runtime.key_player import KeyPlayer
    from zxbasic.runtime.routines.currah import Currah
    from zxbasic.runtime.snapshots.loading import LoadedSnapshot
    from zxbasic.runtime.usr.machine_code import MachineCode
    from zxbasic.runtime.usr.processor import Processor


class Assembly:
    """All the parts of one machine. Only `Spectrum` uses this; a part is given just the others it needs.

    Parts that few runs need are imported and made on first use.
    """

    def __init__(
        self, inputs: Iterable[str], skip_waits: bool, currah: bool, kempston: bool, deck: Deck, board: Board
    ) -> None:
        self.source_map = SourceMap()

        # machine/
        self.memory = memory = bytearray(SIZE)
        self.clock = clock = Clock()
        self.keyboard = keyboard = Keyboard()
        self.beeper, self.printer, self.deck = Beeper(), Printer(), deck
        self.board, self.disc = board, RamDisc(memory)
        self.progress = progress = Progress()
        self.sound_chip = SoundChip(progress, self.beeper.emit)
        self.ports = ports = Ports(clock, keyboard, self.beeper, self.sound_chip, kempston, board)
        self.interrupt = interrupt = Interrupt(memory, clock, keyboard)

        # state/ and the supervisor
        self.program = program = Program(memory, clock)
        self.variables = variables = Variables(clock)
        self.area = area = VariableArea(memory, variables, program.destination)
        self.addresses = addresses = WatchedAddresses(
            memory, clock, interrupt, program, variables, area, progress
        )
        installer = Installer(memory, program, variables, area, addresses)
        self.supervisor = supervisor = Supervisor(clock, keyboard, interrupt, skip_waits)

        # routines/
        self.glyphs = glyphs = Glyphs(memory, addresses)
        self.channels = channels = Channels(memory, clock, glyphs, self.printer, interrupt, supervisor, board)
        printout, pen = FastPrint(memory, clock, channels, glyphs), Pen(memory, clock, channels.leave_lower)
        self.lister = Lister(memory, clock, program, channels)
        self.editor = Editor(memory, clock, keyboard, interrupt, self.beeper, supervisor, channels, printout)
        jumps = Jumps(clock, program, variables)
        self.currah = self._attach_currah() if currah else None
        self._serial_printer = SerialPrinter(memory, self.printer)
        self.model_choice = model_choice = ModelChoice(
            memory, clock, board, self.disc, program, addresses, progress, channels
        )
        self.reset = reset = Reset(
            memory, interrupt, ports, program, variables, addresses, progress, channels, board, model_choice
        )

        # expressions/ and statements/
        journal = Journal(clock, program, progress)
        functions = Functions(
            MachineFunctions(memory, clock, keyboard, ports, addresses, self._usr),
            ScreenFunctions(memory, clock, progress, channels, glyphs, pen),
        )
        self.environment = environment = Environment(
            clock,
            variables,
            Strings(clock, variables),
            functions,
            Calls(clock, program, variables, progress, supervisor, journal),
            StrayValues(clock, addresses, progress),
            PokedArguments(memory, clock, addresses),
            journal,
        )
        self.answers, items = Answers(inputs), PrintItems(channels, printout)
        data = DataStatements(memory, clock, program, environment)
        self._hardware = HardwareStatements(
            memory, clock, keyboard, interrupt, ports, self.beeper, addresses, progress, supervisor
        )
        self._input = InputStatement(
            memory,
            clock,
            keyboard,
            interrupt,
            ports,
            variables,
            progress,
            channels,
            self.editor,
            environment,
            items,
            self.answers,
        )
        state = program, variables, area, addresses, installer, progress
        tape = TapeStatements(memory, clock, deck, *state, supervisor, channels, jumps, model_choice)
        families = (
            AssignmentStatements(variables, addresses),
            ControlStatements(
                memory, clock, program, variables, addresses, channels, jumps, reset, data.restore
            ),
            data,
            DrawingStatements(memory, clock, pen, items),
            self._hardware,
            self._input,
            PlayStatement(clock, board, self.sound_chip, interrupt, variables, supervisor),
            PrintingStatements(memory, ports, self.printer, channels, printout, self.lister, items),
            tape,
            Basic128Statements(memory, clock, board, self.disc, channels, model_choice, tape),
        )
        self.planner = planner = Planner(environment, families, model_choice)

        # fast/ and execution/
        hot = HotCode(clock, program, variables, addresses, progress, jumps)
        reporter = Reporter(memory, clock, board, program, addresses, progress, channels)
        self.loop = loop = RunLoop(
            memory,
            clock,
            program,
            variables,
            addresses,
            progress,
            supervisor,
            channels,
            jumps,
            planner,
            hot,
            reporter,
        )
        transcript = channels.upper.transcript
        self.driver = Driver(
            memory,
            clock,
            deck,
            program,
            addresses,
            installer,
            progress,
            transcript,
            supervisor,
            model_choice,
            reset,
            loop,
            interrupt,
            tape.leave_first_header,
            self._load_snapshot,
            self.is_in_machine_code,
            self._forget_crash,
        )

        # Callbacks, by which a part calls one in a later layer
        addresses.on_channel_change = channels.take_back
        addresses.show_arguments, channels.call_routine = self._show_arguments, self._call_routine
        addresses.poke_bankm = model_choice.poke_bankm
        loop.catch_error, reporter.on_report = self._catch_error, self._after_report
        loop.draw_held_text = printout.draw_held
        if self.currah:
            reset.on_power_up, reporter.on_last_interrupt = self.currah.power_up, self.currah.check_variables
        reset.power_up()

    def take_connections_from(self, other: "Assembly") -> None:
        """Take over all that a host has connected to another machine. A copy is made without these."""
        self.supervisor.attach(other.supervisor.front_end)
        self.supervisor.code_tracer = other.supervisor.code_tracer
        self.supervisor.recording = other.supervisor.recording
        self.beeper.listeners = other.beeper.listeners
        if self.sound_chip.state != other.sound_chip.state:
            self.beeper.emit(self.sound_chip.state.at(self.clock.seconds))
        self.deck.take_folders_from(other.deck)
        self.answers.inputs = other.answers.inputs
        self.loop.tracer, self.planner.observer = other.loop.tracer, other.planner.observer

    def expand_words(self, text: str) -> str:
        """Some BASIC with the listing's defined words replaced, unless its program has gone."""
        if not (self.source_map.words and self.source_map.words.uses_in(text)):
            return text
        lines = {line.number: line.body for line in self.program.lines}
        return self.source_map.for_program(lines).words.expand(text)

    def is_in_machine_code(self) -> bool:
        return "machine_code" in vars(self) and self.machine_code.is_running

    @property
    def processor(self) -> "Processor | None":
        """What runs machine code, if any has been run."""
        has_run = "machine_code" in vars(self) and "processor" in vars(self.machine_code)
        return self.machine_code.processor if has_run else None

    def _forget_crash(self) -> None:
        if self.processor:
            self.processor.forget_crash()

    def _assembly_map(self) -> AssemblyMap:
        return self.source_map.assembly

    @cached_property
    def machine_code(self) -> "MachineCode":
        from zxbasic.runtime.usr.call_site import CallSite
        from zxbasic.runtime.usr.handover import Handover
        from zxbasic.runtime.usr.machine_code import MachineCode

        memory, program, addresses, progress = self.memory, self.program, self.addresses, self.progress
        machine_code = MachineCode(
            memory,
            self.interrupt,
            addresses,
            progress,
            self.supervisor,
            self.environment.journal,
            self.reset,
            CallSite(memory, self.clock, program, self.variables, addresses, progress, self.environment),
            Handover(memory, program, addresses, progress),
            self._make_processor,
        )
        self.reset.on_restart, self.loop.give_up_machine_code = (
            machine_code.reset_interrupts,
            machine_code.give_up,
        )
        return machine_code

    @cached_property
    def key_player(self) -> "KeyPlayer":
        from zxbasic.runtime.key_player import KeyPlayer

        self.supervisor.script = player = KeyPlayer(self.clock, self.keyboard, self.ports, self.supervisor)
        return player

    @cached_property
    def command_line(self) -> "CommandLine":
        from zxbasic.runtime.execution.command_line import AutomaticListing, CommandLine

        return CommandLine(
            self.program,
            self.variables,
            self.progress,
            self.supervisor,
            self.channels,
            self.editor,
            AutomaticListing(self.memory, self.clock, self.program, self.channels, self.lister),
            self.loop,
            self.model_choice,
        )

    def cost_meter(self) -> "CostMeter":
        from zxbasic.runtime.execution.cost_meter import CostMeter

        return CostMeter(self.clock, self.program, self.variables, self.loop, self._z80_time)

    def _z80_time(self) -> int:
        return self.processor.z80.time if self.processor else 0

    def _after_report(self) -> None:
        self._serial_printer.finish_row()
        self.model_choice.drop_stack()

    # The ways into machine code, which is made on first use

    def _usr(self, address: int) -> Number:
        return self.machine_code.usr(address)

    def _call_routine(self, address: int, code: int, can_wait: bool) -> None:
        if address == POUT and not self.board.model.has_zx_printer:
            self._serial_printer.send(code)
        else:
            self.machine_code.send(address, code, can_wait)

    def _catch_error(self, code: int) -> None:
        self.machine_code.catch(code)

    def _show_arguments(self, function: UserFunction) -> int:
        return self.machine_code.site.show_arguments(function)

    def _make_processor(self) -> "Processor":
        from zxbasic.runtime.usr.crashes import CrashFinder
        from zxbasic.runtime.usr.processor import Processor
        from zxbasic.runtime.usr.services import Services
        from zxbasic.runtime.usr.typist import Typist
        from zxbasic.runtime.usr.z80 import Z80

        clock, supervisor, transcript = self.clock, self.supervisor, self.channels.upper.transcript
        typist = Typist(self.keyboard, self.ports, supervisor, self.answers)
        z80 = Z80(self.memory, typist.read_port)
        self.ports.pending, z80.is_last_output = z80.outputs, self.board.would_page
        devices = self.keyboard, self.beeper, self.printer, self.deck
        services = Services(z80, clock, *devices, self.progress, supervisor, transcript, typist)
        parts = self.memory, clock, self.interrupt, self.ports, self.addresses, supervisor
        return Processor(z80, services.routines, *parts, CrashFinder(z80, supervisor, self._assembly_map))

    def _attach_currah(self) -> "Currah":
        from zxbasic.runtime.routines.currah import Currah

        hardware = self.memory, self.clock, self.interrupt, self.beeper
        return Currah(*hardware, self.variables, self.addresses, self.progress, self.supervisor)

    def _load_snapshot(self, snapshot: Snapshot, name: str) -> "LoadedSnapshot":
        from zxbasic.runtime.snapshots.loading import LoadedSnapshot

        hardware = self.memory, self.clock, self.interrupt, self.ports
        state = self.program, self.variables, self.addresses, self.progress
        routines = self.reset, self.channels, self.lister, self._hardware, self._input
        parts = (*hardware, *state, *routines, self.machine_code, self.loop)
        return LoadedSnapshot(snapshot, name, *parts)

    def take_snapshot(self) -> Snapshot:
        """The machine cannot be run afterwards, so call this on a copy."""
        from zxbasic.runtime.snapshots.model_128 import for_128k, state_of

        snapshot = self.driver.snapshot_as_loaded() or self._snapshot_of_run()
        if self.board.model.has_banks and not snapshot.state_128:
            return for_128k(snapshot, state_of(self.ports, self.disc))
        return snapshot

    def _snapshot_of_run(self) -> Snapshot:
        from zxbasic.runtime.snapshots.saving import SnapshotTaker

        self.driver.start_if_new()
        state = self.memory, self.clock, self.ports, self.addresses, self.progress, self.supervisor
        routines = self.channels, self.editor, self.lister, self._hardware
        return SnapshotTaker(*state, *routines, self.machine_code, self.loop).take()
