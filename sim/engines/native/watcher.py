"""An observer that tests conditions, for `Engine.run_until`.

It has the whole observer inlined, and the C compiler drops all that these signals do not need. The
bounds come in place of a row, so one library serves any values.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..base import Condition
from ..layout import Layout

_WATCH = """
__attribute__((flatten))
int watch(const struct registers *r, const struct state *s, const uint64_t *bounds)
{{
    uint8_t row[{size}] __attribute__((aligned(8)));
    observe(r, s, row);
    return {tests};
}}
"""


def can_watch(layout: Layout, name: str) -> bool:
    return layout.slots[layout.probes[name].slot].size <= 8


def source(observer: str, layout: Layout, names: Sequence[str]) -> str:
    """Counted from its low bound and cut to its width, a signed value compares like any other."""
    tests = []
    for number, name in enumerate(names):
        (slot, shift), mask = layout.probes[name], (1 << layout.signals[name].width) - 1
        offset, size = layout.slots[slot].offset, layout.slots[slot].size
        low, span, inside = (f"bounds[{3 * number + n}]" for n in range(3))
        value = f"(*(uint{8 * size}_t *)(row + {offset}) >> {shift})"
        tests.append(f"((({value} - {low}) & {mask}u) <= {span}) == {inside}")
    private = observer.replace("int observe(", "static inline int observe(")
    return private + _WATCH.format(size=layout.row_size, tests=" || ".join(tests))


def bounds(conditions: Sequence[Condition]) -> NDArray[np.uint64]:
    rows = [(each.low % 2**64, each.high - each.low, each.inside) for each in conditions]
    return np.array(rows, np.uint64).ravel()
