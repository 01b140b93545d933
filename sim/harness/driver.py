"""What the harness needs from a kind of machine in order to run it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from colorclock.sim.engines import Design, Engine

from .controls import Controls
from .raster import Raster
from .television import Standard


class Driver(ABC):
    """The host's side of a machine's pins, and of its memories. It holds a loaded program.

    Attributes:
        design: The machine in its fixture.
        longest_frame: In clocks.
        channels: Of its sound.
        roms: What is in each ROM that the CPU can reach, by the memory's name.
    """

    design: ClassVar[Design]
    clocks_per_cycle: ClassVar[int]
    longest_frame: ClassVar[int]
    channels = 1
    roms: Mapping[str, bytes]

    def __init__(self, engine: Engine, tv: Standard) -> None:
        """A subclass fills the memories and sets the straps here, before the first clock."""
        self.engine, self.tv = engine, tv

    @abstractmethod
    def drive(self, down: Controls) -> None:
        """Set the inputs for these controls."""

    @abstractmethod
    def raster(
        self, number: int, cycle: int, samples: NDArray[np.uint32], previous: Raster | None
    ) -> Raster:
        """The frame that has just ended."""

    @property
    @abstractmethod
    def ram(self) -> NDArray[np.uint8]:
        """A copy of all of it."""

    @abstractmethod
    def locate(self, address: int, count: int) -> tuple[str, int]:
        """The memory and the row at which these bytes start. `InputError` if any is not RAM."""

    @property
    def unloaded(self) -> int:
        """How many bytes of the program the machine has yet to read in."""
        return 0

    def advice(self) -> list[str]:
        """The options that the program has shown that it needs, each in a sentence."""
        return []

    # For a machine with peripherals that the host plays

    def serve(self) -> None:  # noqa: B027
        """Answer them. It is called whenever the engine stops."""

    def save(self) -> object:
        """Their state."""
        return None

    def restore(self, saved: object) -> None:  # noqa: B027
        pass

    def written_media(self) -> Mapping[str, bytes]:
        """The disks that the program has changed, by the name for a copy of each."""
        return {}
