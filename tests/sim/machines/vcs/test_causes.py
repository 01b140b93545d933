"""What `explain` says of the playfield, whose bit it has to find in the chip's shift registers."""

import pytest

from tests.hdl.vcs.kernel import FIRST_ROW, run, setup


@pytest.mark.parametrize(
    ("reflect", "x", "register", "bit"),
    [
        *[(0, 0, "PF0", 4), (0, 15, "PF0", 7), (0, 16, "PF1", 7), (0, 79, "PF2", 7)],
        *[(0, 80, "PF0", 4), (1, 80, "PF2", 7), (1, 115, "PF1", 0), (1, 159, "PF0", 4)],
    ],
)
def test_a_playfield_pixel_leads_to_its_bit(reflect, x, register, bit):
    vcs = run([*setup(PF0=0xF0, PF1=0xFF, PF2=0xFF, CTRLPF=reflect), {}])
    assert f"Graphics, bit {bit}: {register}" in str(vcs.explain(x, FIRST_ROW + 1))
