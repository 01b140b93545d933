"""Small designs, and a short way to run testbenches on them."""

from amaranth.hdl import ClockDomain, Module, Signal


def counter(width=32, step=1, **domain):
    m, count = Module(), Signal(width)
    m.domains.sync = sync = ClockDomain(**domain)
    m.d.sync += count.eq(count + step)
    return m, count, sync


def run(simulator, design, *testbenches, **periods):
    """What each testbench returns. There is a clock for `sync`, unless others are given."""
    simulation, results = simulator(design), [None] * len(testbenches)
    for domain, period in (periods or {"sync": 1e-6}).items():
        simulation.add_clock(period, domain=domain, if_exists=True)

    def keeping(number):
        async def testbench(context):
            results[number] = await testbenches[number](context)

        return testbench

    for number in range(len(testbenches)):
        simulation.add_testbench(keeping(number))
    simulation.run()
    return results
