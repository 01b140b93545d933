"""Turns logic that depends on one narrow register, such as a polynomial counter's, into a table."""

from collections.abc import Sequence

import numpy as np

from .graph import MAX_TEST_WIDTH, Graph, Node, Op, cone
from .samples import Samples
from .writes import Write, logic_of, substitute

_WORTH_A_TABLE = 4  # operations


def tabulate(graph: Graph, writes: Sequence[Write]) -> list[Write]:
    nodes = logic_of(writes)
    index: dict[Node, Node] = {}  # The one register on which a node depends.
    for node in nodes:
        if node.op is Op.READ and 1 < node.width <= MAX_TEST_WIDTH:
            index[node] = node
        elif node.args and node.op is not Op.LOAD:
            first, *others = {index.get(arg) for arg in node.args if not arg.is_const}
            if first is not None and not others:
                index[node] = first

    wanted = {node for write in writes for node in write.inputs}
    wanted.update(arg for node in nodes if node not in index for arg in node.args)
    tables = {}
    for node in nodes:
        if node in wanted and node in index:
            if sum(map(_is_work, cone([node]))) >= _WORTH_A_TABLE:
                register = index[node]
                values = np.arange(register.mask + 1, dtype=np.uint64)
                rows = Samples(len(values), {register.param: values})[node].tolist()
                cases = [(1 << n, graph.const(row)) for n, row in enumerate(rows)]
                tables[node] = graph.select(register, cases)
    return substitute(graph, writes, tables)


def _is_work(node: Node) -> bool:
    return bool(node.args) and not (node.op is Op.BITS and node.param[0] == 0)
