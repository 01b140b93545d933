"""A machine and its monitor, on their two clocks.

`sync` is the pixel clock. The machine's logic is too deep for that on the slower parts, so it has
the `machine` clock, of 12 to 13.5 MHz. It steps only when the pixel clock tells it to, and
so keeps time with the raster exactly.
"""

from collections.abc import Sequence

from amaranth import Array, Cat, DomainRenamer, EnableInserter, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.cdc import FFSynchronizer, PulseSynchronizer
from amaranth.lib.wiring import In, Out

from ..video.modes import Mode
from ..video.output import Palette, VideoOutput
from ..video.raster import Rgb, Timing
from .diagnostics import Heartbeat, SelfTest
from .ps2 import Ps2
from .wrapper import Panel, Wrapper

SETTLING_CLOCKS = 1024  # an iCE40's block RAM reads 0 for its first 3 µs


class System(wiring.Component):
    """Nothing has a reset. All waits in its initial state until the clocks are steady.

    Members:
        locked, panel, keyboard, rx: From outside, at any time.
        running: Rises once, when the raster and the machine start.
        rgb, timing, level: The picture and the sound, on the pixel clock.
        cpu_led, vsync_led: Blink while the CPU fetches opcodes, and while the machine sends VSYNC.
    """

    locked: In(1)
    panel: In(Panel)
    keyboard: In(Ps2)
    rx: In(1, init=1)
    running: Out(1)
    rgb: Out(Rgb)
    timing: Out(Timing)
    tx: Out(1, init=1)
    level: Out(8)
    cpu_led: Out(1)
    vsync_led: Out(1)

    def __init__(
        self, wrapper: Wrapper, mode: Mode, palette: Palette, sound_curve: Sequence[float]
    ) -> None:
        self.wrapper, self.mode = wrapper, mode
        self._loudness = Array(round(255 * swing) for swing in sound_curve)
        self._video = VideoOutput(mode, wrapper.picture, palette)
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        wrapper, words = self.wrapper, self.wrapper.words
        self._start(m)
        step = self._pace(m)

        m.submodules.wrapper = DomainRenamer("machine")(EnableInserter(step)(wrapper))
        m.submodules.video = video = self._video
        m.submodules.panel_cdc = FFSynchronizer(self.panel, wrapper.panel, o_domain="machine")
        m.submodules.keyboard_cdc = FFSynchronizer(
            self.keyboard, wrapper.keyboard, o_domain="machine"
        )
        m.submodules.rx_cdc = FFSynchronizer(self.rx, wrapper.rx, o_domain="machine", init=1)

        # A word is steady from two pixel clocks before its pulse arrives until eight or more after.
        m.submodules.word_cdc = word_cdc = PulseSynchronizer("machine", "sync")
        m.d.comb += [
            word_cdc.i.eq(words.load & step),
            video.write.eq(word_cdc.o),
            video.w_addr.eq(words.addr),
            video.w_data.eq(words.data),
            video.run.eq(self.running),
            self.rgb.eq(video.rgb),
            self.timing.eq(video.timing),
            self.tx.eq(wrapper.tx),
        ]
        self._diagnose(m, self._sound(m, step))
        return m

    def _sound(self, m: Module, step: Signal) -> Signal:
        """The machine's level, brought to the pixel clock as the words are, and along its curve."""
        audio = self.wrapper.audio
        held = Signal(len(audio))
        level = Signal(len(self.level))
        m.submodules.sound_cdc = sound_cdc = PulseSynchronizer("machine", "sync")
        m.d.comb += sound_cdc.i.eq(step)
        with m.If(step):
            m.d.machine += held.eq(audio)
        with m.If(sound_cdc.o):
            m.d.sync += level.eq(self._loudness[held])
        return level

    def _diagnose(self, m: Module, level: Signal) -> None:
        machine = self.wrapper.machine
        m.submodules.self_test = test = SelfTest(self.mode)
        m.submodules.heartbeat = heartbeat = Heartbeat(2)
        m.submodules.button_cdc = FFSynchronizer(self.panel.start, test.button)
        m.submodules.pulse_cdc = FFSynchronizer(
            Cat(machine.cpu.sync, machine.video.vsync), heartbeat.pulses
        )
        was_vsync_n = Signal()
        m.d.sync += was_vsync_n.eq(self.timing.vsync_n)
        frame = was_vsync_n & ~self.timing.vsync_n
        m.d.comb += [
            test.frame.eq(frame),
            heartbeat.frame.eq(frame),
            self._video.test.eq(test.active),
            self.level.eq(Mux(test.active, test.tone, level)),
            Cat(self.cpu_led, self.vsync_led).eq(heartbeat.leds),
        ]

    def _start(self, m: Module) -> None:
        locked = Signal()
        steady = Signal(range(SETTLING_CLOCKS))
        m.submodules.lock_cdc = FFSynchronizer(self.locked, locked)
        with m.If(~locked):
            m.d.sync += steady.eq(0)
        with m.Elif(steady != SETTLING_CLOCKS - 1):
            m.d.sync += steady.eq(steady + 1)
        with m.Else():
            m.d.sync += self.running.eq(1)

    def _pace(self, m: Module) -> Signal:
        """Spread a frame's colour clocks evenly over a frame's pixels. Returns their pulse."""
        pace = self.mode.pace
        ahead = Signal(range(-pace.numerator, pace.denominator))
        m.submodules.step_cdc = step_cdc = PulseSynchronizer("sync", "machine")
        with m.If(ahead < 0):
            m.d.comb += step_cdc.i.eq(1)
            m.d.sync += ahead.eq(ahead + (pace.denominator - pace.numerator))
        with m.Elif(self.running):
            m.d.sync += ahead.eq(ahead - pace.numerator)

        step = Signal()
        m.d.machine += step.eq(step_cdc.o)
        return step
