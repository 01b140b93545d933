"""`colorclock list`"""

import click

from colorclock.sim import engines
from colorclock.sim.fpga.catalog import BOARDS
from colorclock.sim.loading.catalog import PROGRAMS


@click.command("list")
def command() -> None:
    """List the bundled programs, the boards and the engines."""
    print("Programs")
    for name, program in PROGRAMS.items():
        print(f"  {name:19}{program.machine.upper():7}{program.title}")

    print("\nBoards")
    for name, board in BOARDS.items():
        print(f"  {name:19}{' '.join(board.machines).upper():12}{board.gateware.title}")

    print("\nEngines")
    found = engines.available()
    for name in engines.ENGINES:
        print(f"  {name:19}{'found' if name in found else 'its tools are not installed'}")
