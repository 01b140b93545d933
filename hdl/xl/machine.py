"""The Atari 800XL's main board. Altirra Hardware Reference Manual, chapter 2.

    CPU ---+                +-- RAM, OS, BASIC, cartridge, ROM disk
           +-- bus -- MMU --+-- POKEY -- keyboard, paddles, SIO data
    ANTIC -+                +-- PIA ---- joysticks, SIO control, and port B to the MMU
      |                     +-- GTIA --- triggers, console keys, speaker, video
      +------- AN0-2 --------------^

A cycle is two clocks. In the first, the MMU decodes the address while the memories read it. In the
second, with `phi2` high, the device that it chose is on the data bus.
"""

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from ..antic import Antic
from ..bus import Bus, attach
from ..cpu import Cpu6502
from ..gtia import Gtia
from ..pia import Pia
from ..pokey import Pokey
from ..ports import Joystick, Video
from . import romdisk
from .cartridge import Cartridge
from .fitting import BASIC_SIZE, OS_SIZE, Fitting, K, Scheme
from .keyboard import Console, Key, Keyboard
from .mmu import Device, Mmu
from .paddles import UNPLUGGED, Paddles, Positions

PULLED_UP = 0xFF
SPEAKER_LEVEL = 15


class Sio(wiring.Signature):
    """The serial socket, named from the computer's side. Each line rests high."""

    def __init__(self) -> None:
        outputs = ("data_out", "clock_out", "command_n", "motor_n")
        inputs = ("data_in", "clock_in", "proceed_n", "interrupt_n")
        super().__init__(
            {name: Out(1, init=1) for name in outputs} | {name: In(1, init=1) for name in inputs}
        )


