import pytest

from colorclock import roms
from colorclock.sim import InputError, boot

CROSSINGS = """
.org $f000
start:  ldx #1
        lda $f0ff,x     ; crosses
        lda $f0fe,x
        sta $01ff,x     ; a store takes the cycle anyway
        jmp edge
.advance $f0fb
edge:   bne near
near:   bne far         ; crosses
        nop
far:    jmp far
.advance $fffc
.word start, start
"""


def test_the_log_marks_the_crossings_that_cost_a_cycle(tmp_path):
    (tmp_path / "a.oph").write_text(CROSSINGS)
    vcs = boot(roms.assemble(tmp_path / "a.oph"))
    vcs.run(frames=1)
    run = vcs.instructions()[:8]
    assert [each.crossed_page for each in run] == [0, 1, 0, 0, 0, 0, 1, 0]
    assert [each.line_cycle for each in run] == [0, 2, 7, 11, 16, 19, 22, 26]
    assert [str(each).endswith("+1 page crossed") for each in run[:2]] == [False, True]


def test_each_cycle_goes_to_one_routine_or_to_a_stall(game):
    game.run(frames=15)
    profile = game.profile(15)
    assert profile.frames == range(3, 18)
    counts = [*profile.routines.values(), *profile.stopped.values()]
    assert sum(count.mean for count in counts) == pytest.approx(262 * 76)
    # By the data sheet: 4, three digit pairs of 41 with two calls of 26 in each, less 1, and RTS.
    assert profile.routines["SetPtrs"] == (294, 294, 3)
    assert profile.routines["AddScore"] == (27 / 15, 27, 17)
    assert not profile.crossings


def test_the_spare_cycles_are_those_of_the_timers_loops_and_wsync(game):
    game.run(frames=1)
    profile, run = game.profile(), game.instructions()
    assert list(profile.spare) == ["vertical blank", "picture", "overscan"]
    assert sum(count.worst for count in profile.lengths.values()) == 262 * 76
    polls = sum(each.text == "LDA INTIM" for each in run)
    waited = sum(count.worst for count in profile.spare.values())
    assert waited == 7 * polls - 2 * 3 + profile.stopped["WSYNC"].worst  # two branches fall through


def test_without_labels_a_routine_starts_where_it_is_called(dot, game):
    vcs = boot(dot()[0])
    vcs.run(frames=3)
    game.run(frames=1)
    logic = f"${game.address('Logic'):04X} cart.rom+$1000"
    assert vcs.profile().routines[logic] == game.profile().routines["Logic"]


def test_the_800xl_loses_cycles_to_antic(ready):
    ready.run(frames=3)
    profile = ready.profile(2)
    assert profile.lengths["vertical blank"].worst == 22 * 114
    assert profile.routines["taking an NMI"].worst == 7
    # GRAPHICS 0: the display list, 24 rows of names, and 192 lines of their shapes.
    assert profile.stopped["DMA"].worst == 32 + 24 * 40 + 192 * 40
    assert profile.spare["vertical blank"].worst > 0


def test_a_profile_cannot_reach_before_power_on(game):
    with pytest.raises(InputError, match="last 1 to 2"):
        game.profile(3)
