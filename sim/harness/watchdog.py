"""Warnings about a program that has lost its way."""

import logging

from colorclock.sim.engines import Engine

from . import sample
from .raster import Raster

log = logging.getLogger("colorclock")

# The RIOT's timer can wake with 7 long frames to run, and many programs first wait for it.
_START_UP_FRAMES = 8
_PAL_LINES = range(300, 331)
_PAL_FRAMES = 3


def whereabouts(engine: Engine) -> str:
    """The address of the instruction that the CPU is in."""
    return f"${engine.get('instruction'):04X}"


class Watchdog:
    """Listens to a machine's frames, and warns of a jam, a lost VSYNC or the wrong standard.

    Long frames at power-on are normal. The first later one gets a warning, and so does the first
    long run of them that has had none, since that is a hang.
    """

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._given: set[str] = set()
        self._synced = self._unsynced = self._pal_frames = 0  # the last two count frames in a row
        self._gap_is_known = False

    def __call__(self, frame: Raster) -> None:
        flags = int(frame.samples[-1])
        if flags & sample.JAMMED:
            place = whereabouts(self._engine)
            self._warn("jam", f"the CPU jammed at {place}, in frame {frame.number}")
        elif flags & sample.UNSYNCED:
            self._note_gap(frame)
        else:
            self._synced, self._unsynced, self._gap_is_known = self._synced + 1, 0, False
            self._note_length(frame)

    def conclude(self) -> None:
        """At the end of a run, which may have been too short for any VSYNC."""
        if self._unsynced and not self._synced:
            place = whereabouts(self._engine)
            self._warn("start", f"the run ended with no VSYNC yet, and the CPU at {place}")

    def _note_gap(self, frame: Raster) -> None:
        self._unsynced += 1
        is_long = self._unsynced >= _START_UP_FRAMES
        if not self._gap_is_known and (is_long or self._synced > 1):
            stage = "hang" if self._synced else "start"
            first = frame.number - self._unsynced + 1
            which = f"frames {first} to {frame.number}" if is_long else f"frame {frame.number}"
            self._gap_is_known = self._warn(
                stage if is_long else "gap",
                f"{which} had no VSYNC and {'were' if is_long else 'was'} ended after "
                f"{frame.lines} lines, with the CPU at {whereabouts(self._engine)}",
            )

    def _note_length(self, frame: Raster) -> None:
        self._pal_frames = self._pal_frames + 1 if frame.lines in _PAL_LINES else 0
        if self._pal_frames == _PAL_FRAMES and frame.tv.lines not in _PAL_LINES:
            self._warn(
                "pal",
                f"frame {frame.number} has {frame.lines} lines, so the program seems to be for "
                "PAL; give --tv pal for its true colours and speed",
            )

    def _warn(self, kind: str, message: str) -> bool:
        """Once for each kind."""
        if is_new := kind not in self._given:
            self._given.add(kind)
            log.warning(message)
        return is_new
