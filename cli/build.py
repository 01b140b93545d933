"""`colorclock build`"""

from pathlib import Path
from typing import Any

import click

from colorclock.sim.fpga import catalog, design
from colorclock.sim.fpga.build import Build
from colorclock.sim.loading import programs

from . import options

board_option = click.option(
    "--board", type=options.Parsed("BOARD", catalog.find), required=True, help="See 'list'."
)
out_option = click.option(
    "--out", type=options.PATH, metavar="DIR", help="[default: build/PROGRAM-BOARD]"
)


def prepare(
    program: str, board: catalog.BoardInfo, out: Path | None, given: dict[str, Any]
) -> Build:
    loaded = design.load(programs.find(program), options.setup(given))
    return Build(loaded, board, out or Path("build", f"{loaded.program.name}-{board.name}"))


@click.command("build")
@click.argument("program")
@board_option
@out_option
@options.hardware
def command(program: str, board: catalog.BoardInfo, out: Path | None, **given: Any) -> None:
    """Build a bitstream that boots a program on an FPGA board."""
    build = prepare(program, board, out, given)
    report = build.run()
    print(f"The bitstream is {build.bitstream}\n\n{report.table()}")
