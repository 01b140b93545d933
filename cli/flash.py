"""`colorclock flash`"""

from typing import Any

import click

from colorclock.sim.errors import InputError
from colorclock.sim.fpga.flash import TARGETS, Programmer

from . import options
from .build import board_option, build_options, prepare


def _address(text: str) -> int:
    try:
        return int(text, 0)
    except ValueError:
        raise InputError(f"{text[:40]!r} is not an address; give one like 0x200000") from None


@click.command("flash")
@click.argument("program")
@board_option
@click.option(
    "--to",
    type=options.choice(*TARGETS),
    help="Only flash lasts when the power is off. [default: sram]",
)
@click.option(
    "--offset",
    type=options.Parsed("ADDRESS", _address),
    help="Where in the flash. [default: 0, or after a bootloader]",
)
@build_options
def command(to: str | None, offset: int | None, **given: Any) -> None:
    """Program an FPGA board, building the bitstream first if need be."""
    build = prepare(**given)
    programmer = Programmer(given["board"], to, offset)
    print(build.run().table(), end="\n\n", flush=True)
    programmer.send(build.bitstream)
    place = "SRAM" if programmer.target == "sram" else f"flash, at {programmer.offset:#x}"
    print(f"{build.bitstream} is in the board's {place}")
