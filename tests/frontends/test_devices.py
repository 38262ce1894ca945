import os
import sys
import threading
from types import SimpleNamespace

import numpy as np
import pytest

from zxbasic.frontends.sound.audio import PygameDevice, open_device
from zxbasic.frontends.sound.mixer import RATE


class PortAudioError(Exception):
    pass


def fake_sounddevice(monkeypatch, stream):
    module = SimpleNamespace(RawOutputStream=stream, PortAudioError=PortAudioError)
    monkeypatch.setitem(sys.modules, "sounddevice", module)


def no_card(*arguments, **options):
    os.write(2, b"ALSA lib: cannot find card\n")
    raise PortAudioError


def ramp(count):
    return np.arange(count, dtype=np.int16)


def test_sounddevice_comes_first(monkeypatch):
    calls, buffer = [], bytearray(8)

    def stream(rate, block, callback, **options):
        calls.append((rate, options["channels"], options["dtype"]))
        return SimpleNamespace(
            start=lambda: callback(buffer, 4, None, None),
            stop=lambda: calls.append("stop"),
            close=lambda: calls.append("close"),
        )

    fake_sounddevice(monkeypatch, stream)
    open_device(ramp).close()
    assert buffer == ramp(4).tobytes()
    assert calls == [(RATE, 1, "int16"), "stop", "close"]


@pytest.mark.parametrize("missing", ["library", "card"])
def test_pygame_plays_when_portaudio_cannot(monkeypatch, missing):
    fake_sounddevice(monkeypatch, no_card)
    if missing == "library":
        monkeypatch.setitem(sys.modules, "sounddevice", None)
    asked = threading.Semaphore(0)

    def source(count):
        asked.release()
        return ramp(count)

    device = open_device(source)
    try:
        assert isinstance(device, PygameDevice)
        assert all(asked.acquire(timeout=30) for _ in range(4))  # more than its queue holds
    finally:
        device.close()


def test_no_device_at_all_leaves_the_terminal_clean(monkeypatch, capfd):
    fake_sounddevice(monkeypatch, no_card)
    monkeypatch.setenv("SDL_AUDIODRIVER", "none-such")
    assert open_device(ramp) is None
    os.write(2, b"restored")
    assert capfd.readouterr().err == "restored"


def test_pygame_plays_when_importing_sounddevice_fails(monkeypatch, tmp_path):
    (tmp_path / "sounddevice.py").write_text("class PortAudioError(Exception): pass\nraise PortAudioError")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "sounddevice", raising=False)
    device = open_device(ramp)
    device.close()
    assert isinstance(device, PygameDevice)
