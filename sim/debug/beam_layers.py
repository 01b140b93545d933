"""A frame's whole raster as signals, and the layers of a beam map that are read from them."""

import colorsys
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from colorclock.sim.harness.registers import READ, REGISTER
from colorclock.sim.harness.replay import Replay
from colorclock.sim.harness.television import CLOCKS_PER_LINE
from colorclock.sim.machines.target import Target

Color = tuple[int, int, int]
Numbers = NDArray[np.int64]

SHADES = {"WSYNC": (150, 60, 40), "DMA": (40, 90, 190), "refresh": (50, 130, 110)}
NMI_COLOR = (255, 255, 255)

_PHI2, _NMI = "cpu.bus__phi2", "cpu.nmi_n"


class Layer(NamedTuple):
    """`total` counts the cycles lost, or the marks. `clocks` are counted from a scan's origin."""

    name: str
    color: Color
    total: int
    clocks: Numbers


class Scan:
    """These signals and those of the layers, during every line of the last frame.

    Attributes:
        origin: The first clock of the first line.
        line_starts: Of each line and of the one after them, counted from there.
    """

    def __init__(self, target: Target, replay: Replay, names: Sequence[str]) -> None:
        self._target = target
        stalls = [name for levels in target.spec.stalls.values() for name in levels]
        start, end = target.harness.frame_clocks
        names = [*names, *stalls, REGISTER, _PHI2, _NMI, "beam.clock"]
        first, self._signals = replay.record(names, start - CLOCKS_PER_LINE, end + 1)

        # Lines are counted back from the end, as the first of all can begin before the CPU does.
        lines = max(target.harness.frame.lines, 1)
        starts = np.flatnonzero(self._signals["beam.clock"] == 0)[-lines - 1 :]
        unseen = starts[0] + np.arange(len(starts) - lines - 1, 0) * CLOCKS_PER_LINE
        starts = np.concatenate([unseen, starts])
        self._rows = np.arange(starts[0], starts[-1])
        self.origin = first + int(starts[0])
        self.line_starts = starts - starts[0]

    def signal(self, name: str, delay: int = 0) -> Numbers:
        return self._signals[name].take(self._rows - delay, mode="clip")

    def places(self, clocks: Numbers) -> tuple[Numbers, Numbers]:
        """The line of each clock, and its place in that."""
        lines = np.searchsorted(self.line_starts, clocks, "right") - 1
        return lines, clocks - self.line_starts[lines]

    def stalls(self) -> list[Layer]:
        """The clocks in which the CPU stood still, by cause."""
        layers = []
        for cause, levels in self._target.spec.stalls.items():
            held = np.all([self.signal(name) == level for name, level in levels.items()], axis=0)
            cycles = int(self.signal(_PHI2)[held].sum())
            layers.append(Layer(cause, SHADES[cause], cycles, np.flatnonzero(held)))
        return layers

    def writes(self) -> list[Layer]:
        """By register, the clocks from which its writes hold: those after their cycles."""
        registers = self.signal(REGISTER, delay=1)
        landed = np.flatnonzero(self.signal(_PHI2, delay=1) & (registers < READ))
        written, counts = np.unique(registers[landed], return_counts=True)
        ranks = np.argsort(np.argsort(-counts, kind="stable"))
        name_of = self._target.registers.name
        return [
            Layer(name_of(register), _color(rank), count, landed[registers[landed] == register])
            for register, rank, count in np.transpose([written, ranks, counts]).tolist()
        ]

    def interrupts(self) -> list[Layer]:
        """The clocks in which the NMI line fell, if there are any."""
        clocks = np.flatnonzero(self.signal(_NMI) < self.signal(_NMI, delay=1))
        return [Layer("NMI", NMI_COLOR, len(clocks), clocks)] if len(clocks) else []


def _color(rank: int) -> Color:
    """Steps of the golden angle give the most used registers the hues furthest apart."""
    rgb = colorsys.hsv_to_rgb((0.15 + rank * 0.382) % 1, (0.75, 0.45, 0.2)[rank // 8 % 3], 1)
    red, green, blue = (round(255 * part) for part in rgb)
    return red, green, blue
