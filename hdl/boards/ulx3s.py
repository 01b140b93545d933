"""The Radiona ULX3S, with a Lattice ECP5."""

from amaranth import Cat, Const, Module, Mux
from amaranth.build import Attrs, Pins, PinsN, Resource
from amaranth_boards import ulx3s

from .board import drive, ps2_resource, sense
from .ecp5 import Ecp5Board
from .system import System

_PULLED_UP = Attrs(IO_TYPE="LVCMOS33", PULLMODE="UP")
_STRONG = Attrs(IO_TYPE="LVCMOS33", DRIVE="16")


class _Ulx3s(Ecp5Board):
    loader = ("--board", "ulx3s")
    user_image = 0x20_0000
    wiring = (
        Resource("joystick", 0, PinsN("0+ 1+ 2+ 3+ 4+", dir="i", conn=("gpio", 0)), _PULLED_UP),
        Resource("joystick", 1, PinsN("0- 1- 2- 3- 4-", dir="i", conn=("gpio", 0)), _PULLED_UP),
        # The jack's two ladders.
        Resource("sound", 0, Pins("E4 D3 C3 B3", dir="o"), _STRONG),
        Resource("sound", 1, Pins("A3 B5 D5 C5", dir="o"), _STRONG),
        # The socket US2, and the pins that feed its two pull-up resistors.
        ps2_resource(clk="D15", dat="E15", attrs=_PULLED_UP),
        Resource("ps2_pull_ups", 0, Pins("B12 C12", dir="o"), _STRONG),
        # The ESP32 boots normally if its GPIO0 is high, and an unused pin would pull it down. That
        # is L2 up to v3.0.8, and F1 from v3.1.6. Each has another job on the other boards, where a
        # weak pull-up does no harm and a driver could.
        Resource("esp32_gpio0", 0, Pins("L2 F1", dir="i"), _PULLED_UP),
    )

    def add_pins(self, m: Module, system: System) -> None:
        super().add_pins(m, system)
        drive(m, self.port("ps2_pull_ups"), Const(0b11))
        sense(m, self.port("esp32_gpio0"))

    def add_controls(self, m: Module, system: System) -> None:
        """SELECT is left and right together. PWR, the one button to spare, can pull PROGRAMN."""
        arrows = [self.port(f"button_{way}") for way in ("up", "down", "left", "right")]
        up, down, left, right, fire = sense(m, *arrows, self.port("button_fire", 0))
        buttons = Cat(up, down, Mux(left & right, 0, Cat(left, right)), fire)
        m.d.comb += [
            system.panel.joy0.eq(buttons | sense(m, self.port("joystick", 0))),
            system.panel.joy1.eq(sense(m, self.port("joystick", 1))),
            system.panel.start.eq(sense(m, self.port("button_fire", 1))),
            system.panel.select.eq(left & right),
        ]


class Ulx3s12F(_Ulx3s, ulx3s.ULX3S_12F_Platform):
    title = "Radiona ULX3S, ECP5 LFE5U-12F"


class Ulx3s25F(_Ulx3s, ulx3s.ULX3S_25F_Platform):
    title = "Radiona ULX3S, ECP5 LFE5U-25F"


class Ulx3s45F(_Ulx3s, ulx3s.ULX3S_45F_Platform):
    title = "Radiona ULX3S, ECP5 LFE5U-45F"


class Ulx3s85F(_Ulx3s, ulx3s.ULX3S_85F_Platform):
    title = "Radiona ULX3S, ECP5 LFE5U-85F"
