"""`colorclock run`"""

import re
import sys
from pathlib import Path
from typing import Any

import click

from colorclock.sim.debug import triggers, viewer
from colorclock.sim.debug.findings import Findings
from colorclock.sim.errors import InputError
from colorclock.sim.games import testbench_for
from colorclock.sim.harness.when import MAX_CYCLES, MAX_FRAMES, parse_span
from colorclock.sim.output.plan import Plan, Trigger
from colorclock.sim.output.run import Run
from colorclock.sim.testbench.bench import CheckFailed

from . import INTERRUPTED, options, progress

_CYCLES = click.IntRange(0, MAX_CYCLES)
_FRAMES = options.Parsed("N-N", parse_span)
_OF_A_FRAME = re.compile(r"[a-z]+_(\d+)\.(?:png|npy|txt)")


@click.command("run")
@click.argument("program")
@click.option("--frames", type=click.IntRange(1, MAX_FRAMES), metavar="N", help="How long to run.")
@click.option(
    "--dump",
    "dumps",
    type=options.SPANS,
    multiple=True,
    help="The frames to write. [default: the last]",
)
@click.option("--out", type=options.PATH, metavar="DIR", help="[default: vcd/PROGRAM]")
@options.inputs
@click.option(
    "--vcd",
    type=options.Parsed("WHEN[-WHEN]", parse_span),
    help="The window to trace. [default: the last frame]",
)
@click.option("--no-vcd", is_flag=True, help="Write no trace.")
@click.option("--signals", metavar="GLOB,...", multiple=True, help="Trace only these, as in tia.*")
@click.option("--trigger", metavar="EVENT", help=f"Trace around {triggers.FORMS}.")
@click.option("--nth", type=click.IntRange(1, MAX_CYCLES), metavar="N", help="Time that it fires.")
@click.option("--before", type=_CYCLES, metavar="CYCLES", help="Of a trigger. [default: 200]")
@click.option("--after", type=_CYCLES, metavar="CYCLES", help="Of a trigger. [default: 100]")
@click.option("--fst", is_flag=True, help="Write the trace as FST.")
@options.view
@click.option("--beam-map", is_flag=True, help="Draw each dumped frame's writes and stalls.")
@click.option("--log", is_flag=True, help="List each dumped frame's instructions.")
@click.option("--report", is_flag=True, help="Write each dumped frame as a page to explore.")
@click.option("--profile", is_flag=True, help="Count the cycles by routine, and the spare ones.")
@click.option("--apng", type=_FRAMES, help="Film these frames as animation.png.")
@click.option("--gif", type=_FRAMES, help="Film these frames as animation.gif.")
@options.simulation
def command(program: str, out: Path | None, view: bool, **given: Any) -> int:
    """Run a program, and write its frames, sound and trace.

    PROGRAM is a file, or a name from `colorclock list`. WHEN is a frame (60) or a CPU cycle
    (1194720c). A bundled game with no length, dump or input plays its own testbench.
    """
    if view and given["no_vcd"]:
        raise InputError("--view and --no-vcd contradict each other; give one")
    plan = _take_plan(given)
    target, out = options.boot(program, given, out, plan.script)
    run = Run(target, plan, out)
    findings, status = Findings(target), 0
    try:
        with progress.following(target.harness, run.expected_frames):
            run.execute(print, testbench_for(target.program))
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        status = INTERRUPTED
    except CheckFailed as failure:
        print(f"FAILED: {failure}", file=sys.stderr)
        status = 1
    frames, name = target.harness.frames, target.spec.name
    print(f"{frames} frames on the {name}; {_summary(run)} in {run.folder.path}")
    for remark in *findings.report(), *target.harness.driver.advice():
        print(remark)
    if view and run.tracer and run.tracer.file in run.folder.written:
        viewer.show(run.tracer.path)
    return status


def _take_plan(given: dict[str, Any]) -> Plan:
    """Remove from the options all but those that set the machine up."""
    take = given.pop
    no_vcd = take("no_vcd")
    for option in "vcd", "fst":
        if no_vcd and given[option]:
            raise InputError(f"--{option} and --no-vcd contradict each other; give one")
    event, before, after, nth = take("trigger"), take("before"), take("after"), take("nth")
    if event is None and (before, after, nth) != (None, None, None):
        raise InputError("--before, --after and --nth count from a trigger; give --trigger too")
    cycles = 200 if before is None else before, 100 if after is None else after
    animations = {"animation.png": take("apng"), "animation.gif": take("gif")}
    return Plan(
        frames=take("frames"),
        dumps=tuple(span for group in take("dumps") for span in group),
        script=options.take_script(given),
        vcd=take("vcd") or not no_vcd,
        signals=options.patterns(take("signals")),
        trigger=None if event is None else Trigger(event, *cycles, nth or 1),
        fst=take("fst"),
        beam_maps=take("beam_map"),
        logs=take("log"),
        reports=take("report"),
        profile=take("profile"),
        animations={name: span for name, span in animations.items() if span},
    )


def _summary(run: Run) -> str:
    names = run.folder.written
    matches = [_OF_A_FRAME.fullmatch(name) for name in names]
    dumped = {match[1] for match in matches if match}
    others = [name for name, match in zip(names, matches, strict=True) if not match]
    return ", ".join([f"{len(dumped)} dumped", *others])
