"""`colorclock verilog`"""

from pathlib import Path
from typing import Any

import click

from colorclock.sim.errors import InputError
from colorclock.sim.files import write_atomically
from colorclock.sim.fpga import export
from colorclock.sim.machines.registry import MACHINES
from colorclock.sim.testbench.boot import options_from

from . import options


@click.command("verilog", epilog=f"PART is one of {', '.join([*export.CHIPS, *MACHINES])}.")
@click.argument("part")
@click.option("--out", type=options.PATH, metavar="FILE", required=True, help="The file to write.")
@click.option("--program", metavar="PROGRAM", help="For a machine's ROMs. [default: threes, basic]")
@options.hardware
def command(part: str, out: Path, program: str | None, **given: Any) -> None:
    """Export a chip or a machine as Verilog."""
    for source in program, given["os"], given["basic"]:
        if source and out.exists() and Path(source).exists() and out.samefile(source):
            raise InputError(f"{out} is one of the machine's ROMs; choose another --out")
    text = export.convert(export.component(part, program, options_from(given)))
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(out, text.encode())
    except (OSError, ValueError) as error:
        cause = "it is a folder" if out.is_dir() else getattr(error, "strerror", error)
        raise InputError(f"cannot write {out}: {cause}; choose another --out") from None
    print(f"{text.count(chr(10)):,} lines in {out}")
