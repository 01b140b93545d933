"""Comparing a board's frames with the simulator's."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from colorclock.hdl.link.protocol import CRC, Checksums, Device, unpack
from colorclock.sim.harness import sample
from colorclock.sim.harness.harness import Harness

from . import packets
from .connection import TRIES, TRY_SECONDS, Connection

MAX_FRAMES = 60_000  # the board counts them in 16 bits

# The last frame's notice may be lost, or be merged with those of very short frames after it.
_SPARE_FRAMES, _SPARE_CLOCKS = 4, 20_000


@dataclass(frozen=True)
class Difference:
    """
    Attributes:
        agreed: The last frame that was found the same.
        frame: The next that the board reported, which is `agreed` + 1 unless a notice was missed.
        what: In words.
    """

    agreed: int
    frame: int
    what: str

    def __str__(self) -> str:
        if self.frame == self.agreed + 1:
            return f"frame {self.frame} differs: {self.what}"
        return f"one of frames {self.agreed + 1} to {self.frame} differs: {self.what}"


def simulate(harness: Harness, frames: int) -> list[tuple[int, int]]:
    """What `Checksums` should have for the picture and the sound, to a little past that frame."""
    picture = sound = CRC.initial_crc
    expected: list[tuple[int, int]] = []
    spare_clocks = 0
    while len(expected) < frames + _SPARE_FRAMES or spare_clocks < _SPARE_CLOCKS:
        harness.run(frames=1)
        samples = harness.frame.samples
        colors = samples & (1 << 8 * harness.frame.columns_per_clock) - 1
        levels = samples >> sample.SOUND_SHIFT & sample.RIGHT_CHANNEL - 1
        picture, sound = packets.crc(_words(colors), picture), packets.crc(_words(levels), sound)
        expected.append((picture, sound))
        spare_clocks += len(samples) * (len(expected) > frames)
    return expected


def compare(board: Connection, expected: list[tuple[int, int]], frames: int) -> Difference | None:
    """Restart the board's machine, and follow it for that many frames."""
    with board.switched_off():
        board.set(Device.CHECKSUMS, len(expected))
        board.drop_notices()
    difference = _follow(board, expected, frames)
    board.set(Device.CHECKSUMS, 0)
    return difference


def _follow(board: Connection, expected: list[tuple[int, int]], frames: int) -> Difference | None:
    agreed = 0
    while agreed < frames:
        notice = board.notice(Device.CHECKSUMS, TRIES * TRY_SECONDS)
        if notice is None:
            board.ping()
            return Difference(agreed, agreed + 1, "it never ended")
        sums = unpack(Checksums, notice)
        if not agreed < sums.frame <= len(expected):
            return Difference(agreed, agreed + 1, f"the board went on to frame {sums.frame}")
        pairs = zip(("picture", "sound"), expected[sums.frame - 1], strict=True)
        if wrong := [name for name, value in pairs if sums[name] != value]:
            return Difference(agreed, sums.frame, f"its {' and its '.join(wrong)}")
        agreed = sums.frame
    return None


def _words(levels: NDArray[np.integer]) -> bytes:
    return levels.astype(">u2").tobytes()
