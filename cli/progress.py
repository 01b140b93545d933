"""A progress bar for runs that turn out to be long."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from colorclock.sim.harness.harness import Harness
from colorclock.sim.harness.raster import Raster

if TYPE_CHECKING:
    from rich.progress import Progress

_PATIENCE = 1.0  # seconds before the bar appears


@contextmanager
def following(harness: Harness, frames: int | None) -> Iterator[None]:
    """Show how far a machine has got toward a number of frames, if there is a terminal."""
    bar: Progress | None = None
    due = time.monotonic() + _PATIENCE

    def update(frame: Raster) -> None:
        nonlocal bar, due
        if time.monotonic() >= due:
            due = time.monotonic() + 0.1
            bar = bar or _open(frames)
            bar.update(bar.task_ids[0], completed=frame.number)

    if sys.stderr.isatty():
        harness.listeners.append(update)
    try:
        yield
    finally:
        if bar:
            bar.stop()


def _open(frames: int | None) -> Progress:
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        "frame",
        progress.MofNCompleteColumn(),
        progress.BarColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    )
    bar.add_task("", total=frames)
    bar.start()
    return bar
