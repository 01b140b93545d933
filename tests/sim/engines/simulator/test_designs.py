"""Designs that random ones never are, and those that cannot be simulated."""

import random
import sys
import traceback

import pytest
from amaranth.hdl import Array, Assert, Cat, ClockDomain, Instance, Module, Signal
from amaranth.hdl._ast import AnyConst
from amaranth.lib import fifo, wiring
from amaranth.lib.wiring import Out

from colorclock.sim import InputError, Simulator
from tests.sim.engines.simulator.running import counter, run


def latch(m, a, b, out):
    with m.If(b[0]):
        m.d.comb += out.eq(a)
    with m.Else():
        m.d.comb += out.eq(out)


def ripple_carry(m, a, b, out):
    carry = Signal(8)
    m.d.comb += carry.eq(Cat(0, (a & b | (a ^ b) & carry)[:7]))
    m.d.sync += out.eq(a ^ b ^ carry)


def half_a_register(m, a, b, out):
    m.d.sync += out[:4].eq(out[4:] + a)
    m.d.comb += out[4:].eq(b)


def a_field_from_each_module(m, a, b, out):
    m.submodules.low, m.submodules.high = low, high = Module(), Module()
    low.d.comb += out[:3].eq(a)
    high.d.comb += out[5:].eq(out[:3] + b)


def rival_drivers(m, a, b, out):
    m.submodules.one, m.submodules.other = one, other = Module(), Module()
    one.d.comb += out.eq(a)
    other.d.comb += out.eq(b)


def ripple_counter(m, a, b, out):
    for bit, clock in enumerate([a[0], *out[:7]]):
        domain = ClockDomain(f"stage{bit}", clk_edge="neg")
        m.domains += domain
        m.d.comb += domain.clk.eq(clock)
        m.d[domain.name] += out[bit].eq(~out[bit])


def long_table(m, a, b, out):
    m.d.comb += out.eq(Array(number * 7 % 251 for number in range(300))[Cat(a, b[0])])


def sparse_switch(m, a, b, out, free_bits=""):
    with m.Switch(Cat(b[:2], a, a[0])):
        for number in range(0, 2048, 5):
            with m.Case(f"{number:011b}"[: 11 - len(free_bits)] + free_bits):
                m.d.sync += out.eq(number)
        with m.Default():
            m.d.sync += out.eq(out + 1)


def long_switch_of_patterns(m, a, b, out):
    sparse_switch(m, a, b, out, "-")


@pytest.mark.parametrize(
    "describe",
    [
        *(latch, ripple_carry, half_a_register, a_field_from_each_module, rival_drivers),
        *(ripple_counter, long_table, sparse_switch, long_switch_of_patterns),
    ],
)
def test_odd_logic(describe, agreed):
    def scenario(simulator):
        m, choices = Module(), random.Random(0)
        a, b, out = Signal(8), Signal(8), Signal(8, init=0x18)
        m.domains.sync = ClockDomain()
        describe(m, a, b, out)

        async def testbench(context):
            await context.tick()
            context.set(a, 1)  # Amaranth has no order for the first runs of rival drivers.
            seen = []
            for _ in range(40):
                context.set(choices.choice([a, b]), choices.getrandbits(8))
                await context.tick()
                seen.append(context.get(out))
            return seen

        return run(simulator, m, testbench)[0]

    assert len(set(agreed(scenario))) > 3


def test_a_fifo_between_two_clocks(agreed):
    def scenario(simulator):
        queue = fifo.AsyncFIFO(width=8, depth=4, w_domain="fast", r_domain="slow")

        async def write(context):
            context.set(queue.w_en, 1)
            for byte in range(20):
                context.set(queue.w_data, byte)
                await context.tick("fast").until(queue.w_rdy)
            context.set(queue.w_en, 0)

        async def read(context):
            context.set(queue.r_en, 1)
            tick = context.tick("slow").sample(queue.r_data, queue.w_level)
            return [await tick.until(queue.r_rdy) for _ in range(20)]

        return run(simulator, queue, write, read, fast=1e-6, slow=3.7e-6)[1]

    assert [byte for byte, _ in agreed(scenario)] == list(range(20))


def test_no_name_has_a_meaning():
    class Named(wiring.Component):
        stop: Out(8, init=1)
        sample: Out(40)

        def elaborate(self, platform):
            m = Module()
            m.d.sync += [self.stop.eq(self.stop + 1), self.sample.eq(self.stop << 32)]
            return m

    async def testbench(context):
        await context.tick().repeat(9)
        return context.get(design.stop), context.get(design.sample)

    assert run(Simulator, design := Named(), testbench) == [(10, 9 << 32)]


def this_line():
    return f"test_designs.py:{sys._getframe(1).f_lineno}"


def test_an_assertion_fails_at_its_own_line():
    m, count, _ = counter()
    m.d.sync += Assert(count < 1000, "too far")
    with pytest.raises(AssertionError, match="^Assertion violated: too far$") as raised:
        run(Simulator, m, lambda context: context.tick().repeat(2000))
    assert "Assert(count < 1000" in traceback.extract_tb(raised.tb)[-1].line


def test_a_formal_value_is_refused():
    m, (value, line) = Module(), (AnyConst(8), this_line())
    m.d.comb += Signal(8).eq(value)
    with pytest.raises(NotImplementedError, match=f"{line} has a meaning only in formal"):
        Simulator(m)


@pytest.mark.parametrize("widen", [lambda a: a << Signal(32), lambda a: a * a, lambda a: a + 1])
def test_a_value_that_is_too_wide_is_refused(widen):
    m = Module()
    m.d.comb += Signal().eq(widen(Signal(1 << 16)))
    with pytest.raises(OverflowError, match=r"test_designs.py:\d+ is \d+ bits wide"):
        Simulator(m)


def test_an_instance_is_an_empty_box_and_gets_a_warning():
    m, locked, ready = Module(), Signal(), Signal()
    m.submodules.pll, line = Instance("PLL", o_locked=locked), this_line()
    m.d.comb += ready.eq(locked)

    async def testbench(context):
        context.set(locked, 1)
        return context.get(ready)

    with pytest.warns(RuntimeWarning, match="Instance 'PLL' cannot be simulated") as warned:
        assert run(Simulator, m, testbench) == [1]
    assert f"{warned[0].filename}:{warned[0].lineno}".endswith(line)


def test_an_oscillator_is_named():
    m, (ring, line) = Module(), (Signal(name="ring"), this_line())
    m.d.comb += ring.eq(~ring)
    with pytest.raises(InputError, match=rf"not settled .* loop through ring \(.*{line}\)$"):
        Simulator(m).run()


def test_a_wait_for_a_clock_that_is_missing_is_named():
    async def testbench(context):
        lines.append(this_line()), await context.tick()

    simulation, lines = Simulator(counter()[0]), []
    simulation.add_testbench(testbench)
    simulation.run_until(1)
    with pytest.raises(InputError, match="nothing is left to happen.*add_clock") as raised:
        simulation.run()
    assert lines[0] in str(raised.value)
