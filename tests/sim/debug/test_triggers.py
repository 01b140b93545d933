import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from colorclock.sim import InputError, TimeLimitError, boot


@pytest.mark.parametrize(
    ("trigger", "nth", "frame"),
    [
        ("write:frame", 3, 4),  # INC writes twice, and counts once
        ("write:frame==5", 1, 5),
        ("write:playerX-1 == $05", 1, 5),
        ("write:frame!=2", 1, 3),
        ("write:frame>START_LIVES", 2, 5),
        ("write:frame>=%100", 1, 4),
        ("write:frame<4", 2, 3),
        ("write:frame<=2", 1, 2),
        ("read:frame==7", 1, 7),
        ("read:score+2>0", 1, 17),
        ("read:INPT4", 2, 3),
        ("read:$3C", 2, 3),  # a mirror of it
        ("pc:AddScore", 1, 16),
        ("pc:game.asm:202", 4, 5),
        ("signal:tia.vsync==1", 3, 4),
        ("signal:cpu.p.d != 0", 1, 16),
        ("signal:tia.winner==player1", 1, 2),
        ("beam:100,0", 3, 4),
        ("lines==262", 2, 4),
    ],
)
def test_a_trigger_stops_in_its_frame(game, trigger, nth, frame):
    game.run_until(trigger, nth=nth)
    assert game.frames == frame


def test_a_value_is_the_one_that_is_left_in_memory(game):
    game.run_until("write:frame==9")
    assert game.peek("frame") == b"\x09"
    with pytest.raises(TimeLimitError, match="a write to frame == 9 was not reached in 3 frames"):
        game.run_until("write:frame==9", limit=3)


@pytest.mark.parametrize("trigger", ["riot.timer<3", "cpu.bus__addr>$F0A0", "cpu.state==PUSH_PCL"])
def test_a_signal_is_caught_in_the_first_clock_that_has_it(game, trigger):
    holds = {
        "r": lambda: game.signal("riot.timer") < 3,
        "cpu.b": lambda: game.signal("cpu.bus__addr") > 0xF0A0,
        "cpu.s": lambda: game.signal("cpu.state") == 0x62,
    }[trigger[:5] if trigger[0] == "c" else "r"]
    game.run_until("write:TIM64T")
    start = game.snapshot()
    while not holds():
        game.step()
    stepped = game.cycle, game.signal("beam.clock")
    game.restore(start)
    game.run_until(f"signal:{trigger}")
    assert (game.cycle, game.signal("beam.clock")) == stepped


def test_the_instruction_is_a_signal(game):
    game.run_until(label="SetPtrs")
    names = "program.instruction", "program.label", "program.source"
    assert [game.signal(name) for name in names] == ["LDX #$00", "SetPtrs", "game.asm:277"]


def test_text_is_met_when_it_appears(ready):
    assert "READY" in ready.frame.text
    frame = ready.frames
    xl = boot("basic")
    xl.run(frames=frame - 1)
    assert "READY" not in xl.frame.text
    with pytest.raises(TimeLimitError, match=r"READY on the screen \(number 2\)"):
        ready.run_until("text:READY", nth=2, limit=3)


def test_an_nmi_is_met_as_the_cpu_takes_it(ready):
    frame = ready.frames
    ready.run_until("nmi", nth=3)
    assert (ready.frames, ready.signal("beam.line")) == (frame + 2, 248)
    assert ready.signal("program.instruction") == "NMI"


def test_a_fetch_that_an_interrupt_replaces_is_not_counted(ready):
    ready.run(frames=1)
    before = ready.snapshot()
    ready.run(frames=1)
    run = ready.instructions()
    at = next(index for index, each in enumerate(run) if each.text == "NMI")
    visits = [each for each in run if each.address == run[at].address and each.code]
    nth = sum(each.cycle < run[at].cycle for each in visits) + 1
    ready.restore(before)
    ready.run_until(label=run[at].address, nth=nth)
    assert ready.cycle == visits[nth - 1].cycle + 1


@pytest.mark.parametrize(
    ("trigger", "message"),
    [
        ("write:frame=5", "no trigger"),
        ("lines", "no trigger"),
        ("signal:cpu.a", "no trigger"),
        ("write:frame==256", "0 to 255"),
        ("write:frame<0", "0 to 255"),
        ("write:frame==many", "no label 'many'"),
        ("signal:cpu.a>255", "0 to 255"),
        ("signal:cpu.b==1", "nearest are"),
        ("signal:tia.winner==PLAYER2", "it has .*PLAYER1"),
        ("text:READY", "no text"),
        ("nmi", "no NMI"),
    ],
)
def test_a_trigger_that_cannot_fire_is_refused(game, trigger, message):
    with pytest.raises(InputError, match=message):
        game.run_until(trigger)


WORDS = "pc write read signal beam text lines nmi stack frame cpu.a game.asm : : , == < - + $ 7 é"


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from([*WORDS.split(), " "]), max_size=7))
def test_any_text_is_a_trigger_or_is_refused(game, words):
    with pytest.raises((InputError, TimeLimitError)):
        game.run_until("".join(words), limit=0, nth=2)
