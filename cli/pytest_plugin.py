"""colorclock's options for pytest: its Simulator for a whole suite, and batches of programs.

pytest loads this wherever colorclock is installed, so it imports nothing until an option is given.
"""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--colorclock-sim",
        action="store_true",
        help="run amaranth.sim.Simulator on colorclock's native engine",
    )
    parser.addoption(
        "--colorclock-record", metavar="DIR", help="record the frames of each Atari program in DIR"
    )
    parser.addoption(
        "--colorclock-compare",
        metavar="DIR",
        help="fail the programs that differ from those in DIR",
    )
    parser.addoption(
        "--colorclock-frames", metavar="N", type=int, help="how many to record (default: 300)"
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("colorclock_sim"):
        _replace_simulator(config)
    record, compare, frames = (
        config.getoption(f"colorclock_{name}") for name in ("record", "compare", "frames")
    )
    if record and compare:
        raise pytest.UsageError("give --colorclock-record or --colorclock-compare, not both")
    if frames is not None and not (record and frames > 0):
        raise pytest.UsageError("--colorclock-frames takes 1 or more, with --colorclock-record")
    if record or compare:
        from colorclock.sim.batch.items import Batch

        baselines = (config.invocation_params.dir / (record or compare)).resolve()
        config.pluginmanager.register(Batch(baselines, (frames or 300) if record else None))


def _replace_simulator(config: pytest.Config) -> None:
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
