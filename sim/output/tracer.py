"""The trace of a run, and the viewer layouts beside it."""

import logging
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from colorclock.sim import files
from colorclock.sim.debug import layouts, trace
from colorclock.sim.debug.trace import Window
from colorclock.sim.errors import InputError
from colorclock.sim.harness.harness import Harness
from colorclock.sim.harness.television import CLOCKS_PER_LINE
from colorclock.sim.harness.when import Span, When
from colorclock.sim.machines.target import Target

from .folder import Folder

log = logging.getLogger("colorclock")

_ANNOUNCED_BYTES = 200 << 20
# Measured on the bundled games: the time stamps, and a typical signal's share.
_BYTES_PER_CLOCK, _BYTES_PER_SIGNAL_CLOCK = 34, 0.27
_FST_SHARE = 1 / 40


class Tracer:
    """Writes one window of a run to a .vcd or .fst file. All is checked on construction."""

    def __init__(
        self,
        target: Target,
        folder: Folder,
        patterns: Sequence[str] | None = None,
        file: str = "trace.vcd",
    ) -> None:
        self._target, self._folder, self.file = target, folder, file
        self._names = trace.choose(target, patterns)
        self.path = folder.path / file
        self._stem = file.rpartition(".")[0]
        folder.require([file, self._stem + layouts.GTKWAVE, self._stem + layouts.SURFER])

    def announce(self, clocks: int) -> None:
        """Say how large a huge trace will be, and refuse one that the disk cannot take."""
        size = clocks * (_BYTES_PER_CLOCK + _BYTES_PER_SIGNAL_CLOCK * len(self._names))
        size *= _FST_SHARE if self.file.endswith(".fst") else 1
        cure = "narrow the window or --signals"
        if size > (free := shutil.disk_usage(self._folder.path).free):
            raise InputError(
                f"the trace would take about {files.size(size)}, "
                f"and the disk has {files.size(free)} free; {cure}"
            )
        if size > _ANNOUNCED_BYTES:
            log.warning(f"the trace will take about {files.size(size)}; {cure} for less")

    def trace(self, span: Span, deadline: int | None = None) -> None:
        """Run to a window and through it, but not past the end of frame `deadline`."""
        harness = self._target.harness
        if not harness.run_to(span.start, deadline):
            log.warning(f"the run ended before {span.first}, so there is no trace")
            return
        with self._draft() as path, trace.tracing(self._target, path, self._names):
            harness.run_to(span.end, deadline)

    def retrace(self, window: Window) -> None:
        with self._draft(window.marker) as path:
            trace.retrace(self._target, path, self._names, window)

    @contextmanager
    def _draft(self, marker: int | None = None) -> Iterator[Path]:
        """If the `with` is interrupted, the trace is kept as far as it got."""
        draft = self._folder.draft(self.file)
        try:
            yield draft
        except KeyboardInterrupt:
            if draft.exists():
                self._publish(marker)
            raise
        except BaseException:
            draft.unlink(missing_ok=True)
            raise
        self._publish(marker)

    def _publish(self, marker: int | None) -> None:
        self._folder.publish(self.file)
        texts = layouts.for_trace(self._target, self._names, self.file, marker)
        for suffix, text in texts.items():
            self._folder.write(self._stem + suffix, text.encode())


def clocks_in(span: Span, harness: Harness) -> int:
    """As it would be with frames of the standard length."""

    def clock(when: When) -> int:
        unit = harness.clocks_per_cycle if when.is_cycle else harness.tv.lines * CLOCKS_PER_LINE
        return when.number * unit

    return clock(span.end) - clock(span.start)
