"""Warnings about a program that has lost its way."""

import logging

from colorclock.sim.engines import Engine

from . import sample
from .raster import Raster

log = logging.getLogger("colorclock")


def whereabouts(engine: Engine) -> str:
    """The address of the instruction that the CPU is in."""
    return f"${engine.get('instruction'):04X}"


class Watchdog:
    """Listens to a machine's frames, and warns once of a jam, or of a frame without a VSYNC."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._warned = 0

    def __call__(self, frame: Raster) -> None:
        news = int(frame.samples[-1]) & ~self._warned
        if news & sample.JAMMED:
            log.warning(f"the CPU jammed at {whereabouts(self._engine)}, in frame {frame.number}")
            self._warned |= sample.JAMMED | sample.UNSYNCED
        elif news & sample.UNSYNCED:
            log.warning(
                f"frame {frame.number} had no VSYNC and was ended after {frame.lines} lines, "
                f"with the CPU at {whereabouts(self._engine)}"
            )
            self._warned |= sample.UNSYNCED
