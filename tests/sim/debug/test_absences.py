import pytest

from colorclock import roms
from colorclock.sim import InputError, boot

VCS = """
.org $f000
start:  lda #%10110000
        sta $1b         ; GRP0
        sta $1c         ; GRP1
        sta $0e         ; PF1
        lda #2
        sta $1f         ; ENABL
        sta $29         ; RESMP1
        sta 2
        ldx #6
*       dex
        bne -
        sta $10         ; RESP0, ending in cycle 34: column 39
        sta $14         ; RESBL, 9 clocks later, and a clock less delayed: column 47
        sta 2
        ldx #6
*       dex
        bne -
        sta $11         ; RESP1
end:    jmp end
.advance $fffc
.word start, start
"""


@pytest.fixture(scope="module")
def vcs(tmp_path_factory):
    source = tmp_path_factory.mktemp("absent") / "a.oph"
    source.write_text(VCS)
    vcs = boot(roms.assemble(source))
    vcs.run(frames=1)
    return vcs


@pytest.mark.parametrize(
    ("x", "name", "reason"),
    [
        (39, "PLAYER1", "it is here, but hidden by player 0"),
        (40, "PLAYER0", "it is here, but GRP0 is $B0, with a 0 for this pixel"),
        (46, "PLAYER0", "it is here, but GRP0 is $B0, with a 0 for this pixel"),
        (38, "PLAYER0", "it starts at column 39"),
        (47, "PLAYER0", "it starts at column 39"),
        (46, "BALL", "it starts at column 47"),
        (46, "MISSILE0", "ENAM0 has it off"),
        (46, "MISSILE1", "RESMP1 locks it"),
        (20, "PLAYFIELD", "bit 6 of PF1 is 0"),
        (48, "PLAYFIELD", "bit 0 of PF2 is 0"),
        (79, "PLAYFIELD", "bit 7 of PF2 is 0"),
        (80, "PLAYFIELD", "bit 4 of PF0 is 0"),
    ],
)
def test_the_2600s_objects(vcs, x, name, reason):
    explanation = vcs.explain(x, 50, why_not="all")
    assert explanation.absent[name].startswith(reason)
    assert explanation.winner not in explanation.absent


def test_one_object_is_followed_to_its_writes(vcs):
    assert not vcs.explain(40, 50).absent
    explanation = vcs.explain(40, 50, why_not="p0")
    assert list(explanation.absent) == ["PLAYER0"] and "Why not player 0?" in str(explanation)
    assert explanation.writes["GRP0"].instruction.source.endswith("a.oph:4")
    with pytest.raises(InputError, match="give all, player0, .*ball, playfield"):
        vcs.explain(40, 50, why_not="ship")


@pytest.mark.slow
def test_the_800xls_players_and_missiles(ready):
    sprites = {"hposp0": 100, "hposp1": 100, "hposp2": 100, "hposm0": 120, "sizep1": 1}
    for name, value in {**sprites, "grafp0": 0xA0, "grafp1": 0x80, "grafm": 3}.items():
        ready.force(f"gtia.sprites.{name}", value)
    ready.run(frames=1)
    assert ready.explain(136, 100, why_not="all").absent == {
        "P1": "it is here, but hidden by player 0",
        "P2": "it is here, but its graphics are $00; its DMA is off in DMACTL and GRACTL",
        "M0": "HPOSM0 is 120, in columns 176 to 179",
        **{
            name: f"HPOS{name} is 0, off the screen; its graphics are $00; "
            "its DMA is off in DMACTL and GRACTL"
            for name in ("P3", "M1", "M2", "M3")
        },
    }
    for x, reason in (135, "columns 136 to 151"), (151, "$A0, with a 0"), (152, "columns 136"):
        assert reason in ready.explain(x, 100, why_not="player0").absent["P0"]


def test_a_player_that_was_moved_too_late(ready):
    ready.force("gtia.sprites.grafp0", 0xFF)
    ready.run_until(beam=(108, 100))
    ready.force("gtia.sprites.hposp0", 100)
    ready.run(frames=1)
    assert "after the beam had passed" in ready.explain(148, 100, why_not="P0").absent["P0"]
    assert ready.explain(148, 101).winner == "P0"
