import pytest

from colorclock import roms
from colorclock.sim import boot

CLEAR_BY_STORES = "ldx #0\ntxa\n* sta 0,x\ninx\nbne -\n"
CLEAR_BY_PUSHES = "ldx #0\ntxa\n* dex\ntxs\npha\nbne -\n"
TOP = "ldx #$ff\ntxs\n"
CALL = "jsr deeper\n"  # it pushes to $FF and $FE, and A to $FD


def findings(tmp_path, code):
    (tmp_path / "a.oph").write_text(
        f".org $f000\nstart: {TOP}{code}end: sta 2\njmp end\ndeeper: pha\npla\nrts\n"
        ".advance $fffc\n.word start, start\n"
    )
    vcs = boot(roms.assemble(tmp_path / "a.oph"))
    vcs.run_until(label="end")
    return vcs.findings()


@pytest.mark.parametrize(
    "code",
    [
        CLEAR_BY_STORES + CALL,
        "lda #1\nsta $fc\n" + CALL,
        "lda #1\nsta $f0\n" + CLEAR_BY_PUSHES + CALL,  # as a game does that is reset
        "pha\ntsx\ninc 1,x\npla\n" + CALL,  # a local variable, on the stack
    ],
)
def test_the_stack_may_use_what_no_variable_has(tmp_path, code):
    assert findings(tmp_path, code) == []


@pytest.mark.parametrize(
    ("store", "address", "pusher"),
    [("lda #0\nsta $fd\n", "$FD", "PHA"), ("ldx #2\ninc $fc,x\n", "$FE", "JSR deeper")],
)
def test_a_push_onto_a_variable_is_reported(tmp_path, store, address, pusher):
    (finding,) = findings(tmp_path, CLEAR_BY_PUSHES + store + CALL)
    assert f"a variable at {address}, in frame 1;" in finding and pusher in finding


def test_the_800xls_stack_is_watched_too(ready):
    assert ready.findings() == []
    ready.type("POKE 500,9:?SIN(1)\n")
    ready.run(frames=5)
    assert "a variable at $1F4" in ready.findings()[0]


def test_odd_line_counts_are_counted_and_forgotten_by_a_restore(stripes):
    vcs = boot(stripes, tv="pal")
    vcs.run(frames=6)
    early = vcs.snapshot()
    vcs.press("select", frames=2)
    vcs.restore(early)
    assert vcs.findings() == ["5 frames have 262 lines, where PAL has 312; the first is frame 2"]
    vcs.hold("select")
    vcs.run(frames=3)
    assert (
        vcs.findings()[0] == "3 frames have 512 lines, and not the usual 262; the first is frame 7"
    )
