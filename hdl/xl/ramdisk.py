"""The RAM disk: a parallel-bus device with a disk's sectors, and with ROM and RAM for a DOS.

Altirra Hardware Reference Manual, 11.2. Any XL OS finds it at reset, through PDVS. After that the
firmware, `roms/dos/`, maps it by a latch of its own, which holds while the OS's SIO writes PDVS.

    $D100-$D19F          RAM                                              while mapped
    $D1A0       MAP      W  bit 0 maps the device                         always
    $D1A1       BLOCK    W  which of 15 pages of RAM is at $D600          while mapped
    $D1A2-$D1A3 SECTOR   W  a sector's number, low byte first; rewinds    while mapped
    $D1A4       DATA     RW the sector's next byte                        while mapped
    $D1A5       DRIVE    R  the strap `drive_number`                      while mapped
    $D1A8-$D1FE          the firmware                                     always
    $D1FF       PDVS     W  bit 0 maps the device too                     always
    $D600-$D6FF          RAM                                              while mapped
    $D700-$DFFF          the firmware, over the OS's ROM or the RAM       while mapped
"""

from amaranth import Cat, Const, Module, Mux, Signal
from amaranth.lib import enum, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from ..bus import Bus
from .fitting import DOS_SIZE, RAM_DISK_SIZE

SELECT_BIT = 0
_BLOCKS = 16  # the last is the one in page $D1


class Register(enum.IntEnum, shape=8):
    """Addresses in page $D1."""

    MAP = 0xA0
    BLOCK = 0xA1
    SECTOR_LOW = 0xA2
    SECTOR_HIGH = 0xA3
    DATA = 0xA4
    DRIVE = 0xA5
    PDVS = 0xFF


_RESIDENT = 0xA8


class RamDisk(wiring.Component):
    """It has 1,024 sectors of 128 bytes. A sector's number has ten bits, so 1024 is stored first.

    Args:
        firmware: 4K, as it lies from $D000.
        sectors: What the disk holds at power-on.

    Members:
        cs: High in the cycles in which the CPU has the bus.
        res_n: Low unmaps the device.
        drive_number: A strap: the disk's number, for the firmware; or 0 for no device.
        drive: High while the device answers, in page $D1 or from $D600 to $DFFF.
        mapped: While it is high, $D800 to $DFFF must go to the device.
    """

    bus: In(Bus(16))
    cs: In(1)
    res_n: In(1, init=1)
    drive_number: In(4)
    drive: Out(1)
    mapped: Out(1)

    def __init__(self, firmware: bytes = b"", sectors: bytes = b"") -> None:
        self._firmware, self._sectors = firmware, sectors
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bus = self.bus
        page, offset = bus.addr[8:], bus.addr[:8]
        access = bus.phi2 & self.cs
        write = access & ~bus.rw

        rom: Memory = Memory(shape=8, depth=DOS_SIZE, init=self._firmware)
        ram: Memory = Memory(shape=8, depth=_BLOCKS * 256, init=[])
        sectors: Memory = Memory(shape=8, depth=RAM_DISK_SIZE, init=self._sectors)
        m.submodules.rom, m.submodules.ram, m.submodules.sectors = rom, ram, sectors
        rom_read = rom.read_port()
        ram_read, ram_write = ram.read_port(), ram.write_port()
        data_read, data_write = sectors.read_port(), sectors.write_port()

        selected = Signal()
        latched = Signal()
        block = Signal(range(_BLOCKS))
        sector = Signal(10)
        position = Signal(7)

        addressed = Signal()
        m.d.comb += [
            addressed.eq((bus.addr[12:] == 0xD) & (self.drive_number != 0)),
            self.mapped.eq(selected | latched),
            rom_read.addr.eq(bus.addr),
            rom_read.en.eq(addressed),
        ]
        ram_addr = Cat(offset, Mux(page == 0xD1, Const(_BLOCKS - 1), block))
        for read_port, write_port, addr in (
            (ram_read, ram_write, ram_addr),
            (data_read, data_write, Cat(position, sector)),
        ):
            m.d.comb += [
                read_port.addr.eq(addr),
                read_port.en.eq(self.mapped),
                write_port.addr.eq(addr),
                write_port.data.eq(bus.w_data),
            ]

        def answer(value: Signal) -> None:
            m.d.comb += [self.drive.eq(1), bus.r_data.eq(value)]

        with m.If(addressed):
            with m.If((page == 0xD1) & (offset == Register.PDVS)):
                with m.If(write):
                    m.d.sync += selected.eq(bus.w_data[SELECT_BIT])
            with m.Elif((page == 0xD1) & (offset == Register.MAP)):
                with m.If(write):
                    m.d.sync += latched.eq(bus.w_data[0])
            with m.Elif((page == 0xD1) & (offset >= _RESIDENT) | self.mapped & (page >= 0xD7)):
                answer(rom_read.data)
            with m.Elif(self.mapped & ((page == 0xD6) | (page == 0xD1) & (offset < Register.MAP))):
                answer(ram_read.data)
                m.d.comb += ram_write.en.eq(write)
            with m.Elif(self.mapped & (page == 0xD1)), m.Switch(offset):
                with m.Case(Register.BLOCK), m.If(write):
                    m.d.sync += block.eq(bus.w_data)
                with m.Case(Register.SECTOR_LOW), m.If(write):
                    m.d.sync += [sector[:8].eq(bus.w_data), position.eq(0)]
                with m.Case(Register.SECTOR_HIGH), m.If(write):
                    m.d.sync += sector[8:].eq(bus.w_data)
                with m.Case(Register.DATA):
                    answer(data_read.data)
                    m.d.comb += data_write.en.eq(write)
                    with m.If(access):
                        m.d.sync += position.eq(position + 1)
                with m.Case(Register.DRIVE):
                    answer(self.drive_number)

        with m.If(~self.res_n):
            m.d.sync += [selected.eq(0), latched.eq(0)]
        return m
