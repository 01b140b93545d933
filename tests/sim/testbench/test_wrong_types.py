import pytest

from colorclock.sim import InputError, boot, diff_traces

MISTAKES = {
    "program": lambda vcs: boot(None),
    "tv": lambda vcs: boot("threes", tv=50),
    "ram": lambda vcs: boot("basic", ram="64"),
    "disks": lambda vcs: boot("basic", disks="a.atr"),
    "symbols": lambda vcs: boot("threes", symbols=3),
    "power_on": lambda vcs: boot("threes", power_on=7),
    "stereo": lambda vcs: boot("basic", stereo="no"),
    "frames": lambda vcs: vcs.run(frames=1.5),
    "cycles": lambda vcs: vcs.run(cycles="3"),
    "clocks": lambda vcs: vcs.step(None),
    "condition": lambda vcs: vcs.run_until(60),
    "frame": lambda vcs: vcs.run_until(frame="6"),
    "label": lambda vcs: vcs.run_until(label=1.5),
    "beam": lambda vcs: vcs.run_until(beam=40),
    "limit": lambda vcs: vcs.run_until("lines==1", limit="9"),
    "nth": lambda vcs: vcs.run_until("lines==1", nth=2.5),
    "a control": lambda vcs: vcs.hold(["up", "fire"]),
    "text": lambda vcs: vcs.type(5),
    "place": lambda vcs: vcs.peek(None),
    "count": lambda vcs: vcs.peek(0x80, "2"),
    "data": lambda vcs: vcs.poke(0x80, "a"),
    "name": lambda vcs: vcs.signal(3),
    "value": lambda vcs: vcs.force("cpu.a", "1"),
    "snapshot": lambda vcs: vcs.restore(vcs),
    "path": lambda vcs: vcs.frame.save(None),
    "signals": lambda vcs: vcs.trace("a.vcd", signals=[1]),
    "x": lambda vcs: vcs.explain((3, 4), 0),
    "other": lambda vcs: vcs.diff("threes"),
    "b": lambda vcs: diff_traces("a.vcd", vcs),
}


@pytest.fixture(scope="module")
def vcs(stripes):
    vcs = boot(stripes)
    vcs.run(frames=1)
    return vcs


@pytest.mark.parametrize("name", MISTAKES)
def test_a_wrong_type_is_refused_by_its_name(vcs, name):
    with pytest.raises(InputError, match=f"^{name} is .*; give "):
        MISTAKES[name](vcs)
    assert vcs.frames == 1
