"""A board's design on the bench, reached by its FPGA's pin names. It lacks the PLL and serialisers.

The engines have one clock, so the machine's is an enable on the pixel clock, at its real rate.
"""

from fractions import Fraction

import numpy as np
from amaranth import Cat, DomainRenamer, EnableInserter, Module, Signal
from amaranth.lib import io, wiring
from amaranth.lib.wiring import In, Out

from colorclock.hdl.boards.board import add_system
from colorclock.sim.engines import Design, Factory, start
from colorclock.sim.fpga import catalog, design
from colorclock.sim.harness import television
from colorclock.sim.loading import programs
from colorclock.sim.loading.programs import Options
from tests.hdl.boards import monitor

# A board's pins, from its maker's documents and our manual.
ULX3S = {"rx": "M1", "sound": "B3", "resting_high": "M1 D6 B11 A10 A9 B9 A7 C11 A11 B10 C10 A8"}
PINS = {
    "ulx3s-12f": ULX3S,
    "ulx3s-25f": ULX3S,
    "ulx3s-45f": ULX3S,
    "ulx3s-85f": ULX3S,
    "icebreaker": {"rx": "6", "sound": "23", "resting_high": "6 10 27 25 21 19 26 20 18"},
    "tang-nano-9k": {
        "rx": "18",
        "sound": "30",
        "resting_high": "18 3 4 25 26 27 28 29 33 34 40 41 42",
    },
}
_WAKING = 2000  # clocks in which the pins need not make sense yet
_VGA = "4 2 47 45  43 38 34 31  3 48 46 44  42 36".split()  # red, green, blue, HSYNC, VSYNC


def serial_levels(text):
    return [level for byte in text for level in (0, *(byte >> n & 1 for n in range(8)), 1)]


def _on_the_bench(platform_class):
    class OnTheBench(platform_class):
        def __init__(self):
            super().__init__()
            self.inputs, self.outputs, self.lanes = {}, {}, None

        def port(self, name, number=0):
            real = super().port(name, number)
            if isinstance(real, io.PortLike):
                return self._stand_in(real)
            for member, port in vars(real).items():
                setattr(real, member, self._stand_in(port))
            return real

        def _stand_in(self, real):
            port = io.SimulationPort(real.direction, len(real), invert=real.invert, name="pad")
            is_input = real.direction is io.Direction.Input
            for bit, pin in enumerate(real.io.metadata):
                (self.inputs if is_input else self.outputs)[pin.name] = (
                    port.i if is_input else port.o
                )[bit]
            return port

        def add_serialisers(self, m, lanes, run):
            self.lanes = lanes

    return OnTheBench()


class _Bench(wiring.Component):
    def __init__(self, board, loaded):
        self._board = _on_the_bench(type(design.platform_for(catalog.find(board))))
        self._system, self._design = loaded.system(), Module()
        add_system(self._design, self._board, self._system)
        super().__init__(
            {f"pin_{pin}": In(1) for pin in self._board.inputs}
            | {f"pin_{pin}": Out(1) for pin in self._board.outputs}
            | {"locked": In(1), "sample": Out(30), "clock_lane": Out(10)}
        )

    def elaborate(self, platform):
        m, board = Module(), self._board
        rate = Fraction(board.clocks["machine"], board.clocks["pixel"])
        phase, edge = Signal(range(rate.denominator)), Signal()
        m.d.comb += edge.eq(phase >= rate.denominator - rate.numerator)
        m.d.sync += phase.eq(phase + rate.numerator - edge * rate.denominator)
        slowed = EnableInserter({"machine": edge})(self._design)
        m.submodules.board = DomainRenamer({"machine": "sync"})(slowed)

        m.d.comb += self._system.locked.eq(self.locked)
        m.d.comb += [pad.eq(getattr(self, f"pin_{pin}")) for pin, pad in board.inputs.items()]
        m.d.comb += [getattr(self, f"pin_{pin}").eq(pad) for pin, pad in board.outputs.items()]
        if board.lanes is None:
            m.d.comb += self.sample.eq(Cat(board.outputs[pin] for pin in _VGA))
        else:
            m.d.comb += Cat(self.sample, self.clock_lane).eq(board.lanes)
        return m


