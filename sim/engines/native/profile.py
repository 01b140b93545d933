"""How often conditions hold, judged from samples of a run. It affects only speed.

What the run never did, another may, so every chance is blended with an even one.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from .graph import Node
from .samples import Moments, Samples
from .writes import Guard

_DOUBT = 0.03
_FEWEST = 8  # Fewer moments than this say less than those that they were chosen from.


@dataclass(frozen=True)
class Profile:
    """Some of the sampled moments. With none, all chances are even."""

    samples: Samples = field(default_factory=Samples)
    chosen: Moments = 0

    @staticmethod
    def of(samples: Samples) -> Profile:
        return Profile(samples, samples.every)

    @property
    def weight(self) -> float:
        """Its share of all the moments."""
        return (self.chosen.bit_count() + 1) / (self.samples.count + 1)

    def given(self, test: Node, values: int) -> Profile:
        """The moments at which a test has one of these values."""
        moments = self._when(test, values)
        return Profile(self.samples, moments) if moments.bit_count() >= _FEWEST else self

    def chance(self, test: Node, values: int) -> float:
        even = (values & test.all_values).bit_count() / (1 << test.width)
        count = self.chosen.bit_count()
        doubt = 1 + _DOUBT * count
        return (self._when(test, values).bit_count() + doubt * even) / (count + doubt)

    def share(self, guard: Guard) -> float:
        """Of the moments, those at which a guard holds. With none, it is taken always to."""
        if not self.chosen:
            return 1
        return (self.samples.holding(guard) & self.chosen).bit_count() / self.chosen.bit_count()

    def _when(self, test: Node, values: int) -> Moments:
        return self.chosen and self.samples.when(test, values) & self.chosen
