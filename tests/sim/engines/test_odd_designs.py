"""Designs at the edges of what the engines take, and beyond."""

import pytest
from amaranth.hdl import (
    Assert,
    Cat,
    ClockDomain,
    ClockSignal,
    Instance,
    Module,
    Mux,
    Print,
    Signal,
)
from amaranth.lib import memory, wiring
from amaranth.lib.wiring import In, Out

from colorclock.sim.engines import Design, start
from colorclock.sim.engines.circuit import Circuit
from colorclock.sim.engines.native.generate import generate
from colorclock.sim.errors import InputError
from tests.needs import program
from tests.sim.engines.lockstep import run_in_lockstep
from tests.sim.engines.random_design import NARROW, RandomDesign


def design_of(describe):
    class Odd(wiring.Component):
        in0: In(8)
        in1: In(8)
        sample: Out(8)

        def elaborate(self, platform):
            m = Module()
            describe(m, self.in0, self.in1, self.sample)
            return m

    return Design("odd", Odd)


def no_state(m, a, b, out):
    m.d.comb += out.eq(a + b)


def ripple_carry(m, a, b, out):
    """A loop of cells, though not of bits."""
    carry = Signal(8)
    m.d.comb += carry.eq(Cat(0, (a & b | (a ^ b) & carry)[:7]))
    m.d.sync += out.eq(a ^ b ^ carry)


def field_from_field(m, a, b, out):
    both = Signal(8)
    with m.If(a[0]):
        m.d.comb += both.eq(Cat(b[:4], both[:4] + 1))
    m.d.sync += out.eq(both)


def half_a_register(m, a, b, out):
    m.d.sync += out[:4].eq(out[4:] + a)
    m.d.comb += out[4:].eq(b)


def own_domain_with_a_reset(m, a, b, out):
    m.domains.sync = domain = ClockDomain()
    m.d.comb += domain.rst.eq(a[0])
    m.d.sync += out.eq(out + b)


def empty_things(m, a, b, out):
    nothing = Signal(0)
    m.submodules.one_row = one_row = memory.Memory(shape=8, depth=1, init=[5])
    read, write = one_row.read_port(), one_row.write_port()
    m.d.comb += [write.data.eq(a), write.en.eq(b)]
    m.d.sync += [nothing.eq(a), out.eq(nothing.all() + nothing.any() + (a >> nothing) + read.data)]
    with m.Switch(nothing), m.Case():
        m.d.sync += out.eq(0)


def long_chain(m, a, b, out):
    value = a
    for number in range(150):
        link = Signal(8, name=f"link{number}")
        m.d.comb += link.eq(Mux(b[number % 8], value + 3, value ^ a))
        value = link
    m.d.sync += out.eq(value)


def awkward_names(m, a, b, out):
    m.submodules["a-b"] = inner = Module()
    m.submodules.wire = twin = Module()
    for number, name in enumerate(["wire", "x__y", "é[0]", "same", "same"]):
        register = Signal(8, name=name, init=number)
        inner.d.sync += register.eq(register + a)
        a = register
    wire = Signal(8)
    twin.d.sync += wire.eq(a)
    m.d.comb += out.eq(wire + b)


ODD = [no_state, ripple_carry, field_from_field, half_a_register, own_domain_with_a_reset]
ODD += [empty_things, long_chain, awkward_names]


@pytest.mark.parametrize("describe", ODD)
def test_native_agrees(describe):
    design = design_of(describe)
    run_in_lockstep(start(design, "native"), start(design, "amaranth"), 0, rounds=12)


@pytest.mark.slow
def test_verilator_takes_any_names():
    program("verilator")
    design = design_of(awkward_names)
    run_in_lockstep(start(design, "verilator"), start(design, "amaranth"), 0)


def other_domain(m, a, b, out):
    m.d.pixel += out.eq(a)


def falling_edge(m, a, b, out):
    m.domains.sync = ClockDomain(clk_edge="neg")
    m.d.sync += out.eq(a)


def asynchronous_reset(m, a, b, out):
    m.domains.sync = domain = ClockDomain(async_reset=True)
    m.d.comb += domain.rst.eq(b)
    m.d.sync += out.eq(a)


def instance(m, a, b, out):
    m.submodules.pll = Instance("PLL", i_a=a, o_b=out)


@pytest.mark.parametrize(
    "describe, message",
    [
        (other_domain, "a clock other than"),
        (falling_edge, "a clock other than"),
        (asynchronous_reset, "an asynchronous reset"),
        (instance, "type Instance"),
        (lambda m, a, b, out: m.d.sync.__iadd__(Print(a)), "type SyncPrint"),
        (lambda m, a, b, out: m.d.comb.__iadd__(Assert(a)), "type AsyncProperty"),
        (lambda m, a, b, out: m.d.comb.__iadd__(out.eq(a & ClockSignal())), "reads the clock"),
    ],
)
def test_what_is_unknown_is_refused(describe, message):
    with pytest.raises(InputError, match=f"odd has .*{message}.*test_odd_designs.py"):
        start(design_of(describe), "native")


def test_the_same_design_gives_the_same_code():
    design = Design("r", lambda: RandomDesign(1, NARROW))
    first, second = (generate(Circuit(design), []) for _ in range(2))
    assert first == second


def test_the_narrow_top_word_of_a_wide_register_stays_beside_the_rest(bold):
    def describe(m, a, b, out):
        count, wide = Signal(2), Signal(65)
        m.d.sync += [count.eq(count + 1), wide.eq(Cat(a.replicate(8), count == 0))]
        m.d.comb += out.eq(wide[60:])

    design = design_of(describe)
    run_in_lockstep(start(design, "native"), start(design, "amaranth"), seed=1)
