"""What all boards share: how their pins are found and wired, and the top of the design."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from amaranth import Cat, ClockDomain, ClockSignal, Elaboratable, Module, Signal, Value
from amaranth.build import Attrs, Pins, Platform, Resource, Subsignal
from amaranth.lib import io
from amaranth.lib.data import View

from ..video.dvi import DviEncoder
from ..video.hdmi import HdmiEncoder
from ..video.modes import Mode
from .sound import SigmaDelta
from .system import System

CLOCK_TOLERANCE = 0.005  # that CEA-861 allows a pixel clock


class Board(Platform):
    """Goes before a platform of amaranth-boards, and wires up the resources that it knows by name.

    They are `uart`, and `hdmi` or `vga`; and any of `led`, `joystick`, `start`, `select`, `sound`
    and `ps2`. docs/boards/your-own.md says what each must be.

    Attributes:
        title: What `colorclock list` calls it.
        machines: Those that it has room for.
        ram_kb: The 800XL's memory unless `--ram` is given, where there is no room for 64K.
        loader: The arguments that tell openFPGALoader how to reach it.
        user_image: Where in its flash a bitstream goes, when a bootloader is at the start.
        wiring: Resources beside the platform's. One of the same name and number replaces its own.
        clocks: In Hz: "pixel", "machine", and "serial" where there is TMDS to send.
    """

    title: ClassVar[str] = ""
    machines: ClassVar[tuple[str, ...]] = ("2600", "800xl")
    ram_kb: ClassVar[int | None] = None
    loader: ClassVar[Sequence[str]] = ()
    user_image: ClassVar[int | None] = None
    wiring: ClassVar[Sequence[Resource]] = ()

    resources: Any  # a class's sequence of them, which an instance turns into a mapping
    required_tools: list[str]

    def __init__(self, mode: Mode, hdmi_sound: bool = False) -> None:
        super().__init__()
        self.resources |= {(each.name, each.number): each for each in self.wiring}
        if not self.has("hdmi") and not self.has("vga"):
            raise ValueError("it has neither an hdmi nor a vga resource")
        if hdmi_sound and not self.has("hdmi"):
            raise ValueError("it has no HDMI socket to send sound through")
        self._hdmi_sound = hdmi_sound

        self.clocks = self.plan_clocks(self.default_clk_frequency, mode.pixel_hz)
        if abs(self.clocks["pixel"] / mode.pixel_hz - 1) > CLOCK_TOLERANCE:
            raise ValueError(f"its PLL cannot make {mode.pixel_hz / 1e6} MHz from its crystal")
        if self.has("hdmi"):
            self.clocks["serial"] = 5 * self.clocks["pixel"]

    @classmethod
    @abstractmethod
    def part_name(cls) -> str:
        """The FPGA, without its package and speed."""

    @property
    @abstractmethod
    def overrides(self) -> dict[str, str]:
        """For the platform's build templates."""

    @abstractmethod
    def plan_clocks(self, crystal_hz: float, pixel_hz: int) -> dict[str, int]:
        """Choose the PLL's settings. Returns the pixel and machine clocks that they give."""

    @abstractmethod
    def add_pll(self, m: Module, clocks: Mapping[str, Value], locked: Value) -> None:
        """Drive the clocks from the board's crystal."""

    def add_serialisers(self, m: Module, lanes: View, run: Value) -> None:
        """Send a `Lanes` of symbols to the `hdmi` pairs in each pixel clock."""
        raise ValueError("its FPGA is too slow for HDMI; give it a vga resource instead")

    def add_pins(self, m: Module, system: System) -> None:
        self.add_controls(m, system)
        self._add_leds(m, system)
        if self.has("ps2"):
            ps2 = self.port("ps2")
            m.d.comb += system.keyboard.eq(~sense(m, ps2.clk, ps2.dat))

        for number in range(self.count("sound")):
            pins = self.port("sound", number)
            m.submodules[f"dac{number}"] = dac = SigmaDelta(len(system.level), len(pins))
            m.d.comb += dac.level.eq(system.level)
            drive(m, pins, dac.pins)

        if self.has("hdmi"):
            self._add_hdmi(m, system)
        else:
            self._add_vga(m, system)

    def add_controls(self, m: Module, system: System) -> None:
        panel = system.panel
        for switches, name, number in (
            (panel.joy0, "joystick", 0),
            (panel.joy1, "joystick", 1),
            (panel.start, "start", 0),
            (panel.select, "select", 0),
        ):
            if self.has(name, number):
                m.d.comb += switches.eq(sense(m, self.port(name, number)))

    def _add_leds(self, m: Module, system: System) -> None:
        """With fewer than three, the first is lit by the lock and put out by the CPU's blink."""
        lights = [system.locked, system.cpu_led, system.vsync_led]
        if self.count("led") < len(lights):
            lights = [system.locked & ~system.cpu_led, system.vsync_led]
        for number, light in enumerate(lights[: self.count("led")]):
            drive(m, self.port("led", number), light)

    def _add_hdmi(self, m: Module, system: System) -> None:
        encoder: DviEncoder | HdmiEncoder
        if self._hdmi_sound:
            encoder = HdmiEncoder(system.mode, self.clocks["pixel"])
            m.d.comb += encoder.level.eq(system.level)
        else:
            encoder = DviEncoder()
        m.submodules.encoder = encoder
        m.d.comb += [encoder.rgb.eq(system.rgb), encoder.timing.eq(system.timing)]
        self.add_serialisers(m, encoder.lanes, system.running)

    def _add_vga(self, m: Module, system: System) -> None:
        """Each colour gets as many of its high bits as it has pins."""
        vga, rgb, timing = self.port("vga"), system.rgb, system.timing
        colors = rgb.red[-len(vga.r) :], rgb.green[-len(vga.g) :], rgb.blue[-len(vga.b) :]
        # The syncs are low in their pulse, whichever way the resource declares its pins.
        syncs = timing.hsync_n ^ vga.hs.invert[0], timing.vsync_n ^ vga.vs.invert[0]
        drive(m, vga.r + vga.g + vga.b + vga.hs + vga.vs, Cat(colors, syncs), registered=True)

    def has(self, name: str, number: int = 0) -> bool:
        return (name, number) in self.resources

    def count(self, name: str) -> int:
        return sum(each == name for each, _ in self.resources)

    def port(self, name: str, number: int = 0) -> Any:
        """A port, or a group of them with an attribute for each subsignal."""
        return self.request(name, number, dir="-")

    def constraints(self, line: str) -> str:
        """A line for each clock, with its `net`, and its `mhz` or `ns`.

        `add_clock_constraint` would name a net deep in the design, which synthesis may not keep.
        """
        return "\n".join(
            line.format(net=f"{name}_clk", mhz=hz / 1e6, ns=1e9 / hz)
            for name, hz in self.clocks.items()
        )


