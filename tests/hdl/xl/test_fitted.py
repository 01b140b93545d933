"""The machine as a board builds it: ROMs filled, and only the hardware that they need."""

import struct

import pytest
from amaranth.sim import Simulator

from colorclock.hdl.xl import Atari800XL, Fitting, Scheme

pytestmark = pytest.mark.slow

K = 1024
PORTB, PBCTL = 0xD301, 0xD303


def reads(fitting, addresses, stores=((0xD501, 1),)):
    """What the CPU reads at each address, once it has switched BASIC on and made the stores."""
    code = b"".join(
        struct.pack("<BBBH", 0xA9, value, 0x8D, address)  # LDA #, STA
        for address, value in [(PBCTL, 4), (PORTB, 0xFD), (PBCTL, 0), (PORTB, 0xFF), *stores]
    )
    code += b"".join(struct.pack("<BH", 0xAD, address) for address in addresses)  # LDA
    os = code.ljust(16 * K - 4, b"\xea") + struct.pack("<HH", 0xC000, 0)
    machine, seen = Atari800XL(Fitting(os, **fitting)), {}
    bus = machine.cpu.bus

    async def testbench(ctx):
        for _ in range(140 + 20 * len(stores)):
            if ctx.get(bus.phi2 & machine.cpu.halt_n):
                seen[ctx.get(bus.addr)] = ctx.get(bus.r_data)
            await ctx.tick()

    simulator = Simulator(machine)
    simulator.add_clock(1e-6)
    simulator.add_testbench(testbench)
    simulator.run()
    return [seen[address] for address in addresses]


BANKS = b"".join(bytes([0x10 + bank]) * 8 * K for bank in range(4))


@pytest.mark.parametrize(
    ("fitting", "expected"),
    [
        ({"ram_kb": 16}, [0, 0xFF, 0xFF, 0xFF]),
        ({"ram_kb": 48, "basic": b"\xba" * 8 * K}, [0, 0, 0, 0xBA]),
        ({"ram_kb": 16, "scheme": Scheme.XEGS, "cartridge": BANKS}, [0, 0xFF, 0x11, 0x13]),
    ],
)
def test_a_fitted_machine_needs_no_straps_set(fitting, expected):
    assert reads(fitting, [0x3FFF, 0x4000, 0x8000, 0xA000]) == expected


@pytest.mark.parametrize(
    ("fitting", "expected"), [({}, [7, 0xF7]), ({"ram_kb": 128, "stereo": True}, [0, 0xF6])]
)
def test_the_upgrades_are_built_only_where_they_are_fitted(fitting, expected):
    """A byte goes to bank 0 and is looked for in bank 1. Timer 1's interrupt is set off at $D21x,
    and then disabled at $D20E.
    """
    stores = [(0xD218, 0x40), (0xD21E, 1), (0xD219, 0), (PBCTL, 4), (PORTB, 0xE3), (0x4000, 7)]
    assert reads(fitting, [0x4000, 0xD21E], [*stores, (PORTB, 0xE7), (0xD20E, 0)]) == expected
