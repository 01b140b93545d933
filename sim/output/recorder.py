"""Writes the files of a run as its frames end."""

import json
import logging
from array import array
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from itertools import count

from colorclock.sim import files
from colorclock.sim.debug.animation import Animation
from colorclock.sim.debug.instructions import in_last_frame, log
from colorclock.sim.debug.report import Reporter
from colorclock.sim.harness import power_on
from colorclock.sim.harness.dumps import npy, png
from colorclock.sim.harness.raster import Raster
from colorclock.sim.harness.speaker import Speakers, WavFile
from colorclock.sim.machines.target import Target

from .folder import RECORD, Folder
from .plan import Plan

FORMAT = 1
AUDIO = "audio.wav"


class Recorder:
    """Follows a machine from cycle 0, and dumps and animates the frames that a plan asks for.

    Frames that are run again after a snapshot is restored are not recorded twice.
    """

    def __init__(self, target: Target, folder: Folder, plan: Plan, dumps: Iterable[int]) -> None:
        """`dumps` are those that are known already, so that a file in their way is found now."""
        self._target, self._folder, self._plan = target, folder, plan
        harness = target.harness
        self._makers: dict[str, Callable[[], bytes]] = {
            "frame_{}.png": lambda: png(harness.frame.picture()),
            "frame_{}.npy": lambda: npy(harness.frame.pixels),
            "ram_{}.npy": lambda: npy(harness.driver.ram),
        }
        if target.spec.has_text:
            self._makers["screen_{}.txt"] = lambda: str(harness.frame.text).encode()
        if plan.logs:
            self._makers["log_{}.txt"] = lambda: log(in_last_frame(target)).encode()
        if plan.reports:
            self._makers["frame_{}.html"] = Reporter(target).page
        if plan.beam_maps:
            from colorclock.sim.debug.beam_map import draw

            self._makers["beam_{}.png"] = lambda: draw(target)
        folder.require([RECORD, *plan.animations])
        folder.require(pattern.format(number) for number in dumps for pattern in self._makers)

        self._dumped = 0
        self._animations = {name: Animation(name) for name in plan.animations}
        self._cycles, self._lines = array("q"), array("H")
        speakers = Speakers(harness.tv.clock_hz, target.spec.sound_curve, harness.driver.channels)
        self._audio = WavFile(folder.draft(AUDIO), speakers)
        harness.listeners.append(self._note)
        self._sound_file = ExitStack()  # which closes it only once
        self._sound_file.callback(self._audio.close)

    def dump(self) -> None:
        """Write the files of the frame that has just ended."""
        if (number := self._target.harness.frames) != self._dumped:
            for pattern, make in self._makers.items():
                self._folder.write(pattern.format(number), make())
            self._dumped = number

    def finish(self, **facts: object) -> None:
        """Complete every file, and add these facts to `run.json`."""
        target, folder = self._target, self._folder
        for name, content in target.harness.driver.written_media().items():
            folder.keep_disk(name, content)
        self._sound_file.close()
        folder.publish(AUDIO)
        for name, animation in self._animations.items():
            if animation.frames:
                folder.write(name, animation.encode())
        head = {
            "format": FORMAT,
            "program": target.program.name,
            "machine": target.spec.key,
            "tv": target.harness.tv.name,
            "engine": target.options.engine,
            "power_on": power_on.spelt(target.options.seed),
            **facts,
            "files": folder.sweep(),
        }
        # Streamed, a line a frame: a list of dictionaries for a long run would fill memory.
        with folder.draft(RECORD).open("w", encoding="utf-8") as file:
            file.write(json.dumps(head, indent=1).removesuffix("\n}") + ',\n "frames": [')
            for number, cycle, lines in zip(count(1), self._cycles, self._lines):
                row = json.dumps({"number": number, "cycle": cycle, "lines": lines})
                file.write(f"{',' if number > 1 else ''}\n  {row}")
            file.write("\n ]\n}\n")
        folder.publish_record()

    def abandon(self) -> None:
        """Save the disks alone, in the room that the unfinished files took."""
        with suppress(OSError):
            self._sound_file.close()
        self._folder.discard_drafts()
        for name, content in self._target.harness.driver.written_media().items():
            path = files.rescue(self._folder.path / name, content)
            logging.getLogger("colorclock").info(f"changed disk in {path}")

    def _note(self, frame: Raster) -> None:
        if frame.number <= len(self._cycles):
            return
        for span in self._plan.mixed_spans:
            span.check_order(frame.number, frame.cycle)
        start = self._cycles[-1] if self._cycles else 0
        self._lines.append(frame.lines)
        self._cycles.append(frame.cycle)
        self._audio.feed(frame.sound)
        for name, span in self._plan.animations.items():
            if span.meets(frame.number, start, frame.cycle):
                self._animations[name].add(frame)
        if any(span.meets(frame.number, start, frame.cycle) for span in self._plan.dumps):
            self.dump()
