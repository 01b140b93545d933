"""Simulation: the engines, the testbench API, and the files that go in and come out.

The names here are the public ones. See docs/testbenches.md, and docs/architecture.md for the rest.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .engines.simulator import Simulator
    from .errors import InputError, TimeLimitError
    from .harness.harness import Snapshot
    from .testbench.boot import boot
    from .testbench.frame import Frame
    from .testbench.machine import Machine
    from .testbench.traces import diff_traces

__all__ = [
    "Frame",
    "InputError",
    "Machine",
    "Simulator",
    "Snapshot",
    "TimeLimitError",
    "boot",
    "diff_traces",
]

# Each is imported on first use, so that the engines can be used without loading the Ataris.
_MODULES = {
    "Simulator": ".engines.simulator",
    "InputError": ".errors",
    "TimeLimitError": ".errors",
    "Snapshot": ".harness.harness",
    "boot": ".testbench.boot",
    "diff_traces": ".testbench.traces",
    "Frame": ".testbench.frame",
    "Machine": ".testbench.machine",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_MODULES[name], __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
