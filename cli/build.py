"""`colorclock build`"""

from pathlib import Path
from typing import Any

import click

from colorclock.sim.fpga import catalog, design
from colorclock.sim.fpga.build import LARGEST_SEED, Build
from colorclock.sim.loading import programs
from colorclock.sim.testbench.boot import options_from

from . import options

board_option = click.option(
    "--board",
    type=options.Parsed("BOARD", catalog.find),
    required=True,
    help="See 'list', or give a board file's path.",
)
build_options = options.group(
    click.option(
        "--video",
        type=options.choice(*design.VIDEO),
        default="tv",
        help="640x480 is for a monitor that refuses a television's modes. [default: tv]",
    ),
    click.option("--hdmi-sound", is_flag=True, help="Send the sound over HDMI too."),
    click.option(
        "--seed", type=click.IntRange(1, LARGEST_SEED), metavar="N", help="For place-and-route."
    ),
    click.option("--out", type=options.PATH, metavar="DIR", help="[default: build/PROGRAM-BOARD]"),
    options.hardware,
)


def prepare(
    program: str,
    board: catalog.BoardInfo,
    video: str,
    hdmi_sound: bool,
    seed: int | None,
    out: Path | None,
    **given: Any,
) -> Build:
    loaded = design.load(programs.find(program), options_from(given), board, video)
    out = out or Path("build", f"{loaded.program.name}-{board.name}")
    return Build(loaded, board, out, hdmi_sound=hdmi_sound, seed=seed)


@click.command("build")
@click.argument("program")
@board_option
@build_options
def command(**given: Any) -> None:
    """Build a bitstream that boots a program on an FPGA board."""
    build = prepare(**given)
    report = build.run()
    print(f"The bitstream is {build.bitstream}\n\n{report.table()}")
