import pytest

from colorclock.sim import boot


@pytest.fixture
def game(dot):
    """The banked game, with no bug, at the end of its second frame."""
    cartridge, listing = dot()
    game = boot(cartridge, symbols=listing)
    game.run(frames=2)
    return game


@pytest.fixture(scope="session")
def at_the_prompt():
    xl = boot("basic")
    xl.run_until("text:READY")
    return xl, xl.snapshot()


@pytest.fixture
def ready(at_the_prompt):
    """An 800XL, in the frame in which BASIC has first shown READY."""
    xl, snapshot = at_the_prompt
    xl.restore(snapshot)
    return xl
