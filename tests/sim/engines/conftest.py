import pytest

from colorclock.sim.engines.native import activity, assumptions, idle, pack, split


@pytest.fixture
def bold(monkeypatch):
    """Makes the passes take every chance, as they would only in a large and busy design."""
    for module, name, value in (
        (split, "_CODE_COST", 0),
        (split, "_MOST_LEVELS", 2),
        (idle, "_CODE_COST", 0),
        (idle, "_LEAST_GAIN", 0),
        (assumptions, "_TEST", 0),
        (assumptions, "_SETTING_HOLDS", 1),
        (activity, "_SELDOM", 0.3),
        (pack, "_LIVELY", 0),
        (pack, "_LOOK_UP", -20),
        (pack, "_MOST_KEY_BITS", 12),
    ):
        monkeypatch.setattr(module, name, value)
