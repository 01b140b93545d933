"""The Atari 2600: three chips, a cartridge slot, and no address decoder.

A12  A7   A9
 1   -    -    cartridge
 0   0    -    TIA
 0   1    0    RIOT's RAM
 0   1    1    RIOT's ports and timer
"""

from collections.abc import Set

from amaranth.hdl import Cat, Const, Module, Signal
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from ..bus import attach
from ..cpu import Cpu6502
from ..ports import Joystick, Video
from ..riot import Riot
from ..tia import Tia
from .cartridge import Cartridge, Scheme
from .paddles import Capacitor, Paddle


class Console(data.Struct):
    """The console's switches. 1 is held down, black and white, or difficulty A."""

    reset: 1
    select: 1
    bw: 1
    p0hard: 1
    p1hard: 1


class Atari2600(wiring.Component):
    """The console, with a cartridge in it. One step of `sync` is one colour clock.

    The same logic is an NTSC console at 3.579545 MHz and a PAL one at 3.546895 MHz: the program
    counts the lines, and the television gives the colour values their meaning.

    Args:
        rom: The cartridge's ROM. Without it, `cart.rom` is an empty 512K for a simulator to fill.
        scheme: Its bank switching. Of a set of schemes, or by default of all, the port chooses.

    Members:
        joy0, joy1: The left and right joysticks.
        paddle0, paddle1, paddle2, paddle3: Two in the left port, two in the right.
        console: The switches.
        scheme: A strap; set it before the first clock.
        video: The picture; it is visible for `x` from 68 to 227.
        hsync: High during horizontal sync.
        audio: The sum of the two channels, 0 to 30.
    """

    joy0: In(Joystick)
    joy1: In(Joystick)
    paddle0: In(Paddle)
    paddle1: In(Paddle)
    paddle2: In(Paddle)
    paddle3: In(Paddle)
    console: In(Console)
    scheme: In(Scheme)
    video: Out(Video(1))
    hsync: Out(1)
    audio: Out(5)

    def __init__(
        self, rom: bytes | None = None, scheme: Scheme | Set[Scheme] | None = None
    ) -> None:
        self.cpu = Cpu6502()
        self.tia = Tia(lead_in=Cpu6502.RESET_CYCLES)
        self.riot = Riot(lead_in=Cpu6502.RESET_CYCLES)
        self.cart = Cartridge(rom, scheme)
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.cpu = cpu = self.cpu
        m.submodules.tia = tia = self.tia
        m.submodules.riot = riot = self.riot
        m.submodules.cart = cart = self.cart
        bus = cpu.bus

        # The 6507 has 13 address lines and no interrupt pins.
        m.d.comb += [
            cpu.phi0.eq(tia.phi0),
            cpu.rdy.eq(tia.rdy),
            *attach(bus, tia.bus),
            *attach(bus, riot.bus),
            *attach(bus, cart.bus),
            tia.cs.eq(~bus.addr[12] & ~bus.addr[7]),
            riot.cs.eq(~bus.addr[12] & bus.addr[7]),
            riot.rs_n.eq(bus.addr[9]),
            cart.rdy.eq(tia.rdy),
            cart.scheme.eq(self.scheme),
        ]

        # A data line that nothing drives keeps its last level. Some games depend on that.
        data_bus = Signal(8)
        last_data = Signal(8)
        with m.If(bus.phi2):
            with m.If(~bus.rw):
                m.d.comb += data_bus.eq(bus.w_data)
            with m.Elif(cart.drive):
                m.d.comb += data_bus.eq(cart.bus.r_data)
            with m.Elif(riot.cs):
                m.d.comb += data_bus.eq(riot.bus.r_data)
            with m.Elif(tia.cs):
                m.d.comb += data_bus.eq(Cat(last_data[:6], tia.bus.r_data[6:]))
            with m.Else():
                m.d.comb += data_bus.eq(last_data)
            m.d.sync += last_data.eq(data_bus)
        m.d.comb += [bus.r_data.eq(data_bus), cart.data.eq(data_bus)]

        self._connect_controls(m)
        wiring.connect(m, tia.video, wiring.flipped(self.video))
        m.d.comb += [self.hsync.eq(tia.hsync), self.audio.eq(tia.aud0 + tia.aud1)]
        return m

    def _connect_controls(self, m: Module) -> None:
        tia, riot, switch = self.tia, self.riot, self.console

        # A paddle's button shares a pin with the joystick's right or left.
        sticks = Cat(self.joy1.as_value()[:4], self.joy0.as_value()[:4])
        buttons = Cat(
            *(Const(0, 2), self.paddle3.button, self.paddle2.button),
            *(Const(0, 2), self.paddle1.button, self.paddle0.button),
        )
        grounded = Cat(switch.reset, switch.select, 0, switch.bw, Const(0, 2))
        m.d.comb += [
            riot.pa_in.eq(~(sticks | buttons)),
            riot.pb_in.eq(Cat(~grounded, switch.p0hard, switch.p1hard)),
            tia.trigger_n.eq(~Cat(self.joy0.fire, self.joy1.fire)),
        ]
        for n, paddle in enumerate((self.paddle0, self.paddle1, self.paddle2, self.paddle3)):
            m.submodules[f"capacitor{n}"] = capacitor = Capacitor()
            m.d.comb += [
                capacitor.phi2.eq(tia.phi0),
                capacitor.dump.eq(tia.dump),
                capacitor.paddle.eq(paddle),
                tia.pot[n].eq(capacitor.charged),
            ]
