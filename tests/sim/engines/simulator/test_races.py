"""Each way to see logic before it has settled. The inlined form must give way to all of them.

In every case `late` trails `source` by two delta cycles, and something looks in between.
"""

import pytest
from amaranth.hdl import Assert, Cat, ClockDomain, Module, Print, Signal

from tests.sim.engines.simulator.running import counter, run


def trailing(m, source):
    wire, late = Signal.like(source), Signal.like(source)
    m.d.comb += [wire.eq(source), late.eq(wire)]
    return late


def captured(m, value, domain="sync"):
    register = Signal.like(value)
    m.d[domain] += register.eq(value)
    return register


def read_after_a_while(value):
    async def testbench(context):
        await context.delay(10.25e-6)
        return context.get(value)

    return testbench


def test_a_domain_with_a_copy_of_the_clock(agreed):
    def scenario(simulator):
        m, count, sync = counter()
        m.domains.copy = copy = ClockDomain()
        m.d.comb += copy.clk.eq(sync.clk)
        both = Cat(captured(m, count, "copy"), captured(m, trailing(m, count), "copy"))
        return run(simulator, m, read_after_a_while(both))

    assert agreed(scenario) == [10 | 9 << 32]


def test_logic_that_reads_the_clock(agreed):
    def scenario(simulator):
        m, _, sync = counter()
        both = Cat(captured(m, sync.clk), captured(m, trailing(m, sync.clk)))
        return run(simulator, m, read_after_a_while(both))

    assert agreed(scenario) == [0b01]


def test_a_clock_that_the_design_takes_for_data(agreed):
    def scenario(simulator):
        (m, _, _), outside, seen = counter(), ClockDomain("outside"), []
        register = captured(m, trailing(m, outside.clk))

        async def testbench(context):
            seen.append(await read_after_a_while(register)(context))

        simulation = simulator(m)
        simulation.add_clock(1e-6)
        simulation.add_clock(1e-6, domain=outside)
        simulation.add_testbench(testbench)
        simulation.run()
        return seen

    assert agreed(scenario) == [0]


def test_data_that_is_set_with_the_clock(agreed):
    def scenario(simulator):
        (m, _, sync), data = counter(), Signal(4)
        register = captured(m, trailing(m, data))

        async def testbench(context):
            context.set(data, 3)
            context.set(Cat(sync.clk, data), 1 | 9 << 1)
            return context.get(register)

        return run(simulator, m, testbench)

    assert agreed(scenario) == [3]


def test_data_that_a_process_sets_at_the_time_of_the_edge(agreed):
    def scenario(simulator):
        (m, _, _), data, seen = counter(), Signal(4, init=3), []
        register = captured(m, trailing(m, data))

        async def process(context):
            await context.delay(5)
            context.set(data, 9)

        async def testbench(context):
            await context.tick().repeat(3)
            seen.append(context.get(register))

        simulation = simulator(m)
        simulation.add_clock(2)
        simulation.add_process(process)
        simulation.add_testbench(testbench)
        simulation.run()
        return seen

    assert agreed(scenario) == [3]


def test_a_clock_that_a_process_makes(agreed):
    def scenario(simulator):
        (m, count, _), seen = counter(), []
        m.domains.made = made = ClockDomain()
        register = captured(m, trailing(m, count), "made")

        async def process(context):
            await context.delay(3e-6)
            await context.changed(count)
            context.set(made.clk, 1)

        async def testbench(context):
            seen.append(await read_after_a_while(register)(context))

        simulation = simulator(m)
        simulation.add_clock(1e-6)
        simulation.add_process(process)
        simulation.add_testbench(testbench)
        simulation.run()
        return seen

    assert agreed(scenario) == [3]


@pytest.mark.parametrize("add", ["add_testbench", "add_process"])
def test_a_sample_when_a_register_changes(add, agreed):
    def scenario(simulator):
        (m, count, _), seen = counter(), []
        late = trailing(m, count)

        async def watch(context):
            await context.delay(1e-6)
            seen.append(await context.posedge(count[3]).sample(late))

        simulation = simulator(m)
        simulation.add_clock(1e-6)
        getattr(simulation, add)(watch)
        simulation.run_until(20e-6)
        return seen

    assert agreed(scenario) == [(True, 7)]


def test_a_glitch_wakes_a_testbench(agreed):
    def scenario(simulator):
        (m, count, _), glitch = counter(), Signal()
        m.d.comb += glitch.eq(count != trailing(m, count))

        async def testbench(context):
            await context.tick().repeat(3)
            return await context.posedge(glitch).delay(5e-6)

        return run(simulator, m, testbench)

    assert agreed(scenario) == [(True, False)]


def test_a_glitch_is_printed(agreed, capsys):
    def scenario(simulator):
        m, count, _ = counter()
        m.submodules.printer = printer = Module()
        printer.d.comb += Print(count - trailing(m, count), end="")
        run(simulator, m, lambda context: context.tick().repeat(3))
        return capsys.readouterr().out

    assert agreed(scenario) == "0101010"


def test_a_glitch_fails_an_assertion(agreed):
    def scenario(simulator):
        m, count, _ = counter()
        m.d.comb += Assert((count < 5) | (count == trailing(m, count)))
        with pytest.raises(AssertionError, match="Assertion violated"):
            run(simulator, m, read_after_a_while(count))

    agreed(scenario)
