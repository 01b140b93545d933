"""Where each movable object is, for traces. The chip has no such number, only a counter."""

from amaranth import Module, Mux, Signal

from colorclock.hdl.tia import Tia
from colorclock.hdl.tia.counter import COUNT, H2
from colorclock.hdl.tia.player import Player
from colorclock.hdl.tia.position import PERIOD
from colorclock.hdl.tia.registers import Copies

from .timing import HBLANK_CLOCKS

_PIXELS = 4 * PERIOD


def positions(tia: Tia) -> Module:
    """The pixel at which each object's main copy starts, if nothing more moves it."""
    m = Module()
    ahead = tia.video.x + 1 - HBLANK_CLOCKS  # the objects work a clock ahead of the beam
    pixel = Mux(ahead < 0, 0, ahead).as_unsigned()

    for name, movable in tia.movables.items():
        counter = movable.position.counter
        counts_left = Signal(range(PERIOD), name="")
        with m.If(~counter.wrap), m.Switch(counter.count):
            for n in range(PERIOD):
                with m.Case(COUNT[n]):
                    m.d.comb += counts_left.eq(PERIOD - 1 - n)
        start = pixel + 4 * counts_left + (H2 - 1 - counter.phase)[:2] + 1
        if isinstance(movable, Player):
            start += 1 + movable.copies.as_value().matches(Copies.DOUBLE, Copies.QUAD)
        m.d.comb += Signal(8, name=name).eq(start % _PIXELS)
    return m
