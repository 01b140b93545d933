"""The XL's address decoder. Altirra Hardware Reference Manual, 2.3 and 2.6.

    $4000-$7FFF   a bank of extended RAM, if its window is open
    $5000-$57FF   the self test, if PORTB bit 7 is 0 and the OS is on
    $8000-$9FFF   the cartridge, if it raises RD4
    $A000-$BFFF   the cartridge, if it raises RD5; else BASIC, if PORTB bit 1 is 0
    $C000-$CFFF   the OS, if PORTB bit 0 is 1
    $D000-$D7FF   a page each: GTIA, nothing, POKEY, PIA, ANTIC, cartridge control, two of nothing
    $D800-$FFFF   the OS, if PORTB bit 0 is 1

RAM answers wherever else there is some. The self test is the part of the OS ROM that lies under the
chips, so the ROM's own address lines are the same for both. Writes to a ROM reach nothing.
"""

from amaranth import Module
from amaranth.lib import enum, wiring
from amaranth.lib.wiring import In, Out

from .banking import Portb


class Device(enum.Enum, shape=4):
    NONE = 0
    RAM = 1
    OS = 2
    BASIC = 3
    CARTRIDGE = 4
    CARTRIDGE_CONTROL = 5
    GTIA = 6
    POKEY = 7
    PIA = 8
    ANTIC = 9
    PARALLEL_BUS = 10
    EXTENDED_RAM = 11


_PAGES = {
    0xD0: Device.GTIA,
    0xD2: Device.POKEY,
    0xD3: Device.PIA,
    0xD4: Device.ANTIC,
    0xD5: Device.CARTRIDGE_CONTROL,
}


class Mmu(wiring.Component):
    """Decodes in the first clock of each cycle, while the memories are read.

    Members:
        ref_n: Low in ANTIC's refresh cycles, which select nothing.
        rd4, rd5: The cartridge's claims to $8000 and $A000.
        mpd: A parallel-bus device's claim to the OS's $D800-$DFFF.
        extsel: Its claim to those addresses, even from the RAM.
        window: The bus master of this cycle has the extended memory's window open.
        ram_blocks: How many blocks of 16K there are, from $0000.
        device: What the address selects, while `phi2` is high; NONE otherwise.
    """

    phi2: In(1)
    addr: In(16)
    ref_n: In(1, init=1)
    portb: In(Portb)
    rd4: In(1)
    rd5: In(1)
    mpd: In(1)
    extsel: In(1)
    window: In(1)
    ram_blocks: In(3, init=4)
    device: Out(Device)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        portb, page = self.portb, self.addr[8:]

        def select(device: Device) -> None:
            m.d.sync += self.device.eq(device)

        select(Device.NONE)
        with m.If(~self.phi2 & self.ref_n):
            with m.If(self.addr[14:] < self.ram_blocks):
                select(Device.RAM)
            with m.If(self.window & (self.addr[14:] == 1)):
                select(Device.EXTENDED_RAM)

            with m.Switch(page):
                with m.Case("0101 0---"):
                    with m.If(portb.os & ~portb.self_test_n):
                        select(Device.OS)
                with m.Case("100- ----"):
                    with m.If(self.rd4):
                        select(Device.CARTRIDGE)
                with m.Case("101- ----"):
                    with m.If(self.rd5):
                        select(Device.CARTRIDGE)
                    with m.Elif(~portb.basic_n):
                        select(Device.BASIC)
                with m.Case("1101 0---"), m.Switch(page):
                    for number, device in _PAGES.items():
                        with m.Case(number):
                            select(device)
                    with m.Default():
                        select(Device.PARALLEL_BUS)
                with m.Case("11-- ----"):
                    with m.If(portb.os):
                        select(Device.OS)
                    with m.If((self.mpd & portb.os | self.extsel) & page.matches("1101 1---")):
                        select(Device.PARALLEL_BUS)
        return m
