"""ANTIC's register map. Altirra Hardware Reference Manual, 14.6.

The 16 addresses repeat through $D400 to $D4FF. A layout lists its fields from bit 0.
"""

from amaranth.lib import data, enum

UNMAPPED = 0xFF  # what an address reads that is not marked R


class Register(enum.IntEnum, shape=4):
    DMACTL = 0x0  # W  `Dmactl`
    CHACTL = 0x1  # W  `Chactl`
    DLISTL = 0x2  # W  the display list counter, low byte
    DLISTH = 0x3  # W  and high byte
    HSCROL = 0x4  # W  colour clocks to the right, 0 to 15
    VSCROL = 0x5  # W  scan lines up, 0 to 15
    PMBASE = 0x7  # W  the page of the players' and missiles' graphics
    CHBASE = 0x9  # W  the page of the character set
    WSYNC = 0xA  # W  strobe: stall the CPU until cycle 105
    VCOUNT = 0xB  # R  the scan line, halved
    PENH = 0xC  # R  the colour clock at the last light pen pulse
    PENV = 0xD  # R  VCOUNT at that pulse
    NMIEN = 0xE  # W  `Nmi`: the causes that may interrupt. The reset key always may
    NMIST = 0xF  # R  `Nmi`: the cause of the last interrupt
    NMIRES = 0xF  # W  strobe: clear NMIST


class Width(enum.Enum, shape=2):
    OFF = 0
    NARROW = 1  # 128 colour clocks
    NORMAL = 2  # 160
    WIDE = 3  # 192


class Dmactl(data.Struct):
    width: Width  # 1-0
    missiles: 1  # 2
    players: 1  # 3: fetches the missiles too, because GTIA counts from that cycle
    one_line: 1  # 4: players have a byte for each scan line, not for each two
    display_list: 1  # 5


class Chactl(data.Struct):
    blank: 1  # 0: in modes 2 and 3, hide the characters that have bit 7 set
    invert: 1  # 1: then invert them
    reflect: 1  # 2: turn every character upside down


class Causes(data.Struct):
    reset: 1  # 5: the reset key of the 400 and 800
    vbi: 1  # 6: the vertical blank
    dli: 1  # 7: a display list instruction with bit 7 set


class Nmi(data.Struct):
    unused: 5  # 4-0: they read 1
    causes: Causes  # 7-5
