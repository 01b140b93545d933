"""Each board's design, from its pins: the monitor, the buttons, the terminal and the sound."""

from pathlib import Path

import numpy as np
import pytest

from colorclock.roms import assemble
from colorclock.sim import boot
from colorclock.sim.games.maxtermind_screen import Screen as MaxterMindScreen
from colorclock.sim.games.tiles.screen import Screen as TileScreen
from colorclock.sim.loading import assembled
from tests.hdl.boards import hdmi_sink, ps2_keyboard
from tests.hdl.boards.rig import Rig

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
VCS_BOARDS = [("ulx3s-12f", "ntsc"), ("icebreaker", "ntsc"), ("tang-nano-9k", "pal")]
XL_BOARDS = [("ulx3s-25f", "ntsc"), ("ulx3s-85f", "pal")]
EXTRAS = {"video": "640x480", "hdmi_sound": True}

# Up, down, left, right and fire.
SWITCHES = {
    "ulx3s-12f": {
        "joy0": ["R18 V1 U1 H16 R1", "B11 A10 A9 B9 A7"],
        "joy1": ["C11 A11 B10 C10 A8"],
        "console": ["T1"],
    },
    "icebreaker": {"joy0": ["27 25 21 19 26"], "console": ["10 18"]},
    "tang-nano-9k": {"joy0": ["25 26 27 28 29"], "joy1": ["33 34 40 41 42"], "console": ["4 3"]},
    "tang-nano-20k": {"joy0": ["73 74 75 76 86"], "joy1": ["27 28 29 30 31"], "console": ["88 87"]},
}


def frames_of(machine, count):
    for _ in range(count):
        machine.run(frames=1)
        yield machine.frame.pixels


def held(rig):
    return {port: rig.get(port) for port in ("joy0", "joy1", "console") if rig.get(port)}


@pytest.mark.parametrize("board, tv", VCS_BOARDS)
def test_the_monitor_gets_the_2600s_own_frames(board, tv):
    rig = Rig(board, "threes", tv)
    rig.run(3)
    frames = [rig.expected(pixels) for pixels in frames_of(boot("threes", tv=tv), 9)]
    for picture in rig.watch(2):
        assert len(np.unique(picture[..., 0])) > 2
        assert any(np.array_equal(picture, frame) for frame in frames)


@pytest.mark.parametrize("board, tv", VCS_BOARDS[:2])
def test_the_picture_holds_still_while_the_line_count_wobbles(board, tv):
    wobble = assemble(HERE / "wobble.oph")
    vcs = boot(wobble, tv=tv)
    frames = list(frames_of(vcs, 9))[2:]
    assert len({len(pixels) for pixels in frames}) == len(frames)

    rig = Rig(board, "threes", tv)
    rig.load("cart.rom", wobble.data)
    rig.run(2)
    assert (rig.watch(5) == rig.expected(frames[0])).all()


def test_a_short_frame_has_black_below_it_whatever_the_memory_held():
    wobble = assemble(HERE / "wobble.oph")
    rig = Rig("icebreaker", "threes")
    rig.load("cart.rom", wobble.data)
    depth = rig.engine.memories["system.video.buffer.pixels"].depth
    rig.engine.write("system.video.buffer.pixels", 0, np.full(depth, 0x7_FFFF_FFFF, np.uint64))
    rig.run(2)
    rig.set("18", 0)
    rig.run(4)

    vcs = boot(wobble)
    vcs.hold("select")
    vcs.run(frames=3)
    assert vcs.frame.lines < 160
    assert (rig.watch() == rig.expected(vcs.frame.pixels)).all()


@pytest.mark.parametrize("board, tv", XL_BOARDS)
def test_the_monitor_gets_every_frame_of_the_800xl(board, tv, tmp_path):
    noise = assemble(HERE / "noise.oph").data
    (tmp_path / "noise.rom").write_bytes(noise)
    frames = list(frames_of(boot("maxtermind", tv=tv, os=tmp_path / "noise.rom"), 34))

    rig = Rig(board, "maxtermind", tv)
    rig.load("os", noise)
    # The first frame's sync is before power-on. Half a second on, nothing has drifted.
    first = rig.watch(2)
    rig.run(27)
    for number, picture in zip((2, 3, 32, 33), [*first, *rig.watch(2)], strict=True):
        assert len(np.unique(frames[number - 1])) > 100
        assert np.array_equal(picture, rig.expected(frames[number - 1])), number


