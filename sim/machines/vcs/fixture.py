"""The 2600 in its test fixture, which cuts the picture into frames as a television would."""

from amaranth import Cat, Const, Module, Signal

from colorclock.hdl import riot
from colorclock.hdl.tia import registers as tia
from colorclock.hdl.vcs import Atari2600
from colorclock.hdl.vcs.beam import follow_beam
from colorclock.hdl.vcs.mappers import Target
from colorclock.sim.harness.fixture import Fixture, RegisterMap, Taps, named

from .positions import positions

_PORTS = named(riot.Register, "SWCHA", "SWACNT", "SWCHB", "SWBCNT")
_REGISTERS = [
    RegisterMap(0x000, 0x10BF, writes=named(tia.Register)),
    RegisterMap(0x000, 0x108F, reads=named(tia.ReadRegister)),
    RegisterMap(0x280, 0x1287, writes=_PORTS, reads=_PORTS),
    RegisterMap(0x280, 0x1285, reads=named(riot.Register, "INTIM", "TIMINT")),
    RegisterMap(0x280, 0x1297, writes=named(riot.Register, "TIM1T", "TIM8T", "TIM64T", "T1024T")),
]


class VcsFixture(Fixture):
    def __init__(self) -> None:
        super().__init__(Atari2600())

    def elaborate(self, platform: object) -> Module:
        top = super().elaborate(platform)
        top.submodules.position = positions(self.machine.tia)
        return top

    def tap(self, m: Module) -> Taps:
        video = self.machine.video
        line, frame_end, unsynced = follow_beam(m, video)

        cart, addr = self.machine.cart, self.machine.cpu.bus.addr
        rom_row = Signal.like(cart.rom_addr)
        with m.If(cart.fetching):
            m.d.sync += rom_row.eq(cart.rom_addr)
        in_ram = ~addr[12] & ~addr[9] & addr[7]
        in_cart_ram = addr[12] & (
            (cart.answer == Target.RAM_READ) | (cart.answer == Target.RAM_WRITE)
        )
        memories = {
            "riot.ram": (in_ram, addr[:7]),
            "cart.rom": (addr[12] & (cart.answer == Target.ROM), rom_row),
            "cart.ram": (in_cart_ram, cart.answer_addr),
        }
        picture = Cat(video.color, video.x)
        return Taps(picture, line, frame_end, unsynced, Const(0), _REGISTERS, memories, in_ram)
