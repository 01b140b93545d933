"""The FPGAs that a board can have, and their sizes as the vendors publish them."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Family:
    """
    Attributes:
        suffix, constraints: Of a bitstream, and of the files that give its pins and clocks.
        resources: nextpnr's name for each resource that is reported.
        block_cells: How Yosys's names for a block RAM begin.
        block_bytes: The bytes of a ROM that a block holds.
    """

    suffix: str
    constraints: tuple[str, ...]
    resources: Mapping[str, str]
    block_cells: tuple[str, ...]
    block_bytes: int


ECP5 = Family(
    ".bit",
    (".lpf",),
    {"LUT4": "TRELLIS_COMB", "FF": "TRELLIS_FF", "BRAM": "DP16KD", "PLL": "EHXPLLL"},
    ("DP16KD", "PDPW16KD"),
    2048,
)
ICE40 = Family(
    ".bin",
    (".pcf",),
    {"LC": "ICESTORM_LC", "BRAM": "ICESTORM_RAM", "SPRAM": "ICESTORM_SPRAM", "PLL": "ICESTORM_PLL"},
    ("SB_RAM40_4K",),
    512,
)
GOWIN = Family(
    ".fs",
    (".cst", ".sdc"),
    {"LUT4": "LUT4", "FF": "DFF", "BRAM": "BSRAM", "PLL": "rPLL"},
    ("SP", "SDP", "DPB", "DPX9", "pROM"),
    2048,
)


@dataclass(frozen=True)
class Part:
    """
    Attributes:
        luts, blocks: Its look-up tables and block RAMs. nextpnr takes the LFE5U-12F for the 25F,
            whose die it shares, but only this much of it is guaranteed.
        idcode: What it answers by JTAG. The iCE40 has none.
    """

    name: str
    family: Family
    luts: int
    blocks: int
    idcode: int | None


PARTS = {
    part.name: part
    for part in (
        Part("LFE5U-12F", ECP5, 12_096, 32, 0x21111043),
        Part("LFE5U-25F", ECP5, 24_288, 56, 0x41111043),
        Part("LFE5U-45F", ECP5, 43_848, 108, 0x41112043),
        Part("LFE5U-85F", ECP5, 83_640, 208, 0x41113043),
        Part("LFE5UM-25F", ECP5, 24_288, 56, 0x01111043),
        Part("LFE5UM-45F", ECP5, 43_848, 108, 0x01112043),
        Part("LFE5UM-85F", ECP5, 83_640, 208, 0x01113043),
        Part("LFE5UM5G-25F", ECP5, 24_288, 56, 0x81111043),
        Part("LFE5UM5G-45F", ECP5, 43_848, 108, 0x81112043),
        Part("LFE5UM5G-85F", ECP5, 83_640, 208, 0x81113043),
        Part("iCE40UP5K", ICE40, 5280, 30, None),
        Part("GW1N-9C", GOWIN, 8640, 26, 0x1100481B),
        Part("GW2A-18C", GOWIN, 20_736, 46, 0x0000081B),
    )
}
