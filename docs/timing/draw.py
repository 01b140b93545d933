"""Draws the manual's timing diagrams from the simulation: `python docs/timing/draw.py`.

It takes WaveDrom from `.ci/node_modules`, which `.ci/lint` installs. Each SVG keeps the WaveJSON
that it was drawn from, and a test compares that with the gateware of the day.
"""

import json
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from xml.sax.saxutils import escape

from colorclock.roms import assemble
from colorclock.sim import Machine
from colorclock.sim.debug import instructions, layouts
from colorclock.sim.harness.replay import Replay
from colorclock.sim.loading import programs
from colorclock.sim.machines.registry import spec_for
from colorclock.sim.machines.target import Target
from colorclock.sim.testbench.boot import power_on

FOLDER = Path(__file__).absolute().parent
_WAVEDROM = str(FOLDER.parents[1] / ".ci/node_modules/.bin/wavedrom")

_MARGIN = "\N{NO-BREAK SPACE}" * 6  # for fonts that are wider than WaveDrom expects

Lane = dict[str, object]


@dataclass(frozen=True)
class Diagram:
    """
    Attributes:
        start: A label of the program, whose opcode fetch it begins with; or a line and a clock.
        step: The clocks to a column, which shows the last of them.
        width: Of a column: 0 is narrow, 1 usual, and 2 wide.
    """

    program: str
    start: str | tuple[int, int]
    columns: int
    signals: str
    step: int = 1
    width: int = 1


DIAGRAMS = {
    "bus-cycle": Diagram(
        "vcs.oph",
        "bus_cycle",
        30,
        "cpu.bus__phi2 cpu.sync cpu.bus__addr cpu.bus__rw bus.data",
        width=0,
    ),
    "wsync": Diagram(
        "vcs.oph",
        "wait",
        36,
        "cpu.bus__phi2 program.register cpu.rdy cpu.bus__addr tia.line.hblank",
        width=0,
    ),
    "hmove": Diagram(
        "vcs.oph",
        "move",
        42,
        "program.register tia.line.h1 tia.motion.sec tia.motion.count tia.p0.clock.extra "
        "tia.line.hblank",
        width=0,
    ),
    "riot-timer": Diagram(
        "vcs.oph",
        "timer",
        12,
        "program.register bus.data riot.timer riot.timer_flag",
        step=3,
        width=2,
    ),
    "antic-dma": Diagram(
        "xl.oph",
        (15, 227),
        40,
        "antic.halt_n antic.dma.list_request antic.dma.scan_request antic.dma.glyph_request",
        step=2,
        width=0,
    ),
    "gtia-player": Diagram(
        "xl.oph",
        (9, 61),
        10,
        "gtia.sprites.x gtia.sprites.p0.shift gtia.sprites.p0.pixel video__color",
        width=2,
    ),
    "pokey-timer": Diagram(
        "xl.oph",
        "timer",
        20,
        "pokey.timer1.count pokey.timer1.pulse pokey.channel1.level",
        step=2,
    ),
    "pia-strobe": Diagram(
        "xl.oph",
        "strobe",
        8,
        "program.register bus.data pia.a__c2_o",
        step=2,
        width=2,
    ),
}


def wave_json(diagram: Diagram) -> str:
    program, options = programs.find(assemble(FOLDER / diagram.program)), programs.Options()
    target = power_on(spec_for(program, options), program, options)
    harness, clocks = target.harness, diagram.columns * diagram.step
    if isinstance(diagram.start, str):
        Machine(target).run_until(label=diagram.start)
        start = harness.engine.clock - harness.clocks_per_cycle
    else:
        Machine(target).run_until(label="idle")
        Machine(target).run_until(beam=diagram.start)
        start = harness.engine.clock - 1

    replay, names = Replay(harness), diagram.signals.split()
    _, signals = replay.record(["beam.clock", *names], start, start + clocks)
    columns = {name: v[diagram.step - 1 :: diagram.step].tolist() for name, v in signals.items()}
    lanes = [_signal(target, name, columns[name]) for name in names]
    if isinstance(diagram.start, str):
        ran = instructions.between(target, replay, start, start + clocks)
        cycles = map(harness.cycle_at, range(start, start + clocks, diagram.step))
        runs = [[each for each in ran if each.cycle <= cycle][-1] for cycle in cycles]
        lanes.insert(0, _lane("instruction", [(run.text, run.cycle) for run in runs], "3"))

    unit = "colour clock" if diagram.step == 1 else "CPU cycle"
    ticks = [clock // diagram.step for clock in columns["beam.clock"]]
    labels = "".join(f"{tick} " if diagram.width or tick % 3 == 0 else "· " for tick in ticks)
    config = {"hscale": diagram.width} if diagram.width else {"skin": "narrow"}
    return json.dumps(
        {"signal": lanes, "head": {"tock": [labels]}, "foot": {"text": unit}, "config": config}
    )


def _signal(target: Target, name: str, values: Sequence[int]) -> Lane:
    info = target.harness.engine.signals[name]
    if info.width == 1 and not info.states:
        runs = (("lh"[value], len(list(run))) for value, run in groupby(values))
        return {
            "name": _MARGIN + name,
            "wave": "".join(level.ljust(count, ".") for level, count in runs),
        }
    digits = "d" if layouts.is_decimal(target, name) else f"0{-(-info.width // 4)}X"
    return _lane(name, [(info.states.get(v, format(v, digits)), 0) for v in values], "=")


def _lane(name: str, texts: Sequence[tuple[str, int]], brick: str) -> Lane:
    """The number beside each text keeps equal neighbours apart."""
    runs = [(text, len(list(run))) for (text, _), run in groupby(texts)]
    wave = "".join(brick.ljust(count, ".") for _, count in runs)
    return {"name": _MARGIN + name, "wave": wave, "data": [text for text, _ in runs]}


def _render(source: str) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "wave.json").write_text(source)
        command = [_WAVEDROM, "--input", "wave.json"]
        svg = subprocess.check_output(command, cwd=scratch, encoding="utf-8")
    return svg.replace("</svg>", f"<metadata>{escape(source)}</metadata></svg>")


if __name__ == "__main__":
    for title, each in DIAGRAMS.items():
        (FOLDER / f"{title}.svg").write_text(_render(wave_json(each)), "utf-8")
