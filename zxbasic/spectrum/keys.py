"""The members of `Spectrum` that give a program keys and answers: at once, or from a script."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from typing import TYPE_CHECKING

from zxbasic.errors import ZXBasicError, notify
from zxbasic.runtime.assembly import Assembly
from zxbasic.runtime.driver import HostInput

if TYPE_CHECKING:
    from zxbasic.machine.key_script import KeyScript
    from zxbasic.runtime.key_player import KeyRecorder


class KeysAndAnswers:
    """A base class of `Spectrum`."""

    _parts: Assembly

    def hold(self, *keys: str) -> None:
        """These keys are down from now on, and no others: "a"-"z", "0"-"9", ENTER, SPACE, CAPS, SYMBOL."""
        self._parts.supervisor.hold(keys)

    def type(self, text: str) -> None:
        """Queue text for INPUT or the command line, with "\\n" for ENTER."""
        self._parts.keyboard.typed.extend(text)

    def answer(self, *answers: str) -> None:
        """Supply more answers for INPUT."""
        self._parts.answers.queued.extend(answers)

    def joystick(self, *directions: str) -> None:
        """Push the Kempston joystick: "up", "down", "left", "right", "fire"."""
        self._parts.ports.push_joystick(directions)

    def press_break(self) -> None:
        """Press BREAK. This is safe in a signal handler."""
        self._parts.supervisor.press_break()

    @property
    def controls(self) -> HostInput:
        """All that `hold`, `joystick`, `type` and `answer` have left for the program."""
        return HostInput.of(self._parts.keyboard, self._parts.ports, self._parts.answers)

    @controls.setter
    def controls(self, controls: HostInput) -> None:
        self.hold(*controls.held)
        controls.give_to(self._parts.keyboard, self._parts.ports, self._parts.answers)

    @property
    def inputs(self) -> Iterator[str] | None:
        """What is left of the `inputs` that it was made with."""
        return self._parts.answers.inputs

    @inputs.setter
    def inputs(self, inputs: Iterator[str] | None) -> None:
        self._parts.answers.inputs = inputs

    # Key scripts

    def press(self, *keys: str) -> None:
        """Queue a tap of each key, such as "p", "ENTER" or "CAPS+q", for the next `run` or `resume`."""
        from zxbasic.machine.key_script import taps

        self.play(taps(keys))

    def play(self, script: "str | KeyScript") -> None:
        """Queue a key script, after any that is playing. Its `at` and `frame` steps count from now.

        Raises `ListingError` at a mistake, and `ZXBasicError` if it was recorded on another kind of machine.
        """
        from zxbasic.machine.key_script import parse

        parts, script = self._parts, parse(script) if isinstance(script, str) else script
        self._check_options(script)
        if script.seed is not None:
            parts.driver.frames_seed = script.seed
        self.answer(*script.answers)
        parts.key_player.add(script)
        parts.supervisor.note_edit()

    def stop_playing(self) -> None:
        """Drop what `press` and `play` have queued, and let go of the keys."""
        self._parts.key_player.clear()
        self._parts.supervisor.note_edit()

    @property
    def steps_to_play(self) -> int:
        """How many steps `press` and `play` have left. It is 0 once the last script is over."""
        return self._parts.key_player.steps_left if self._parts.supervisor.script else 0

    @property
    def has_scripted_keys(self) -> bool:
        """Whether a script may yet end the present wait. One that is at `enter` can end only an INPUT."""
        return (script := self._parts.supervisor.script) is not None and script.has_keys

    def record_keys(self, options: Iterable[str] = ()) -> "KeyRecorder":
        """Record all that a front end gives this machine, which has just been loaded, until the next `load`.

        `options` are those of `zxbasic run` that a replay needs, such as "kempston".
        """
        from zxbasic.machine.key_script import KeyScript
        from zxbasic.runtime.key_player import KeyRecorder

        parts = self._parts
        setup = KeyScript((), True, tuple(options), parts.driver.frames_seed, tuple(parts.answers.queued))
        recorder = KeyRecorder(setup, parts.clock.frame)
        parts.supervisor.recording = lambda: recorder.noting(self._parts.key_player)  # `restore` changes it
        return recorder

    def _end_recording(self) -> None:
        if self._parts.supervisor.recording is not nullcontext:
            self._parts.supervisor.recording = nullcontext
            notify("the recording of keys ends here, since a replay could not load another file")

    def _check_options(self, script: "KeyScript") -> None:
        parts = self._parts
        for device, is_attached in ("kempston", parts.ports.has_kempston), ("currah", bool(parts.currah)):
            if (is_needed := device in script.options) != is_attached and (is_needed or script.is_recording):
                raise ZXBasicError(f"these keys are for a Spectrum made with {device}={is_needed}")
        for name, _, model in (option.partition(" ") for option in script.options):
            if name == "model" and model != parts.board.model.name:
                raise ZXBasicError(f'these keys are for a Spectrum made with model="{model}"')
