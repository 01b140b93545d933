"""How often conditions hold, judged from a short run of the design. It affects only speed.

The run has no program and nothing on its inputs, beyond a few typical values. That shows clock
dividers and idle logic as they always are, but makes all else look rarer than it is, so every
figure is blended with an even chance.
"""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from .graph import Node, Op, Register, members, ones
from .interpret import Moment, Place
from .writes import Guard, Target, Write, logic_of

_CLOCKS = 480
_SAMPLES = 96
_DOUBT = 0.1
_OFTEN = 0.1  # of the moments

_TRIALS = 8
_TRIAL_CLOCKS = 48
_SETTLING_CLOCKS = 16
_LIVELY_CHANGES = 10  # More than a byte takes to shift out.


@dataclass(frozen=True)
class Profile:
    """Some of the sampled moments: `chosen` has a bit for each. With none, all chances are even."""

    moments: Sequence[Moment] = ()
    chosen: int = 0
    _seen: dict[tuple[Node, int], tuple[int, int]] = field(default_factory=dict)

    @staticmethod
    def of(
        writes: Sequence[Write], initial: Mapping[Place, int], held: Sequence[Write] = ()
    ) -> Profile:
        """The `held` writes have the last word in each clock."""
        # At random, as evenly spaced samples could all fall in one phase of a divider.
        sampled = set(random.Random(0).sample(range(_CLOCKS), _SAMPLES))
        moments, moment = [], Moment(initial)
        for clock in range(_CLOCKS):
            if clock in sampled:
                moments.append(moment)
            moment = moment.after([*writes, *held])
        return Profile(moments, ones(_SAMPLES))

    def given(self, test: Node, values: int) -> Profile:
        """The moments at which a test has one of these values."""
        return replace(self, chosen=self._when(test, values))

    def chance(self, test: Node, values: int) -> float:
        even = (values & test.all_values).bit_count() / (1 << test.width)
        count = self.chosen.bit_count()
        doubt = 1 + _DOUBT * count
        return (self._when(test, values).bit_count() + doubt * even) / (count + doubt)

    def is_often(self, guard: Guard) -> bool:
        """Whether a guard holds in more than a few of the moments. With none, it is taken to."""
        held = self
        for condition in guard:
            held = held.given(*condition)
        return held.chosen.bit_count() >= _OFTEN * self.chosen.bit_count()

    def with_register(self, register: Register, values: Sequence[int]) -> Profile:
        """The moments with one more register, which has a value for each."""
        pairs = zip(self.moments, values, strict=True)
        return Profile(
            [Moment({**each.state, register: value}) for each, value in pairs], self.chosen
        )

    def define(self, new: Node, like: Node) -> None:
        """Give a node the values of another, in this profile and all that share its moments."""
        for moment in self.moments:
            moment[new] = moment[like]

    def _when(self, test: Node, values: int) -> int:
        known, holds = self._seen.get((test, values), (0, 0))
        if self.chosen & ~known:
            for number in members(self.chosen & ~known):
                holds |= (values >> self.moments[number][test] & 1) << number
            self._seen[test, values] = known | self.chosen, holds
        return holds & self.chosen


def find_lively(writes: Sequence[Write]) -> set[Target]:
    """The registers that keep changing in any of some runs from random states.

    From power-on, a part that a program would switch on looks as idle as one that always is.
    """
    registers = [node.param for node in logic_of(writes) if node.op is Op.READ]
    choices = random.Random(0)
    lively: set[Target] = set()
    for _ in range(_TRIALS):
        moment = Moment({each: choices.getrandbits(each.width) for each in registers})
        changes: Counter[Target] = Counter()
        for clock in range(_SETTLING_CLOCKS + _TRIAL_CLOCKS):
            before, moment = moment.state, moment.after(writes)
            if clock >= _SETTLING_CLOCKS:
                changes.update(each for each in registers if moment.state[each] != before[each])
        lively.update(each for each, count in changes.items() if count >= _LIVELY_CHANGES)
    return lively
