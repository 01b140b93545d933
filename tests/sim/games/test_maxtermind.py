"""MAXTER MIND on a 32K machine, through the joystick and the keys."""

import colorsys

import numpy as np
import pytest

from colorclock.sim import boot
from colorclock.sim.games import maxtermind
from colorclock.sim.games.maxtermind import BLANK_ROW, NO_PEGS, Player, marked
from colorclock.sim.games.maxtermind_screen import Row
from colorclock.sim.harness import television
from colorclock.sim.loading import assembled
from colorclock.sim.machines.xl import xex
from colorclock.sim.machines.xl.raster import XlRaster
from colorclock.sim.testbench.bench import Bench


@pytest.fixture(scope="module")
def loaded():
    player = Player(boot("maxtermind", ram=32))
    return player, player.machine.snapshot()


@pytest.fixture
def player(loaded):
    player, snapshot = loaded
    player.machine.restore(snapshot)
    return player


def peek_at_the_answer(player):
    """Give up, look, and go back in time. A pick must have been made."""
    snapshot = player.machine.snapshot()
    player.press("option", 2)
    answer = player.screen.answer
    player.machine.restore(snapshot)
    return answer


def clicks(player, action):
    """Whether an action gives a short sound, and leaves the picture as it was."""
    before = player.machine.frame.pixels
    action()
    player.wait(3)
    unchanged = np.array_equal(player.machine.frame.pixels, before)
    return unchanged and 1 <= player.sounding.count(True) <= 2


def test_the_file_loads_at_7800_and_runs_at_7810_below_a_32k_screen():
    segments = xex.parse(assembled.image("maxtermind").data)
    assert segments[0].start == 0x7800
    assert (segments[-1].start, segments[-1].data) == (0x02E0, b"\x10\x78")
    assert max(segment.start + len(segment.data) for segment in segments) <= 0x7C20


def test_the_bars_follow_the_rules():
    assert marked((0, 1, 2, 3, 4), (0, 2, 1, 3, 7)) == Row((0, 1, 2, 3, 4), 2, 2)


def test_the_testbench_wins_by_reading_the_bars():
    bench = Bench(boot("maxtermind", ram=32))
    maxtermind.play(bench)
    assert any("solver that reads the bars wins" in claim for claim in bench.checked)


@pytest.mark.slow
def test_the_eleventh_guess_loses_or_wins(player):
    player.pick(0)
    player.key("space")
    answer = peek_at_the_answer(player)
    runs = [tuple((first - n) % 8 for n in range(5)) for first in range(4, 16)]
    misses = [series for series in runs if series != answer][:11]
    for series in misses[:10]:
        player.guess(series)
        assert player.screen.answer == NO_PEGS
    before_the_last = player.machine.snapshot()

    player.guess(misses[10])
    assert player.screen.rows == [marked(series, answer) for series in misses]
    assert player.screen.answer == answer
    assert "NO GUESSES LEFT" in player.message

    # Every peg is whole, and of one colour, at its top line and its last too.
    pixels = player.machine.frame.pixels
    shape = pixels[193:204, 64:80] != 0  # the first in the tray
    for number, series in enumerate(misses):
        for place, colour in enumerate(series):
            peg = pixels[175 - 13 * number :, 112 + 24 * place :][:11, :16]
            assert np.array_equal(peg, shape * player.screen.tray[colour])

    for edge in pixels[25:27], pixels[220:222]:  # the bands change colour between lines
        assert (edge[:, 8:-8] == edge[:, 8:9]).all() and edge[0, 8] != edge[1, 8]

    for control in "fire", "key_space", "key_return", "option":
        player.press(control, 4)
        assert np.array_equal(player.machine.frame.pixels, pixels)
    player.press("start", 2)
    assert player.screen.rows == [BLANK_ROW] * 11

    player.machine.restore(before_the_last)
    player.guess(answer)
    assert player.screen.rows[10] == Row(answer, 5, 0)
    assert "YOU FOUND IT" in player.message


def test_illegal_entries_click_and_change_nothing(player):
    assert clicks(player, lambda: player.key("space"))
    assert clicks(player, lambda: player.key("return"))
    for colour in range(5):
        player.pick(colour)
        assert not any(player.sounding)
        assert clicks(player, lambda: player.press("fire"))
    player.press("right")
    assert clicks(player, lambda: player.press("fire"))  # a sixth colour


def test_the_space_bar_takes_back_one_choice_a_press(player):
    for colour in range(5):
        player.pick(colour)
    player.key("space")
    player.key("space")
    assert player.screen.rows[0].series == (None, None, 2, 1, 0)
    player.machine.hold("key_space")
    player.wait(70)  # the OS repeats a key after 48 frames
    assert player.screen.rows[0].series == (None, None, None, 1, 0)
    player.machine.hold()
    player.pick(4)
    assert player.screen.rows[0].series == (None, None, 4, 1, 0)


def test_a_held_stick_repeats_and_stops_at_the_end(player):
    player.press("left")
    assert player.screen.face == 0
    player.machine.hold("right")
    player.wait(10)
    assert player.screen.face == 1
    player.wait(60)
    assert player.screen.face == 7


@pytest.mark.slow
def test_each_game_hides_five_different_colours(player):
    answers = []
    for _ in range(12):
        player.press("option", 2)
        answers.append(player.screen.answer)
        player.press("start", 2)
        assert player.screen.answer == NO_PEGS
    assert all(len(set(answer)) == 5 for answer in answers)
    assert len(set(answers)) > 10
    assert set().union(*answers) == set(range(8))


@pytest.mark.slow
def test_it_plays_on_a_pal_machine_with_64k():
    player = Player(boot("maxtermind", tv="pal"))
    player.guess((4, 3, 2, 1, 0))
    player.press("option", 2)
    assert player.screen.rows[0] == marked((4, 3, 2, 1, 0), player.screen.answer)


HUES = {"red": 0, "orange": 30, "yellow": 60, "green": 120, "cyan": 180, "blue": 240, "purple": 280}


@pytest.mark.parametrize("tv", ["ntsc", "pal"])
def test_each_peg_is_nearest_to_the_hue_of_its_name(tv):
    palette = television.palette(XlRaster.colors, television.standard(tv))
    tray = Player(boot("maxtermind", tv=tv)).screen.tray
    *coloured, white = (colorsys.rgb_to_hsv(*palette[colour] / 255) for colour in tray)
    names = [
        min(HUES, key=lambda name: abs((360 * hue - HUES[name] + 180) % 360 - 180))
        for hue, _, _ in coloured
    ]
    assert names == list(HUES)
    assert white[1] == 0 and coloured[0][1] > 0.75  # a duller red is brown


@pytest.mark.parametrize("tv, answer", [("ntsc", [5, 7, 2, 6, 1]), ("pal", [7, 4, 6, 5, 3])])
def test_it_draws_what_it_drew_in_release_0_1_0_so_that_recordings_replay(tv, answer):
    """This hangs on every cycle of the OS's vertical blank, and of the game's interrupts."""
    machine = boot("maxtermind", tv=tv)
    machine.run(frames=41)
    assert list(machine.peek("answer", 5)) == answer
