"""Registers and random writes for testing single passes, which `Moment` judges."""

import random

from colorclock.sim.engines import Design
from colorclock.sim.engines.circuit import Circuit
from colorclock.sim.engines.native.activity import find_steady
from colorclock.sim.engines.native.costs import Costs
from colorclock.sim.engines.native.graph import TRUE, Graph, Op, Register
from colorclock.sim.engines.native.lower import Lowering
from colorclock.sim.engines.native.profile import Profile
from colorclock.sim.engines.native.split import Case
from colorclock.sim.engines.native.training import Run, train
from colorclock.sim.engines.native.writes import Condition, Write, logic_of
from tests.sim.engines.native.moment import Moment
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


def counting(graph, register, *tests):
    return write(register, graph.arithmetic(Op.ADD, register, graph.one, register.width), *tests)


class Trained:
    """Some writes, and what the engine learns from a run of them. All registers start at 0."""

    def __init__(self, graph, writes, initial=None, parts=None):
        read = [node.param for node in logic_of(writes) if node.op is Op.READ]
        words = {target: [0] for target in (*read, *(each.target for each in writes))}
        self.samples = train(writes, words | (initial or {}), [Run(5000, {})])
        self.profile = Profile.of(self.samples)
        self.steady = find_steady(graph, writes, self.samples, set())
        self.case = Case((), writes, self.profile)
        self.parts = parts or {}
        self.costs = Costs(graph, writes, self.profile, self.steady, self.parts)

    def moments(self, count):
        """Some of the sampled states."""
        columns = self.samples.registers.items()
        return [Moment({r: int(column[n]) for r, column in columns}) for n in range(count)]


def lowered(seed):
    """A random design's graph, its writes, what a run of it shows, and some moments.

    Half of those are of that run, and half are in random states.
    """
    graph = Graph()
    lowering = Lowering(Circuit(Design("random", lambda: RandomDesign(seed, NARROW))), graph)
    writes, choices = lowering.writes(), random.Random(seed)
    trained = Trained(graph, writes, lowering.state.words, lowering.parts)
    stored = [target for target in lowering.state.words if isinstance(target, Register)]
    states = [{each: choices.getrandbits(each.width) for each in stored} for _ in range(30)]
    return graph, writes, trained, [*trained.moments(30), *map(Moment, states)]
