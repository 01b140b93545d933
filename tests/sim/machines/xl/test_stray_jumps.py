"""The summary names a jump into our OS where it has no entry, and no other way in."""

import pytest

from colorclock import roms
from colorclock.sim.machines.xl import xex
from tests.roms.os.rig import CODE, fragment

PROPER = """
        lda #'A / jsr $F2B0 / jsr $EF8E / jsr ZFR0
        lda EDITRV+7 / pha / lda EDITRV+6 / pha
        lda VVBLKI / sta $80 / lda VVBLKI+1 / sta $81
        lda #6 / ldx #>vbi / ldy #<vbi / jsr SETVBV
        rts
vbi:    jmp ($80)
"""


@pytest.fixture
def summary(colorclock, tmp_path):
    def summary(source, *options):
        (tmp_path / "jump.xex").write_bytes(xex.build([xex.Segment(CODE, fragment(source).data)]))
        return colorclock("run", "jump.xex", "--frames", 25, "--no-vcd", *options).out

    return summary


@pytest.mark.parametrize("jump, target", [("jsr", "$ECB1"), ("jmp", "$F665")])
def test_a_stray_jump_is_named(summary, jump, target):
    said = summary(f"jsr ZFR0 / {jump} {target}")
    assert f"jumped from $3003 to {target}" in said and "--os" in said


def test_entries_vectors_and_returns_are_not_stray(summary):
    said = summary(PROPER)
    assert "25 frames" in said and "--os" not in said


def test_another_os_has_entries_of_its_own(summary, tmp_path):
    (tmp_path / "other.rom").write_bytes(roms.image("os").data)
    said = summary("jmp $F665", "--os", tmp_path / "other.rom")
    assert "25 frames" in said and "--os" not in said
