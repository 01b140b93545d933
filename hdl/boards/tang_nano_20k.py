"""The Sipeed Tang Nano 20K, with a Gowin GW2AR-18C. amaranth-boards has no file for it."""

from amaranth.build import Attrs, Clock, DiffPairs, Pins, PinsN, Resource, Subsignal
from amaranth_boards.resources import LEDResources, UARTResource

from .board import ps2_resource
from .gowin import GowinBoard

_LVCMOS = Attrs(IO_TYPE="LVCMOS33")
_PULLED_UP = Attrs(IO_TYPE="LVCMOS33", PULL_MODE="UP")
_PULLED_DOWN = Attrs(IO_TYPE="LVCMOS33", PULL_MODE="DOWN")


class TangNano20K(GowinBoard):
    title = "Sipeed Tang Nano 20K, GW2AR-18C"
    ram_kb = 48
    loader = ("--cable", "ft2232")  # openFPGALoader 0.10 has no name for the board

    part = "GW2AR-LV18QN88C8/I7"
    family = "GW2AR-18C"
    default_clk = "clk27"
    connectors = ()
    resources = (
        Resource("clk27", 0, Pins("4", dir="i"), Clock(27e6), _LVCMOS),
        UARTResource(0, rx="70", tx="69", attrs=_PULLED_UP),
        *LEDResources(pins="15 16 17", invert=True, attrs=_LVCMOS),
        Resource("start", 0, Pins("88", dir="i"), _PULLED_DOWN),
        Resource("select", 0, Pins("87", dir="i"), _PULLED_DOWN),
        Resource("joystick", 0, PinsN("73 74 75 76 86", dir="i"), _PULLED_UP),
        Resource("joystick", 1, PinsN("27 28 29 30 31", dir="i"), _PULLED_UP),
        ps2_resource(clk="71", dat="72", attrs=_PULLED_UP),
        Resource("sound", 0, Pins("48", dir="o"), _LVCMOS),
        Resource(
            "hdmi",
            0,
            Subsignal("clk", DiffPairs("33", "34", dir="o")),
            Subsignal("d", DiffPairs("35 37 39", "36 38 40", dir="o")),
            Attrs(IO_TYPE="LVDS25", PULL_MODE="NONE"),
        ),
    )
