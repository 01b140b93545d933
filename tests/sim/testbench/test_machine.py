import numpy as np
import pytest
from PIL import Image

from colorclock.sim import InputError, TimeLimitError, boot

FRAME = 262 * 76


@pytest.fixture
def vcs(stripes):
    return boot(stripes)


def test_cycle_0_is_the_first_opcode_fetch(vcs):
    assert (vcs.cycle, vcs.frames, vcs.signal("cpu.sync")) == (0, 0, 1)
    assert vcs.signal("cpu.pc") == vcs.address("start")


def test_frames_end_with_vertical_sync(vcs):
    vcs.run(frames=3)
    # The write that ends the first sync is the fifth line's first three cycles.
    assert (vcs.frame.number, vcs.frame.lines, vcs.cycle) == (3, 262, 4 * 76 + 3 + 2 * FRAME)
    assert vcs.frame.pixels.shape == (262, 160)
    assert (vcs.frame.pixels[1:257] == (np.arange(256) & 0xFE)[:, None]).all()
    assert vcs.peek("count") == b"\x02"


def test_running_by_cycles_gives_the_same_frames(vcs, stripes):
    other = boot(stripes)
    other.run(frames=3)
    for _ in range(50):
        vcs.run(cycles=997)
    assert (vcs.cycle, vcs.frame.cycle) == (49_850, other.cycle)
    assert np.array_equal(vcs.frame.pixels, other.frame.pixels)


def test_hold_replaces_and_press_adds(vcs):
    vcs.hold("left")
    vcs.hold("UP", "p1right")
    vcs.run(frames=2)
    assert vcs.peek("sticks") == bytes([0b1110_0111])
    seen = []
    vcs._harness.listeners.append(lambda frame: seen.append(vcs.peek("sticks", 2).hex()))
    vcs.press("reset", frames=1)
    assert seen == ["e73e", "e73f"]


def test_run_until_a_label_a_write_and_the_beam(vcs):
    vcs.run_until(label="tick")
    assert vcs.cycle == 4 * 76 + 3 + 1
    vcs.run_until(write="count")  # the first of INC's two writes
    assert (vcs.cycle, vcs.peek("count")) == (4 * 76 + 3 + 4, b"\x00")
    vcs.run_until(write="colubk")
    assert vcs.cycle == 5 * 76 + 3
    vcs.run_until(beam=(100, 152))
    assert vcs.cycle == 104 * 76 + 51
    vcs.run_until(label="tick")
    assert vcs.cycle == 4 * 76 + 3 + 1 + FRAME


def test_run_until_a_condition_a_frame_and_a_cycle(vcs):
    vcs.run_until(lambda machine: machine.peek("count") == b"\x05")
    assert vcs.frames == 6
    vcs.run_until(frame=8)
    assert vcs.frames == 8
    vcs.run_until(cycle=200_001)
    assert vcs.cycle == 200_001


@pytest.mark.parametrize(
    "goal", [{"label": "never"}, {"condition": lambda _: False}, {"frame": 9}, {"cycle": 10**9}]
)
def test_every_wait_has_a_limit(vcs, goal):
    with pytest.raises(TimeLimitError, match=r"not reached in 4 frames; the CPU is at \$F0"):
        vcs.run_until(**goal, limit=4)
    assert vcs.frames == 4


def test_a_snapshot_brings_back_the_controls_and_the_frame_under_way(vcs):
    vcs.hold("up")
    vcs.run(frames=2, cycles=5000)
    moment = vcs.snapshot()
    vcs.run(frames=1)
    first, ram = vcs.frame, vcs.ram
    for _ in range(2):
        vcs.hold("down")
        vcs.poke("count", 99)
        vcs.run(frames=2)
        vcs.restore(moment)
        vcs.run(frames=1)
        assert (vcs.frame.number, vcs.frame.cycle) == (first.number, first.cycle)
        assert np.array_equal(vcs.frame.pixels, first.pixels) and np.array_equal(vcs.ram, ram)


def test_addresses_can_be_spelt_in_several_ways(vcs):
    spellings = "sticks", "STICKS", "count+1", "$81", "0x81", "129", 0x81
    assert {vcs.address(spelling) for spelling in spellings} == {0x81}


def test_memories_can_be_read(vcs, stripes):
    assert vcs.memory("cart.rom")[:4096].tobytes() == stripes.data


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda vcs: vcs.peek("cuont"), "no label 'cuont'; did you mean count"),
        (lambda vcs: vcs.poke("$F000", 0), "RAM"),
        (lambda vcs: vcs.poke("count", 256), "not a byte"),
        (lambda vcs: vcs.hold("jump"), "no control 'jump'; it has up"),
        (lambda vcs: vcs.type("RUN"), "no keyboard"),
        (lambda vcs: vcs.signal("cpu.acc"), "no signal 'cpu.acc'.*cpu.a"),
        (lambda vcs: vcs.frame, "no frame has ended"),
        (lambda vcs: vcs.run(frames=-1), "backwards"),
        (lambda vcs: vcs.run_until(), "one of"),
        (lambda vcs: vcs.run_until(beam=(3, 228)), "never at"),
    ],
)
def test_a_mistake_is_explained(vcs, mistake, message):
    with pytest.raises(InputError, match=message):
        mistake(vcs)


@pytest.mark.parametrize("name", ["stored.npy", "stored.png"])
def test_a_frame_is_compared_with_a_stored_one(vcs, tmp_path, name):
    vcs.run(frames=3)
    vcs.frame.save(tmp_path / name)
    vcs.run(frames=1)
    vcs.frame.assert_matches(tmp_path / name)
    assert not (tmp_path / "stored.diff.png").exists()

    vcs.frame.pixels[100, 10:13] = 0x0E
    count = 3 if name.endswith("npy") else 3 * 5 * 3
    with pytest.raises(AssertionError, match=f"in {count} pixels.*stored.diff.png"):
        vcs.frame.assert_matches(tmp_path / name)
    red = (np.asarray(Image.open(tmp_path / "stored.diff.png")) == (255, 0, 0)).all(axis=2)
    assert red.sum() == 3 * 5 * 3


def test_a_frame_of_another_size_or_no_frame_is_reported(vcs, tmp_path):
    vcs.run(frames=2)
    np.save(tmp_path / "short.npy", vcs.frame.pixels[:200])
    with pytest.raises(AssertionError, match="in size"):
        vcs.frame.assert_matches(tmp_path / "short.npy")
    with pytest.raises(InputError, match="does not exist"):
        vcs.frame.assert_matches(tmp_path / "missing.png")
