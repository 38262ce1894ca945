"""The documented place to import `WavRecorder` from. Its code is in `recording.wav`."""

from zxbasic.frontends.recording.wav import WavRecorder

__all__ = ["WavRecorder"]
