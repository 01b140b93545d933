"""Orders an observer's writes so that logic in the row is read from there, not worked out again.

What changes least goes first. Those slots are up to date by the time that a later stage runs, even
in the many clocks that skip them.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from .changes import Changes
from .graph import Graph, Node, Register
from .writes import Target, Write, logic_of


def stages(
    graph: Graph, changes: Changes, writes: Sequence[Write], in_row: Mapping[Target, Register]
) -> Iterator[list[Write]]:
    """`in_row` has for each target a constant of the C code: whether the row has that slot."""
    samples, slots = changes.profile.samples, dict[Node, Register]()
    for stage in changes.roughly_if_changed(writes):
        new: dict[Node, Node] = {}
        for node in logic_of(stage):
            new[node] = graph.remake(node, [new[arg] for arg in node.args])
            if node.args and (slot := slots.get(node)):
                samples.registers[slot] = samples[node]
                samples.registers[in_row[slot]] = np.ones(samples.count, np.uint64)
                stored = graph.bits(graph.read(slot), 0, node.width)
                new[node] = graph.mux(graph.read(in_row[slot]), stored, new[node])
        yield [write._replace(value=new[write.value]) for write in stage]
        slots |= {w.value: w.target for w in stage if isinstance(w.target, Register)}
