"""A machine being played: what the player did, and what can be asked about the frame on screen."""

from pathlib import Path

from colorclock.sim import files
from colorclock.sim.debug import layouts, trace
from colorclock.sim.debug.explain import Explanation, explain, window_around
from colorclock.sim.debug.trace import Window
from colorclock.sim.harness import power_on, script
from colorclock.sim.harness.controls import Controls
from colorclock.sim.harness.dumps import png
from colorclock.sim.harness.history import Act
from colorclock.sim.harness.when import When
from colorclock.sim.machines.target import Target


class Session:
    """Takes a machine at cycle 0. Files go to `out` under names that are not yet taken."""

    def __init__(self, target: Target, out: Path) -> None:
        self.target, self._harness, self._out = target, target.harness, out
        self._holds: list[script.Hold] = []

    def step(self, down: Controls) -> None:
        """Run a frame with these controls held."""
        harness = self._harness
        if down != harness.inputs.held:
            self._holds.append(script.Hold(When(harness.frames), tuple(sorted(down))))
            harness.stimulate(Act(down))
        harness.run(frames=1)

    def recording(self) -> str:
        options = self.target.options
        values = {name: getattr(options, name) for name in script.SETTINGS}
        settings = {name: str(v) for name, v in values.items() if isinstance(v, str | int)}
        settings |= {name: "" for name in script.SWITCHES if getattr(options, name)}
        if options.seed is not None:
            settings[script.POWER_ON] = power_on.spelt(options.seed)
        origin = f"Recorded with {self.target.program.name}."
        return script.text_of(self._holds, settings, max(self._harness.frames, 1), origin)

    def screenshot(self) -> Path:
        path = self._out / f"frame_{self._harness.frames}.png"
        return files.write_new(path, png(self._harness.frame.picture()))

    def trace(self) -> Path:
        """Trace the frame on screen."""
        return self._trace(f"trace_{self._harness.frames}", Window(*self._harness.frame_clocks))

    def explain(self, x: int, y: int) -> tuple[Explanation, Path]:
        """Explain a pixel of the frame on screen, and trace its moment."""
        explanation, window = explain(self.target, x, y), window_around(self._harness, x, y)
        return explanation, self._trace(f"pixel_{self._harness.frames}_{x}_{y}", window)

    def save_disks(self) -> list[Path]:
        media = self._harness.driver.written_media()
        return [files.rescue(self._out / name, disk) for name, disk in media.items()]

    def _trace(self, name: str, window: Window) -> Path:
        """Into a new folder, with its layouts."""
        path, names = self._new(name) / "trace.vcd", trace.select(self.target.signals, None)
        path.parent.mkdir(parents=True)
        trace.retrace(self.target, path, names, window)
        for suffix, text in layouts.for_trace(self.target, names, path.name, window.marker).items():
            path.with_suffix(suffix).write_bytes(text.encode())
        return path

    def _new(self, name: str) -> Path:
        return next(path for path in files.variants(self._out / name) if not path.exists())
