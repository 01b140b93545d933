"""The 60 collision latches. Altirra Hardware Reference Manual, 6.6."""

from amaranth import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from .registers import ReadRegister


class Collisions(wiring.Component):
    """Remembers which objects have been drawn at the same colour clock.

    Members:
        players, missiles, playfield: What is at this colour clock, a bit for each.
        blank: Nothing collides while the beam is blanked.
        clear: The CPU writes HITCLR as this clock ends.
        r_data: The register at `addr`.
    """

    players: In(4)
    missiles: In(4)
    playfield: In(4)
    blank: In(1)
    clear: In(1)
    addr: In(4)

    r_data: Out(4)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        latches = [Signal(4, name=ReadRegister(n).name.lower()) for n in range(16)]

        with m.If(self.clear):
            m.d.sync += [latch.eq(0) for latch in latches]
        with m.Elif((self.players | self.missiles).any() & ~self.blank):
            for n in range(4):
                mpf, ppf, mpl, ppl = latches[n::4]
                with m.If(self.missiles[n]):
                    m.d.sync += [mpf.eq(mpf | self.playfield), mpl.eq(mpl | self.players)]
                with m.If(self.players[n]):
                    others = self.players & (0xF ^ 1 << n)
                    m.d.sync += [ppf.eq(ppf | self.playfield), ppl.eq(ppl | others)]

        with m.Switch(self.addr):
            for address, latch in enumerate(latches):
                with m.Case(address):
                    m.d.comb += self.r_data.eq(latch)
        return m
