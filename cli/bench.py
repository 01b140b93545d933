"""`colorclock bench`: time the engines."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryFile

import click

from colorclock.sim.benchmark import report
from colorclock.sim.benchmark.measure import measure
from colorclock.sim.benchmark.workloads import WORKLOADS
from colorclock.sim.engines import ENGINES, available, require
from colorclock.sim.files import write_atomically


@click.command("bench")
@click.option(
    "--engine",
    "engines",
    type=click.Choice(ENGINES),
    multiple=True,
    help="Only this engine; may be repeated. By default, all that are installed.",
)
@click.option(
    "--program",
    "workloads",
    type=click.Choice(list(WORKLOADS)),
    multiple=True,
    help="Only this program; may be repeated.",
)
@click.option(
    "--frames",
    type=click.IntRange(1, 100_000),
    default=120,
    show_default=True,
    help="The length of each timed run.",
)
@click.option(
    "--rounds",
    type=click.IntRange(1, 1000),
    default=5,
    show_default=True,
    help="Each figure is the median of this many runs.",
)
@click.option(
    "--json",
    "path",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    default="vcd/bench.json",
    show_default=True,
    help="Where the results go.",
)
def command(
    engines: Sequence[str], workloads: Sequence[str], frames: int, rounds: int, path: Path
) -> int:
    """Time the engines on both machines, by CPU time.

    It takes a few minutes. The exit status is 1 if the engines' frames differ.
    """
    engines = list(dict.fromkeys(engines or available()))
    for engine in "native", *engines:
        require(engine)
    path.parent.mkdir(parents=True, exist_ok=True)
    TemporaryFile(dir=path.parent).close()  # Fails now, rather than when the work is done.

    host = report.describe_host(engines)
    workloads = list(dict.fromkeys(workloads or WORKLOADS))
    results = list(measure(workloads, engines, frames, rounds, lambda s: click.echo(s, err=True)))

    click.echo(f"{report.as_table(results)}\n")
    for line in *report.comparisons(results), "; ".join(host.values()) + ".":
        click.echo(line)
    wrong = [f"{each.engine} on {each.workload}" for each in results if not each.agrees]
    click.echo(f"FAIL: frames differ for {', '.join(wrong)}." if wrong else "All frames agree.")
    write_atomically(path, report.as_json(results, host).encode())
    click.echo(f"Wrote {click.format_filename(path)}.")
    return 1 if wrong else 0
