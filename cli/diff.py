"""`colorclock diff`"""

import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from colorclock.sim.debug.diff import runs, traces
from colorclock.sim.debug.diff.comparison import Comparison
from colorclock.sim.debug.diff.waveform import SUFFIXES
from colorclock.sim.debug.explain import explain, window_around
from colorclock.sim.errors import InputError
from colorclock.sim.harness import power_on
from colorclock.sim.harness.script import Script
from colorclock.sim.harness.when import MAX_FRAMES, Span
from colorclock.sim.machines.target import Target
from colorclock.sim.output.folder import Folder
from colorclock.sim.output.plan import Plan
from colorclock.sim.output.run import DEFAULT_FRAMES, FRAMES_AFTER_INPUT
from colorclock.sim.output.tracer import Tracer

from . import options, progress

PICTURE = "diff.png"
_OUT = Path("vcd", "diff")


@click.command("diff")
@click.argument("a")
@click.argument("b")
@click.option("--frames", type=click.IntRange(1, MAX_FRAMES), metavar="N", help="How long to run.")
@click.option(
    "--dump", "dumps", type=options.SPANS, multiple=True, help="Compare only these frames."
)
@click.option("--out", type=options.PATH, metavar="DIR", default=_OUT, show_default=True)
@options.inputs
@click.option("--no-vcd", is_flag=True, help="Write no traces of the first pixel that differs.")
@click.option("--signals", metavar="GLOB,...", multiple=True, help="Only these, as in tia.*")
@options.simulation
@click.option("--symbols-b", type=options.PATH, metavar="FILE", multiple=True, help="B's own.")
def command(a: str, b: str, out: Path, signals: tuple[str, ...], **given: Any) -> int:
    """Find where two programs, or two traces, first differ.

    Programs run side by side, with the same options. A .vcd or .fst file is a trace. The exit
    status is 0 if they are the same, and 1 if not.
    """
    are_traces = [Path(name).suffix.lower() in SUFFIXES for name in (a, b)]
    if all(are_traces):
        comparison = _of_traces(Path(a), Path(b), out, options.patterns(signals), given)
    elif any(are_traces):
        raise InputError(f"only one of {a} and {b} is a trace; give two programs or two traces")
    else:
        comparison = _of_programs(a, b, out, options.patterns(signals), given)
    return 0 if comparison.same else 1


def _of_traces(
    a: Path, b: Path, out: Path, patterns: Sequence[str] | None, given: dict[str, Any]
) -> Comparison:
    for option in click.get_current_context().command.params:
        if given.get(option.name or ""):
            raise InputError(
                f"{option.opts[0]} is for programs, and these are traces; leave it out"
            )
    comparison = traces.compare(a, b, patterns)
    print(comparison)
    if comparison.draw:
        with (folder := Folder(out, [a, b])).open():
            _draw(comparison, folder)
    return comparison


def _of_programs(
    a: str, b: str, out: Path, patterns: Sequence[str] | None, given: dict[str, Any]
) -> Comparison:
    dumps = tuple(span for group in given.pop("dumps") for span in group)
    plan = Plan(given.pop("frames"), dumps, options.take_script(given), vcd=not given.pop("no_vcd"))
    symbols_b = given.pop("symbols_b") or given["symbols"]
    first, _ = options.boot(a, given, out, plan.script)
    for_b = {"symbols": symbols_b, "power_on": power_on.spelt(first.options.seed)}
    second, _ = options.boot(b, given | for_b, out, plan.script, quietly=True)
    sides = {"A": first, "B": second}
    for target in sides.values():
        target.harness.stimulate(plan.script.schedule(target.spec.controls))
    frames = plan.last_frame or _length(first, dumps, plan.script)

    with (folder := Folder(out, [*first.input_files, *second.input_files])).open():
        folder.require([PICTURE])
        tracers = {
            side: Tracer(target, folder, patterns, f"{side.lower()}.vcd")
            for side, target in sides.items()
            if plan.vcd
        }
        with progress.following(first.harness, frames):
            comparison = runs.compare(first, second, frames, dumps)
        print(comparison)
        if pixel := comparison.pixel:
            for side, target in sides.items():
                report = textwrap.indent(str(explain(target, *pixel)), "    ")
                print(f"\n{side} is {target.program.origin}:\n{report}")
            for side, tracer in tracers.items():
                tracer.retrace(window_around(sides[side].harness, *pixel))
        _draw(comparison, folder)
    return comparison


def _length(target: Target, dumps: Sequence[Span], script: Script) -> int:
    """As for `run`, but with a cycle taken to be in a frame of the standard length."""
    harness = target.harness
    if dumps:
        return max(harness.frame_near(span.last) for span in dumps)
    last_input = max((harness.frame_near(step.when) for step in script.steps), default=0)
    typing = script.schedule(target.spec.controls).actions
    strokes = sum(len(action) for _, action in typing if not isinstance(action, frozenset))
    return max(DEFAULT_FRAMES, last_input + strokes + FRAMES_AFTER_INPUT)


def _draw(comparison: Comparison, folder: Folder) -> None:
    if comparison.draw:
        folder.write(PICTURE, comparison.draw())
        names = [name for name in folder.written if name.endswith((".png", ".vcd"))]
        print(f"\n{', '.join(sorted(names))} in {folder.path}")
