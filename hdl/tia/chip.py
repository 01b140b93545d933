"""The TIA as a whole: its pins, and the wiring between its parts.

                 +-----------+  motion clock   +---------------------+
    CLK -------->|   hsync   |---------------->| p0  p1  m0  m1  bl  |--+--> collisions
                 +-----------+        +------->+---------------------+  |
                   |   |  Hφ1, Hφ2    | extra clocks                    +--> priority --> COLUxx
                   |   +---------> motion      +---------------------+  |
                   +-------------------------->|      playfield      |--+
                   +--> audio0, audio1         +---------------------+

The die's transistor netlist (Visual6502); Andrew Towers, "TIA Hardware Notes" (2003), whose names
the signals have; Steve Wright, "Stella Programmer's Guide" (1979).
"""

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..bus import Bus
from ..ports import CLOCKS_PER_LINE, Video
from .audio import Channel
from .bar import Bar
from .collisions import PAIRS, Collisions
from .color import ColorRegister, Layer, Objects, Priority
from .hsync import HorizontalSync
from .inputs import Inputs
from .motion import Motion
from .player import Player
from .playfield import Playfield
from .registers import MOTION, Ctrlpf, Nusiz, ReadRegister, Registers, Vblank
from .registers import Register as R

CLOCKS_PER_CYCLE = 3


