"""`colorclock explain`"""

import re
from pathlib import Path
from typing import Any

import click

from colorclock.sim.debug import viewer
from colorclock.sim.debug.explain import explain, objects_named, window_around
from colorclock.sim.errors import InputError
from colorclock.sim.harness.when import MAX_FRAMES
from colorclock.sim.output.folder import Folder
from colorclock.sim.output.tracer import Tracer

from . import options, progress


def _pixel(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"\s*(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})\s*", text)):
        raise InputError(f"{text[:40]!r} is no pixel; write its column and row, like 80,100")
    return int(match[1]), int(match[2])


@click.command("explain")
@click.argument("program")
@click.option("--frame", type=click.IntRange(1, MAX_FRAMES), metavar="N", required=True)
@click.option(
    "--pixel",
    type=options.Parsed("X,Y", _pixel),
    required=True,
    help="A column and a row of frame_N.npy.",
)
@click.option("--why-not", metavar="OBJECT|all", help="Say why it is not there, as in player0.")
@click.option("--out", type=options.PATH, metavar="DIR", help="[default: vcd/PROGRAM]")
@options.view
@options.inputs
@options.simulation
def command(
    program: str,
    frame: int,
    pixel: tuple[int, int],
    why_not: str | None,
    out: Path | None,
    view: bool,
    **given: Any,
) -> None:
    """Say why a pixel has its colour, and trace the moment at which it was drawn."""
    script = options.take_script(given)
    target, out = options.boot(program, given, out, script)
    spec, harness = target.spec, target.harness
    harness.stimulate(script.schedule(spec.controls))
    objects_named(spec, why_not)
    columns, rows = spec.largest_frame
    if not (0 <= pixel[0] < columns and 0 <= pixel[1] < rows):
        raise InputError(
            f"pixel {pixel[0]},{pixel[1]} is outside the frame; the {spec.name}'s has "
            f"{columns} columns and at most {rows} rows, counted from 0"
        )
    folder = Folder(out, target.input_files)
    with folder.open():
        tracer = Tracer(target, folder, file="explain.vcd")
        with progress.following(harness, frame):
            harness.run(frames=frame)
        print(explain(target, *pixel, why_not))
        tracer.retrace(window_around(harness, *pixel))
    print(f"\nThe trace is {tracer.path}, with a marker on the pixel in its layouts.")
    if why_not is None:
        print("--why-not all says why the other objects are not there.")
    if view:
        viewer.show(tracer.path)
