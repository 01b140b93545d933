"""Why a pixel has its colour, as signals for a debugger. The real chip has none of this."""

from amaranth import Module, Signal
from amaranth.lib import enum, wiring
from amaranth.lib.wiring import In, Out

from .palette import COLOR_REGISTERS
from .priority import Selection
from .registers import Register


class Winner(enum.Enum, shape=4):
    P0 = 0
    P1 = 1
    P2 = 2
    P3 = 3
    M0 = 4
    M1 = 5
    M2 = 6
    M3 = 7
    PF0 = 8
    PF1 = 9
    PF2 = 10
    PF3 = 11
    BACKGROUND = 12
    PLAYFIELD = 13  # in a player's colour, as GRAPHICS 10 allows
    CONFLICT = 14  # PRIOR switched every layer off, which is black
    BLANK = 15


class Probe(wiring.Component):
    """Names what the priority logic chose.

    Members:
        players, missiles, fifth_player: What the priority logic is looking at.
        selection, blank: What it made of them, a clock later.
        winner: The object on top. Where colours mix, it is the lowest-numbered player or missile.
        color_register: The register of its colour. It means nothing for `CONFLICT` and `BLANK`.
    """

    players: In(4)
    missiles: In(4)
    fifth_player: In(1)
    selection: In(Selection)
    blank: In(1)

    winner: Out(Winner)
    color_register: Out(Register)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        selection = self.selection
        players_were = Signal(4)
        missiles_were = Signal(4)
        was_fifth = Signal()
        m.d.sync += [
            players_were.eq(self.players),
            missiles_were.eq(self.missiles),
            was_fifth.eq(self.fifth_player),
        ]

        # Later assignments override earlier ones, so this goes from the bottom layer to the top.
        m.d.comb += [self.winner.eq(Winner.CONFLICT), self.color_register.eq(Register.COLBK)]
        with m.If(selection.background):
            m.d.comb += self.winner.eq(Winner.BACKGROUND)
        for n in range(4):
            with m.If(selection.playfield[n]):
                m.d.comb += self.winner.eq(Winner[f"PF{n}"])
        for n in reversed(range(4)):
            with m.If(selection.playfield[3] & was_fifth & missiles_were[n]):
                m.d.comb += self.winner.eq(Winner[f"M{n}"])
        for n in reversed(range(4)):
            with m.If(selection.players[n]):
                m.d.comb += self.winner.eq(Winner.PLAYFIELD)
                with m.If(players_were[n]):
                    m.d.comb += self.winner.eq(Winner[f"P{n}"])
                with m.Elif(missiles_were[n] & ~was_fifth):
                    m.d.comb += self.winner.eq(Winner[f"M{n}"])
        with m.If(self.blank):
            m.d.comb += self.winner.eq(Winner.BLANK)

        for bit, register in reversed(list(enumerate(COLOR_REGISTERS))):
            with m.If(selection.as_value()[bit]):
                m.d.comb += self.color_register.eq(register)
        return m
