import pytest

from colorclock.sim import InputError, boot
from colorclock.sim.play.session import Session

VCS = ("cpu.a", "cpu.x", "cpu.s", "cpu.p.d", "riot.timer", "cart.f8_bank", "tia.colubk", "tia.grp0")
XL = ("cpu.y", "antic.chbase", "gtia.sprites.hposp0", "gtia.palette.colbk", "pokey.audctl")


@pytest.mark.parametrize(("program", "names"), [("threes", VCS), ("basic", XL)])
def test_what_is_undefined_follows_the_seed(program, names):
    def state(seed):
        machine = boot(program, power_on=f"random:{seed}")
        assert machine.seed == seed
        return machine.ram.tobytes(), *map(machine.signal, names)

    states = [state(seed) for seed in range(6)]
    assert state(3) == states[3]
    assert all(len(set(values)) > 1 for values in zip(*states, strict=True))


def test_a_seed_gives_the_same_in_every_release(stripes):
    assert boot(stripes, power_on="random:1").peek(0x80, 4).hex() == "a11c3830"


def test_a_new_seed_is_told_and_can_be_used_again(stripes, caplog):
    first = boot(stripes, power_on="random")
    assert f"random:{first.seed}" in caplog.text and boot(stripes).seed is None
    assert (boot(stripes, power_on=f"Random: {first.seed}").ram == first.ram).all()


def test_a_recording_keeps_the_seed(stripes, tmp_path):
    session = Session(boot(stripes, power_on="random:12")._target, tmp_path)
    assert "\npower_on random:12\n" in session.recording()


def test_a_replay_starts_from_the_same_state(stripes):
    vcs = boot(stripes, power_on="random:5")
    x, count = vcs.signal("cpu.x"), vcs.peek("count")[0]
    vcs.run(frames=1)
    assert vcs.instructions()[0].x == x != 0
    vcs.run(frames=1)
    assert vcs.peek("count")[0] == count + 1


@pytest.mark.parametrize("program", ["threes", "2048", "maxtermind", "basic", "turbo-basic"])
@pytest.mark.slow
def test_our_own_programs_do_not_depend_on_it(program):
    def settled(power_on):
        machine = boot(program, power_on=power_on)
        machine.run(frames=150)
        return machine.frame.pixels.tobytes(), machine.frame.sound.any(), machine.findings()

    assert [settled(f"random:{seed}") for seed in range(3)] == [settled("fixed")] * 3


@pytest.mark.parametrize("text", ["", "rand", "random:", "random:-1", "random:4294967296", "7"])
def test_a_mistake_is_refused(text):
    with pytest.raises(InputError, match="no power-on; write fixed, random"):
        boot("threes", power_on=text)
