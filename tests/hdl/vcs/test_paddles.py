"""A paddle's capacitor, with the knob turned as it charges."""

import pytest
from amaranth.sim import Simulator

from colorclock.hdl.vcs.paddles import Capacitor


def charged_after(*spells):
    """The capacitor after each of these: so many cycles with the knob at a position, or None."""
    capacitor, results = Capacitor(), []

    async def testbench(ctx):
        ctx.set(capacitor.phi2, 1)
        for cycles, position in spells:
            ctx.set(
                capacitor.paddle, {"position": position or 0, "connected": position is not None}
            )
            await ctx.tick().repeat(cycles)
            results.append(ctx.get(capacitor.charged))

    simulator = Simulator(capacitor)
    simulator.add_clock(1e-6)
    simulator.add_testbench(testbench)
    simulator.run()
    return results


@pytest.mark.parametrize("position", [0, 1, 2, 9])
def test_the_time_to_charge(position):
    assert charged_after((51 + 113 * position, position), (1, position)) == [0, 1]


def test_neither_turning_nor_unplugging_empties_it():
    assert charged_after((300, 2), (10, 250), (10, None)) == [1, 1, 1]


@pytest.mark.parametrize(("first", "then"), [(4, 12), (12, 4)])
def test_half_the_charge_at_one_rate_and_half_at_another(first, then):
    half, other_half = (52 + 113 * first) // 2, (52 + 113 * then) // 2
    slack = 52  # the series resistor's share is not spread over the whole charge
    assert charged_after((half, first), (other_half - slack, then), (2 * slack, then)) == [0, 0, 1]
