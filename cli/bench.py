"""`colorclock bench`: time the engines."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryFile

import click

from colorclock.sim.benchmark import report, stella
from colorclock.sim.benchmark.measure import CLOCKS_PER_FRAME, measure
from colorclock.sim.benchmark.simulator import speed
from colorclock.sim.benchmark.simulator.report import speed_table, suite_table
from colorclock.sim.benchmark.simulator.suites import compare
from colorclock.sim.benchmark.workloads import WORKLOADS, spec_of
from colorclock.sim.engines import ENGINES, available, require
from colorclock.sim.files import write_atomically

_SYNTHESISER = "synthesiser"
_PROGRAMS = [*WORKLOADS, _SYNTHESISER]


class _ChoiceOrFile(click.Choice):
    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return value if Path(value).is_file() else str(super().convert(value, param, ctx))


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
    type=_ChoiceOrFile(_PROGRAMS),
    metavar="|".join([*_PROGRAMS, "FILE"]),
    multiple=True,
    help="Only this program; may be repeated. The synthesiser is a design for the Simulator.",
)
@click.option(
    "--suite",
    "suites",
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
    help="Instead, run these pytest tests on Amaranth's simulator and on ours; may be repeated.",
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
    engines: Sequence[str],
    workloads: Sequence[str],
    suites: Sequence[Path],
    frames: int,
    rounds: int,
    path: Path,
) -> int:
    """Time the engines on both machines, and the Simulator beside Amaranth's, by CPU time.

    It takes several minutes. The exit status is 1 if the engines' results differ.
    """
    engines = list(dict.fromkeys(engines or available()))
    for engine in "native", *engines:
        require(engine)
    path.parent.mkdir(parents=True, exist_ok=True)
    TemporaryFile(dir=path.parent).close()  # Fails now, rather than when the work is done.

    host = report.describe_host(engines)
    chosen = list(dict.fromkeys(workloads or ([] if suites else _PROGRAMS)))
    programs = [each for each in chosen if each != _SYNTHESISER]
    specs = {each: spec_of(each) for each in programs}
    results = list(measure(programs, engines, frames, rounds, _tell))
    if results:
        click.echo("\n".join([report.as_table(results), "", *report.comparisons(results)]))
    emulated = stella.times_real_time(specs, rounds)
    for name, times in emulated.items():
        click.echo(f"{name}: Stella runs at {times:.1f} times real time.")
    wrong = [f"{each.engine} on {each.workload}" for each in results if not each.agrees]

    speeds = None
    if _SYNTHESISER in chosen:
        speeds = speed.measure(engines, frames * CLOCKS_PER_FRAME, rounds, _tell)
        click.echo(f"{speed_table(speeds)}\n")
        wrong += speeds.disagreements
    if compared := [compare(suite) for suite in suites]:
        click.echo(f"{suite_table(compared)}\n")
    lost = [test for suite in compared for test in suite.lost]

    click.echo("; ".join(host.values()) + ".")
    if chosen:
        click.echo(f"FAIL: frames differ for {', '.join(wrong)}." if wrong else "All frames agree.")
    for test in lost:
        click.echo(f"FAIL: {test} passes only on Amaranth's simulator.")
    text = report.as_json(
        host, results=results, stella=emulated, synthesiser=speeds, suites=compared
    )
    write_atomically(path, text.encode())
    click.echo(f"Wrote {click.format_filename(path)}.")
    return 1 if wrong or lost else 0


def _tell(progress: str) -> None:
    click.echo(progress, err=True)
