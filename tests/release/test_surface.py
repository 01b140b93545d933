"""All that a release offered is still there. Additions are allowed."""

import json
from pathlib import Path

import pytest
from amaranth.hdl import Fragment

from colorclock import roms
from colorclock.hdl.cpu import Cpu6502
from colorclock.sim import Frame, InputError, Machine, Snapshot, TimeLimitError, boot
from tests.release.surface import describe

HERE = Path(__file__).parent

STICKS = "up down left right fire p1up p1down p1left p1right p1fire"
PADDLES = "paddle0fire paddle1fire paddle2fire paddle3fire"
CONTROLS = {
    "2600": f"{STICKS} {PADDLES} reset select bw p0hard p1hard",
    "800XL": f"{STICKS} {PADDLES} start select option reset break shift control "
    "key_a key_7 key_return key_help",
}
TRACED = "program.instruction program.label program.source program.register beam.line beam.clock"
COMMON = "cpu.a cpu.pc cpu.state cpu.bus__addr joy0 joy0.up beam.line beam.clock"
SIGNALS = {
    "2600": f"{COMMON} tia.grp0 tia.phi0",
    "800XL": f"{COMMON} antic.cycle antic.vcount antic.dmactl antic.ir antic.probe.ir_addr "
    "antic.display_list.row antic.probe.screen_addr antic.dma_clock.ring gtia.probe.winner "
    "gtia.probe.color_register gtia.palette.hires_pixels gtia.palette.colbk gtia.sprites.hposp0 "
    "gtia.collisions.p0pf gtia.prior",
}
MEMORIES = {"2600": "cart.rom riot.ram", "800XL": "cart.rom"}
TIA_SCOPES = "line motion pf p0 p1 m0 m1 bl priority collisions audio0 audio1 inputs"
IMAGES = "os threes 2048 maxtermind basic turbo-basic codebreaker codebreaker-turbo"


def lacking(thing, attributes):
    return [name for name in attributes.split() if not hasattr(thing, name)]


@pytest.fixture(scope="module")
def vcs():
    vcs = boot(roms.assemble(HERE / "history.oph"))
    vcs.run(frames=3)
    return vcs


@pytest.fixture(scope="module")
def xl():
    xl = boot("basic")
    xl.run_until(lambda xl: xl.frames and "READY" in xl.frame.text)
    return xl


@pytest.fixture(params=["vcs", "xl"])
def machine(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize("stored", sorted(HERE.glob("*/surface.json")), ids=lambda p: p.parent.name)
def test_names_arguments_ports_and_flags(stored):
    then, now = json.loads(stored.read_bytes()), describe()
    assert {key: now.get(key) for key in then} == then


def test_types(machine):
    assert isinstance(machine, Machine) and isinstance(machine.frame, Frame)
    assert isinstance(machine.snapshot(), Snapshot)
    assert issubclass(TimeLimitError, AssertionError) and issubclass(InputError, Exception)


def test_controls_signals_and_memories(machine):
    assert set(CONTROLS[machine.name].split()) <= set(machine.controls)
    assert set(SIGNALS[machine.name].split()) <= set(machine.signals)
    assert all(len(machine.memory(name)) for name in MEMORIES[machine.name].split())


def test_the_scopes_of_the_tia(vcs):
    scopes = {name.split(".")[1] for name in vcs.signals if name.startswith("tia.")}
    assert set(TIA_SCOPES.split()) <= scopes


def test_the_signals_that_only_a_trace_has(machine, tmp_path):
    with machine.trace(tmp_path / "trace.vcd", signals=TRACED.split()):
        machine.run(cycles=10)
    lines = (tmp_path / "trace.vcd").read_text().splitlines()
    traced = {line.split()[4] for line in lines if line.strip().startswith("$var")}
    assert {name.split(".")[1] for name in TRACED.split()} <= traced


def test_the_attributes_of_results(machine):
    assert not lacking(machine.frame, "number cycle lines pixels text sound")
    assert not lacking(
        machine.instructions()[0], "cycle line clock address code text label source a x y s p"
    )
    explanation = machine.explain(80, 100)
    assert not lacking(
        explanation, "color line clock winner color_register writes display_list screen_byte"
    )
    write = explanation.writes[explanation.color_register]
    assert not lacking(write, "value frame line clock cycle instruction")


def test_the_registers_of_the_cpu():
    cpu = Cpu6502()
    assert not lacking(cpu, "pc a x y s p ir RESET_CYCLES")
    Fragment.get(cpu, None)  # or Amaranth warns that it was never used


@pytest.mark.parametrize("name", IMAGES.split())
def test_bundled_images(name, colorclock):
    assert colorclock("rom", name, "--out", "image").status == 0
    assert Path("image").read_bytes() == roms.image(name).data
