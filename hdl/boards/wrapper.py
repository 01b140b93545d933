"""A machine with all that goes at its own pace: its controls, its sound, and its picture's words.

One step of `sync` is one colour clock.
"""

from abc import abstractmethod
from typing import Any, Generic, Protocol, TypeVar

from amaranth import Cat, Module, Signal
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from ..ports import Joystick
from ..terminal.strokes import KeyMap
from ..terminal.terminal import Terminal
from ..video.capture import Capture, Words
from ..video.modes import Picture
from .sound import SigmaDelta

TICK_CLOCKS = 1 << 16  # 18 ms, which is longer than a switch bounces


class Panel(data.Struct):
    """The buttons and joysticks that are wired to a board. 1 is pressed.

    `start` is RESET on the 2600.
    """

    joy0: Joystick
    joy1: Joystick
    start: 1
    select: 1


class Ports(Protocol):
    """What every machine has."""

    video: Any
    audio: Signal
    joy0: Any
    joy1: Any

    def elaborate(self, platform: object) -> Module: ...


Machine = TypeVar("Machine", bound=Ports)


class Wrapper(wiring.Component, Generic[Machine]):
    """
    Members:
        rx, tx: The serial line.
        sound: For one pin.
        ladder: The same, for a DAC of four bits.
    """

    panel: Panel
    rx: Signal
    tx: Signal
    words: Any
    sound: Signal
    ladder: Signal

    def __init__(self, machine: Machine, picture: Picture, keys: KeyMap) -> None:
        self.machine, self.picture = machine, picture
        self._terminal = Terminal(keys)
        self._capture = Capture(picture, len(machine.video.color) // 8)
        super().__init__(
            {
                "panel": In(Panel),
                "rx": In(1, init=1),
                "tx": Out(1, init=1),
                "words": Out(Words(picture)),
                "sound": Out(1),
                "ladder": Out(4),
            }
        )

    @abstractmethod
    def _wire(self, m: Module, panel: Panel) -> None:
        """Add what differs between the machines."""

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.machine = machine = self.machine
        m.submodules.terminal = terminal = self._terminal
        m.submodules.capture = capture = self._capture
        wiring.connect(m, machine.video, capture.video)
        wiring.connect(m, capture.words, wiring.flipped(self.words))

        clocks = Signal(range(TICK_CLOCKS))
        panel: Any = Signal(Panel)
        m.d.sync += Cat(clocks, terminal.tick).eq(clocks + 1)
        with m.If(terminal.tick):
            m.d.sync += panel.eq(self.panel)

        m.d.comb += [
            terminal.rx.eq(self.rx),
            machine.joy0.eq(panel.joy0.as_value() | terminal.joystick.as_value()),
            machine.joy1.eq(panel.joy1),
        ]
        for name, pins in ("sound", self.sound), ("ladder", self.ladder):
            m.submodules[f"{name}_dac"] = dac = SigmaDelta(len(machine.audio), len(pins))
            m.d.comb += [dac.level.eq(machine.audio), pins.eq(dac.pins)]

        self._wire(m, panel)
        return m
