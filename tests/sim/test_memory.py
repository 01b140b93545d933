"""What is kept in memory is a small multiple of its data."""

import tracemalloc
from contextlib import contextmanager

import numpy as np

from colorclock.sim import boot
from colorclock.sim.debug import animation_files
from colorclock.sim.machines.xl.keyboard import strokes


@contextmanager
def at_most(limit):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < limit
    finally:
        tracemalloc.stop()


def test_snapshots_share_what_has_not_changed():
    xl, snapshots = boot("basic"), []
    xl.run(frames=30)
    with at_most(20 << 20):
        for value in range(100):
            xl.poke(0x600, value)
            xl.run(cycles=500)
            snapshots.append(xl.snapshot())
    xl.restore(snapshots[42])
    assert xl.peek(0x600)[0] == 42 and "READY" in xl.frame.text


def test_an_animation_is_encoded_a_picture_at_a_time():
    for encode in animation_files.apng, animation_files.gif:
        pictures = (np.full((720, 960), shade, np.uint8) for shade in range(40))
        with at_most(8 << 20):
            encode(pictures, [20] * 40, bytes(768))


def test_typing_takes_a_pointer_for_each_frame():
    with at_most(3 << 20):  # twice that while the tuple is made, in Python 3.15
        assert len(strokes("A" * 20_000)) == 160_000