class Top(Elaboratable):
    def __init__(self, board: Board, system: System) -> None:
        self._board, self._system = board, system

    def elaborate(self, platform: object) -> Module:
        m = Module()
        board, system = self._board, self._system

        clocks: dict[str, Value] = {"serial": Signal()}
        for name in board.clocks:
            domain: Any = ClockDomain("sync" if name == "pixel" else name, reset_less=True)
            domain.clk.name = f"{name}_clk"
            domain.clk.attrs["keep"] = 1
            m.domains += domain
            clocks[name] = ClockSignal(domain.name)
        board.add_pll(m, clocks, system.locked)
        add_system(m, board, system)
        return m


def add_system(m: Module, board: Board, system: System) -> None:
    """All of a board's design but its clocks."""
    m.submodules.system = system
    uart = board.port("uart")
    m.d.comb += system.rx.eq(sense(m, uart.rx))
    drive(m, uart.tx, system.tx)
    board.add_pins(m, system)


def ps2_resource(*, clk: str, dat: str, attrs: Attrs) -> Resource:
    """Unlike amaranth-boards' own, it has only inputs."""
    lines = Subsignal("clk", Pins(clk, dir="i")), Subsignal("dat", Pins(dat, dir="i"))
    return Resource("ps2", 0, *lines, attrs)


def sense(m: Module, *ports: io.PortLike) -> Value:
    """The level of input pins, high when a button is pressed."""
    buffers = [io.Buffer(io.Direction.Input, port) for port in ports]
    m.submodules += buffers
    return Cat(buffer.i for buffer in buffers)


def drive(m: Module, port: io.PortLike, value: Value, *, registered: bool = False) -> None:
    """`registered` sends the pins through the I/O cells' flip-flops, so that they move as one."""
    buffer = (io.FFBuffer if registered else io.Buffer)(io.Direction.Output, port)
    m.submodules += buffer
    m.d.comb += buffer.o.eq(value)
