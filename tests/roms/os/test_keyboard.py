"""The keyboard, from the keys to K:."""

import string

import numpy as np
import pytest

from tests.roms.os.rig import GET


@pytest.fixture
def keyboard(rig):
    rig.open(1, b"K:", 4)
    return rig


def read(rig, *chords):
    """What K: makes of some keys, of which the last gives a character."""
    rig.begin_cio(1, GET)
    for chord in chords:
        rig.xl.press(*chord.split("+"), frames=3)
    return rig.finish_cio()


@pytest.mark.slow
def test_every_character_that_can_be_typed(keyboard):
    text = string.ascii_uppercase + string.digits + " !\"#$%&'()*+,-./:;<=>?@[\\]^_|"
    keyboard.begin_cio(1, GET, length=len(text))
    keyboard.xl.type(text)
    assert keyboard.finish_cio() == (1, text.encode())


def test_control_and_a_letter_is_its_place_in_the_alphabet(keyboard):
    for number, letter in enumerate(string.ascii_lowercase, 1):
        assert read(keyboard, f"control+key_{letter}").data[0] == number


@pytest.mark.parametrize(
    "chords, character",
    [
        ("key_caps key_a", b"a"),
        ("key_caps shift+key_a", b"A"),
        ("key_caps key_caps key_a", b"A"),
        ("key_caps shift+key_caps key_a", b"A"),
        ("control+key_caps key_a", b"\x01"),
        ("control+key_caps key_1", b"1"),
        ("key_inverse key_a", b"\xc1"),
        ("key_inverse key_inverse key_a", b"A"),
        ("key_inverse key_return", b"\x9b"),
        ("key_inverse control+key_minus", b"\x1c"),
        ("shift+control+key_a key_b", b"B"),
        ("shift+key_less", b"\x7d"),
        ("control+key_delete", b"\xfe"),
    ],
)
def test_locks_and_modifiers(keyboard, chords, character):
    assert read(keyboard, *chords.split()) == (1, character)


def test_control_3_is_the_end_of_file_and_break_an_error(keyboard):
    assert read(keyboard, "control+key_3").status == 136
    assert read(keyboard, "break").status == 128
    assert read(keyboard, "key_a").status == 1


def test_a_program_can_bring_its_own_key_table(keyboard):
    keyboard[0x4000] = b"*" * 192
    keyboard.set_word("KEYDEF", 0x4000)
    assert read(keyboard, "key_1").data == b"*"


def test_a_held_key_repeats(rig):
    rig.xl.run(frames=1)
    rig.xl.hold("key_a")
    seen = []
    for frame in range(64):
        rig.xl.run(frames=1)
        if rig["CH"] == 0x3F:
            seen.append(frame)
            rig["CH"] = 0xFF
    assert seen == [0, 47, 53, 59]


def test_the_same_key_again_at_once_is_a_bounce(rig):
    rig.xl.press("key_a", frames=1)
    rig["CH"] = 0xFF
    rig.xl.press("key_a", frames=3)
    assert rig["CH"] == 0xFF
    rig.xl.press("key_a", frames=3)
    assert rig["CH"] == 0x3F


def test_help_and_control_1_set_flags_instead(rig):
    rig.xl.press("shift", "key_help")
    rig.xl.press("control", "key_1", frames=4)
    assert (rig["HELPFG"], rig["SSFLAG"], rig["CH"]) == (0x51, 0xFF, 0xFF)
    rig.begin_cio(0, 11, b"X")
    assert rig.shown() == [""]
    rig.xl.press("control", "key_1")
    assert rig.shown() == ["  X"]


def test_keydis_shuts_the_keyboard_off(rig):
    rig["KEYDIS"] = 0xFF
    rig.xl.press("key_a", "break")
    assert rig["CH"] == 0xFF and rig["BRKKEY"]


@pytest.mark.parametrize("silenced, edges", [(0, 16), (1, 0)])
def test_a_key_clicks(keyboard, silenced, edges):
    keyboard.xl.run(frames=1)
    keyboard["NOCLIK"], keyboard["CH"] = silenced, 0x3F
    keyboard.begin_cio(1, GET)
    keyboard.xl.run(frames=1)
    assert np.count_nonzero(np.diff(keyboard.xl.frame.sound)) == edges


@pytest.mark.parametrize("address", [0xF2F8, 0xF2FD, 0xF302, 0xF6E2, 0xFDFC])
def test_the_unofficial_entries_wait_for_a_key(rig, address):
    rig.begin(address, a=1)
    rig.xl.run(frames=20)
    assert rig.busy
    rig.xl.type("k")
    assert rig.finish().a == ord("K")
