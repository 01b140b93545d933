"""Simplification as nodes are made, and arithmetic on values of many words."""

import operator

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from colorclock.sim.engines.native.graph import Graph, Op, Register, cone, ones
from colorclock.sim.engines.native.wide import Operators, Wide, word_widths
from tests.sim.engines.native.logic import registers
from tests.sim.engines.native.moment import Moment


def test_equal_operations_are_one_node():
    graph = Graph()
    a, b = registers(graph, a=8, b=8)
    assert graph.and_(a, b) is graph.and_(b, a)
    assert graph.arithmetic(Op.SUB, a, b, 9) is not graph.arithmetic(Op.SUB, b, a, 9)


def test_slicing_and_joining_undo_each_other():
    graph = Graph()
    a, b = registers(graph, a=8, b=4)
    assert graph.join([(graph.bits(a, 0, 3), 0), (graph.bits(a, 3, 5), 3)]) is a
    assert graph.bits(graph.join([(a, 0), (b, 8)]), 8, 20) is b


def test_a_constant_enable_folds_its_logic_away():
    graph = Graph()
    enable, a, b = registers(graph, enable=1, a=8, b=8)
    result = graph.mux(graph.and_(enable, graph.eq(a, b)), graph.xor(a, b), a)
    assert graph.substitute(cone([result]), {enable: graph.zero})[result] is a


def signed(value, width):
    return value - (value >> width - 1 << width)


OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": lambda a, b: b and a // b,
    "%": lambda a, b: b and a % b,
    "<": operator.lt,
    ">=": operator.ge,
    "==": operator.eq,
    "<<": operator.lshift,
    ">>": operator.rshift,
}
EDGES = [0, 1, -1, 1 << 63, 1 << 64, ones(64), 1 << 127, ones(128)]
VALUES = st.sampled_from(EDGES) | st.integers(0, ones(130))


@pytest.mark.parametrize("width", [1, 64, 65, 128, 130])
@pytest.mark.parametrize("name", "+ - * u// s// u% s% u< s< u>= s>= == << u>> s>>".split())
def test_operators_match_python_integers(name, width):
    graph = Graph()
    shifts = name.endswith(("<<", ">>"))
    widths = width, 8 if shifts else width
    words = [[Register("", bits) for bits in word_widths(each)] for each in widths]
    inputs = [Wide(w, list(map(graph.read, each))) for w, each in zip(widths, words, strict=True)]
    result = Operators(graph).apply(name, inputs)
    nodes = cone(result.words)

    @settings(max_examples=25)
    @given(VALUES, VALUES)
    def check(a, b):
        a, b = a & ones(widths[0]), b & ones(widths[1])
        pairs = (a, words[0]), (b, words[1])
        moment = Moment({r: v >> 64 * n & ones(64) for v, rs in pairs for n, r in enumerate(rs)})
        assert not any(moment[node] & ~node.mask for node in nodes)
        if name.startswith("s"):
            a, b = signed(a, width), b if shifts else signed(b, width)
        got = sum(moment[word] << 64 * n for n, word in enumerate(result.words))
        assert got == OPERATORS[name.lstrip("us")](a, b) & ones(result.width)

    check()
