"""A board on the bench, with a monitor and a terminal plugged in."""

import numpy as np
from amaranth import Cat
from amaranth.lib.wiring import Out

from colorclock.sim.engines import Design, Factory, start
from colorclock.sim.fpga import catalog, design
from colorclock.sim.fpga.bench import Bench
from colorclock.sim.harness import television
from colorclock.sim.loading import programs
from colorclock.sim.loading.programs import Options
from colorclock.sim.machines.registry import MACHINES
from tests.hdl.boards import hdmi_sink, monitor

# A board's pins, from its maker's documents and our manual.
ULX3S = {
    "rx": "M1",
    "sound": "E4",  # the ladder's lowest bit, which the quietest sound moves
    "resting_high": "M1 D15 E15 B11 A10 A9 B9 A7 C11 A11 B10 C10 A8",
}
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
    "tang-nano-20k": {
        "rx": "70",
        "sound": "48",
        "resting_high": "70 71 72 73 74 75 76 86 27 28 29 30 31",
    },
}
_WAKING = 2000  # clocks in which the pins need not make sense yet
VGA_PINS = "4 2 47 45  43 38 34 31  3 48 46 44  42 36".split()  # red, green, blue, HSYNC, VSYNC


def serial_levels(text):
    return [level for byte in text for level in (0, *(byte >> n & 1 for n in range(8)), 1)]


class _Monitored(Bench):
    def __init__(self, board, system):
        super().__init__(board, system, sample=Out(30), clock_lane=Out(10))

    def elaborate(self, platform):
        m = super().elaborate(platform)
        if self.pads.lanes is None:
            m.d.comb += self.sample.eq(Cat(self.pads.outputs[pin] for pin in VGA_PINS))
        else:
            m.d.comb += Cat(self.sample, self.clock_lane).eq(self.pads.lanes)
        return m


def bench(name, program, tv, video, hdmi_sound):
    board = catalog.find(name)
    loaded = design.load(programs.find(program), Options(tv=tv), board, video)
    return _Monitored(design.platform_for(board, loaded.mode, hdmi_sound), loaded.system(board))


def wrapper(program):
    return design.load(programs.find(program), Options()).wrapper(catalog.find("ulx3s-25f"))


class Rig:
    """A board with a monitor and a terminal plugged in, whose PLL has just locked."""

    def __init__(self, board, program, tv="ntsc", video="tv", hdmi_sound=False):
        name = f"{board}_{program}_{tv}".replace("-", "_")
        factory = Factory(f"{__name__}:bench", (board, program, tv, video, hdmi_sound))
        self.engine = start(Design(name, factory, root="board"))
        self.hdmi_sound, self.packets = hdmi_sound, []
        self.format = tv if video == "tv" else video
        self.tv, self.is_vga, self.pins = tv, board == "icebreaker", PINS[board]
        for pin in self.pins["resting_high"].split():
            assert self.engine.get(f"pin_{pin}") == 1
        self.engine.run(100)
        self.engine.set("locked", 1)

    def set(self, pin, level):
        self.engine.set(f"pin_{pin}", level)

    def get(self, name):
        return self.engine.get(f"system.wrapper.machine.{name}")

    def load(self, memory, data):
        self.engine.write(f"system.wrapper.machine.{memory}", 0, data)

    def run(self, frames):
        self.engine.run(round(frames * monitor.pixels_per_frame(self.format)))

    def press(self, pin, frames=2):
        resting = self.engine.get(f"pin_{pin}")
        for level in 1 - resting, resting:
            self.set(pin, level)
            self.run(frames)

    def send(self, text):
        for level in serial_levels(text):
            self.set(self.pins["rx"], level)
            self.engine.run(round(monitor.PIXEL_HZ[self.format] / 115200))

    def record(self, name, frames):
        self.engine.start_recording([name])
        self.run(frames)
        return self.engine.stop_recording()[name]

    def watch(self, count=1):
        """What the monitor shows in the next whole frames."""
        samples = np.empty((count + 1) * monitor.pixels_per_frame(self.format), np.uint32)
        self.engine.run(len(samples), samples)
        if self.engine.clock < len(samples) + _WAKING:
            samples = samples[_WAKING:]

        def fields(*widths):
            shifts = np.cumsum([0, *widths], dtype=np.uint32)
            return [samples >> at & (1 << n) - 1 for at, n in zip(shifts, widths, strict=False)]

        if self.is_vga:
            return monitor.pictures(monitor.from_vga(*fields(4, 4, 4, 1, 1)), self.format)
        assert self.engine.get("clock_lane") in (0b0000011111, 0b1111100000)
        if self.hdmi_sound:
            signals, self.packets = hdmi_sink.decode(*fields(10, 10, 10))
            return monitor.pictures(signals, self.format)
        return monitor.pictures(monitor.from_tmds(*fields(10, 10, 10)), self.format)

    def _palette(self, machine):
        return television.palette(MACHINES[machine].colors, television.standard(self.tv))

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
        rgb = self._palette("800xl" if is_xl else "2600")[screen]
        rgb = rgb[:, 40:680] if self.format == "640x480" else rgb
        return rgb & 0xF0 if self.is_vga else rgb

    def colours(self, picture, machine):
        """The reverse: a frame of colour values that would look like this, black where cropped."""
        palette = self._palette(machine)
        palette = palette & 0xF0 if self.is_vga else palette
        cells = picture[::2, ::2] if machine == "800xl" else picture[::2, 40:680:4]
        values = (cells[:, :, None] == palette).all(axis=-1).argmax(axis=-1).astype(np.uint8)
        return np.pad(values, ((0, 0), (12, 12)) if machine == "800xl" else ((18, 4), (0, 0)))
