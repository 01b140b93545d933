import pytest


def slow_but(values, *quick):
    """Parameters, of which only those named run in the quick suite."""
    return [pytest.param(each, marks=() if each in quick else pytest.mark.slow) for each in values]
