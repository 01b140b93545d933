"""The 800XL in the test fixture, with disk drives on its serial socket."""

from amaranth import Cat, Const, Module, Mux, Signal

from colorclock.hdl import pia
from colorclock.hdl.antic import registers as antic
from colorclock.hdl.gtia import registers as gtia
from colorclock.hdl.pokey import registers as pokey
from colorclock.hdl.ports import CLOCKS_PER_LINE
from colorclock.hdl.xl import Atari800XL
from colorclock.hdl.xl.mmu import Device
from colorclock.sim.harness import sample
from colorclock.sim.harness.fixture import Fixture, RegisterMap, Taps, named
from colorclock.sim.harness.television import NTSC, PAL

from .screen_tap import ScreenTap
from .stray_tap import StrayTap
from .uart import Uart
from .upgrades_tap import UpgradesTap

_ANTIC_READS = named(antic.Register, "VCOUNT", "PENH", "PENV", "NMIST")
_ANTIC_WRITES = {name: at for name, at in named(antic.Register).items() if name not in _ANTIC_READS}
_REGISTERS = [
    RegisterMap(0xD000, 0xFF1F, named(gtia.Register), named(gtia.ReadRegister)),
    RegisterMap(0xD200, 0xFF0F, named(pokey.WriteRegister), named(pokey.ReadRegister)),
    RegisterMap(0xD300, 0xFF03, named(pia.Register), named(pia.Register)),
    RegisterMap(0xD400, 0xFF0F, _ANTIC_WRITES, _ANTIC_READS),
]


class XlFixture(Fixture):
    def __init__(self) -> None:
        super().__init__(Atari800XL(probes=True))

    def tap(self, m: Module) -> Taps:
        machine = self.machine

        m.submodules.screen = ScreenTap(machine.antic)
        m.submodules.upgrades = UpgradesTap(machine)
        m.submodules.stray = StrayTap(machine)
        m.submodules.uart = uart = Uart()
        m.d.comb += [
            uart.data_out.eq(machine.sio.data_out),
            uart.clock_out.eq(machine.sio.clock_out),
            uart.command_n.eq(machine.sio.command_n),
            machine.sio.data_in.eq(uart.data_in),
        ]

        frame_end = Signal()
        with m.If(machine.line == Mux(machine.pal, PAL.lines, NTSC.lines) - 1):
            m.d.comb += frame_end.eq(machine.video.x == CLOCKS_PER_LINE - 1)

        # POKEY's level changes only once a cycle, so the two channels take a clock each.
        is_right = machine.stereo & machine.cpu.bus.phi2
        sound = Mux(is_right, machine.audio_right | sample.RIGHT_CHANNEL, machine.audio)

        device, addr = machine.mmu.device, machine.cpu.bus.addr
        memories = {
            "ram": (device == Device.RAM, addr),
            "xram": (device == Device.EXTENDED_RAM, Cat(addr[:14], machine.banking.bank)),
            "os": (device == Device.OS, addr[:14]),
            "basic": (device == Device.BASIC, addr[:13]),
            "cart.rom": (device == Device.CARTRIDGE, machine.cart.rom_addr),
        }
        return Taps(
            picture=machine.video.color,
            line=machine.line,
            frame_end=frame_end,
            unsynced=Const(0),
            attention=uart.arrived,
            registers=_REGISTERS,
            memories=memories,
            in_stack=addr[8:] == 1,
            bank=Mux(device == Device.EXTENDED_RAM, machine.banking.bank + 1, 0),
            sound=sound,
        )
