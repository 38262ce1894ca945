"""The public name of the WAV recorder, which is written in `recording`."""

from zxbasic.frontends.recording.wav import WavRecorder

__all__ = ["WavRecorder"]
