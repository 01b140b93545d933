import pytest

from colorclock.sim import InputError
from colorclock.sim.harness.inputs import Inputs
from colorclock.sim.harness.script import unescape
from colorclock.sim.harness.when import When
from colorclock.sim.machines.xl.keyboard import KEY_CODES, keys_for, strokes


@pytest.mark.parametrize(
    ("character", "code", "shifted"),
    [("A", 0x3F, False), ("a", 0x3F, False), ("\n", 0x0C, False), ("*", 0x07, False)]
    + [('"', 0x1E, True), (":", 0x02, True), ("(", 0x30, True), ("@", 0x35, True)],
)
def test_characters_are_on_the_keys_that_the_atari_has_them_on(character, code, shifted):
    keys = keys_for(character)
    assert [KEY_CODES[key] for key in keys - {"shift"}] == [code]
    assert ("shift" in keys) is shifted


@pytest.mark.parametrize("character", "é{~\u212a")
def test_a_character_without_a_key_is_refused(character):
    with pytest.raises(InputError, match="no key"):
        keys_for(character)


def test_escapes():
    assert unescape(r"A\n\\n\q") == "A\n\\n\\q"


def test_no_key_takes_more_than_ten_frames():
    assert max(len(strokes(character)) for character in "A\n") <= 10


def test_the_later_of_two_plans_for_one_moment_wins():
    inputs = Inputs()
    for when, control in (When(9), "left"), (When(5), "up"), (When(5), "fire"):
        inputs.plan([(when, frozenset({control}))])
    inputs.catch_up(frames=5, cycle=0)
    assert inputs.down == {"fire"}


def test_typing_goes_on_beside_what_is_held_and_a_copy_is_left_behind():
    inputs = Inputs()
    inputs.do(strokes("A"))
    inputs.do(frozenset({"up"}))
    copy = inputs.copy()
    for _ in range(3):
        inputs.end_frame()
    assert (copy.down, inputs.down) == ({"up", "key_a"}, {"up"})
