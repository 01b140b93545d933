"""Arguments do what they plainly mean, or are refused by name."""

import numpy as np
import pytest

from colorclock.sim import InputError, boot


@pytest.mark.parametrize(
    "data", [np.uint8(7), np.int64(7), np.array([7]), [7], b"\x07", np.array([7], np.uint8)]
)
def test_poke_takes_numpys_values(stripes, data):
    vcs = boot(stripes)
    vcs.poke(0x80, b"abc")
    vcs.poke(np.uint8(0x81), data)
    assert vcs.peek(0x80, np.uint8(3)) == b"a\x07c"


@pytest.mark.parametrize("data", [np.int64(256), -1, [1, 300], "7", 1.5, None])
def test_poke_refuses_what_is_no_byte(stripes, data):
    with pytest.raises(InputError, match="^data"):
        boot(stripes).poke(0x80, data)


def test_a_count_taken_from_ram_does_not_wrap(stripes):
    vcs = boot(stripes)
    vcs.run(cycles=200)
    vcs.run(cycles=np.uint8(200))
    assert vcs.cycle == 400


def test_ram_cannot_be_assigned_to(stripes):
    with pytest.raises(ValueError, match="read-only"):
        boot(stripes).ram[1] = 5


def test_a_count_may_be_a_whole_float(stripes):
    vcs = boot(stripes)
    vcs.run(frames=0.05 * 60)
    assert vcs.frames == 3


@pytest.mark.parametrize("name, value", [("ram", "48"), ("disks", "a.atr"), ("machine", 2600)])
def test_an_option_of_the_wrong_type_is_refused_by_name(name, value):
    with pytest.raises(InputError, match=f"{name} is {value!r}"):
        boot("basic", **{name: value})


@pytest.mark.parametrize("options, trait", [({"ram": 48}, "memory"), ({"tv": "pal"}, "TV")])
def test_a_snapshot_of_another_kind_of_machine_is_refused(options, trait):
    with pytest.raises(InputError, match=trait):
        boot("basic").restore(boot("basic", **options).snapshot())


def test_pal60_has_pals_colours_on_ntscs_screen(stripes):
    pictures = {}
    for tv in "ntsc", "pal", "pal60":
        vcs = boot(stripes, tv=tv)
        vcs.run(frames=3)
        pictures[tv] = vcs.frame.picture()
    colours = {tv: set(map(bytes, picture[:, 500])) for tv, picture in pictures.items()}
    assert pictures["pal60"].shape == pictures["ntsc"].shape
    assert len(colours["pal60"] - colours["pal"]) <= 2 < len(colours["pal60"] - colours["ntsc"])
    with pytest.raises(InputError, match="pal60 is for the 2600"):
        boot("basic", tv="pal60")
