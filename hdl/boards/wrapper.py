"""A machine with all that goes at its own pace: its controls, picture and link.

One step of `sync` is one colour clock.
"""

from abc import abstractmethod
from typing import Any, Generic, Protocol, TypeVar

from amaranth import Cat, Module, ResetInserter, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from ..link.devices import Devices, LinkConfig
from ..link.link import Link
from ..ports import Joystick
from ..register_map import struct_signal
from ..terminal.strokes import KeyMap
from ..terminal.terminal import Terminal
from ..video.capture import Capture, Words
from ..video.modes import Picture
from .ps2 import Ps2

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

    cpu: Any
    video: Any
    audio: Signal
    joy0: Any
    joy1: Any

    def elaborate(self, platform: object) -> Module: ...


Machine = TypeVar("Machine", bound=Ports)


class Wrapper(wiring.Component, Generic[Machine]):
    """
    Attributes:
        period: A restart keeps the machine in step with the raster, modulo this many clocks.
        audio: The level for the board's one channel of sound.

    Members:
        rx, tx: The serial line.
        keyboard: A PS/2 socket, for a machine with keys.
    """

    period = 1
    panel: Panel
    rx: Signal
    tx: Signal
    words: Any
    keyboard: Ps2

    def __init__(
        self, machine: Machine, picture: Picture, keys: KeyMap, config: LinkConfig
    ) -> None:
        self.machine, self.picture, self._config = machine, picture, config
        self.audio: Value = machine.audio
        self._pause = Signal(name="pause")
        self._stick = Signal(5, name="stick")  # a keyboard's share of the first joystick
        self._terminal = Terminal(keys)
        self._capture = Capture(picture, len(machine.video.color) // 8)
        super().__init__(
            {
                "panel": In(Panel),
                "rx": In(1, init=1),
                "tx": Out(1, init=1),
                "words": Out(Words(picture)),
                "keyboard": In(Ps2),
            }
        )

    @abstractmethod
    def _follow_beam(self, m: Module) -> tuple[Value, Value]:
        """The beam's line, and a pulse in the last clock of each frame."""

    @abstractmethod
    def _wire(self, m: Module, panel: Panel, devices: Devices) -> None:
        """Add what differs between the machines."""

    def _sound(self) -> Value:
        """The level that goes into a frame's checksum in each clock."""
        return self.machine.audio

    def elaborate(self, platform: object) -> Module:
        m = Module()
        machine, terminal = self.machine, self._terminal
        devices = Devices(m, machine, self._config, self.period)
        m.submodules.terminal = ResetInserter(devices.off)(terminal)
        m.submodules.beam = ResetInserter(devices.off)(beam := Module())
        line, frame_end = self._follow_beam(beam)
        devices.watch(m, line, frame_end, self._sound())
        m.d.comb += self._capture.line.eq(line)
        m.submodules.capture = capture = self._capture
        wiring.connect(m, machine.video, capture.video)
        wiring.connect(m, capture.words, wiring.flipped(self.words))

        clocks = Signal(range(TICK_CLOCKS))
        panel = struct_signal(Panel)
        m.d.sync += Cat(clocks, terminal.tick).eq(clocks + 1)
        with m.If(devices.checking):
            m.d.sync += panel.eq(0)
        with m.Elif(terminal.tick):
            m.d.sync += panel.eq(self.panel)

        m.d.comb += [
            machine.joy0.eq(panel.joy0.as_value() | terminal.joystick.as_value() | self._stick),
            machine.joy1.eq(panel.joy1),
        ]
        self._wire(m, panel, devices)

        m.submodules.link = link = Link(self._config.identity, devices.ports)
        m.d.comb += [
            link.rx.eq(self.rx),
            link.tick.eq(terminal.tick),
            link.pause.eq(self._pause),
            terminal.byte.eq(link.byte),
            terminal.valid.eq(link.is_text),
            self.tx.eq(link.tx),
        ]
        return m
