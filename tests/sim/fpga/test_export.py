import random
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from colorclock.roms import assemble
from colorclock.sim.engines import Design, start
from colorclock.sim.fpga import export
from colorclock.sim.loading.programs import Options
from tests.needs import program
from tests.sim.fpga.test_build import refused

NOISE = Path(__file__).parents[2] / "hdl/boards/noise.oph"


def exported(colorclock, *arguments):
    """The module's name, and its ports' widths and tie-offs, as its first comment gives them."""
    assert colorclock("verilog", *arguments, "--out", "new/part.v").status == 0
    text = Path("new/part.v").read_text()
    header = text[: text.index("\n\n")]
    assert ".py" not in text and "SPDX-License-Identifier: MIT" in header and "3.579545" in header
    module = re.match(r"// (\w+), made by colorclock", header)[1]
    rows = re.findall(r"^// (\w+) +(in|out) +(\d+)(?: +\d+'h(\w+))?", header, re.M)
    declared = re.search(rf"^module {module}\((.*?)\);", text, re.M | re.S)[1]
    assert {name for name, *_ in rows} == set(re.findall(r"\w+", declared))

    command = [program("verilator"), "--lint-only", "--top-module", module, "new/part.v"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[:2000]
    inputs = {name: (int(bits), int(tie, 16)) for name, way, bits, tie in rows[2:] if way == "in"}
    return module, inputs, [name for name, way, *_ in rows if way == "out"]


def under_icarus(module, inputs, outputs, steps):
    """Each output in each clock. A step is the inputs' values, and the clocks that they last."""
    lines = ["module bench; reg clk = 0;"]
    lines += [f"reg [{bits - 1}:0] {name} = {tie};" for name, (bits, tie) in inputs.items()]
    lines += [f"{module} part(.clk(clk), .rst(1'b0), {', '.join(f'.{n}({n})' for n in inputs)});"]
    shown = ", ".join(f"part.{name}" for name in outputs)
    lines += [f'task run(input integer n); repeat (n) begin #1 $display("{"%0d " * len(outputs)}",']
    lines += [f"{shown}); clk = 1; #1 clk = 0; end endtask initial begin"]
    for values, clocks in steps:
        lines += [*(f"{name} = {value};" for name, value in values.items()), f"run({clocks});"]
    Path("bench.v").write_text("\n".join([*lines, "end endmodule"]))
    subprocess.run([program("iverilog"), "-g2012", "bench.v", "new/part.v"], check=True)
    said = subprocess.run(["vvp", "-n", "a.out"], capture_output=True, text=True, check=True).stdout
    for clock, line in enumerate(said.splitlines()):
        assert not re.search("[xzXZ]", line), f"in clock {clock}, {outputs} are {line}"
    return dict(zip(outputs, np.loadtxt(said.splitlines(), np.uint64).T, strict=True))


def assert_does_what_the_source_does(engine, module, inputs, outputs, steps):
    assert {name: engine.get(name) for name in inputs} == {n: tie for n, (_, tie) in inputs.items()}
    engine.start_recording(outputs)
    for values, clocks in steps:
        for name, value in values.items():
            engine.set(name, value)
        engine.run(clocks)
    wanted, found = engine.stop_recording(), under_icarus(module, inputs, outputs, steps)
    for name in outputs:
        assert not (wrong := np.flatnonzero(wanted[name] != found[name])).size, (name, wrong[0])
    return found


@pytest.mark.parametrize(
    "chip",
    [pytest.param(chip, marks=[] if chip == "gtia" else pytest.mark.slow) for chip in export.CHIPS],
)
def test_a_chip_under_icarus_answers_random_inputs_as_its_source_does(colorclock, chip):
    module, inputs, outputs = exported(colorclock, chip.upper())
    chance = random.Random(1)

    def value(name, bits, tie):
        is_rare = name.endswith("_n") or name == "rdy"
        return tie ^ (chance.random() < 0.02) if is_rare else chance.getrandbits(bits)

    steps = [({}, 10)]
    steps += [({name: value(name, *inputs[name]) for name in inputs}, 1) for _ in range(1500)]
    source = start(Design(module, lambda: export.component(chip, None, Options())), "amaranth")
    found = assert_does_what_the_source_does(source, module, inputs, outputs, steps)
    assert sum(np.ptp(levels) > 0 for levels in found.values()) > len(found) / 2


@pytest.mark.slow
@pytest.mark.parametrize("machine, lines", [("2600", 330), ("800xl", 40)])
def test_a_machine_under_icarus_draws_what_its_source_does(colorclock, machine, lines):
    arguments, options = [], Options()
    if machine == "800xl":  # whose own OS would take many frames to draw anything
        Path("noise.rom").write_bytes(assemble(NOISE).data)
        arguments, options = (
            ["--os", "noise.rom", "--ram", "16"],
            Options(os=Path("noise.rom"), ram=16),
        )
    module, inputs, outputs = exported(colorclock, machine, *arguments)
    source = start(Design(module, lambda: export.component(machine, None, options)))
    found = assert_does_what_the_source_does(source, module, inputs, outputs, [({}, lines * 228)])
    assert len(np.unique(found["video__color"])) > 2

    rises = np.flatnonzero(np.diff(found["hsync"].astype(int)) > 0)[-20:] + 1
    assert set(np.diff(rises)) == {228} and found["hsync"][rises[0] : rises[1]].sum() == 16
    assert not found["video__color"][found["hsync"] == 1].any()


def test_bad_exports_are_refused(colorclock, cartridge):
    image = cartridge.read_bytes()
    for arguments, *words in [
        ("sid --out x.v", "no chip or machine 'sid'", "pokey"),
        ("tia --tv pal --out x.v", "is a chip"),
        ("800xl --program threes --out x.v", "for the 2600"),
        ("pia --out .", "cannot write"),
        ("2600 --program stripes.bin --out stripes.bin", "one of the machine's ROMs"),
    ]:
        assert refused(colorclock("verilog", *arguments.split()), *words)
    assert cartridge.read_bytes() == image and not Path("x.v").exists()
