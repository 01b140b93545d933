"""The four players and four missiles: their registers, and the DMA that fills them.

Altirra Hardware Reference Manual, 6.5 and 6.10.
"""

from amaranth import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..an import HBLANK_END
from ..register_map import write_registers
from .registers import Gractl, Register, Vdelay
from .sprite import Sprite


class Sprites(wiring.Component):
    """A write in cycle n moves a sprite from colour clock 2n + 5, resizes it from 2n + 4, and
    gives new graphics to one that starts at 2n + 3 or later.

    Members:
        write: The CPU writes `w_data` to `addr` as this clock ends.
        x: The colour clock that `players` and `missiles` describe in the next clock.
        halt_n, data: ANTIC's HALT pin and the system's data bus.
        odd_line: For VDELAY.
    """

    phi2: In(1)
    write: In(1)
    addr: In(5)
    w_data: In(8)
    x: In(8)
    halt_n: In(1, init=1)
    data: In(8)
    gractl: In(Gractl)
    vdelay: In(Vdelay)
    odd_line: In(1)

    players: Out(4)
    missiles: Out(4)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        hposp = [Signal(8, name=f"hposp{n}") for n in range(4)]
        hposm = [Signal(8, name=f"hposm{n}") for n in range(4)]
        sizep = [Signal(2, name=f"sizep{n}") for n in range(4)]
        grafp = [Signal(8, name=f"grafp{n}") for n in range(4)]
        sizem = Signal(8)
        grafm = Signal(8)

        # The chip compares a position, and decodes a size, ahead of the shift register. Holding
        # each write back instead takes the same time, with one latch for all eight sprites.
        held = Signal()
        held_addr = Signal(5)
        held_data = Signal(8)
        with m.If(held):
            with m.If(self.phi2):
                positions = dict(enumerate(hposp + hposm, Register.HPOSP0))
                write_registers(m, held_addr, held_data, positions)
            with m.Else():
                sizes = dict(enumerate([*sizep, sizem], Register.SIZEP0))
                write_registers(m, held_addr, held_data, sizes)
        with m.If(self.phi2):
            m.d.sync += held.eq(self.write)
        with m.If(self.write):
            m.d.sync += [held_addr.eq(self.addr), held_data.eq(self.w_data)]

        # GTIA cannot see addresses. It takes a line's first halted cycle for the missiles' and
        # counts from there, so without ANTIC's player DMA it reads whatever else is on the bus.
        slot = Signal(3)  # cycles since then; 7 is the end
        missiles_due = ~self.vdelay.missiles | self.odd_line.replicate(4)
        players_due = ~self.vdelay.players | self.odd_line.replicate(4)
        with m.If(self.phi2):
            with m.If(self.x > HBLANK_END):
                m.d.sync += slot.eq(0)
            with m.Elif((slot != 7) & ((slot != 0) | ~self.halt_n)):
                m.d.sync += slot.eq(slot + 1)
                for n in range(4):
                    pair = slice(2 * n, 2 * n + 2)
                    with m.If((slot == 0) & self.gractl.missiles & missiles_due[n]):
                        m.d.sync += grafm[pair].eq(self.data[pair])
                    with m.If((slot == 2 + n) & self.gractl.players & players_due[n]):
                        m.d.sync += grafp[n].eq(self.data)

        with m.If(self.write):
            graphics = dict(enumerate([*grafp, grafm], Register.GRAFP0))
            write_registers(m, self.addr, self.w_data, graphics)

        for n in range(4):
            m.submodules[f"p{n}"] = player = Sprite(8)
            m.submodules[f"m{n}"] = missile = Sprite(2)
            m.d.comb += [
                player.x.eq(self.x),
                player.hpos.eq(hposp[n]),
                player.size.eq(sizep[n]),
                player.graf.eq(grafp[n]),
                self.players[n].eq(player.pixel),
                missile.x.eq(self.x),
                missile.hpos.eq(hposm[n]),
                missile.size.eq(sizem.word_select(n, 2)),
                missile.graf.eq(grafm.word_select(n, 2)),
                self.missiles[n].eq(missile.pixel),
            ]
        return m
