import numpy as np
import pytest

from colorclock.sim import boot
from colorclock.sim.harness.history import Checkpoint, History
from colorclock.sim.harness.replay import Replay


def test_a_replay_repeats_every_hold_and_poke_since_the_last_restore(stripes):
    vcs = boot(stripes)
    vcs.hold("up")
    vcs.run(frames=2, cycles=11)
    fork = vcs.snapshot()
    vcs.poke("count", 200)  # in a branch of time that is then given up
    vcs.run(frames=40)
    vcs.restore(fork)
    moments = []
    for step in range(6):
        vcs.hold(("left", "down")[step % 2])
        vcs.poke("$f0", step)
        vcs.run(frames=15, cycles=1234)
        moments.append((vcs._harness.engine.clock, vcs.ram, vcs.frame.pixels))
        vcs.run(cycles=1)

    replay = Replay(vcs._harness)
    for clock, ram, pixels in reversed(moments):
        replay.seek(clock)
        assert np.array_equal(replay.player.driver.ram, ram)
        assert np.array_equal(replay.player.frame.pixels, pixels)


@pytest.mark.parametrize("count", [10, 10_000])
def test_few_checkpoints_are_kept_and_the_recent_past_stays_near(count):
    history = History()
    for clock in range(count):
        history = history.with_checkpoint(Checkpoint(clock, 0, None, None, None, None, None, {}))
    assert len(history.checkpoints) <= 2 * np.log2(count) + 1 and history.checkpoints[0].clock == 0
    for ago in range(count):
        target = count - 1 - ago
        assert target - history.checkpoint_before(target).clock <= ago
