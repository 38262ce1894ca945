"""What the ROM does fifty times a second: count FRAMES, and scan the keyboard into LAST K.

None of it is done until something needs the result; then the work of all the missed frames is done at once.
"""

from collections.abc import Callable

from zxbasic.machine.clock import FRAME, Clock
from zxbasic.machine.keyboard import Keyboard, mode_of
from zxbasic.sysvars import FLAGS, FRAMES, KSTATE, LAST_K, NEW_KEY, REPDEL, REPPER

# KSTATE has two slots, each of: a key's main code, frames to its release, frames to its repeat, its code.
_SLOTS = (KSTATE + 4, KSTATE)
_FREE = 0x80
_RELEASE, _REPEAT, _CODE = 1, 2, 3
_RELEASE_FRAMES = 5
_LONGEST_DELAY = 256  # frames before a key first repeats


class Interrupt:
    """The ROM's interrupt routine. `on_new_key` is told of each key as it goes down, but not of repeats."""

    def __init__(self, memory: bytearray, clock: Clock, keyboard: Keyboard) -> None:
        self._memory, self._clock, self._keyboard = memory, clock, keyboard
        self._served = 0  # the last frame whose interrupt has been done
        self.enabled = True
        self._is_replaced = False
        self.on_new_key: Callable[[int], None] = lambda code: None

    def catch_up(self) -> None:
        """Do the work of each interrupt since the last call."""
        frames = self._clock.now // FRAME - self._served
        if frames <= 0:
            return
        self._served += frames
        if self._is_replaced or not self.enabled:
            return
        self.count_frames(frames)
        if frames > 2 * _LONGEST_DELAY:  # by then a held key only goes round its cycle of repeats
            frames = _LONGEST_DELAY + (frames - _LONGEST_DELAY) % (self._memory[REPPER] or 256)
        while frames and self.has_keys_to_scan():
            if (slot := self._only_slot()) is not None:
                self._repeat(slot, frames)
                return
            self._scan()
            frames -= 1

    def count_frames(self, frames: int) -> None:
        """Add to FRAMES."""
        count = int.from_bytes(self._memory[FRAMES : FRAMES + 3], "little") + frames
        self._memory[FRAMES : FRAMES + 3] = (count & 0xFFFFFF).to_bytes(3, "little")

    def disable(self) -> None:
        self.catch_up()
        self.enabled = False

    def enable(self) -> None:
        if not self.enabled:
            self.skip()
            self.enabled = True

    def set_replaced(self, is_replaced: bool) -> None:
        """While a program's own routine takes the interrupts, none of this work is done here."""
        self.catch_up()
        self._is_replaced = is_replaced

    def skip(self) -> None:
        """Pass over the frames so far: interrupts were off, or the real ROM has served them."""
        self._served = self._clock.frame

    def has_keys_to_scan(self) -> bool:
        """Whether a scan would change anything: a key is down, or one has not yet been forgotten."""
        if self._keyboard.is_ambiguous:
            return False
        return bool(self._keyboard.main_code or not self._memory[KSTATE] & self._memory[KSTATE + 4] & _FREE)

    def take_key(self) -> int | None:
        """The code of any key that has been pressed since a key was last taken or dropped."""
        if not self.drop_key():
            return None
        self._keyboard.seen = True
        return self._memory[LAST_K]

    def drop_key(self) -> bool:
        """Forget any new key, and say whether there was one. Unlike `take_key`, this does not set `seen`."""
        if self.has_keys_to_scan():  # for speed: otherwise only FRAMES would change, and that can wait
            self.catch_up()
        is_new = bool(self._memory[FLAGS] & NEW_KEY)
        self._memory[FLAGS] &= ~NEW_KEY
        return is_new

    def _only_slot(self) -> int | None:
        """For speed: the slot of the key that is held, if all that a scan can do is to repeat that key."""
        memory, key = self._memory, self._keyboard.main_code
        slot, other = _SLOTS if memory[KSTATE] & _FREE else _SLOTS[::-1]
        is_alone = key and memory[slot] == key and memory[other] & _FREE
        return slot if is_alone and memory[slot + _RELEASE] != 1 else None

    def _scan(self) -> None:
        memory, key = self._memory, self._keyboard.main_code
        for slot in _SLOTS:
            if not memory[slot] & _FREE and self._count_down(slot + _RELEASE):
                memory[slot] = 255
        if not key:
            return
        for slot in _SLOTS:
            if memory[slot] == key:
                self._repeat(slot)
                return
        for slot in _SLOTS:
            if memory[slot] & _FREE:
                (code,) = self._keyboard.characters[mode_of(memory)]
                memory[slot : slot + 4] = (key, _RELEASE_FRAMES, memory[REPDEL], code)
                self.on_new_key(code)
                self._announce(code)
                return

    def _repeat(self, slot: int, frames: int = 1) -> None:
        """Count down to a held key's next repeat. A count of 0 stands for 256."""
        memory = self._memory
        memory[slot + _RELEASE] = _RELEASE_FRAMES
        left = (memory[slot + _REPEAT] or 256) - frames
        if left <= 0:
            period = memory[REPPER] or 256
            left = period - -left % period
            self._announce(memory[slot + _CODE])
        memory[slot + _REPEAT] = left & 255

    def _count_down(self, address: int) -> bool:
        self._memory[address] = self._memory[address] - 1 & 255
        return not self._memory[address]

    def _announce(self, code: int) -> None:
        self._memory[LAST_K] = code
        self._memory[FLAGS] |= NEW_KEY