def bench(board, program, tv):
    return _Bench(board, design.load(programs.find(program), Options(tv=tv)))


def wrapper(program):
    return design.load(programs.find(program), Options()).hardware.wrapper()


class Rig:
    """A board with a monitor and a terminal plugged in, whose PLL has just locked."""

    def __init__(self, board, program, tv="ntsc"):
        name = f"{board}_{program}_{tv}".replace("-", "_")
        self.engine = start(
            Design(name, Factory(f"{__name__}:bench", (board, program, tv)), root="board")
        )
        self.tv, self.is_vga, self.pins = tv, board == "icebreaker", PINS[board]
        for pin in self.pins["resting_high"].split():
            self.set(pin, 1)
        self.engine.run(100)
        self.engine.set("locked", 1)

    def set(self, pin, level):
        self.engine.set(f"pin_{pin}", level)

    def get(self, name):
        return self.engine.get(f"system.wrapper.machine.{name}")

    def load(self, memory, data):
        self.engine.write(f"system.wrapper.machine.{memory}", 0, data)

    def run(self, frames):
        self.engine.run(round(frames * monitor.pixels_per_frame(self.tv)))

    def press(self, pin, frames=2):
        resting = self.engine.get(f"pin_{pin}")
        for level in 1 - resting, resting:
            self.set(pin, level)
            self.run(frames)

    def send(self, text):
        for level in serial_levels(text):
            self.set(self.pins["rx"], level)
            self.engine.run(round(27e6 / 115200))

    def record(self, name, frames):
        self.engine.start_recording([name])
        self.run(frames)
        return self.engine.stop_recording()[name]

    def watch(self, count=1):
        """What the monitor shows in the next whole frames."""
        samples = np.empty((count + 1) * monitor.pixels_per_frame(self.tv), np.uint32)
        self.engine.run(len(samples), samples)
        if self.engine.clock < len(samples) + _WAKING:
            samples = samples[_WAKING:]

        def fields(*widths):
            shifts = np.cumsum([0, *widths], dtype=np.uint32)
            return [samples >> at & (1 << n) - 1 for at, n in zip(shifts, widths, strict=False)]

        if self.is_vga:
            return monitor.pictures(monitor.from_vga(*fields(4, 4, 4, 1, 1)), self.tv)
        assert self.engine.get("clock_lane") in (0b0000011111, 0b1111100000)
        return monitor.pictures(monitor.from_tmds(*fields(10, 10, 10)), self.tv)

    def expected(self, pixels):
        """A frame of the simulator's, cropped and placed as the manual says."""
        is_xl, is_pal = pixels.shape[1] == 384, self.tv == "pal"
        screen = np.zeros((576 if is_pal else 480, 720), np.uint8)
        if is_xl:
            shown, left, top = pixels[:, 12:372].repeat(2, axis=1), 0, 48 * is_pal
        else:
            shown, left, top = pixels[21:309] if is_pal else pixels[18:258], 40, 0
            shown = shown.repeat(4, axis=1)
        screen[top : top + 2 * len(shown), left : 720 - left] = shown.repeat(2, axis=0)
        rgb = television.palette("800xl" if is_xl else "2600", television.standard(self.tv))[screen]
        return rgb & 0xF0 if self.is_vga else rgb

    def colours(self, picture, machine):
        """The reverse: a frame of colour values that would look like this, black where cropped."""
        palette = television.palette(machine, television.standard(self.tv))
        palette = palette & 0xF0 if self.is_vga else palette
        cells = picture[::2, ::2] if machine == "800xl" else picture[::2, 40:680:4]
        values = (cells[:, :, None] == palette).all(axis=-1).argmax(axis=-1).astype(np.uint8)
        return np.pad(values, ((0, 0), (12, 12)) if machine == "800xl" else ((18, 4), (0, 0)))
