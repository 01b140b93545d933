"""Three ways to simulate any Amaranth design, behind one interface."""

from contextlib import suppress

from ..errors import InputError
from .base import Condition, Design, Engine, Factory, MemoryInfo, SignalInfo, TrainingRun

__all__ = [
    "ENGINES",
    "Condition",
    "Design",
    "Engine",
    "Factory",
    "MemoryInfo",
    "SignalInfo",
    "TrainingRun",
    "available",
    "require",
    "start",
]

ENGINES = ("native", "verilator", "amaranth")


def start(design: Design, engine: str = "native") -> Engine:
    """Power a design on, first building it if the cache does not hold it."""
    require(engine)
    if engine == "native":
        from .native import NativeEngine

        return NativeEngine(design)
    if engine == "verilator":
        from .verilator import VerilatorEngine

        return VerilatorEngine(design)
    from .reference import ReferenceEngine

    return ReferenceEngine(design)


def require(engine: str) -> None:
    """Raise `InputError` unless there is such an engine and its tools are installed."""
    if engine == "native":
        from .compiler import find_compiler

        find_compiler()
    elif engine == "verilator":
        from .verilator.build import find_tools

        find_tools()
    elif engine not in ENGINES:
        raise InputError(f"there is no engine {engine!r}; choose from {', '.join(ENGINES)}")


def available() -> list[str]:
    """The engines whose tools are installed."""
    found = []
    for engine in ENGINES:
        with suppress(InputError):
            require(engine)
            found.append(engine)
    return found
