"""The processor time that the sound chip takes to mix, as a share of the time that it plays for."""

import time

from zxbasic.frontends.sound.mixer import Mixer
from zxbasic.machine.sound_chip import SoundChip
from zxbasic.runtime.state.progress import Progress

FRAMES = 150

CHORD = {0: 252, 2: 200, 4: 84, 7: 56, 8: 15, 9: 15, 10: 15}
CASES = {
    "Three tones": CHORD,
    "With noise on each, and the envelope": CHORD | {6: 12, 7: 0, 8: 16, 12: 4, 13: 14},
    "Every generator as fast as can be heard": {0: 6, 2: 7, 4: 8, 7: 0, 8: 16, 9: 16, 10: 16, 13: 14},
}


def share_of_time(registers: dict[int, int]) -> float:
    """It is mixed a frame at a time, as live sound is."""
    mixer = Mixer()
    chip = SoundChip(Progress(), mixer.add)
    for register, value in registers.items():
        chip.write(0, register, value)
    began = time.process_time()
    for frame in range(1, FRAMES + 1):
        list(mixer.render(frame / 50))
    return (time.process_time() - began) / (FRAMES / 50)


def main() -> None:
    for name, case in CASES.items():
        print(f"{name:42}{share_of_time(case):5.0%}")


if __name__ == "__main__":
    main()
