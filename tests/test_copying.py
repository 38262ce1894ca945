"""The copier shares nothing that can change, and refuses what it cannot copy."""

import io
from collections import deque

import pytest

from zxbasic.copying import Record, duplicate
from zxbasic.machine.beeper import Beeper, Tone


def test_what_was_one_object_stays_one():
    memory, text = bytearray(b"ab"), b"unchanging" * 9
    first, second, queue, append = duplicate((memory, {"in": [memory, text]}, deque([1], 2), memory.append))
    append(99)
    assert (first, memory, queue.maxlen) == (b"abc", b"ab", 2)
    assert second["in"][0] is first
    assert second["in"][1] is text


def test_a_method_goes_with_its_object():
    beeper, heard = Beeper(), []
    beeper.listeners.append(heard.append)
    copy, emit = duplicate([beeper, beeper.emit])
    emit(Tone(0, 1, 440))
    assert (emit.__self__, heard) == (copy, [])


def test_an_object_can_be_reused():
    original, target = Beeper(), Beeper()
    original.tones.append(Tone(0, 1, 440))
    assert duplicate([original], reusing=[(original, target)])[0] is target
    assert list(target.tones) == [Tone(0, 1, 440)]


@pytest.mark.parametrize("make", [lambda n: lambda: n, lambda n: iter([n]), lambda n: io.BytesIO()])
def test_closures_iterators_and_files_are_refused(make):
    with pytest.raises(TypeError, match="cannot copy"):
        duplicate([make(1)])


@pytest.mark.parametrize("count", [0, 5, 256, 600, 601, 1500])
def test_a_record_keeps_its_latest_entries_and_copies_apart(count):
    record = Record(600)
    record.extend(range(count))
    copy = duplicate(record)
    record.extend(range(count, count + 300))
    assert list(copy) == list(range(count))[-600:]
    assert list(record) == list(range(count + 300))[-600:]
