"""A voice for the Currah MicroSpeech: a small formant synthesiser, with no chip data or recordings.

`sounds` says how each allophone is made, `articulation` joins them into the movements of a mouth,
`intonation` gives them a pitch, and `synthesis` turns the result into samples. They work with or
without numpy, which a web page does not have.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from zxbasic.frontends.voice.synthesis import synthesise
from zxbasic.machine.speech import Utterance

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

__all__ = ["speak", "stream"]


def speak(utterance: Utterance, rate: int) -> NDArray[np.float32]:
    """The sound of an utterance at `rate` samples a second, in -1 to 1 and of exactly its duration."""
    import numpy as np

    return np.concatenate([np.zeros(0, np.float32), *stream(utterance, rate)])


def stream(utterance: Utterance, rate: int) -> Iterator[NDArray[np.float32]]:
    """The same samples as `speak`, made a little at a time as they are asked for."""
    import numpy as np

    return (np.array(chunk, np.float32) for chunk in synthesise(utterance, rate))
