import pytest

from tests.roms.basic.rig import BOTH, booted


@pytest.fixture(params=BOTH)
def basic(request):
    """Each of the two, for what they have in common."""
    return booted(request.param)


@pytest.fixture
def atari():
    return booted("basic")


@pytest.fixture(params=[64, pytest.param(48, marks=pytest.mark.slow)], ids=["ram", "rom"])
def turbo(request):
    """Under the OS, and in its cartridge."""
    return booted("turbo-basic", request.param)
