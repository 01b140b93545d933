"""The boards, and their parts' sizes as the vendors publish them."""

from collections.abc import Mapping
from dataclasses import dataclass

from colorclock.sim.errors import InputError


@dataclass(frozen=True)
class Family:
    """
    Attributes:
        suffix: Of a bitstream.
        resources: nextpnr's name for each resource that is reported.
        block_cells: How Yosys's names for a block RAM begin.
        block_bytes: The bytes of a ROM that a block holds.
    """

    suffix: str
    resources: Mapping[str, str]
    block_cells: tuple[str, ...]
    block_bytes: int


ECP5 = Family(
    ".bit",
    {"LUT4": "TRELLIS_COMB", "FF": "TRELLIS_FF", "BRAM": "DP16KD", "PLL": "EHXPLLL"},
    ("DP16KD", "PDPW16KD"),
    2048,
)
ICE40 = Family(
    ".bin",
    {"LC": "ICESTORM_LC", "BRAM": "ICESTORM_RAM", "SPRAM": "ICESTORM_SPRAM", "PLL": "ICESTORM_PLL"},
    ("SB_RAM40_4K",),
    512,
)
GOWIN = Family(
    ".fs",
    {"LUT4": "LUT4", "FF": "DFF", "BRAM": "BSRAM", "PLL": "rPLL"},
    ("SP", "SDP", "DPB", "DPX9", "pROM"),
    2048,
)


@dataclass(frozen=True)
class BoardInfo:
    """
    Attributes:
        gateware: Its module in `colorclock.hdl.boards`, and its class.
        luts, blocks: The part's look-up tables and block RAMs. nextpnr takes the LFE5U-12F for the
            25F, whose die it shares, but only this much of it is guaranteed.
        loader: openFPGALoader's name for it.
        loads_sram: openFPGALoader can program it without writing its flash.
    """

    name: str
    title: str
    machines: tuple[str, ...]
    gateware: str
    family: Family
    luts: int
    blocks: int
    loader: str
    loads_sram: bool = True


def _ulx3s(size: int, luts: int, blocks: int) -> BoardInfo:
    return BoardInfo(
        f"ulx3s-{size}f",
        f"Radiona ULX3S, ECP5 LFE5U-{size}F",
        ("2600", "800xl"),
        f"ulx3s.Ulx3s{size}F",
        ECP5,
        luts,
        blocks,
        "ulx3s",
    )


BOARDS = {
    board.name: board
    for board in (
        _ulx3s(12, 12_096, 32),
        _ulx3s(25, 24_288, 56),
        _ulx3s(45, 43_848, 108),
        _ulx3s(85, 83_640, 208),
        BoardInfo(
            "icebreaker",
            "1BitSquared iCEBreaker, iCE40UP5K",
            ("2600",),
            "icebreaker.IceBreaker",
            ICE40,
            5280,
            30,
            "ice40_generic",
            loads_sram=False,
        ),
        BoardInfo(
            "tang-nano-9k",
            "Sipeed Tang Nano 9K, GW1NR-9C",
            ("2600",),
            "tang_nano_9k.TangNano9K",
            GOWIN,
            8640,
            26,
            "tangnano9k",
        ),
    )
}


def find(name: str) -> BoardInfo:
    if name.lower() not in BOARDS:
        raise InputError(f"there is no board {name[:40]!r}; use {', '.join(BOARDS)}")
    return BOARDS[name.lower()]