@pytest.mark.parametrize("board, tv", VCS_BOARDS)
def test_the_machine_runs_within_half_a_percent_of_its_true_speed(board, tv):
    rig = Rig(board, "threes", tv)
    rig.run(0.1)
    x = rig.record("system.wrapper.machine.video__x", 1)
    hz = np.count_nonzero(np.diff(x)) / len(x) * 27e6
    assert hz == pytest.approx({"ntsc": 3_579_545, "pal": 3_546_895}[tv], rel=0.005)


@pytest.mark.parametrize(
    "board, tv, extras", [*((*each, {}) for each in VCS_BOARDS), ("tang-nano-20k", "ntsc", EXTRAS)]
)
def test_each_switch_reaches_its_own_input(board, tv, extras):
    rig = Rig(board, "threes", tv, **extras)
    rig.run(1.2)
    assert held(rig) == {}
    for port, rows in SWITCHES[board].items():
        for bit, pin in (pair for row in rows for pair in enumerate(row.split())):
            resting = rig.engine.get(f"pin_{pin}")
            rig.set(pin, 1 - resting)
            rig.run(1.2)
            assert held(rig) == {port: 1 << bit}, pin
            rig.set(pin, resting)


def test_left_and_right_together_are_the_ulx3ss_select():
    rig = Rig("ulx3s-12f", "threes")
    rig.set("U1", 1)
    rig.set("H16", 1)
    rig.run(1.2)
    assert held(rig) == {"console": 2}


def test_the_icebreakers_snap_off_section_is_two_buttons_and_no_joystick():
    rig = Rig("icebreaker", "threes")
    for pin in "27 25 21 19 26 20 18".split():
        rig.set(pin, 0)
    for pin, expected in ("20", {}), ("19", {"joy0": 16}), ("18", {"console": 2}):
        rig.run(1.2)
        assert held(rig) == {}
        rig.set(pin, 1)
        rig.run(1.2)
        assert held(rig) == expected
        rig.set(pin, 0)


@pytest.mark.parametrize("board, tv", VCS_BOARDS)
def test_threes_answers_a_button_and_the_terminal(board, tv):
    rig = Rig(board, "threes", tv)
    image = assembled.image("threes")
    at = image.labels["board"] - 0x80

    def tiles():
        return tuple(rig.engine.read("system.wrapper.machine.riot.ram", at, 16))

    rig.run(2)
    title, before = rig.watch()[0], tiles()
    rig.press(SWITCHES[board]["console"][0].split()[0])
    rig.run(4)
    dealt = tiles()
    assert dealt != before
    rig.send(b"\x1b[A")
    rig.run(8)
    rig.send(b"\x1bOD")
    rig.run(24)
    assert tiles() != dealt
    (picture,) = rig.watch()
    assert not np.array_equal(picture, title)
    if board.startswith("ulx3s"):  # where the monitor's colours tell the colour values apart
        assert TileScreen(image).board(rig.colours(picture, "2600")) == tiles()


def test_maxter_mind_answers_a_button_and_the_terminal():
    xl = boot("maxtermind")
    xl.run(frames=1)
    xl.run_until(lambda _: MaxterMindScreen(xl.frame.pixels).face == 0)
    xl.run(frames=4)
    rig = Rig("ulx3s-25f", "maxtermind")
    rig.run(xl.frames - 2)
    assert np.array_equal(rig.watch()[0], rig.expected(xl.frame.pixels))

    def screen():
        return MaxterMindScreen(rig.colours(rig.watch()[0], "800xl"))

    rig.press("H16")
    rig.send(b"\x1b[C")
    rig.run(8)
    rig.press("R1")
    assert screen().rows[0].series[-1] == 2
    rig.send(b" ")
    rig.run(6)
    assert screen().rows[0].series[-1] is None


def mixed(level):
    """The 2600's two channels on their shared load, from 0 to 1."""
    return 2 * level / (30.0 + level)


