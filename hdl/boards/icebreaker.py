"""The 1BitSquared iCEBreaker, with a Lattice iCE40 UltraPlus and a Digilent Pmod VGA."""

from amaranth import Module, Signal
from amaranth.build import Attrs, Pins, Resource, Subsignal
from amaranth.lib.cdc import FFSynchronizer
from amaranth_boards.icebreaker import ICEBreakerPlatform
from amaranth_boards.resources import LEDResources

from .board import sense
from .ice40 import Ice40Board
from .system import System

_LVCMOS = Attrs(IO_STANDARD="SB_LVCMOS")
_PULLED_UP = Attrs(IO_STANDARD="SB_LVCMOS", PULLUP=1)
_1A, _1B, _2 = (("pmod", number) for number in range(3))


class IceBreaker(Ice40Board, ICEBreakerPlatform):
    title = "1BitSquared iCEBreaker, iCE40UP5K"
    loader = ("--board", "ice40_generic")
    wiring = (
        Resource(
            "vga",
            0,
            Subsignal("r", Pins("1 2 3 4", dir="o", conn=_1A)),
            Subsignal("b", Pins("7 8 9 10", dir="o", conn=_1A)),
            Subsignal("g", Pins("1 2 3 4", dir="o", conn=_1B)),
            Subsignal("hs", Pins("7", dir="o", conn=_1B)),
            Subsignal("vs", Pins("8", dir="o", conn=_1B)),
            _LVCMOS,
        ),
        *LEDResources(pins="37 11", invert=True, attrs=_LVCMOS),  # the green one first
        Resource("sound", 0, Pins("8", dir="o", conn=_2), _LVCMOS),
        Resource("switches", 0, Pins("1 2 3 4 7 9 10", dir="i", conn=_2), _PULLED_UP),
    )

    def add_controls(self, m: Module, system: System) -> None:
        """Pmod 2 is either the section that snaps off, with three buttons, or a joystick's socket.

        The section's buttons rest low and the socket's pins rest high, so pin 9, which is BTN1 and
        no part of a joystick, tells which.
        """
        panel = system.panel
        levels = sense(m, self.port("switches"))
        stick, btn2, btn1, btn3 = levels[:5], levels[3], levels[5], levels[6]

        btn1_level = Signal()
        has_section = Signal()
        m.submodules.section_cdc = FFSynchronizer(btn1, btn1_level)
        with m.If(system.running & ~btn1_level):
            m.d.sync += has_section.eq(1)

        m.d.comb += panel.start.eq(sense(m, self.port("button")))
        with m.If(has_section):
            m.d.comb += [panel.joy0.fire.eq(btn2), panel.select.eq(btn3)]
        with m.Else():
            m.d.comb += [panel.joy0.eq(~stick), panel.select.eq(~btn3)]
