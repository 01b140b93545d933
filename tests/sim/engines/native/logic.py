"""Registers and random writes for testing single passes, which `interpret` judges."""

import random

from colorclock.sim.engines import Design
from colorclock.sim.engines.circuit import Circuit
from colorclock.sim.engines.native.graph import TRUE, Graph, Op, Register
from colorclock.sim.engines.native.interpret import Moment
from colorclock.sim.engines.native.lower import Lowering
from colorclock.sim.engines.native.writes import Condition, Write, logic_of
from tests.sim.engines.random_design import NARROW, RandomDesign


def registers(graph, **widths):
    return [graph.read(Register(name, width)) for name, width in widths.items()]


def write(register, value, *tests):
    guard = tuple(each if isinstance(each, Condition) else Condition(each, TRUE) for each in tests)
    return Write(register.param, register.mask, value, guard)


def costly(graph, value):
    for number in range(3, 23, 2):
        value = graph.arithmetic(Op.MUL, value, graph.const(number), 8)
    return value


def any_hints(writes, moments, seed):
    """Two phases, and two signals that are 0 in most of the moments."""
    bits = [node for node in logic_of(writes) if node.mask == 1 and not node.is_const]
    rare = [node for node in bits if 0 < sum(moment[node] for moment in moments) < 20]
    choices = random.Random(seed)
    return choices.sample(bits, 2), choices.sample(rare, 2)


def lowered(seed):
    """A random design's graph, its writes, and some moments in random states."""
    graph = Graph()
    lowering = Lowering(Circuit(Design("random", lambda: RandomDesign(seed, NARROW))), graph)
    choices = random.Random(seed)
    states = [
        {register: choices.getrandbits(register.width) for register in lowering.state.values}
        for _ in range(60)
    ]
    return graph, lowering.writes(), [Moment(state) for state in states]
