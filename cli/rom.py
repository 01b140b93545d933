"""`colorclock rom`"""

import sys
from pathlib import Path

import click

from colorclock import roms
from colorclock.sim.errors import InputError
from colorclock.sim.files import write_atomically
from colorclock.sim.loading import assembled

from . import options


@click.command("rom")
@click.argument("name")
@click.option("--out", type=options.PATH, metavar="FILE", required=True, help="The file to write.")
def command(name: str, out: Path) -> None:
    """Write a bundled image, for an emulator or a real machine."""
    if name.lower() not in roms.SOURCES:
        raise InputError(f"there is no bundled image {name!r}; use {', '.join(roms.SOURCES)}")
    data = assembled.image(name.lower()).data
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(out, data)
    except (OSError, ValueError) as error:
        cause = "it is a folder" if out.is_dir() else getattr(error, "strerror", error)
        raise InputError(f"cannot write {out}: {cause}; choose another --out") from None
    print(f"{len(data)} bytes in {out}", file=sys.stdout if out.is_file() else sys.stderr)