class Tia(wiring.Component):
    """The Television Interface Adaptor. `sync` is the colour clock.

    Args:
        lead_in: CPU cycles from power-on to the start of the first line.

    Members:
        bus, cs: The CPU's side. Only bits 7 and 6 of `r_data` are driven; the rest read 0.
        phi0: The CPU's clock: high in every third clock.
        rdy: Low from a write to WSYNC until the line ends.
        pot: I0 to I3: high once a paddle's capacitor has charged.
        dump: High while the chip grounds I0 to I3.
        trigger_n: I4 and I5: low while a fire button is pressed.
        video: The picture; it is visible for `x` from 68 to 227.
        hsync: The television's line sync.
        aud0, aud1: The level of each sound channel.
        winner: What the pixel on `video` shows. Not a pin of the real chip.
        color_register: Which register coloured it. Not a pin either. Neither has any state, or
            costs any logic if it is left unconnected.
    """

    bus: In(Bus(6))
    cs: In(1)
    phi0: Out(1)
    rdy: Out(1, init=1)
    pot: In(4)
    dump: Out(1)
    trigger_n: In(2, init=0b11)
    video: Out(Video(1))
    hsync: Out(1)
    aud0: Out(4)
    aud1: Out(4)
    winner: Out(Layer)
    color_register: Out(ColorRegister)

    def __init__(self, *, lead_in: int = 0) -> None:
        self._start = -lead_in * CLOCKS_PER_CYCLE % CLOCKS_PER_LINE
        self._players = Player(), Player()
        self._bars = Bar(), Bar(), Bar(start_on_reset=True)
        super().__init__()

    @property
    def movables(self) -> dict[str, Player | Bar]:
        """The five movable objects, in the order of their registers."""
        (p0, p1), (m0, m1, bl) = self._players, self._bars
        return {"p0": p0, "p1": p1, "m0": m0, "m1": m1, "bl": bl}

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.line = line = HorizontalSync(self._start)
        m.submodules.priority = priority = Priority()
        r = Registers()
        writing = Signal()
        r.decode(m, writing, self.bus.addr, self.bus.w_data)
        m.d.comb += [writing.eq(self.bus.phi2 & self.cs & ~self.bus.rw), line.rsync.eq(r[R.RSYNC])]

        # On the die a strobe lasts a clock and a half, which takes in the edge after the write.
        resets = Cat(r[R.RESP0], r[R.RESP1], r[R.RESM0], r[R.RESM1], r[R.RESBL])
        resets_tail = Signal.like(resets)
        cxclr_tail = Signal()
        m.d.sync += [resets_tail.eq(resets), cxclr_tail.eq(r[R.CXCLR])]

        self._clock_the_cpu(m, r, line)
        self._draw(m, r, line, resets | resets_tail, priority.objects)
        self._color(m, r, line, priority)
        self._sound(m, r, line)
        self._read(m, r, priority.on, cxclr_tail)
        return m

    def _clock_the_cpu(self, m: Module, r: Registers, line: HorizontalSync) -> None:
        divider = Signal(CLOCKS_PER_CYCLE, init=1)
        m.d.sync += divider.eq(divider.rotate_left(1))
        m.d.comb += self.phi0.eq(divider[-1])

        # A WSYNC in the last cycle of a line comes too late to stop the CPU at all.
        with m.If(line.line_end):
            m.d.sync += self.rdy.eq(1)
        with m.Elif(r[R.WSYNC]):
            m.d.sync += self.rdy.eq(0)

    def _draw(
        self, m: Module, r: Registers, line: HorizontalSync, resets: Value, objects: Objects
    ) -> None:
        m.submodules.motion = motion = Motion()
        m.submodules.pf = pf = Playfield()
        (p0, p1), (m0, m1, bl) = self._players, self._bars

        for n, (name, movable) in enumerate(self.movables.items()):
            m.submodules[name] = movable
            m.d.comb += [
                movable.clock.motck.eq(~line.hblank),
                movable.clock.extra.eq(motion.extra[n]),
                movable.reset.eq(resets[n]),
            ]

        for player, missile, nusiz, grp, vdelp, refp, enam, resmp in (
            (p0, m0, R.NUSIZ0, R.GRP0, R.VDELP0, R.REFP0, R.ENAM0, R.RESMP0),
            (p1, m1, R.NUSIZ1, R.GRP1, R.VDELP1, R.REFP1, R.ENAM1, R.RESMP1),
        ):
            m.d.comb += [
                player.copies.eq(Nusiz(r[nusiz]).copies),
                player.graphics.eq(Mux(r[vdelp], r.old[grp], r[grp])),
                player.reflect.eq(r[refp]),
                missile.copies.eq(Nusiz(r[nusiz]).copies),
                missile.width.eq(Nusiz(r[nusiz]).width),
                missile.enable.eq(r[enam] & ~r[resmp]),
            ]
            with m.If(r[resmp] & player.center):
                m.d.comb += missile.reset.eq(1)

        m.d.comb += [
            bl.width.eq(Ctrlpf(r[R.CTRLPF]).width),
            bl.enable.eq(Mux(r[R.VDELBL], r.old[R.ENABL], r[R.ENABL])),
            pf.h2.eq(line.h2),
            pf.rhb.eq(line.rhb),
            pf.cnt.eq(line.cnt),
            pf.pf0.eq(r[R.PF0][4:]),
            pf.pf1.eq(r[R.PF1]),
            pf.pf2.eq(r[R.PF2]),
            pf.ref.eq(Ctrlpf(r[R.CTRLPF]).ref),
            motion.hmove.eq(r[R.HMOVE]),
            motion.h1.eq(line.h1),
            motion.h2.eq(line.h2),
            motion.hm.eq(Cat(r[register] for register in MOTION)),
            line.sec.eq(motion.sec),
            objects.eq(Cat(p0.pixel, p1.pixel, m0.pixel, m1.pixel, bl.pixel, pf.pixel)),
        ]

    def _color(self, m: Module, r: Registers, line: HorizontalSync, priority: Priority) -> None:
        m.d.comb += [
            priority.hblank.eq(line.hblank),
            priority.vblank.eq(Vblank(r[R.VBLANK]).blank),
            priority.cntd.eq(line.cntd),
            priority.score.eq(Ctrlpf(r[R.CTRLPF]).score),
            priority.pfp.eq(Ctrlpf(r[R.CTRLPF]).pfp),
            self.winner.eq(priority.winner),
            self.color_register.eq(priority.color_register),
        ]
        with m.Switch(self.color_register):
            for register in R.COLUBK, R.COLUPF, R.COLUP1, R.COLUP0:
                with m.Case(ColorRegister[register.name]):
                    m.d.comb += self.video.color.eq(r[register])

        # The chip has no use for a binary count. This one is for whatever takes the picture.
        x = Signal(8, init=self._start)
        m.d.sync += x.eq(Mux(line.line_end, 0, x + 1))
        m.d.comb += [self.video.x.eq(x), self.video.vsync.eq(r[R.VSYNC]), self.hsync.eq(line.hsync)]

    def _sound(self, m: Module, r: Registers, line: HorizontalSync) -> None:
        for name, audc, audf, audv, pin in (
            ("audio0", R.AUDC0, R.AUDF0, R.AUDV0, self.aud0),
            ("audio1", R.AUDC1, R.AUDF1, R.AUDV1, self.aud1),
        ):
            m.submodules[name] = channel = Channel()
            m.d.comb += [
                channel.aphi1.eq(line.aphi1),
                channel.aphi2.eq(line.aphi2),
                channel.audc.eq(r[audc]),
                channel.audf.eq(r[audf]),
                channel.audv.eq(r[audv]),
                pin.eq(channel.level),
            ]

    def _read(self, m: Module, r: Registers, on: Objects, cxclr: Value) -> None:
        m.submodules.collisions = collisions = Collisions()
        m.submodules.inputs = inputs = Inputs()
        vblank = Vblank(r[R.VBLANK])
        m.d.comb += [
            collisions.on.eq(on),
            collisions.vblank.eq(vblank.blank),
            collisions.clear.eq(cxclr),
            inputs.pot.eq(self.pot),
            inputs.trigger_n.eq(self.trigger_n),
            inputs.dump.eq(vblank.dump),
            inputs.latch.eq(vblank.latch),
            self.dump.eq(vblank.dump),
        ]
        with m.Switch(self.bus.addr[:4]):
            for register in ReadRegister:
                with m.Case(register):
                    for bit, name in zip((7, 6), register.sources, strict=False):
                        source = collisions.collided if name in PAIRS else inputs.inpt
                        m.d.comb += self.bus.r_data[bit].eq(source[name])
