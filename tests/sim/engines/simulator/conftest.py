import pytest

from colorclock.sim.engines.simulator import scheduler, ticks


@pytest.fixture
def eager(monkeypatch):
    """Makes a short simulation take each of the ways that only a long one would.

    Call it with a value for COLORCLOCK_COMPILE.
    """

    def eager(compile):
        monkeypatch.setenv("COLORCLOCK_COMPILE", compile)
        monkeypatch.setattr(scheduler, "_FUEL", -1)
        monkeypatch.setattr(ticks, "_TICKS_IN_PYTHON", 0)

    return eager
