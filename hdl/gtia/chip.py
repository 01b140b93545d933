"""GTIA's pins, its horizontal counter, and the wires between its parts.

Altirra Hardware Reference Manual, chapter 6. Colour clock x passes through three pipeline stages:

    clock x - 1             clock x                   clock x + 1
    an ---> decoder ---+--> priority ---------------> palette ---> video
            sprites ---+--> collisions
"""

from amaranth import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..an import HBLANK_START, An
from ..bus import Bus
from ..ports import CLOCKS_PER_LINE, Video
from ..register_map import read_registers, struct_signal, write_registers
from .collisions import Collisions
from .decoder import Decoder
from .palette import Palette
from .priority import Priority
from .probe import Probe
from .registers import UNMAPPED, Gractl, Prior, ReadRegister, Register, Vdelay
from .sprites import Sprites

HSYNC_CLOCKS = 16  # 4.5 µs, from about the start of ANTIC's cycle 0


class Gtia(wiring.Component):
    """The television interface. Its clock is the colour clock, and a CPU cycle is two clocks.

    Args:
        lead_in: The CPU cycles from power-on to cycle 0 of scan line 0, as given to ANTIC.
        probes: Also build `probe`, for a debugger.

    Members:
        bus, cs: The registers. `bus.phi2` is high in every second clock, halted or not.
        data: The system's data bus while `bus.phi2` is high, whoever drives it.
        an, halt_n: From ANTIC.
        pal: A strap, which only the PAL register shows.
        trig: The four trigger lines. 0 is pressed.
        switches: The four switch lines as the outside leaves them. 0 is pressed.
        pull: A 1 pulls that switch line low. The speaker is on bit 3.
        video: The picture, two pixels a clock.
        hsync: The television's line sync.
    """

    bus: In(Bus(5))
    cs: In(1)
    data: In(8)
    an: In(An)
    halt_n: In(1, init=1)
    pal: In(1)
    trig: In(4, init=0xF)
    switches: In(4, init=0xF)

    pull: Out(4)
    video: Out(Video(2))
    hsync: Out(1)

    def __init__(self, *, lead_in: int = 0, probes: bool = False) -> None:
        if lead_in not in range(CLOCKS_PER_LINE // 2):
            raise ValueError(f"lead_in must be less than a scan line's 114 cycles, not {lead_in}")
        super().__init__()
        self._lead_in = lead_in
        self.probe = Probe() if probes else None

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bus = self.bus

        m.submodules.decoder = decoder = Decoder()
        m.submodules.sprites = sprites = Sprites()
        m.submodules.collisions = collisions = Collisions()
        m.submodules.priority = priority = Priority()
        m.submodules.palette = palette = Palette()

        # The colour clock on `an`. It runs by itself, and is set where the border meets the blank.
        x = Signal(8, init=(1 - 2 * self._lead_in) % CLOCKS_PER_LINE)
        odd_line = Signal(init=self._lead_in > 0)
        in_border = Signal()
        m.d.sync += [x.eq(x + 1), in_border.eq(self.an == An.BACKGROUND)]
        with m.If(in_border & ((self.an == An.BLANK) | (self.an == An.BLANK_HIRES))):
            m.d.sync += x.eq(HBLANK_START + 1)
        with m.Elif(x == CLOCKS_PER_LINE - 1):
            m.d.sync += [x.eq(0), odd_line.eq(~odd_line | decoder.vsync)]

        write = Signal()
        prior = struct_signal(Prior)
        vdelay = struct_signal(Vdelay)
        gractl = struct_signal(Gractl)
        m.d.comb += write.eq(bus.phi2 & self.cs & ~bus.rw)
        written = {
            Register.PRIOR: prior,
            Register.VDELAY: vdelay,
            Register.GRACTL: gractl,
            Register.CONSOL: self.pull,
        }
        with m.If(write):
            write_registers(m, bus.addr, bus.w_data, written)

        triggers = Signal(4, init=0xF)
        with m.If(bus.phi2):
            m.d.sync += triggers.eq(self.trig & Mux(gractl.latch_triggers, triggers, 0xF))

        read = {
            **{ReadRegister.TRIG0 + n: triggers[n] for n in range(4)},
            ReadRegister.PAL: Mux(self.pal, 0x01, 0x0F),
            ReadRegister.CONSOL: self.switches & ~self.pull,
        }
        with m.If(bus.addr <= ReadRegister.P3PL):
            m.d.comb += bus.r_data.eq(collisions.r_data)
        with m.Else():
            read_registers(m, bus.addr, bus.r_data, read, UNMAPPED)

        for part in sprites, palette:
            m.d.comb += [part.write.eq(write), part.addr.eq(bus.addr), part.w_data.eq(bus.w_data)]
        m.d.comb += [
            decoder.an.eq(self.an),
            decoder.mode.eq(prior.mode),
            decoder.second.eq(x[0]),
        ]
        m.d.comb += [
            sprites.phi2.eq(bus.phi2),
            sprites.x.eq(x),
            sprites.halt_n.eq(self.halt_n),
            sprites.data.eq(self.data),
            sprites.gractl.eq(gractl),
            sprites.vdelay.eq(vdelay),
            sprites.odd_line.eq(odd_line),
        ]
        m.d.comb += [
            collisions.players.eq(sprites.players),
            collisions.missiles.eq(sprites.missiles),
            collisions.playfield.eq(decoder.solid),
            collisions.blank.eq(decoder.blank),
            collisions.clear.eq(write & (bus.addr == Register.HITCLR)),
            collisions.addr.eq(bus.addr),
        ]
        m.d.comb += [
            priority.players.eq(sprites.players | decoder.player_colors),
            priority.missiles.eq(sprites.missiles),
            priority.playfield.eq(decoder.playfield),
            priority.prior.eq(prior),
        ]
        # What bypasses the priority logic waits a clock beside it.
        m.d.sync += [
            palette.blank.eq(decoder.blank),
            palette.hires_pixels.eq(decoder.hires_pixels),
            palette.covered.eq(
                sprites.players.any() | (sprites.missiles.any() & ~prior.fifth_player)
            ),
        ]
        m.d.comb += [
            palette.selection.eq(priority.selection),
            palette.nibble.eq(decoder.nibble),
            palette.nibble_mode.eq(decoder.nibble_mode),
            self.video.color.eq(palette.color),
            self.video.x.eq(Mux(x < 2, x + (CLOCKS_PER_LINE - 2), x - 2)),
            self.video.vsync.eq(decoder.vsync),
            self.hsync.eq(self.video.x < HSYNC_CLOCKS),
        ]
        if probe := self.probe:
            m.submodules.probe = probe
            m.d.comb += [
                probe.players.eq(sprites.players),
                probe.missiles.eq(sprites.missiles),
                probe.fifth_player.eq(prior.fifth_player),
                probe.selection.eq(priority.selection),
                probe.blank.eq(palette.blank),
            ]
        return m
