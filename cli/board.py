"""`colorclock board`"""

import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from colorclock.sim.errors import InputError
from colorclock.sim.fpga import design
from colorclock.sim.fpga.catalog import BoardInfo
from colorclock.sim.fpga.link import capture, check, disks, loading, simulation, triggers, waveform
from colorclock.sim.fpga.link.connection import Connection, connect
from colorclock.sim.harness.interruption import endings_as_ctrl_c
from colorclock.sim.loading import programs
from colorclock.sim.loading.programs import Options
from colorclock.sim.output import folder
from colorclock.sim.testbench.boot import options_from

from . import keyboard, options, progress
from .build import board_option

FAILED = 1

_CYCLES = click.IntRange(0)

port_option = click.option(
    "--port", required=True, metavar="PORT", help="Such as /dev/ttyUSB0 or COM3."
)


@click.group("board")
def command() -> None:
    """Load, check and trace a board through its USB serial port."""


def _setup(board: Connection, given: dict[str, Any]) -> Options:
    return options_from({**given, "tv": given.get("tv") or board.identity.tv})


@command.command("load")
@click.argument("program")
@port_option
@options.hardware
def load_program(program: str, port: str, **given: Any) -> None:
    """Run another program on a board, with no synthesis."""
    found = programs.find(program)
    with connect(port) as board:
        loaded = loading.prepare(board.identity, found, _setup(board, given))
        with board.switched_off():
            loading.load(board, loaded.hardware)
    print(f"{found.name} is running on the {board.identity.board}")


@command.command("check")
@click.argument("program")
@port_option
@click.option(
    "--frames", type=click.IntRange(1, check.MAX_FRAMES), default=120, help="[default: 120]"
)
@options.hardware
def check_frames(program: str, port: str, frames: int, **given: Any) -> int:
    """Restart a board that holds a program, and compare its frames with the simulator's."""
    found = programs.find(program)
    with connect(port) as board:
        loaded = loading.prepare(board.identity, found, _setup(board, given))
        harness = loaded.spec.power_on(loaded.hardware.setup, "native", loaded.tv)
        with progress.following(harness, frames):
            expected = check.simulate(harness, frames)
        difference = check.compare(board, expected, frames)
    if difference:
        print(f"{difference}\nIf the board holds another program, 'board load' this one first")
        return FAILED
    print(f"The {board.identity.board} and the simulator agree on {frames} frames of {found.name}")
    return 0


@command.command("trace")
@click.argument("program", required=False)
@port_option
@click.option(
    "--trigger",
    required=True,
    metavar="EVENT",
    help=f"{triggers.FORMS}.",
)
@click.option("--before", type=_CYCLES, default=200, metavar="CYCLES", help="[default: 200]")
@click.option("--after", type=_CYCLES, default=100, metavar="CYCLES", help="[default: 100]")
@click.option("--restart", is_flag=True, help="Look for the trigger from power-on.")
@click.option(
    "--wait", type=click.IntRange(1, 86_400), default=20, metavar="SECONDS", help="[default: 20]"
)
@click.option(
    "--out", type=options.PATH, default="board.vcd", metavar="FILE", help="[default: board.vcd]"
)
@click.option("--symbols", type=options.PATH, metavar="FILE", multiple=True, help="As for run.")
@options.hardware
def trace_bus(
    program: str | None,
    port: str,
    trigger: str,
    before: int,
    after: int,
    restart: bool,
    wait: int,
    out: Path,
    **given: Any,
) -> int:
    """Capture a board's CPU bus and beam around a trigger.

    PROGRAM is the one that the board holds, for its labels.
    """
    if out.suffix.lower() != ".vcd" or out.is_dir():
        raise InputError(f"{out} is no name for a trace; give a file whose name ends in .vcd")
    folder.check_can_be_made(out.parent)
    found = programs.find(program) if program else None
    with connect(port) as board:
        window = capture.Window(board, before, after)
        target = waveform.names_for(board.identity, found, _setup(board, given))
        cycles = window.capture(triggers.parse(target, trigger), wait, restart=restart)
    if cycles is None:
        print(f"{trigger} did not happen in {wait} s; try --restart or --wait", file=sys.stderr)
        return FAILED
    out.parent.mkdir(parents=True, exist_ok=True)
    waveform.write(out, cycles, target)
    print(f"trigger: {cycles.summary}; the trace is {out}")
    return 0


@command.command("disk")
@click.argument("images", metavar="FILE...", type=options.PATH, nargs=-1, required=True)
@port_option
@click.option("--boot", is_flag=True, help="Restart the machine from the first, as run would.")
@click.option(
    "--out", type=options.PATH, metavar="DIR", help="For changed disks. [default: vcd/NAME]"
)
@click.option("--basic", metavar="atari|turbo|off|FILE", help="With --boot, the BASIC.")
@click.option("--os", type=options.PATH, metavar="FILE", help="With --boot, another OS image.")
def serve_disks(
    images: tuple[Path, ...], port: str, boot: bool, out: Path | None, **given: Any
) -> None:
    """Be the 800XL's disk drives, from D1: on, and its terminal, until Ctrl-C."""
    if not boot and any(given.values()):
        raise InputError("--basic and --os change what the machine boots; give --boot too")
    out = out or Path("vcd", images[0].resolve().stem)
    folder.check_can_be_made(out)
    with connect(port) as board:
        server = disks.Server(board, replace(_setup(board, given), disks=images), out)
        with endings_as_ctrl_c(), server.plugged_in(boot=boot), keyboard.keys() as keys:
            with suppress(KeyboardInterrupt):
                print(f"Serving {', '.join(map(str, images))}; Ctrl-C ends it", flush=True)
                server.serve(keys)


@command.command("simulate")
@click.argument("program")
@board_option
@options.hardware
def simulate_board(program: str, board: BoardInfo, **given: Any) -> None:
    """Run a board's design behind a pseudo-terminal, and print its path, until Ctrl-C."""
    loaded = design.load(programs.find(program), options_from(given), board)
    with suppress(KeyboardInterrupt), endings_as_ctrl_c():
        with simulation.pseudo_terminal() as (port, path):
            simulated = simulation.SimulatedBoard.of(loaded, board)
            print(path, flush=True)
            simulated.serve(port)
