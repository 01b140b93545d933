"""Comparing a board's frames with the simulator's."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from colorclock.hdl.link.protocol import CRC, Checksums, Device, unpack
from colorclock.sim.harness.harness import Harness

from . import packets
from .connection import TRIES, TRY_SECONDS, Connection

MAX_FRAMES = 60_000  # the board counts them in 16 bits

_SPARE_FRAMES = 8  # for when the last one's notice is lost, or shared with the next


@dataclass(frozen=True)
class Difference:
    """
    Attributes:
        agreed: The last frame that was found the same.
        frame: The next that the board reported, which is `agreed` + 1 but after a very short one.
        what: In words.
    """

    agreed: int
    frame: int
    what: str


def simulate(harness: Harness, frames: int) -> list[tuple[int, int]]:
    """What `Checksums` should have for the picture and the sound, from frame 1 on."""
    picture = sound = CRC.initial_crc
    expected = []
    for _ in range(frames + _SPARE_FRAMES):
        harness.run(frames=1)
        frame = harness.frame
        colors = frame.samples & (1 << 8 * frame.columns_per_clock) - 1
        picture, sound = (
            packets.crc(_words(colors), picture),
            packets.crc(_words(frame.sound), sound),
        )
        expected.append((picture, sound))
    return expected


def compare(
    board: Connection, expected: list[tuple[int, int]], progress: Callable[[int], object]
) -> Difference | None:
    """Restart the board's machine, and follow it for as many frames as `simulate` was given."""
    with board.switched_off():
        board.set(Device.CHECKSUMS, len(expected))
        board.drop_notices()
    difference = _follow(board, expected, progress)
    board.set(Device.CHECKSUMS, 0)
    return difference


def _follow(
    board: Connection, expected: list[tuple[int, int]], progress: Callable[[int], object]
) -> Difference | None:
    agreed = 0
    while agreed < len(expected) - _SPARE_FRAMES:
        notice = board.notice(Device.CHECKSUMS, TRIES * TRY_SECONDS)
        if notice is None:
            board.ping()
            return Difference(agreed, agreed + 1, "it never ended")
        sums = unpack(Checksums, notice)
        if not agreed < sums.frame <= len(expected):
            return Difference(agreed, agreed + 1, f"the board went on to frame {sums.frame}")
        pairs = zip(("picture", "sound"), expected[sums.frame - 1], strict=True)
        if wrong := [name for name, value in pairs if sums[name] != value]:
            return Difference(agreed, sums.frame, f"in its {' and its '.join(wrong)}")
        agreed = sums.frame
        progress(agreed)
    return None


def _words(levels: NDArray[np.integer]) -> bytes:
    return levels.astype(">u2").tobytes()
