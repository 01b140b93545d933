import numpy as np

from colorclock.sim import boot
from colorclock.sim.play.phosphor import blend


def test_flicker_becomes_steady_and_a_still_picture_stays_as_it_is(stripes):
    harness, frames = boot(stripes)._harness, []
    harness.listeners.append(frames.append)
    harness.run(frames=3)
    _, lit, dark = frames
    lit.pixels[:], dark.pixels[:] = 0x0E, 0
    white = lit.palette[0x0E]
    assert (blend(lit, lit) == white).all()
    assert np.array_equal(blend(lit, dark), blend(dark, lit))
    assert (blend(lit, dark) == np.round(white * 0.5 ** (1 / 2.2))).all()  # half of the light
    assert blend(lit, frames[0]).shape == blend(lit, lit).shape  # the first frame is short
