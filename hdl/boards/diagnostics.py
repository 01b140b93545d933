"""How a board shows what is wrong with it. All is on the pixel clock, and needs no machine."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..video.modes import Mode

BLINK_FRAMES = 32
HOLD_FRAMES = 120
TONE_HZ = 1000
TONE_LEVEL = 64


class Heartbeat(wiring.Component):
    """An LED for each of some signals. It blinks once a second while that signal keeps changing.

    It is lit for `BLINK_FRAMES` only if its signal changed in the dark ones before.

    Members:
        frame: High for one clock in each of the monitor's frames.
    """

    frame: Signal
    pulses: Signal
    leds: Signal

    def __init__(self, count: int) -> None:
        super().__init__({"frame": In(1), "pulses": In(count), "leds": Out(count)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        frames = Signal(range(BLINK_FRAMES))
        lit = Signal()
        before = Signal.like(self.pulses)
        changed = Signal.like(self.pulses)
        m.d.sync += [Cat(frames, lit).eq(Cat(frames, lit) + self.frame), before.eq(self.pulses)]
        with m.If(~lit):
            m.d.sync += changed.eq(changed | self.pulses ^ before)
        with m.Elif(self.frame & frames.all()):
            m.d.sync += changed.eq(0)
        m.d.comb += self.leds.eq(Mux(lit, changed, 0))
        return m


class SelfTest(wiring.Component):
    """
    Members:
        frame: High for one clock in each of the monitor's frames.
        active: High once `button` has been held for `HOLD_FRAMES`, until it is let go.
        tone: A square wave's level.
    """

    frame: In(1)
    button: In(1)
    active: Out(1)
    tone: Out(8)

    def __init__(self, mode: Mode) -> None:
        self._half_period = mode.pixel_hz // TONE_HZ // 2
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        held = Signal(range(HOLD_FRAMES + 1))
        m.d.comb += self.active.eq(held == HOLD_FRAMES)
        with m.If(~self.button):
            m.d.sync += held.eq(0)
        with m.Elif(self.frame & ~self.active):
            m.d.sync += held.eq(held + 1)

        clocks = Signal(range(self._half_period))
        with m.If(self.active):
            m.d.sync += clocks.eq(clocks + 1)
            with m.If(clocks == self._half_period - 1):
                m.d.sync += [clocks.eq(0), self.tone.eq(self.tone ^ TONE_LEVEL)]
        return m
