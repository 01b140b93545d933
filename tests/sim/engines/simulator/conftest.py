import amaranth.sim
import pytest

from colorclock.sim import Simulator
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


@pytest.fixture(params=["as it comes", "inlined"])
def agreed(request, eager):
    """Calls a scenario with each simulator, and gives the result, which must be the same."""

    def agreed(scenario):
        expected = scenario(amaranth.sim.Simulator)
        if request.param == "inlined":
            eager("never")
        assert scenario(Simulator) == expected
        return expected

    return agreed
