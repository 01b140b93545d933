import pytest

from tests.sim.fpga.link.desk import plugged_in


@pytest.fixture
def vcs():
    with plugged_in("ulx3s-12f", "threes") as desk:
        yield desk


@pytest.fixture
def xl():
    with plugged_in("ulx3s-25f", "maxtermind") as desk:
        yield desk
