"""What a testbench can do, beside amaranth.sim. `test_random_systems.py` mixes the rest."""

import io

import pytest
from amaranth.hdl import DriverConflict, MemoryData, Module, Signal, signed
from amaranth.lib import data, enum, memory
from amaranth.sim import BrokenTrigger, Delay, DomainReset, Passive, Tick

from tests.sim.engines.simulator.running import counter, run
from tests.waves import read_as_surfer


class Colour(enum.Enum, shape=2):
    RED, GREEN, BLUE = range(3)


Pixel = data.StructLayout({"colour": Colour, "depth": signed(70)})


def pipeline():
    m, before, after = Module(), Signal(Pixel, name="before"), Signal(Pixel, name="after")
    m.submodules.ram = ram = memory.Memory(shape=Pixel, depth=3, init=[])
    write, read = ram.write_port(), ram.read_port(domain="comb")
    m.d.comb += [write.data.eq(before), write.en.eq(1), after.eq(read.data)]
    return m, before, after, ram.data


def test_structs_enums_and_rows(agreed):
    def scenario(simulator):
        m, before, after, rows = pipeline()
        spare = MemoryData(shape=signed(4), depth=2, init=[-3])

        async def testbench(context):
            context.set(before, {"colour": Colour.BLUE, "depth": -(1 << 66)})
            context.set(rows[2].colour, Colour.GREEN)
            context.set(spare[1], 15)
            (sampled,) = await context.tick().sample(after.colour).until(rows[0].depth < 0)
            values = after.depth, rows[2].colour, spare[0], spare[1]
            return sampled, *map(context.get, values)

        return run(simulator, m, testbench)

    assert agreed(scenario) == [(Colour.BLUE, -(1 << 66), Colour.GREEN, -3, -1)]


def test_traces_and_their_gtkwave_file(agreed, tmp_path):
    def scenario(simulator):
        m, before, after, rows = pipeline()
        own = Signal(2, name="own", decoder=lambda value: f"<{value}>")

        async def testbench(context):
            for depth in range(4):
                context.set(before.as_value(), depth | -depth << 2)
                context.set(own, depth)
                await context.tick()

        simulation = simulator(m)
        simulation.add_clock(1e-6)
        simulation.add_testbench(testbench)
        vcd, gtkw = tmp_path / "t.vcd", io.StringIO()
        with simulation.write_vcd(str(vcd), gtkw, traces={"in": [own, before], "ram": rows}):
            simulation.run()
        return read_as_surfer(vcd), sorted(line.split(".")[-1] for line in gtkw.getvalue().split())

    waves, _ = agreed(scenario)
    assert list(waves["bench.own"].values()) == ["<0>", "<1>", "<2>", "<3>"]
    assert ["RED", "GREEN", "BLUE", "[unknown]"] in [list(v.values()) for v in waves.values()]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_generators(agreed):
    def scenario(simulator):
        (m, count, _), seen = counter(), []

        def testbench():
            yield count.eq(10)
            yield Tick()
            seen.append(("testbench", (yield count)))
            yield Delay(3e-6)

        def process():
            yield Passive()
            while True:
                seen.append(("process", (yield count + 100)))
                yield

        simulation = simulator(m)
        simulation.add_clock(1e-6)
        simulation.add_testbench(testbench)
        simulation.add_sync_process(process)
        simulation.run()
        return seen

    assert agreed(scenario)[:3] == [("process", 110), ("testbench", 11), ("process", 111)]


def test_a_critical_section_keeps_the_simulation_going(agreed):
    def scenario(simulator):
        (m, count, _), seen = counter(), []

        async def background(context):
            with context.critical():
                await context.tick().repeat(50)
            async for _ in context.tick():
                seen.append("too late")

        async def watch(context):
            async for *_, value in context.tick().sample(count):
                seen.append(value)

        simulation = simulator(m)
        simulation.add_clock(1e-6)
        simulation.add_testbench(background, background=True)
        simulation.add_process(watch)
        simulation.run()
        return seen

    assert agreed(scenario) == list(range(50))


@pytest.mark.parametrize("order, error", [(1, DomainReset), (-1, BrokenTrigger)])
def test_a_reset_in_the_time_step_of_a_tick_that_is_skipped(order, error, agreed):
    """A testbench that has not yet had its turn after the tick misses the reset."""

    def scenario(simulator):
        m, _, sync = counter(async_reset=True)

        async def waiter(context):
            try:
                await context.tick().repeat(100)
            except (DomainReset, BrokenTrigger) as raised:
                return type(raised)

        async def resetter(context):
            await context.tick().repeat(5)
            context.set(sync.rst, 1)

        return run(simulator, m, *[waiter, resetter][::order])[::order]

    assert agreed(scenario) == [error, None]


def test_a_reset_between_a_single_tick_and_its_testbenchs_turn(agreed):
    def scenario(simulator):
        m, _, sync = counter(async_reset=True)

        async def resetter(context):
            await context.tick()
            context.set(sync.rst, 1)

        async def waiter(context):
            with pytest.raises(BrokenTrigger):
                await context.tick()
            return await context.tick()

        return run(simulator, m, resetter, waiter)

    assert agreed(scenario) == [None, (True, True)]


@pytest.mark.parametrize("period", [1e3, 1e5])
def test_time_beyond_64_bits_of_femtoseconds(period, agreed):
    def scenario(simulator):
        m, count, _ = counter()

        async def testbench(context):
            await context.tick().repeat(30)
            await context.delay(30.25 * period)
            return context.get(count)

        return run(simulator, m, testbench, sync=period)

    assert agreed(scenario) == [60]


@pytest.mark.parametrize(
    "misuse, error",
    [
        (lambda context, wire: context.set(wire, 1), DriverConflict),
        (lambda context, wire: context.tick("other"), NameError),
        (lambda context, wire: context.tick().repeat(0), ValueError),
        (lambda context, wire: context.tick().until(Signal(Pixel)), TypeError),
        (lambda context, wire: context.tick().until("text"), TypeError),
        (lambda context, wire: context.tick().sample("text"), TypeError),
    ],
)
def test_misuse_gives_amaranths_errors(misuse, error, agreed):
    def scenario(simulator):
        (m, count, _), wire = counter(), Signal()
        m.d.comb += wire.eq(count)

        async def testbench(context):
            await misuse(context, wire)

        with pytest.raises(error) as raised:
            run(simulator, m, testbench)
        return str(raised.value)

    agreed(scenario)
