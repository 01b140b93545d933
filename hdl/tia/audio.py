"""A sound channel.

"Stella Programmer's Guide": Sound. The two phases and the feedback are from the die's netlist.
"""

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from .registers import Audc, Gate, Source


class Channel(wiring.Component):
    """A divider, a five-bit noise counter, and a four-bit pulse counter that keys the volume.

    The 16 sounds are the four ways to clock the pulse counter times the four ways to feed it.
    AUDC 0 and 11 fill it with ones, which leaves AUDV as a four-bit converter for samples.

    A tick has two phases. The first compares the divider with AUDF, and latches the noise
    counter's feedback and whether the pulse counter is to shift. The second shifts both.

    Members:
        aphi1, aphi2: The two phases, each high for a clock, twice a line: 31.4 kHz.
        audc, audf, audv: The registers.
        level: AUDV or 0. It follows AUDV at once.
    """

    aphi1: In(1)
    aphi2: In(1)
    audc: In(Audc)
    audf: In(5)
    audv: In(4)
    level: Out(4)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        divider = Signal(5)
        noise = Signal(5)  # both shift towards bit 0
        pulse = Signal(4)
        next_pulse = Signal(4)
        due = Signal()
        noise_in = Signal()
        shift = Signal()

        with m.If(self.aphi1):
            # The divider tests for equality, so lowering AUDF past it costs a lap of 32.
            m.d.sync += due.eq(divider == self.audf)
            m.d.sync += [noise_in.eq(self._noise_feedback(noise, pulse)), shift.eq(1)]
            with m.If(self.audc.gate == Gate.DIV31):
                m.d.sync += shift.eq(noise[1:] == 0b0001)
            with m.Elif(self.audc.gate == Gate.POLY5):
                m.d.sync += shift.eq(noise[0])

        m.d.comb += next_pulse.eq(pulse)
        with m.If(self.aphi2):
            m.d.sync += [divider.eq(Mux(due, 0, divider + 1)), pulse.eq(next_pulse)]
            with m.If(due):
                m.d.sync += noise.eq(Cat(noise[1:], noise_in))
                with m.If(shift):
                    m.d.comb += next_pulse.eq(Cat(pulse[1:], self._pulse_feedback(m, noise, pulse)))

        m.d.comb += self.level.eq(Mux(next_pulse[0], self.audv, 0))
        return m

    def _noise_feedback(self, noise: Value, pulse: Value) -> Value:
        """A ring of zeros would stay so, and is given a 1."""
        nine_bits = noise[0] ^ pulse[0] | (Cat(noise, pulse) == 0)
        five_bits = noise[0] ^ noise[2] | (noise == 0)
        chained = Mux(self.audc.source == Source.POLY4, 1, nine_bits)  # AUDC 0 fills it
        return Mux(self.audc.gate == Gate.CHAINED, chained, five_bits)

    def _pulse_feedback(self, m: Module, noise: Value, pulse: Value) -> Value:
        pulse_in = Signal()
        with m.Switch(self.audc.source):
            with m.Case(Source.POLY4):
                poly4 = pulse[0] ^ pulse[1] | (pulse == 0)
                m.d.comb += pulse_in.eq(poly4 | (self.audc.gate == Gate.CHAINED))
            with m.Case(Source.DIV2):
                m.d.comb += pulse_in.eq(~pulse[3])
            with m.Case(Source.NOISE):
                m.d.comb += pulse_in.eq(noise[0])
            with m.Case(Source.DIV6):
                # A Johnson counter of three stages, steered out of its 010-101 loop.
                m.d.comb += pulse_in.eq(~pulse[1] | (pulse[1:] == 0b101))
        return pulse_in
