import numpy as np
import pytest

from colorclock.sim.harness.speaker import RATE, Speaker

CLOCK = 3_579_545


def hear(levels, piece=59_736):
    speaker = Speaker(CLOCK, curve=np.linspace(0, 1, 16))
    pieces = [speaker.feed(levels[n : n + piece]) for n in range(0, len(levels), piece)]
    return np.concatenate([*pieces, speaker.flush()])


def square(half_period, seconds=1):
    return (np.arange(int(CLOCK * seconds)) // half_period % 2 * 15).astype(np.uint16)


def test_a_tone_keeps_its_pitch_and_length():
    sound = hear(square(4068))
    assert abs(len(sound) - RATE) <= 2
    assert np.abs(np.fft.rfft(sound, RATE)).argmax() == round(CLOCK / (2 * 4068)) == 440


@pytest.mark.parametrize("half_period", [8, 19, 20, 38, 57])
def test_a_tone_above_hearing_does_not_fold_down(half_period):
    settled = hear(square(half_period, 0.5))[RATE // 4 : -100]
    assert np.abs(settled).max() < 28_000 / 1000


def test_a_steady_level_is_silence():
    assert not hear(np.full(200_000, 8, np.uint16)).any()


def test_the_size_of_the_pieces_makes_no_difference():
    levels = square(1000, 0.1)
    assert np.abs(hear(levels, 97).astype(int) - hear(levels, 100_000)).max() <= 1
