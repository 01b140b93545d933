"""The Atari 800XL's main board. Altirra Hardware Reference Manual, chapter 2.

    CPU ---+                +-- RAM and its banks, OS, BASIC, cartridge, ROM disk, RAM disk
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
from ..register_map import read_registers
from . import romdisk
from .banking import Banking
from .cartridge import Cartridge
from .fitting import BANK_BITS, BANK_SIZE, BASIC_SIZE, OS_SIZE, Fitting, K, Scheme
from .keyboard import Console, Key, Keyboard
from .mmu import Device, Mmu
from .paddles import UNPLUGGED, Paddles, Positions
from .ramdisk import RamDisk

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
        hsync: High during horizontal sync.
        audio: POKEY's level and the console speaker's, 0 to 75.
        audio_right: The same for the second POKEY; without one, `audio` again.
        sio: The serial socket.
        pal, ram_blocks, bank_bits, basic_off, scheme, block_mask, romdisk_size, stereo, ram_drive:
            Straps, for a simulator to set from `Fitting.straps`. A fitted machine ignores them.

    Attributes:
        cpu, antic: The two bus masters, for a testbench to watch.
        mmu, banking, cart: What decides which byte answers them.
    """

    joy0: In(Joystick)
    joy1: In(Joystick)
    console: In(Console)
    key: In(Key)
    paddles: In(Positions, init=[UNPLUGGED] * 4)
    video: Out(Video(2))
    hsync: Out(1)
    line: Out(9)
    audio: Out(7)
    audio_right: Out(7)
    sio: Out(Sio())

    pal: In(1)
    ram_blocks: In(3, init=4)
    bank_bits: In(range(len(BANK_BITS) + 1))
    basic_off: In(1)
    scheme: In(Scheme)
    block_mask: In(8)
    romdisk_size: In(range(romdisk.CAPACITY + 1))
    stereo: In(1)
    ram_drive: In(4)

    def __init__(
        self, fitting: Fitting | None = None, *, strapped: bool = False, probes: bool = False
    ) -> None:
        super().__init__()
        self._fitting, self._strapped = fitting, strapped
        self.cpu = Cpu6502()
        self.antic = Antic(lead_in=Cpu6502.RESET_CYCLES, probes=probes)
        self._gtia = Gtia(lead_in=Cpu6502.RESET_CYCLES, probes=probes)
        self._pokey = Pokey()
        self._pokey2 = Pokey() if not fitting or fitting.stereo else None
        self._pia = Pia()
        self.banking = Banking()
        self.mmu = Mmu()
        self.cart = Cartridge(fitting.cartridge if fitting else None)
        self._romdisk = romdisk.RomDisk(fitting.romdisk if fitting else None)
        self._ramdisk = None if fitting else RamDisk()
        if fitting and fitting.dos:
            self._ramdisk = RamDisk(fitting.dos.firmware, fitting.dos.sectors)
        self._bus = Bus(16).create(path=("bus",))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.cpu = self.cpu
        m.submodules.antic = self.antic
        m.submodules.gtia = self._gtia
        m.submodules.pokey = self._pokey
        m.submodules.pia = self._pia
        m.submodules.banking = self.banking
        m.submodules.mmu = self.mmu
        m.submodules.cart = self.cart
        m.submodules.romdisk = self._romdisk

        self._wire_masters(m)
        reads = self._add_memories(m) | self._wire_devices(m)
        reads[Device.POKEY] = self._wire_pokeys(m)
        reads[Device.PARALLEL_BUS] = self._wire_parallel_bus(m)
        read_registers(m, self.mmu.device, self._bus.r_data, reads, PULLED_UP)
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
        ram_size = fitting.main_ram_size if fitting else 64 * K
        banks = fitting.banks if fitting else 1 << len(BANK_BITS)
        banked_addr = Cat(bus.addr[:14], self.banking.bank)

        reads: dict[Device, Value] = {}

        def add(name: str, device: Device, size: int, rom: bytes | None = None) -> None:
            memory: Memory = Memory(shape=8, depth=size, init=rom or [])
            m.submodules[name] = memory
            banked = device is Device.EXTENDED_RAM
            addr = banked_addr if banked else bus.addr
            read = memory.read_port()
            m.d.comb += [
                read.addr.eq(addr),
                read.en.eq(~bus.phi2 & (self.mmu.window if banked else 1)),
            ]
            reads[device] = read.data
            if rom is None:
                write = memory.write_port()
                m.d.comb += [
                    write.addr.eq(addr),
                    write.data.eq(bus.w_data),
                    write.en.eq(bus.phi2 & ~bus.rw & (self.mmu.device == device)),
                ]

        add("ram", Device.RAM, ram_size)
        add("os", Device.OS, OS_SIZE, fitting.os if fitting else b"")
        if not fitting or fitting.basic:
            add("basic", Device.BASIC, BASIC_SIZE, fitting.basic if fitting else b"")
        if banks:
            add("xram", Device.EXTENDED_RAM, banks * BANK_SIZE)
        return reads

    def _wire_devices(self, m: Module) -> dict[Device, Value]:
        """The MMU, and the devices that it selects alone. Returns what each reads."""
        bus, mmu, antic, banking, cart = self._bus, self.mmu, self.antic, self.banking, self.cart
        chips: dict[Device, Gtia | Pia | Antic] = {
            Device.GTIA: self._gtia,
            Device.PIA: self._pia,
            Device.ANTIC: antic,
        }

        m.d.comb += [
            banking.portb.eq(self._pia.b.o),
            banking.bank_bits.eq(self._strap("bank_bits")),
            mmu.phi2.eq(bus.phi2),
            mmu.addr.eq(bus.addr),
            mmu.ref_n.eq(antic.ref_n),
            mmu.portb.eq(banking.roms),
            mmu.window.eq(Mux(antic.halt_n, banking.cpu_window, banking.antic_window)),
            mmu.rd4.eq(cart.rd4),
            mmu.rd5.eq(cart.rd5),
            mmu.ram_blocks.eq(self._strap("ram_blocks")),
            *attach(bus, cart.bus),
            cart.cctl.eq(mmu.device == Device.CARTRIDGE_CONTROL),
            cart.scheme.eq(self._strap("scheme")),
            cart.block_mask.eq(self._strap("block_mask")),
        ]
        for device, chip in chips.items():
            m.d.comb += [*attach(bus, chip.bus), chip.cs.eq(mmu.device == device)]
        m.d.comb += antic.cs.eq((mmu.device == Device.ANTIC) & antic.halt_n)

        reads = {device: chip.bus.r_data for device, chip in chips.items()}
        return reads | {Device.CARTRIDGE: cart.bus.r_data}

    def _wire_pokeys(self, m: Module) -> Value:
        """A4 chooses the second, which has only its sound connected. Returns what they read."""
        bus, left, right = self._bus, self._pokey, self._pokey2
        selected, stereo = self.mmu.device == Device.POKEY, self._strap("stereo")
        second = stereo & bus.addr[4]
        speaker = Mux(self._gtia.pull[3], 0, SPEAKER_LEVEL)

        m.d.comb += [
            *attach(bus, left.bus),
            left.cs.eq(selected & ~second),
            self.audio.eq(left.audio + speaker),
            self.audio_right.eq(self.audio),
        ]
        if not right:
            return Value.cast(left.bus.r_data)

        m.submodules.pokey2 = right
        with m.If(stereo):
            m.d.comb += [
                *attach(bus, right.bus),
                right.cs.eq(selected & second),
                self.audio_right.eq(right.audio + speaker),
            ]
        return Mux(second, right.bus.r_data, left.bus.r_data)

    def _wire_parallel_bus(self, m: Module) -> Value:
        """Returns what it reads. While the RAM disk is mapped, it comes before the ROM disk."""
        bus, mmu, rom, ram = self._bus, self.mmu, self._romdisk, self._ramdisk

        for device in (rom, ram) if ram else (rom,):
            m.d.comb += [
                *attach(bus, device.bus),
                device.cs.eq(self.antic.halt_n),
                device.res_n.eq(~self.console.reset),
            ]
        m.d.comb += [rom.size.eq(self._strap("romdisk_size")), mmu.mpd.eq(rom.mpd)]
        math_pack = bus.addr[11]
        r_data = Mux(rom.drive | math_pack, rom.bus.r_data, PULLED_UP)
        if not ram:
            return r_data

        m.submodules.ramdisk = ram
        m.d.comb += [ram.drive_number.eq(self._strap("ram_drive")), mmu.extsel.eq(ram.mapped)]
        return Mux(ram.drive, ram.bus.r_data, r_data)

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
            gtia.trig.eq(Cat(~joy0.fire, ~joy1.fire, Const(1), self.cart.rd5)),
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
        for chip in (self.cpu, antic, self._pia):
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
            self.hsync.eq(gtia.hsync),
            self.line.eq(antic.line),
            sio.data_out.eq(pokey.sod),
            sio.clock_out.eq(pokey.oclk),
            sio.command_n.eq(pia.b.c2_o),
            sio.motor_n.eq(pia.a.c2_o),
            pokey.sid.eq(sio.data_in),
            pokey.bclk_i.eq(sio.clock_in),
            pia.a.c1.eq(sio.proceed_n),
            pia.b.c1.eq(sio.interrupt_n),
        ]
