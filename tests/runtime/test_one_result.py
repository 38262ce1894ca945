"""A run depends only on the program and on what is typed when: not on its tier, front end or slices."""

from functools import cache
from random import Random

import pytest

from tests.runtime.players import Player, key_presses, program, with_routines
from zxbasic.machine.clock import FRAME_SECONDS, T_STATES_PER_SECOND

pytestmark = pytest.mark.filterwarnings("ignore::zxbasic.ZXBasicWarning")

SEEDS = range(24)


def outcome(zx, result):
    return {
        "result": result,
        "seconds": zx.seconds,
        "position": zx.position,
        "memory": bytes(zx.memory),
        "records": (zx.tones, zx.ay, zx.speech, zx.tape, zx.printer.rows, zx.border),
        "waiting": (zx.idle, zx.editing, zx.edit_line, zx.question),
    }


def is_quick(seed):
    return seed % 3 == 1


def frames(seed):
    return 3000 if is_quick(seed) else 300 if seed % 2 else 600  # an odd seed runs machine code


def seconds(seed):
    return frames(seed) * FRAME_SECONDS + 0.5 / T_STATES_PER_SECOND  # clear of any rounding


def listing(seed):
    return program(seed, is_quick(seed))


def start(seed, stride):
    zx = with_routines(listing(seed), currah=seed % 3 == 0)
    return Player(
        zx, key_presses(seed, frames(seed), is_quick(seed)), has_viewer=seed % 5 != 0, stride=stride
    )


@cache
def whole(seed, stride=10_000, closures_only=False):
    zx = start(seed, stride).zx
    if closures_only:
        zx.tracer = lambda line, statement: False
    zx.run(max_statements=0)
    return outcome(zx, zx.resume(max_seconds=seconds(seed)))


def in_slices(seed, at_each_stop):
    """The same run in random slices, of which the last ends at the same T-state."""
    random, player = Random(seed), start(seed, stride=1 + seed % 7 * (99 if is_quick(seed) else 1))
    result = player.zx.run(max_statements=0)
    end = player.zx.seconds + seconds(seed)
    while result.status == "limit" and (left := end - player.zx.seconds) > 0:
        length = min(left, random.choice((0, 0.003, 0.02, 0.02, 0.11, 4 if is_quick(seed) else 0.5)))
        result = player.zx.resume(random.choice((None, None, 0, 1, 7)), length)
        at_each_stop(player, random)
    return outcome(player.zx, result)


def look(player, random):
    if random.random() < 0.2:
        player.zx.screen_text(), bytes(player.zx.memory), dict(player.zx.variables)


def go_on_in_a_copy(player, random):
    if random.random() < 0.1:
        original, player.zx = player.zx, player.zx.copy()
        player.zx.attach(player)
        original.attach(None)
        original.resume(max_seconds=0.1)


def wander_and_restore(player, random):
    if random.random() < 0.05:
        zx, saved = player.zx, player.zx.copy()
        zx.attach(None)
        zx.hold("y")
        zx.answer("5")
        zx.resume(max_seconds=0.3)
        zx.restore(saved)
        zx.attach(player)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_tier_and_the_front_end_do_not_show(seed):
    expected = whole(seed)
    assert whole(seed, closures_only=True) == expected, listing(seed)
    assert whole(seed, stride=1) == expected, listing(seed)


@pytest.mark.parametrize("seed", SEEDS)
def test_slices_and_copies_do_not_show(seed):
    at_each_stop = (look, go_on_in_a_copy, wander_and_restore)[seed // 2 % 3]
    assert in_slices(seed, at_each_stop) == whole(seed), listing(seed)


@pytest.mark.parametrize("stride", [1, 10_000])
def test_slices_do_not_show_in_a_slow_interrupt_routine(stride):
    """It begins late after a long statement, and so may run on into the next frame."""
    pytest.importorskip("skoolkit")

    def started(stride):
        zx = with_routines("10 LET n=USR 40070\n20 LET n=n+CODE INKEY$+SIN RND: LET n=n+PEEK 23672: GO TO 20")
        routine = bytes.fromhex("f5 c5 010004 0b 78 b1 20fb c1 f1 c33800")  # 0.4 of a frame
        zx.memory[41000 : 41000 + len(routine)] = routine
        Player(zx, {frame: ("a",) * (frame % 2) for frame in range(5, 150, 3)}, True, stride)
        zx.run(max_statements=0)
        return zx

    plain, sliced = started(10_000), started(stride)
    for _ in range(100):
        result = sliced.resume(max_statements=1)
        bytes(sliced.memory)
    assert outcome(sliced, result) == outcome(plain, plain.resume(max_statements=100))
