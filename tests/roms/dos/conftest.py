import pytest


@pytest.fixture
def dos(booted):
    """The rig of the module's own `booted`, as it was after its boot."""
    rig, start = booted
    rig.xl.restore(start)
    return rig
