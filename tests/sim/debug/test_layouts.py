import subprocess
from pathlib import Path

import pytest

from colorclock.sim import boot
from colorclock.sim.debug import layouts
from colorclock.sim.output import default_layouts
from tests.display import virtual_display
from tests.needs import program
from tests.waves import read_as_surfer, read_vcd

LIST_ROWS = """\
foreach name [gtkwave::getDisplayedSignals] { puts "row $name" }
puts "marker [gtkwave::getMarker]"
gtkwave::/File/Quit
"""


def test_the_layouts_in_the_repository_are_current():
    folder = Path(__file__).parents[3] / "vcd"
    assert {path.name: path.read_text() for path in folder.glob("atari*.*")} == (
        default_layouts.for_each_machine()
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", ["threes", "maxtermind"])
def test_gtkwave_finds_every_row_and_the_marker(colorclock, name):
    gtkwave = program("gtkwave")
    assert colorclock("explain", name, "--frame", 2, "--pixel", "50,9", "--out", ".").status == 0
    Path("rows.tcl").write_text(LIST_ROWS)
    with virtual_display() as environment:
        command = [gtkwave, "-S", "rows.tcl", "explain.vcd", "explain.gtkw"]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    shown = [line.split(".", 1)[1] for line in done.stdout.splitlines() if " atari" in line]
    wanted = sum(layouts.groups_of(boot(name)._target).values(), [])
    assert [row.split("[")[0] for row in shown] == wanted

    marker = int(done.stdout.split("marker ")[1].split()[0])
    assert f"cursor_set {marker}\n" in Path("explain.sucl").read_text()
    moment = Path("explain.vcd").read_text().split(f"#{marker}\n")[1].split("\n#")[0]
    assert f"b{118 if name == 'threes' else 57:b} " in moment  # the beam's clock


def test_a_layout_has_only_the_signals_that_were_traced(colorclock, cartridge):
    colorclock("run", cartridge, "--frames", 1, "--signals", "cpu.a,riot.ora", "--out", ".")
    rows = [line for line in Path("trace.sucl").read_text().splitlines() if "variable" in line]
    assert rows == [f"variable_add atari2600.{name}" for name in ("clk", "cpu.a", "riot.ora")]


@pytest.mark.parametrize("name", ["threes", "maxtermind"])
def test_surfers_reader_finds_every_row_and_the_marker(colorclock, name):
    assert colorclock("explain", name, "--frame", 2, "--pixel", "50,9", "--out", ".").status == 0
    changes = read_as_surfer(Path("explain.vcd"))
    assert changes.keys() == read_vcd(Path("explain.vcd")).keys()
    *rows, (_, _, marker) = map(str.split, Path("explain.sucl").read_text().splitlines())
    assert {row[1] for row in rows if row[0] == "variable_add"} <= changes.keys()
    clock = next(values for signal, values in changes.items() if signal.endswith(".beam.clock"))
    assert clock[int(marker)] == (118 if name == "threes" else 57)
