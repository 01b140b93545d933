from colorclock.sim import boot
from colorclock.sim.harness.replay import Replay


def test_the_data_bus_holds_each_byte_from_its_phi2_to_the_next(stripes):
    vcs = boot(stripes)
    harness = vcs._harness
    start = harness.first_clock + 2
    _, signals = Replay(harness).record(["bus.data"], start, start + 5 * 3)
    # LDA #4, and STA AUDC0 with its write
    assert signals["bus.data"].tolist() == [b for b in (0xA9, 4, 0x85, 0x15, 4) for _ in range(3)]
