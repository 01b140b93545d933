"""The passes recurse along the longest path through the logic."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

_LIMIT = 100_000


@contextmanager
def deep_recursion() -> Iterator[None]:
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(max(before, _LIMIT))
    try:
        yield
    finally:
        sys.setrecursionlimit(before)
