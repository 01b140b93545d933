"""Paddles: a 1 MΩ potentiometer each, through which a 68 nF capacitor in the console charges.

"Stella Programmer's Guide": Input Ports.
"""

from amaranth.hdl import Module, Signal
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

# The time to the TIA's threshold is proportional to the resistance: 380 lines for the whole
# potentiometer and the 1.8 kΩ in series with it. In CPU cycles, that is 52 + 113 * position.
SERIES_STEPS = 52
THRESHOLD = SERIES_STEPS + 113


class Paddle(data.Struct):
    position: 8  # 0 is fully clockwise, the least resistance
    button: 1
    connected: 1


class Capacitor(wiring.Component):
    """A paddle's capacitor. The knob sets how fast it fills, and only the TIA empties it.

    The charge rises in steps: 52 of one cycle, for the series resistor, and then 113 of `position`
    cycles each.

    Members:
        phi2: High in one clock of each CPU cycle.
        dump: The TIA is grounding it.
        paddle: With none connected, it keeps the charge that it has.
        charged: It is above the TIA's threshold.
    """

    phi2: In(1)
    dump: In(1)
    paddle: In(Paddle)
    charged: Out(1)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        charge = Signal(range(THRESHOLD + 1))
        cycles = Signal(8, init=1)  # of this step, with the present one
        position = self.paddle.position

        m.d.comb += self.charged.eq(charge == THRESHOLD)
        with m.If(self.phi2):
            with m.If(self.dump):
                m.d.sync += [charge.eq(0), cycles.eq(1)]
            with m.Elif(self.paddle.connected & ~self.charged):
                with m.If((position == 0) & (charge >= SERIES_STEPS - 1)):
                    m.d.sync += charge.eq(THRESHOLD)
                with m.Elif((charge < SERIES_STEPS) | (cycles >= position)):
                    m.d.sync += [charge.eq(charge + 1), cycles.eq(1)]
                with m.Else():
                    m.d.sync += cycles.eq(cycles + 1)

        return m
