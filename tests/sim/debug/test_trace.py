import sys
from itertools import pairwise

import pytest

from colorclock.sim import InputError, boot
from tests.needs import package
from tests.waves import read_as_surfer, read_vcd, values

CYCLE_PS = 3 * 279_365


@pytest.fixture
def vcs(stripes):
    vcs = boot(stripes)
    vcs.run(frames=2)  # which ends one clock into a cycle
    return vcs


def test_a_trace_has_the_instructions_registers_and_beam(vcs, tmp_path):
    with vcs.trace(tmp_path / "t.vcd", ["program.*", "beam.*"]):
        vcs.run(cycles=100)
    trace = {name.split(".", 1)[1]: v for name, v in read_vcd(tmp_path / "t.vcd").items()}
    loop = ["INC count", "LDX #$00", "STA WSYNC", "STX COLUBK", "INX", "BNE stripe"]
    assert values(trace["program.instruction"])[:6] == loop
    assert "stripe+2" in values(trace["program.label"])
    assert "sim/stripes.oph:37" in values(trace["program.source"])
    assert values(trace["program.register"])[:4] == ["-", "WSYNC", "-", "COLUBK"]
    assert values(trace["beam.line"]) == [0, 1]
    assert values(trace["beam.clock"])[-4:] == [77, 78, 79, 80]  # 3 + 100 cycles, less a line


def test_the_fixture_shows_its_results_and_not_how_it_got_them():
    def shown(program):
        return {name for name in boot(program).signals if name.startswith(("program.", "bus."))}

    assert shown("threes") == shown("maxtermind")
    assert {name for name in shown("threes") if name.startswith("bus.")} == {"bus.data"}


def test_no_instruction_is_lost_between_the_batches_of_a_long_trace(vcs, tmp_path):
    with vcs.trace(tmp_path / "t.vcd", "program.label"):
        vcs.run(frames=1)
    labels = read_vcd(tmp_path / "t.vcd")["atari2600.program.label"]
    logged = vcs.instructions()
    assert len(logged) > 1024
    assert values(labels)[-len(logged) + 1 :] == [one.label for one in logged[1:]]
    times = list(labels)[-len(logged) + 1 :]
    assert [(b - a) // CYCLE_PS for a, b in pairwise(times)] == [
        b.cycle - a.cycle for a, b in pairwise(logged[1:])
    ]


def test_the_cycles_before_a_trace_are_those_that_were_run(vcs, tmp_path):
    vcs.run(cycles=1)
    moment = vcs.snapshot()

    def approach():
        vcs.run(cycles=50)
        vcs.hold("up")
        vcs.run(cycles=50)

    with vcs.trace(tmp_path / "ahead.vcd"):
        approach()
        vcs.run(cycles=20)
    vcs.restore(moment)
    approach()
    with vcs.trace(tmp_path / "behind.vcd", before=100):
        vcs.run(cycles=20)
    assert (tmp_path / "behind.vcd").read_text() == (tmp_path / "ahead.vcd").read_text()


def test_fst_has_the_same_changes(vcs, tmp_path):
    package("pylibfst")
    moment = vcs.snapshot()
    for name in "t.vcd", "t.fst":
        vcs.restore(moment)
        with vcs.trace(tmp_path / name, ["cpu.*", "program.*"]):
            vcs.run(cycles=100)
    ours, back = read_as_surfer(tmp_path / "t.vcd"), read_as_surfer(tmp_path / "t.fst")
    assert (
        ours.keys() == back.keys() and "STA WSYNC" in back["atari2600.program.instruction"].values()
    )
    for name in ours:
        assert (list(back[name]), values(back[name])) == (list(ours[name]), values(ours[name]))


def test_fst_without_its_library_is_refused(vcs, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pylibfst", None)
    with pytest.raises(InputError, match="`fst` extra"), vcs.trace(tmp_path / "t.fst"):
        pass


def test_a_long_trace_has_every_instruction_of_the_log(vcs, tmp_path):
    with vcs.trace(tmp_path / "t.vcd", ["program.label"]):
        vcs.run(frames=1)
    labels = read_as_surfer(tmp_path / "t.vcd")["atari2600.program.label"]
    logged = vcs.instructions()[1:-1]
    origin = list(labels)[1] - logged[0].cycle * CYCLE_PS
    assert len(logged) > 1000
    assert [labels[origin + each.cycle * CYCLE_PS] for each in logged] == [e.label for e in logged]


@pytest.mark.parametrize("pattern", ["riot.ram[0x80]", "riot.ram[$80:$82]", "RIOT.ram[count]"])
def test_a_row_of_a_memory_is_traced_by_its_address(vcs, tmp_path, pattern):
    before = vcs.peek("count")[0]
    with vcs.trace(tmp_path / "t.vcd", [pattern, "beam.line"]):
        vcs.run(cycles=20)
    trace = read_as_surfer(tmp_path / "t.vcd")
    assert list(trace["atari2600.riot.ram.[0x80]"].values()) == [before, before + 1]
    assert len(trace) == len(read_vcd(tmp_path / "t.vcd")) == (5 if ":" in pattern else 3)


@pytest.mark.parametrize(
    "pattern, message",
    [("riot.ram[5:1]", "in order"), ("cart.rom[0:$2000]", "1024 rows"), ("ram[1]", "no signal")],
)
def test_rows_that_cannot_be_traced(vcs, tmp_path, pattern, message):
    with pytest.raises(InputError, match=message):
        vcs.trace(tmp_path / "t.vcd", [pattern])


def test_a_users_label_stays_text(cartridge, stripes, tmp_path):
    symbols = tmp_path / "odd.lbl"
    symbols.write_text(f"al 00{stripes.labels['stripe']:04X} .$end\\é#1\n", "utf-8")
    vcs = boot(cartridge, symbols=symbols)
    with vcs.trace(tmp_path / "t.vcd", "program.label"):
        vcs.run(cycles=500)
    labels = values(read_vcd(tmp_path / "t.vcd")["atari2600.program.label"])
    assert "$end\\134\\303\\251#1+2" in labels and "$F000" in labels


def test_the_log_has_each_instructions_cycle_beam_and_registers(vcs):
    vcs.run(frames=1)
    stores = [one for one in vcs.instructions() if one.text == "STX COLUBK"]
    assert [(one.line, one.clock, one.x) for one in stores] == [(x + 1, 0, x) for x in range(256)]
    assert {b.cycle - a.cycle for a, b in pairwise(stores)} == {76}
    assert str(stores[2]).split()[1:9] == ["3", "0", "0", "F020", "86", "49", "STX", "COLUBK"]


def test_the_800xl_log_names_interrupts_calls_and_registers():
    xl = boot("basic")
    xl.run(frames=40)
    logged = xl.instructions()
    (nmi,) = [number for number, one in enumerate(logged) if one.text == "NMI"]
    assert logged[nmi].line == 248 and logged[nmi + 1].text == "BIT NMIST"
    assert all(one.source for one in logged if one.code)
    calls = [(a, b) for a, b in pairwise(logged) if a.text.startswith("JSR") and b.code]
    assert calls and all(int.from_bytes(a.code[1:], "little") == b.address for a, b in calls)