@pytest.mark.parametrize("board, tv", VCS_BOARDS)
def test_the_sound_pins_carry_the_machines_sound(board, tv):
    rig = Rig(board, "threes", tv)
    ladder = ["E4", "D3", "C3", "B3"] if board.startswith("ulx3s") else [rig.pins["sound"]]
    rig.run(6)
    rig.engine.start_recording(["system.wrapper.machine.audio", *(f"pin_{pin}" for pin in ladder)])
    rig.run(2)
    level, *bits = rig.engine.stop_recording().values()
    volts = sum(bit << n for n, bit in enumerate(bits)) / (2 ** len(bits) - 1)

    def heard(signal):
        return signal[: len(signal) // 2000 * 2000].reshape(-1, 2000).mean(axis=1)

    assert np.ptp(heard(level)) >= 2
    assert abs(heard(volts) - heard(mixed(level))).max() < 0.3 / 32


def test_a_pc_monitors_mode_carries_the_2600s_frames_and_its_sound_over_hdmi():
    rig = Rig("tang-nano-20k", "threes", **EXTRAS)
    rig.run(5)
    rig.engine.start_recording(["system.wrapper.machine.audio"])
    pictures = rig.watch(2)
    (level,) = rig.engine.stop_recording().values()
    frames = [rig.expected(pixels) for pixels in frames_of(boot("threes"), 9)]
    assert all(any(np.array_equal(picture, frame) for frame in frames) for picture in pictures)

    heard = hdmi_sink.sound(rig.packets).left[:2000] / 256 / 525
    lag = np.arange(-6, 4) * 525 + np.arange(0, 525, 25)[:, None]
    sums = np.cumsum(32 * mixed(level))
    ends = 4 * 525 + lag.ravel()[:, None] + 525 * np.arange(8, 2000)
    errors = abs((sums[ends] - sums[ends - 525]) / 525 - heard[8:]).max(axis=1)
    assert np.ptp(heard) >= 2 and errors.min() < 0.06 * np.ptp(heard)


def test_a_pc_monitors_mode_carries_every_frame_of_the_800xl(tmp_path):
    noise = assemble(HERE / "noise.oph").data
    (tmp_path / "noise.rom").write_bytes(noise)
    frames = list(frames_of(boot("maxtermind", os=tmp_path / "noise.rom"), 3))
    rig = Rig("ulx3s-25f", "maxtermind", **EXTRAS)
    rig.load("os", noise)
    assert np.array_equal(rig.watch(2), [rig.expected(pixels) for pixels in frames[1:]])


def test_a_ps2_keyboard_types_on_the_800xl():
    rig = Rig("ulx3s-25f", "maxtermind")
    rig.run(8)

    def send(codes):
        for clk, dat in ps2_keyboard.levels(bytes.fromhex(codes)):
            rig.set("D15", clk)
            rig.set("E15", dat)
            rig.engine.run(600)
        rig.run(1)

    send("12 1C")  # Shift and A
    assert rig.get("pokey.keyboard.kbcode") == 0x7F
    send("F0 1C F0 12 E0 75 0C")  # Up and F4
    assert held(rig) == {"joy0": 1, "console": 1} and rig.get("key") == 0


@pytest.mark.parametrize("is_jammed", [False, True])
def test_the_leds_tell_a_running_machine_from_a_dead_one(is_jammed):
    rig = Rig("ulx3s-12f", "threes")
    if is_jammed:
        rig.load("cart.rom", b"\x02" * 4096)

    def leds():
        return [rig.engine.get(f"pin_{pin}") for pin in ("B2", "C2", "C1")]

    rig.engine.set("locked", 0)
    rig.run(0.1)
    assert leds() == [0, 0, 0]
    rig.engine.set("locked", 1)
    rig.run(16)
    assert leds() == [1, 0, 0]
    rig.run(64 + 32)  # past the blink for the fetches at power-on
    assert leds() == [1, not is_jammed, not is_jammed]


def test_holding_reset_gives_the_test_pattern_and_tone_though_the_cpu_is_dead():
    rig = Rig("ulx3s-12f", "threes")
    rig.load("cart.rom", b"\x02" * 4096)
    rig.set("T1", 1)
    rig.run(116)
    assert not rig.watch().any()
    rig.run(3)
    (picture,) = rig.watch()
    bars = [(r, g, b) for g in (255, 0) for r in (255, 0) for b in (255, 0)]
    assert np.array_equal(picture[1:360, 1:-1], [np.repeat(bars, 90, axis=0)[1:-1]] * 359)
    assert (picture[360:-1, 1:-1] == (np.arange(1, 719) % 256)[:, None]).all()
    assert (picture[[0, -1]] == 255).all() and (picture[:, [0, -1]] == 255).all()

    volts = rig.record("pin_D3", 2)[: 27_000 * 30].astype(float)
    assert np.argmax(abs(np.fft.rfft(volts - volts.mean()))[:300]) == 30  # in 30 ms
    rig.set("T1", 0)
    assert not rig.watch().any()
