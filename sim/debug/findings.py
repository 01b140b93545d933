"""What is worth saying about a run, though nobody asked."""

from array import array
from collections import Counter
from collections.abc import Iterator

from colorclock.sim.harness import events
from colorclock.sim.harness.raster import Raster
from colorclock.sim.harness.replay import Replay
from colorclock.sim.harness.television import CLOCKS_PER_LINE
from colorclock.sim.machines.target import Target

from .writes import write_at

_HAS_OVERRUN = "fixture.stack.has_overrun"
_COUNTS_LISTED = 4


class Findings:
    """Listens to a machine's frames, from cycle 0."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._lines = array("H")  # of each frame
        self._overrun: Replay | None = None  # up to the end of the first frame with one
        target.harness.listeners.append(self._note)

    def report(self) -> list[str]:
        return [*self._line_counts(), *self._stack()]

    def _note(self, frame: Raster) -> None:
        harness = self._target.harness
        self._lines.extend([0] * (frame.number - len(self._lines)))  # a restore may skip frames
        self._lines[frame.number - 1] = frame.lines
        if not harness.engine.get(_HAS_OVERRUN):
            self._overrun = None
        elif not self._overrun:
            self._overrun = Replay(harness)

    def _line_counts(self) -> Iterator[str]:
        """The first frame is passed over, as it begins at power-on and not at a VSYNC."""
        harness = self._target.harness
        lines = self._lines[1 : harness.frames]
        if not any(lines):
            return
        timed_out = harness.driver.longest_frame // CLOCKS_PER_LINE  # never usual, if any other is
        common = Counter(filter(None, lines)).most_common()
        (usual, frames), *odd = sorted(common, key=lambda each: each[0] == timed_out)
        for count, times in odd[:_COUNTS_LISTED]:
            which = f"{times} frames have" if times > 1 else "1 frame has"
            first = f"{'the first' if times > 1 else 'it'} is frame {lines.index(count) + 2}"
            yield f"{which} {count} lines, and not the usual {usual}; {first}"
        if rest := odd[_COUNTS_LISTED:]:
            counts = [count for count, _ in rest]
            yield (
                f"{sum(times for _, times in rest)} more have from {min(counts)} to {max(counts)} "
                f"lines; the first is frame {min(map(lines.index, counts)) + 2}"
            )
        if usual != (tv := harness.tv).lines and frames > 1:
            yield (
                f"{frames} frames have {usual} lines, where {tv.name.upper()} has {tv.lines}; "
                f"the first is frame {lines.index(usual) + 2}"
            )

    def _stack(self) -> Iterator[str]:
        target = self._target
        if not target.harness.engine.get(_HAS_OVERRUN):
            return
        replay = self._overrun or Replay(target.harness)
        if (clock := replay.last(events.STACK_OVERRUN, replay.now)) is not None:
            push = write_at(target, replay, clock)
            address = push.address & target.spec.decoded_lines(push.address)
            name = target.symbols.variable(address)
            yield (
                f"the stack reached {f'{name}, ' if name else ''}a variable at ${address:02X}, "
                f"in frame {push.frame}; it was overwritten by {push.instruction.summary}"
            )
