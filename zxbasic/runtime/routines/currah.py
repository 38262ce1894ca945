"""The MicroSpeech's view of BASIC: on each interrupt it looks at the variables `s$` and `keys`."""

from collections import deque
from typing import TYPE_CHECKING

from zxbasic.machine.beeper import RECORD_LENGTH
from zxbasic.machine.memory import set_word
from zxbasic.machine.speech import KEY_VOICES_ON, QUEUE_POINTER, UNIT_FLAGS, SpeechUnit, Utterance
from zxbasic.machine.sysvars import RAMTOP
from zxbasic.runtime.state.addresses import SPEECH
from zxbasic.runtime.state.variables import Scalar, Text

if TYPE_CHECKING:
    from zxbasic.runtime.execution.runtime import Runtime


class Currah:
    def __init__(self, rt: "Runtime") -> None:
        self._rt = rt
        self.utterances: deque[Utterance] = deque(maxlen=RECORD_LENGTH)
        self._unit = SpeechUnit(rt.memory, self._say)
        self._text, self._keys = rt.variables.get(Text, "s$"), rt.variables.get(Scalar, "keys")
        rt.supervisor.every_frame(self.look)
        rt.interrupt.on_new_key = self.key_pressed

    def power_up(self) -> None:
        set_word(self._rt.memory, RAMTOP, SpeechUnit.RAMTOP)
        self._unit.power_up()
        self._rt.addresses.watch(SPEECH, QUEUE_POINTER, QUEUE_POINTER + 2)

    def sync(self) -> None:
        self._unit.sync(self._rt.clock.seconds)

    def key_pressed(self, code: int) -> None:
        if self._rt.memory[UNIT_FLAGS] & KEY_VOICES_ON:
            self._unit.say_key(code, self._rt.clock.seconds)

    def look(self) -> None:
        if self._keys.value in (0, 1):
            others = self._rt.memory[UNIT_FLAGS] & ~KEY_VOICES_ON
            self._rt.memory[UNIT_FLAGS] = others | KEY_VOICES_ON if self._keys.value else others
        self._rt.interrupt.catch_up()
        if self._text.value and self._unit.has_work(self._text.value):
            self._text.value = self._unit.offer(self._text.value, self._rt.clock.seconds)

    def _say(self, utterance: Utterance) -> None:
        self.utterances.append(utterance._replace(start=utterance.start - self._rt.began))
        self._rt.beeper.emit(utterance)
