"""Processes for measurements, each with the cache that the benchmark gives it."""

import multiprocessing
import os
import signal
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path


def fresh_process(cache: Path) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _set_up, (cache,))


def _set_up(cache: Path) -> None:
    os.environ["COLORCLOCK_CACHE"] = str(cache)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback.
