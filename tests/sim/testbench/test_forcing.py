import pytest

from colorclock.sim import InputError, boot


@pytest.fixture
def vcs(stripes):
    vcs = boot(stripes)
    vcs.run(frames=2)
    return vcs


def test_a_step_is_one_colour_clock(vcs):
    vcs.run_until(beam=(5, 9))
    vcs.step()
    assert vcs.signal("beam.clock") == 11
    vcs.step(262 * 228)
    assert (vcs.frames, vcs.signal("beam.line"), vcs.signal("beam.clock")) == (3, 5, 11)


def test_a_forced_register_holds_against_writes_until_it_is_released(vcs):
    free = vcs.snapshot()
    vcs.force("tia.colubk", 0x44)
    vcs.run(frames=2)
    assert (vcs.frame.pixels == 0x44).all()
    forced = vcs.snapshot()
    vcs.release("tia.colubk")
    for snapshot, colours in (None, 128), (forced, 1), (free, 128):
        if snapshot:
            vcs.restore(snapshot)
        vcs.run(frames=2)
        assert len(set(vcs.frame.pixels.flat)) == colours


def test_a_replay_forces_it_too(vcs):
    vcs.force("cpu.y", 0x5A)
    vcs.run(frames=1)
    assert {each.y for each in vcs.instructions()[1:]} == {0x5A}


def test_a_forced_input_outranks_the_controls(vcs):
    vcs.force("joy0.up", 1)
    vcs.hold("down")
    vcs.run(frames=1)
    assert vcs.peek("sticks") == b"\xcf"
    vcs.release("joy0.up")
    vcs.run(frames=1)
    assert vcs.peek("sticks") == b"\xdf"


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [("cpu.sync", 1, "driven by logic"), ("cpu.a", 256, "8 bits"), ("cpu.q", 0, "nearest")],
)
def test_what_cannot_be_forced_is_refused_and_forgotten(vcs, name, value, message):
    with pytest.raises(InputError, match=message):
        vcs.force(name, value)
    vcs.run(frames=1)
    assert vcs.instructions()
