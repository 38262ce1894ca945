import pytest
from hypothesis import given
from hypothesis import strategies as st

from zxbasic import sysvars as sv
from zxbasic.machine.speech import KEY_BACKLOG, KEY_NAMES, SpeechUnit, Utterance

HELLO = b"he(ll)(oo)"
HELLO_SECONDS = 0.0896 + 0.0546 + 0.1365 + 0.1729


def attach(ramtop=SpeechUnit.RAMTOP):
    memory, said = bytearray(65536), []
    memory[sv.RAMTOP : sv.RAMTOP + 2] = ramtop.to_bytes(2, "little")
    unit = SpeechUnit(memory, said.append)
    unit.power_up()
    return unit, memory, said


def test_a_good_string_is_queued_and_starred():
    unit, _, said = attach()
    assert unit.offer(b"hE(ll)(oo)", 2.0) == b"*E(ll)(oo)"
    assert said == [Utterance(2.0, "hE(ll)(oo)", (27, 7, 62, 53), (False, True, False, False))]
    assert said[0].duration == pytest.approx(HELLO_SECONDS)


@pytest.mark.parametrize(
    "text, left",
    [(b"taxis", b"?ax?s"), (b"box", b"?o?"), (b"q", b"?"), (b"1up", b"??p"), (b"a(zz)bc", b"?(zz)?c")],
)
def test_a_bad_string_gets_two_queries_and_is_not_said(text, left):
    unit, _, said = attach()
    assert unit.offer(text, 0) == left
    assert not said


@pytest.mark.parametrize("text", [b"", b"*ello", b"?ello"])
def test_empty_and_marked_strings_are_passed_over(text):
    unit, _, said = attach()
    assert not unit.has_work(text)
    assert unit.offer(text, 0) == text
    assert not said


@given(st.binary(max_size=20) | st.text("aeh(l)O. ", max_size=20).map(str.encode))
def test_any_string_is_settled_at_once_and_keeps_its_length(text):
    unit, _, _ = attach()
    left = unit.offer(text, 0)
    assert len(left) == len(text)
    assert not unit.has_work(left)


def test_an_utterance_waits_for_those_ahead_of_it():
    unit, _, said = attach()
    for now in (1.0, 1.02, 5.0):
        unit.offer(HELLO, now)
    assert [utterance.start for utterance in said] == pytest.approx([1, 1 + HELLO_SECONDS, 5])


def test_a_string_is_left_alone_until_there_is_room():
    unit, _, said = attach()
    unit.offer(b"," * 248, 0)
    assert unit.offer(HELLO, 0.3) == HELLO
    assert len(said) == 1
    assert unit.offer(HELLO, 0.4) == b"*e(ll)(oo)"


@pytest.mark.parametrize("ramtop, room", [(65111, 250), (65000, 361), (65367, 250)])
def test_the_queue_reaches_down_to_ramtop(ramtop, room):
    unit, _, _ = attach(ramtop)
    assert unit.offer(b"a" * (room + 1), 0).startswith(b"a")
    assert unit.offer(b"a" * room, 0).startswith(b"*")


def test_the_pointer_follows_the_queue():
    unit, memory, _ = attach()
    assert (memory[65364], memory[65365]) == (81, 255)
    unit.offer(HELLO, 0)
    for now, low in [(0, 77), (0.1, 78), (0.45, 80), (0.46, 81)]:
        unit.sync(now)
        assert (memory[65364], memory[65365]) == (low, 255)


def test_power_up_empties_the_queue_and_spares_the_udgs():
    unit, memory, said = attach()
    unit.offer(HELLO, 0)
    memory[65368:] = b"\x55" * 168
    unit.power_up()
    unit.say_key(ord("a"), 0.1)
    assert said[-1].start == 0.1
    assert memory[65368:] == b"\x55" * 168


def test_every_key_but_the_tilde_has_a_name_that_can_be_said():
    unit, _, said = attach()
    codes = {*range(32, 128), *map(ord, KEY_NAMES)}
    for code in codes:
        unit.say_key(code, 10 * code)
    assert codes - {utterance.start // 10 for utterance in said} == {ord("~")}


def test_a_letter_has_one_name_in_either_case():
    unit, _, said = attach()
    unit.say_key(ord("b"), 0)
    unit.say_key(ord("B"), 0.1)
    assert [utterance.codes for utterance in said] == [(63, 19), (63, 19)]


def test_a_key_is_silent_while_a_string_is_being_said():
    unit, _, said = attach()
    unit.offer(HELLO, 0)
    unit.say_key(ord("a"), 0.2)
    unit.say_key(ord("e"), 0.5)
    assert [utterance.text for utterance in said] == ["he(ll)(oo)", "(ee)"]


def test_key_names_do_not_pile_up():
    unit, _, said = attach()
    for press in range(50):
        unit.say_key(ord("w"), press / 10)
    assert 5 < said[-1].start <= 4.9 + KEY_BACKLOG
