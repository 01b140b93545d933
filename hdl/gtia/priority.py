"""Which colour registers a colour clock uses. Altirra Hardware Reference Manual, 6.7."""

from amaranth import Cat, Module, Mux
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from .registers import Prior


class Selection(data.Struct):
    """A bit for each colour register. Several are ORed together, and none makes black."""

    players: 4
    playfield: 4
    background: 1


class Priority(wiring.Component):
    """Each bit of PRIOR's order lets some layers switch others off. No layer switches itself on,
    so contradictory orders give black, and order 0 mixes colours.

    Members:
        players, missiles, playfield: What is at this colour clock, a bit for each.
        selection: The registers for it, a clock later.
    """

    players: In(4)
    missiles: In(4)
    playfield: In(4)
    prior: In(Prior)

    selection: Out(Selection, init={"background": 1})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        prior, selection = self.prior, self.selection

        with m.If((self.players | self.missiles) == 0):
            m.d.sync += selection.eq(Cat(self.players, self.playfield, self.playfield == 0))
        with m.Else():
            p0, p1, p2, p3 = self.players | Mux(prior.fifth_player, 0, self.missiles)
            pf0, pf1, pf2, pf3 = self.playfield
            pf3 |= prior.fifth_player & self.missiles.any()
            p01, p23, pf01, pf23 = p0 | p1, p2 | p3, pf0 | pf1, pf2 | pf3
            pri0, pri1, pri2, pri3 = prior.order

            show_p01 = ~(pf01 & (pri2 | pri3)) & ~(pf23 & pri2)
            show_p23 = ~p01 & ~(pf23 & (pri1 | pri2)) & ~(pf01 & ~pri0)
            show_pf01 = ~(p23 & pri0) & ~(p01 & (pri0 | pri1))
            show_pf23 = ~(p23 & (pri0 | pri3)) & ~(p01 & ~pri2)
            # Only the fifth player can put playfield 3 on top of another, and it wins.
            show_pf3 = pf3 & show_pf23

            m.d.sync += [
                selection.players[0].eq(p0 & show_p01),
                selection.players[1].eq(p1 & show_p01 & (~p0 | prior.multicolor)),
                selection.players[2].eq(p2 & show_p23),
                selection.players[3].eq(p3 & show_p23 & (~p2 | prior.multicolor)),
                selection.playfield[0].eq(pf0 & show_pf01 & ~show_pf3),
                selection.playfield[1].eq(pf1 & show_pf01 & ~show_pf3),
                selection.playfield[2].eq(pf2 & show_pf23 & ~show_pf3),
                selection.playfield[3].eq(show_pf3),
                selection.background.eq(0),
            ]
        return m