class Atari800XL(wiring.Component):
    """
    Args:
        fitting: Builds just that machine, with its ROMs filled. Without one,
            the memories are empty and as large as they can be, for a simulator to fill and strap.
        strapped: A fitted machine heeds its straps, so that its ROMs can be loaded with others.
        probes: Also build ANTIC's and GTIA's signals for a debugger.

    Members:
        joy0, joy1, console, key: The controls.
        paddles: Four positions, from 1 to 228. Their buttons are the joysticks' left and right.
        video: The picture. `line` is the scan line that it belongs to.
        audio: POKEY's level and the console speaker's, 0 to 75.
        sio: The serial socket.
        pal, ram_blocks, basic_off, scheme, block_mask, romdisk_size: Straps, for a simulator to set
            from `Fitting.straps`. A fitted machine ignores them.

    Attributes:
        cpu, antic: The two bus masters, for a testbench to watch.
    """

    joy0: In(Joystick)
    joy1: In(Joystick)
    console: In(Console)
    key: In(Key)
    paddles: In(Positions, init=[UNPLUGGED] * 4)
    video: Out(Video(2))
    line: Out(9)
    audio: Out(7)
    sio: Out(Sio())

    pal: In(1)
    ram_blocks: In(3, init=4)
    basic_off: In(1)
    scheme: In(Scheme)
    block_mask: In(8)
    romdisk_size: In(range(romdisk.CAPACITY + 1))

    def __init__(
        self, fitting: Fitting | None = None, *, strapped: bool = False, probes: bool = False
    ) -> None:
        super().__init__()
        self._fitting, self._strapped = fitting, strapped
        self.cpu = Cpu6502()
        self.antic = Antic(lead_in=Cpu6502.RESET_CYCLES, probes=probes)
        self._gtia = Gtia(lead_in=Cpu6502.RESET_CYCLES, probes=probes)
        self._pokey = Pokey()
        self._pia = Pia()
        self._mmu = Mmu()
        self._cart = Cartridge(fitting.cartridge if fitting else None)
        self._romdisk = romdisk.RomDisk(fitting.romdisk if fitting else None)
        self._bus = Bus(16).create(path=("bus",))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.cpu = self.cpu
        m.submodules.antic = self.antic
        m.submodules.gtia = self._gtia
        m.submodules.pokey = self._pokey
        m.submodules.pia = self._pia
        m.submodules.mmu = self._mmu
        m.submodules.cart = self._cart
        m.submodules.romdisk = self._romdisk

        self._wire_masters(m)
        self._wire_devices(m, self._add_memories(m))
        self._wire_controls(m)
        self._wire_sockets(m)
        return m

    def _strap(self, name: str) -> Value:
        if self._fitting and not self._strapped:
            return Const(self._fitting.straps[name])
        return Value.cast(getattr(self, name))

    def _wire_masters(self, m: Module) -> None:
        """The clock, and the two chips that take turns to drive the bus."""
        bus, cpu, antic, pia = self._bus, self.cpu, self.antic, self._pia

        m.d.sync += bus.phi2.eq(~bus.phi2)
        m.d.comb += [
            bus.addr.eq(Mux(antic.halt_n, cpu.bus.addr, antic.addr)),
            bus.rw.eq(cpu.bus.rw | ~antic.halt_n),
            bus.w_data.eq(cpu.bus.w_data),
            cpu.phi0.eq(bus.phi2),
            cpu.bus.r_data.eq(bus.r_data),
            cpu.halt_n.eq(antic.halt_n),
            cpu.rdy.eq(antic.rdy),
            cpu.nmi_n.eq(antic.nmi_n),
            cpu.irq_n.eq(self._pokey.irq_n & pia.a.irq_n & pia.b.irq_n),
        ]

        # ANTIC and GTIA take whatever is on the data lines, whoever put it there.
        data = Mux(bus.rw, bus.r_data, bus.w_data)
        m.d.comb += [antic.data.eq(data), self._gtia.data.eq(data)]

    def _add_memories(self, m: Module) -> dict[Device, Value]:
        """RAM and the built-in ROMs. Returns what each reads."""
        bus, fitting = self._bus, self._fitting

        memories: dict[Device, Memory] = {
            Device.RAM: Memory(shape=8, depth=(fitting.ram_kb if fitting else 64) * K, init=[]),
            Device.OS: Memory(shape=8, depth=OS_SIZE, init=fitting.os if fitting else []),
        }
        if not fitting or fitting.basic:
            basic = fitting.basic if fitting else b""
            memories[Device.BASIC] = Memory(shape=8, depth=BASIC_SIZE, init=basic)

        reads: dict[Device, Value] = {}
        for device, memory in memories.items():
            m.submodules[device.name.lower()] = memory
            port = memory.read_port()
            m.d.comb += [port.addr.eq(bus.addr), port.en.eq(~bus.phi2)]
            reads[device] = port.data

        write = memories[Device.RAM].write_port()
        m.d.comb += [
            write.addr.eq(bus.addr),
            write.data.eq(bus.w_data),
            write.en.eq(bus.phi2 & ~bus.rw & (self._mmu.device == Device.RAM)),
        ]
        return reads

    def _wire_devices(self, m: Module, memories: dict[Device, Value]) -> None:
        """The MMU, the select lines, and the data bus."""
        bus, mmu, antic = self._bus, self._mmu, self.antic
        cart, disk = self._cart, self._romdisk
        chips: dict[Device, Gtia | Pokey | Pia | Antic] = {
            Device.GTIA: self._gtia,
            Device.POKEY: self._pokey,
            Device.PIA: self._pia,
            Device.ANTIC: antic,
        }

        m.d.comb += [
            mmu.phi2.eq(bus.phi2),
            mmu.addr.eq(bus.addr),
            mmu.ref_n.eq(antic.ref_n),
            mmu.portb.eq(self._pia.b.o),
            mmu.rd4.eq(cart.rd4),
            mmu.rd5.eq(cart.rd5),
            mmu.mpd.eq(disk.mpd),
            mmu.ram_blocks.eq(self._strap("ram_blocks")),
            *attach(bus, cart.bus),
            cart.cctl.eq(mmu.device == Device.CARTRIDGE_CONTROL),
            cart.scheme.eq(self._strap("scheme")),
            cart.block_mask.eq(self._strap("block_mask")),
            *attach(bus, disk.bus),
            disk.cs.eq(antic.halt_n),
            disk.size.eq(self._strap("romdisk_size")),
        ]
        for device, chip in chips.items():
            m.d.comb += [*attach(bus, chip.bus), chip.cs.eq(mmu.device == device)]
        m.d.comb += antic.cs.eq((mmu.device == Device.ANTIC) & antic.halt_n)

        math_pack = bus.addr[11]
        reads = {
            **memories,
            **{device: chip.bus.r_data for device, chip in chips.items()},
            Device.CARTRIDGE: cart.bus.r_data,
            Device.PARALLEL_BUS: Mux(disk.drive | math_pack, disk.bus.r_data, PULLED_UP),
        }
        with m.Switch(mmu.device):
            for device, value in reads.items():
                with m.Case(device):
                    m.d.comb += bus.r_data.eq(value)
            with m.Default():
                m.d.comb += bus.r_data.eq(PULLED_UP)

    def _wire_controls(self, m: Module) -> None:
        antic, gtia, pokey = self.antic, self._gtia, self._pokey
        joy0, joy1, console = self.joy0, self.joy1, self.console

        m.submodules.keyboard = keyboard = Keyboard()
        m.submodules.capacitors = paddles = Paddles()

        # An OS has settled whether it wants BASIC before it takes its first interrupt.
        booted = Signal()
        with m.If(~antic.nmi_n):
            m.d.sync += booted.eq(1)
        option = console.option | self._strap("basic_off") & ~booted

        m.d.comb += [
            self._pia.a.i.eq(~Cat(joy0.as_value()[:4], joy1.as_value()[:4])),
            gtia.trig.eq(Cat(~joy0.fire, ~joy1.fire, Const(1), self._cart.rd5)),
            gtia.switches.eq(~Cat(console.start, console.select, option, Const(0))),
            antic.lp_n.eq(~(joy0.fire | joy1.fire)),
            keyboard.key.eq(self.key),
            keyboard.k.eq(pokey.k),
            pokey.kr1_n.eq(keyboard.kr1_n),
            pokey.kr2_n.eq(keyboard.kr2_n),
            paddles.phi2.eq(self._bus.phi2),
            paddles.positions.eq(self.paddles),
            paddles.dump.eq(pokey.dump),
            pokey.p.eq(paddles.charged),
        ]
        for chip in (self.cpu, antic, self._pia, self._romdisk):
            m.d.comb += chip.res_n.eq(~console.reset)

    def _wire_sockets(self, m: Module) -> None:
        """The television's, and the serial socket."""
        antic, gtia, pokey, pia, sio = self.antic, self._gtia, self._pokey, self._pia, self.sio

        wiring.connect(m, gtia.video, wiring.flipped(self.video))
        m.d.comb += [
            antic.pal.eq(self._strap("pal")),
            gtia.pal.eq(self._strap("pal")),
            gtia.an.eq(antic.an),
            gtia.halt_n.eq(antic.halt_n),
            self.line.eq(antic.line),
            self.audio.eq(pokey.audio + Mux(gtia.pull[3], 0, SPEAKER_LEVEL)),
            sio.data_out.eq(pokey.sod),
            sio.clock_out.eq(pokey.oclk),
            sio.command_n.eq(pia.b.c2_o),
            sio.motor_n.eq(pia.a.c2_o),
            pokey.sid.eq(sio.data_in),
            pokey.bclk_i.eq(sio.clock_in),
            pia.a.c1.eq(sio.proceed_n),
            pia.b.c1.eq(sio.interrupt_n),
        ]
