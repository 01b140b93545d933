"""`pytest --colorclock-sim`: run a whole suite of Amaranth testbenches on the native engine.

pytest loads this wherever colorclock is installed, so it imports nothing until the flag is given.
"""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--colorclock-sim",
        action="store_true",
        help="run amaranth.sim.Simulator on colorclock's native engine",
    )


def pytest_configure(config: pytest.Config) -> None:
    if not config.getoption("colorclock_sim"):
        return
    import amaranth.sim

    from colorclock.sim import InputError, Simulator
    from colorclock.sim.engines import require

    try:
        require("native")
    except InputError as error:
        raise pytest.UsageError(f"--colorclock-sim: {error}") from None
    # The class itself is changed, as a conftest or a plugin may have imported it already.
    patch = pytest.MonkeyPatch()
    for method in "__init__", "run", "run_until":
        patch.setattr(amaranth.sim.Simulator, method, getattr(Simulator, method))
    config.add_cleanup(patch.undo)


def pytest_report_header(config: pytest.Config) -> list[str]:
    return ["simulator: colorclock"] if config.getoption("colorclock_sim") else []
