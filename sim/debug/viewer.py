"""Opening a trace in the waveform viewer that is installed."""

import os
import shutil
import sys
from pathlib import Path

from colorclock.sim import tools
from colorclock.sim.errors import InputError

from .layouts import GTKWAVE, SURFER


def find() -> str:
    viewer = shutil.which("gtkwave") or shutil.which("surfer")
    if not viewer:
        raise InputError("--view found no waveform viewer; install GTKWave or Surfer")
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
        raise InputError("--view has no display to open a window on; leave it out")
    return viewer


def show(trace: Path) -> None:
    """The viewer outlives this process."""
    viewer, trace = find(), trace.absolute()
    if Path(viewer).stem.lower() == "gtkwave":
        arguments = [trace, trace.with_suffix(GTKWAVE)]
    else:
        arguments = [trace, Path("--command-file"), trace.with_suffix(SURFER)]
    tools.launch([viewer, *arguments])
