"""The 6502 bus, which every chip shares.

All chips run in one `sync` domain, whose clock is the colour clock. A CPU cycle is three
clocks on the 2600 and two on the 800XL:

    clock     |   0   |   1   |   2   |
    addr, rw  X=======================X    steady for the whole cycle
    w_data    X=======================X
    r_data    ----------------X=======X    needed only while phi2 is high
    phi2      ________________/^^^^^^^\\    the edge that ends this clock ends the cycle

A memory with a synchronous read therefore has a clock in which to answer.
"""

from typing import Protocol

from amaranth import Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out


class Bus(wiring.Signature):
    """The bus as the CPU sees it. A chip has `bus: In(Bus(n))`, and its chip select beside it.

    Members:
        phi2: High in the last clock of each cycle. Writes, and the side effects of reads, happen
            on the edge that ends that clock.
        addr: The address lines that reach the chip.
        rw: 1 reads, 0 writes.
        w_data: The data lines as the CPU drives them.
        r_data: The data lines as the chip would drive them, selected or not.
    """

    def __init__(self, addr_width: int) -> None:
        super().__init__(
            {
                "phi2": Out(1),
                "addr": Out(addr_width),
                "rw": Out(1, init=1),
                "w_data": Out(8),
                "r_data": In(8),
            }
        )


class BusPort(Protocol):
    """Either end of a `Bus`."""

    phi2: Signal
    addr: Signal
    rw: Signal
    w_data: Signal
    r_data: Signal


def attach(bus: BusPort, chip: BusPort) -> list:
    """Statements that put a chip's `Bus` on another, with as many address lines as it has."""
    return [
        chip.phi2.eq(bus.phi2),
        chip.addr.eq(bus.addr),
        chip.rw.eq(bus.rw),
        chip.w_data.eq(bus.w_data),
    ]
