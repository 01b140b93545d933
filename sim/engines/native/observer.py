"""Observers: functions that the model calls before each clock, to fill a view's row.

The generator writes one that works out every slot. Here it is told where a view wants each, and the
C compiler drops all the logic that the view does not need.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from ..base import Condition
from ..layout import Layout, bytes_for
from ..view import MemoryRow, View

_PLACES = """
static const int places[] = {{{places}}};
#define HAS(n) (places[n] >= 0)
#define SLOT(n, word) (HAS(n) ? row + places[n] + 8 * word : (uint8_t *)&spare)
"""

_OBSERVE = """
int observe(const struct registers *r, const struct state *s, uint8_t *restrict row,
            uint64_t changed)
{{
    fill(r, s, row, changed);
    {copies}
    return 0;
}}
"""

# The bounds come in place of a row, so that one library serves any values.
_WATCH = """
int observe(const struct registers *r, const struct state *s, const uint64_t *bounds,
            uint64_t changed)
{{
    uint8_t row[{size}] __attribute__((aligned(8)));
    fill(r, s, row, -1);
    return {tests};
}}
"""


def for_layout(code: str, layout: Layout) -> str:
    """One that fills a whole row."""
    return _placed(code, [slot.offset for slot in layout.slots]) + _OBSERVE.format(copies="")


def for_view(code: str, layout: Layout, view: View, memories: Mapping[str, int]) -> str:
    """`memories` has the offset of each in the model's state."""
    copies = []
    for source, offset in view.offsets.items():
        if isinstance(source, MemoryRow):
            size = bytes_for(layout.memories[source.memory].width)
            start = memories[source.memory] + source.row * size
            copies.append(f"__builtin_memcpy(row + {offset}, (const char *)s + {start}, {size});")
    return _placed(code, _places(layout, view)) + _OBSERVE.format(copies="\n    ".join(copies))


def can_watch(layout: Layout, name: str) -> bool:
    return layout.slots[layout.probes[name].slot].size <= 8


def for_conditions(code: str, layout: Layout, names: Sequence[str]) -> str:
    """One that fills no row, but ends the run when a signal is within its `bounds`.

    Counted from its low bound and cut to its width, a signed value compares like any other.
    """
    view, tests = View(layout, names), []
    for number, name in enumerate(names):
        (slot, shift), mask = layout.probes[name], (1 << layout.signals[name].width) - 1
        low, span, inside = (f"bounds[{3 * number + n}]" for n in range(3))
        word = f"*(uint{8 * layout.slots[slot].size}_t *)(row + {view.offsets[slot]})"
        tests.append(f"(((({word} >> {shift}) - {low}) & {mask}u) <= {span}) == {inside}")
    return _placed(code, _places(layout, view)) + _WATCH.format(
        size=view.row_size, tests=" || ".join(tests)
    )


def bounds(conditions: Sequence[Condition]) -> NDArray[np.uint64]:
    rows = [(each.low % 2**64, each.high - each.low, each.inside) for each in conditions]
    return np.array(rows, np.uint64).ravel()


def _places(layout: Layout, view: View) -> list[int]:
    return [view.offsets.get(slot, -1) for slot in range(len(layout.slots))]


def _placed(code: str, places: Sequence[int]) -> str:
    return _PLACES.format(places=",".join(map(str, places))) + code
