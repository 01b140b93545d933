"""One program of a batch: running it, and recording its baseline or comparing it with that."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from colorclock.sim.debug.diff.runs import differing, draw
from colorclock.sim.errors import InputError
from colorclock.sim.harness import script
from colorclock.sim.harness.raster import Raster
from colorclock.sim.loading import programs
from colorclock.sim.machines.registry import spec_for
from colorclock.sim.machines.target import Target
from colorclock.sim.testbench.boot import options_from, power_on

from . import baseline

RECORDING_SUFFIX = ".inputs"


class Refused(InputError):
    """The file is no program that colorclock runs, and had no baseline."""


@dataclass(frozen=True)
class Check:
    """
    Attributes:
        stem: The path of its baseline and of its picture of differences, without their suffixes.
    """

    program: Path
    stem: Path

    @property
    def baseline(self) -> Path:
        return self.stem.with_name(f"{self.stem.name}.npz")

    @property
    def picture(self) -> Path:
        return self.stem.with_name(f"{self.stem.name}.diff.png")

    def record(self, frames: int) -> None:
        """For that many frames, unless the program's recording of inputs has a length."""
        target, length = self._power_on()
        self.stem.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.stem.parent, prefix=".") as scratch:
            draft = Path(scratch, "draft")
            baseline.write(draft, (_next_frame(target) for _ in range(length or frames)))
            draft.replace(self.baseline)
        self.picture.unlink(missing_ok=True)

    def compare(self) -> str | None:
        """How the program differs from its baseline, if it does."""
        target, _ = self._power_on()
        if not self.baseline.exists():
            raise InputError(f"there is no {self.baseline}; record it with --colorclock-record")
        self.picture.unlink(missing_ok=True)
        sound = None
        for pixels, checksum in baseline.read(self.baseline):
            frame = _next_frame(target)
            if pixels.shape[1:] != frame.pixels.shape[1:]:
                return f"it now runs on the {target.spec.name}, and was recorded on another machine"
            if not np.array_equal(pixels, frame.pixels):
                differs = differing(pixels, frame.pixels)
                self.picture.write_bytes(draw(pixels, frame.pixels, frame))
                y, x = np.argwhere(differs)[0]
                fault = f"differs in {differs.sum()} pixels, the first at {x},{y}"
                return f"frame {frame.number} {fault}; see {self.picture}"
            if not sound and checksum != baseline.sound_checksum(frame):
                sound = f"only the sound differs from frame {frame.number}"
        return sound

    def _power_on(self) -> tuple[Target, int | None]:
        """With the inputs and the settings of a recording that lies beside the program."""
        recording = self.program.with_suffix(RECORDING_SUFFIX)
        planned = script.read(recording) if recording.exists() else script.Script()
        options = options_from(planned.settings)
        try:
            program = programs.find(self.program)
            target = power_on(spec_for(program, options), program, options)
        except InputError as error:
            raise error if self.baseline.exists() else Refused(error) from None
        target.harness.stimulate(planned.schedule(target.spec.controls))
        return target, planned.frames


def _next_frame(target: Target) -> Raster:
    target.harness.run(frames=1)
    return target.harness.frame
