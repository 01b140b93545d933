"""Three ways to wait: by the fixture's comparator, in the engine, or by frames."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice

from colorclock.sim.engines import Condition

from . import sample
from .events import Event
from .harness import Harness
from .raster import Raster
from .when import When

Hits = Generator[None, None, None]


class Stop(ABC):
    """Something that may happen again and again.

    Attributes:
        is_past: It is in the clock that has just been run, and not in the next.
    """

    description: str
    is_past = True

    def run(self, harness: Harness, limits: Sequence[When], nth: int = 1) -> int:
        """Run until it has happened that often, or to a limit. Returns how often it has."""
        with closing(self._hits(harness, limits)) as hits:
            return sum(1 for _ in islice(hits, nth))

    def wait(self, harness: Harness, frames: int, nth: int = 1) -> None:
        """The same, but it has to happen within that many frames."""
        if self.run(harness, [When(harness.frames + frames)], nth) < nth:
            raise harness.timeout(self.described(nth), frames)

    def described(self, nth: int) -> str:
        return self.description if nth == 1 else f"{self.description} (number {nth})"

    @abstractmethod
    def _hits(self, harness: Harness, limits: Sequence[When]) -> Hits: ...


@dataclass
class AtEvent(Stop):
    """The end of a clock that has the event, if `confirm` then agrees."""

    event: Event
    confirm: Callable[[], bool] = lambda: True

    def __post_init__(self) -> None:
        self.description = self.event.description

    def _hits(self, harness: Harness, limits: Sequence[When]) -> Hits:
        with harness.watching(self.event):
            for last in harness.stops_before(limits):
                if last & sample.EVENT and self.confirm():
                    yield


@dataclass
class AtSignal(Stop):
    """The start of a clock in which a condition holds. It has to stop holding to count again."""

    description: str
    condition: Condition
    is_past = False

    def _hits(self, harness: Harness, limits: Sequence[When]) -> Hits:
        name, held = self.condition.name, False
        stops = harness.stops_before(limits)
        while True:
            if (holds := self.condition.holds(harness.engine.get(name))) and not held:
                yield
            held = holds
            with harness.watching_signal(self.condition.opposite if held else self.condition):
                if next(stops, None) is None:
                    return


@dataclass
class AtFrame(Stop):
    """The end of a frame that passes a test; with `on_change`, not again until one has failed."""

    description: str
    test: Callable[[Raster], bool]
    on_change: bool = False

    def _hits(self, harness: Harness, limits: Sequence[When]) -> Hits:
        passed = False
        for last in harness.stops_before(limits):
            if last & sample.FRAME_END:
                before, passed = passed, self.test(harness.frame)
                if passed and not (before and self.on_change):
                    yield
