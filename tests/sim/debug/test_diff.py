import subprocess

import numpy as np
import pytest
from PIL import Image

from colorclock.sim import InputError, boot, diff_traces
from tests.needs import program


def test_a_changed_pixel_is_found_and_drawn(stripes, tmp_path):
    a, b = boot(stripes), boot(stripes)
    assert a.diff(b, frames=3).same
    b.run_until(beam=(100, 100))
    b.force("tia.colubk", 0x0E)
    b.step(5)
    b.release("tia.colubk")
    comparison = a.diff(b)
    assert (comparison.same, comparison.frame, comparison.pixel) == (False, 4, (33, 100))
    comparison.save(tmp_path / "diff.png")
    red = (np.asarray(Image.open(tmp_path / "diff.png"))[:, 1920:] == (255, 0, 0)).all(axis=2)
    assert red.sum() == (a.frame.pixels != b.frame.pixels).sum() * 5 * 3


def test_a_sound_that_differs_is_a_difference(stripes):
    a, b = boot(stripes), boot(stripes)
    a.diff(b, frames=2)
    b.force("tia.audv0", 3)
    comparison = a.diff(b, frames=2)
    assert (comparison.same, comparison.frame, comparison.pixel) == (False, 3, None)
    assert "pictures are the same" in str(comparison)


@pytest.fixture(scope="module")
def traces(stripes, tmp_path_factory):
    """The same 100 cycles: plain, again, with the stick moved after 40, and only the first 40."""
    folder = tmp_path_factory.mktemp("traces")
    for name, held, more in ("a", [], 60), ("b", [], 60), ("moved", ["up"], 60), ("short", [], 0):
        vcs = boot(stripes)
        with vcs.trace(folder / f"{name}.vcd"):
            vcs.run(cycles=40)
            vcs.hold(*held)
            vcs.run(cycles=more)
    return folder


def test_traces_give_the_first_clock_and_its_signals(traces):
    assert diff_traces(traces / "a.vcd", traces / "b.vcd").same
    comparison = diff_traces(traces / "a.vcd", traces / "moved.vcd")
    assert comparison.clock == (6 + 40) * 3 and not comparison.same
    assert {"joy0.up", "riot.pa"} <= set(comparison.signals) and "cpu.a" not in comparison.signals
    assert "riot.pa: $FF in A and $EF in B" in str(comparison)
    assert diff_traces(traces / "a.vcd", traces / "moved.vcd", signals="cpu.*").same


def test_a_trace_that_ends_early_differs(traces):
    comparison = diff_traces(traces / "a.vcd", traces / "short.vcd")
    assert not comparison.same and "the same while both run" in str(comparison)


def test_fst_is_read_as_vcd_is(traces):
    subprocess.run([program("vcd2fst"), "moved.vcd", "moved.fst"], cwd=traces, check=True)
    assert diff_traces(traces / "moved.fst", traces / "moved.vcd").same
    assert diff_traces(traces / "moved.fst", traces / "a.vcd").clock == 138


def test_other_tools_traces_are_compared_in_real_time(tmp_path):
    head = "$timescale 1 {} $end $scope module {} $end $var wire 1 ! q $end $upscope $end"
    for name, unit, body in (
        ("a", "ns", "#0 0! #2 1! #9 0!"),
        ("b", "ps", "#0 0! #3000 1! #9000 0!"),
    ):
        text = f"{head.format(unit, name)} $enddefinitions $end\n{body.replace(' ', chr(10))}\n"
        (tmp_path / f"{name}.vcd").write_text(text)
    assert "at 2000 ps:\n    q: 1 in A and 0 in B" in str(diff_traces(*sorted(tmp_path.iterdir())))


@pytest.mark.parametrize(
    "spoil", [lambda vcd: b"", lambda vcd: vcd[:3000], lambda vcd: b"Dear sir"]
)
def test_a_damaged_trace_is_refused(traces, spoil):
    (traces / "bad.vcd").write_bytes(spoil((traces / "a.vcd").read_bytes()))
    with pytest.raises(InputError, match="cannot read .*bad.vcd"):
        diff_traces(traces / "a.vcd", traces / "bad.vcd")
