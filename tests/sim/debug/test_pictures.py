import numpy as np
import pytest
from PIL import Image, ImageSequence

from colorclock.sim import InputError, boot
from colorclock.sim.debug import beam_layers, beam_map


def raster(machine, path):
    """The colour in the middle of each clock of each line."""
    machine.beam_map(path)
    width, height = beam_map.CLOCK_WIDTH, beam_map.LINE_HEIGHT
    image = np.asarray(Image.open(path))[beam_map.TOP :, beam_map.LEFT :]
    return image[height // 2 :: height, width // 2 :: width][: machine.frame.lines, :228]


def shade(cause):
    """As it is over the blank."""
    return (0.55 * np.array(beam_layers.SHADES[cause])).astype(np.uint8)


def test_a_beam_map_marks_writes_where_they_land_and_shades_wsync(stripes, tmp_path):
    vcs = boot(stripes)
    vcs.run(frames=3)
    line = raster(vcs, tmp_path / "map.png")[100]
    # STX ends after 3 cycles; INX, BNE and STA WSYNC take 8 more.
    assert np.flatnonzero(line.max(axis=1) == 255).tolist() == [9, 33]
    assert not line[10:33].any() and (line[34:68] == shade("WSYNC")).all()
    assert tuple(line[9]) != tuple(line[33])


def test_a_beam_map_shades_dma_and_refresh_and_marks_nmis(tmp_path):
    xl = boot("basic")
    xl.run(frames=40)
    lines = raster(xl, tmp_path / "map.png")
    assert (lines[2] == shade("refresh")).all(axis=1).sum() == 9 * 2
    # The display list is read in cycle 1 of a mode line's first scan line, and only then.
    assert [(lines[y, 1] == shade("DMA")).all() for y in (40, 41, 48)] == [True, False, True]
    # ANTIC pulls NMI for the vertical blank in cycle 8 of line 248.
    assert np.argwhere((lines == beam_layers.NMI_COLOR).all(axis=2))[0, 0] == 248


@pytest.mark.parametrize("name", ["film.png", "film.gif"])
def test_an_animation_shows_the_frames_for_their_true_time(name, tmp_path):
    vcs = boot("threes")
    vcs.run(frames=5)
    with vcs.animation(tmp_path / name):
        vcs.run(frames=10)
        title = vcs.frame.picture()
        vcs.press("reset")
        vcs.run(frames=46)
    stills = [
        (np.asarray(still.convert("RGB")), still.info["duration"])
        for still in ImageSequence.Iterator(Image.open(tmp_path / name))
    ]
    assert sum(duration for _, duration in stills) == pytest.approx(1001, abs=20)
    assert any(np.array_equal(picture, title) for picture, _ in stills)
    assert np.array_equal(stills[-1][0], vcs.frame.picture())


def test_an_animation_needs_a_known_kind_and_a_frame(stripes, tmp_path):
    for name, message in ("film.mp4", ".png or .gif"), ("film.gif", "no frame"):
        with pytest.raises(InputError, match=message), boot(stripes).animation(tmp_path / name):
            pass
