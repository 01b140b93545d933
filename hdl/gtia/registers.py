"""GTIA's register map. Altirra Hardware Reference Manual, 6.1 and 14.3.

The 32 addresses repeat through $D000 to $D0FF. A layout lists its fields from bit 0.
"""

from amaranth.lib import data, enum

UNMAPPED = 0x0F  # what an address reads that is not a `ReadRegister`


class Register(enum.IntEnum, shape=5):
    """The addresses that are written."""

    HPOSP0 = 0x00  # the colour clock of a player's left edge
    HPOSP1 = 0x01
    HPOSP2 = 0x02
    HPOSP3 = 0x03
    HPOSM0 = 0x04  # and of a missile's
    HPOSM1 = 0x05
    HPOSM2 = 0x06
    HPOSM3 = 0x07
    SIZEP0 = 0x08  # colour clocks a pixel: 1, 2, 1, 4
    SIZEP1 = 0x09
    SIZEP2 = 0x0A
    SIZEP3 = 0x0B
    SIZEM = 0x0C  # the same, two bits for each missile
    GRAFP0 = 0x0D  # a player's pixels, bit 7 first
    GRAFP1 = 0x0E
    GRAFP2 = 0x0F
    GRAFP3 = 0x10
    GRAFM = 0x11  # two pixels for each missile
    COLPM0 = 0x12  # hue in bits 7 to 4, luminance in bits 3 to 1
    COLPM1 = 0x13
    COLPM2 = 0x14
    COLPM3 = 0x15
    COLPF0 = 0x16
    COLPF1 = 0x17
    COLPF2 = 0x18
    COLPF3 = 0x19
    COLBK = 0x1A
    PRIOR = 0x1B  # `Prior`
    VDELAY = 0x1C  # `Vdelay`
    GRACTL = 0x1D  # `Gractl`
    HITCLR = 0x1E  # strobe: clear the collisions
    CONSOL = 0x1F  # a 1 pulls its switch line low


class ReadRegister(enum.IntEnum, shape=5):
    """The addresses that are read. Bits 7 to 4 are always 0."""

    M0PF = 0x00  # a bit for each playfield colour that the missile has touched
    M1PF = 0x01
    M2PF = 0x02
    M3PF = 0x03
    P0PF = 0x04
    P1PF = 0x05
    P2PF = 0x06
    P3PF = 0x07
    M0PL = 0x08  # a bit for each player that it has touched
    M1PL = 0x09
    M2PL = 0x0A
    M3PL = 0x0B
    P0PL = 0x0C
    P1PL = 0x0D
    P2PL = 0x0E
    P3PL = 0x0F
    TRIG0 = 0x10  # 0 is pressed
    TRIG1 = 0x11
    TRIG2 = 0x12
    TRIG3 = 0x13
    PAL = 0x14  # $01 on a PAL chip, $0F on an NTSC one
    CONSOL = 0x1F  # the switch lines: START, SELECT, OPTION, the speaker


class Mode(enum.Enum, shape=2):
    """How the playfield is read. The last three take four bits for each two colour clocks."""

    NORMAL = 0
    LUMINANCES = 1  # GRAPHICS 9
    REGISTERS = 2  # GRAPHICS 10
    HUES = 3  # GRAPHICS 11


class Prior(data.Struct):
    order: 4  # 3-0: one bit for each of the four documented orders of players and playfield
    fifth_player: 1  # 4: the missiles are playfield 3
    multicolor: 1  # 5: players 0 and 1 mix where they overlap, and so do 2 and 3
    mode: Mode  # 7-6


class Vdelay(data.Struct):
    """A 1 makes that object take its DMA on odd scan lines only."""

    missiles: 4  # 3-0
    players: 4  # 7-4


class Gractl(data.Struct):
    missiles: 1  # 0: take GRAFM from ANTIC's DMA
    players: 1  # 1: and GRAFP0 to GRAFP3
    latch_triggers: 1  # 2: a pressed trigger reads 0 until this bit is cleared
