"""The MicroSpeech's view of BASIC: on each interrupt it looks at the variables `s$` and `keys`."""

from zxbasic.copying import RECORD_LENGTH, Record
from zxbasic.machine.beeper import Beeper
from zxbasic.machine.clock import Clock
from zxbasic.machine.interrupt import Interrupt
from zxbasic.machine.memory import set_word
from zxbasic.machine.speech import KEY_VOICES_ON, QUEUE_POINTER, UNIT_FLAGS, SpeechUnit, Utterance
from zxbasic.runtime import MachinePart
from zxbasic.runtime.state.addresses import SPEECH, WatchedAddresses
from zxbasic.runtime.state.progress import Progress
from zxbasic.runtime.state.variables import Scalar, Text, Variables
from zxbasic.runtime.supervisor import Supervisor
from zxbasic.sysvars import RAMTOP


class Currah(MachinePart):
    """The speech unit, attached to a running machine."""

    memory: bytearray
    clock: Clock
    interrupt: Interrupt
    beeper: Beeper
    variables: Variables
    addresses: WatchedAddresses
    progress: Progress
    supervisor: Supervisor

    def __post_init__(self) -> None:
        self.utterances: Record[Utterance] = Record(RECORD_LENGTH)
        self._unit = SpeechUnit(self.memory, self._say)
        self._text, self._keys = self.variables.get(Text, "s$"), self.variables.get(Scalar, "keys")
        self.supervisor.every_frame(self.check_variables)
        self.interrupt.on_new_key, self.addresses.update_speech = self.key_pressed, self.sync

    def power_up(self) -> None:
        set_word(self.memory, RAMTOP, SpeechUnit.RAMTOP)
        self._unit.power_up()
        self.addresses.watch(SPEECH, QUEUE_POINTER, QUEUE_POINTER + 2)

    def sync(self) -> None:
        self._unit.sync(self.clock.seconds)

    def key_pressed(self, code: int) -> None:
        if self.memory[UNIT_FLAGS] & KEY_VOICES_ON:
            self._unit.say_key(code, self.clock.seconds)

    def check_variables(self) -> None:
        if self._keys.value in (0, 1):
            others = self.memory[UNIT_FLAGS] & ~KEY_VOICES_ON
            self.memory[UNIT_FLAGS] = others | KEY_VOICES_ON if self._keys.value else others
        self.interrupt.catch_up()
        if self._text.value and self._unit.has_work(self._text.value):
            self._text.value = self._unit.offer(self._text.value, self.clock.seconds)

    def _say(self, utterance: Utterance) -> None:
        self.utterances.append(utterance._replace(start=utterance.start - self.progress.began))
        self.beeper.emit(utterance)
