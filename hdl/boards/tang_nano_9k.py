"""The Sipeed Tang Nano 9K, with a Gowin GW1NR-9C."""

from amaranth.build import Attrs, DiffPairs, Pins, PinsN, Resource, Subsignal
from amaranth_boards.resources import LEDResources
from amaranth_boards.tang_nano_9k import TangNano9kPlatform

from .gowin import GowinBoard

_PULLED_UP = Attrs(IO_TYPE="LVCMOS33", PULL_MODE="UP")
# amaranth-boards has the buttons and LEDs at 3.3 V, but their bank is supplied with 1.8 V.
_BANK_3 = Attrs(IO_TYPE="LVCMOS18", PULL_MODE="UP")


class TangNano9K(GowinBoard, TangNano9kPlatform):
    title = "Sipeed Tang Nano 9K, GW1NR-9C"
    machines = ("2600",)
    loader = ("--board", "tangnano9k")
    true_lvds = False
    wiring = (
        Resource("joystick", 0, PinsN("25 26 27 28 29", dir="i"), _PULLED_UP),
        Resource("joystick", 1, PinsN("33 34 40 41 42", dir="i"), _PULLED_UP),
        Resource("start", 0, PinsN("4", dir="i"), _BANK_3),
        Resource("select", 0, PinsN("3", dir="i"), _BANK_3),
        *LEDResources(pins="10 11 13", invert=True, attrs=_BANK_3),
        Resource("sound", 0, Pins("30", dir="o"), Attrs(IO_TYPE="LVCMOS33")),
        Resource(
            "hdmi",
            0,
            Subsignal("clk", DiffPairs("69", "68", dir="o")),
            Subsignal("d", DiffPairs("71 73 75", "70 72 74", dir="o")),
            Attrs(IO_TYPE="LVCMOS33D", PULL_MODE="NONE", DRIVE="8"),
        ),
    )
