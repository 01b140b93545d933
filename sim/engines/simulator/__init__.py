"""A stand-in for `amaranth.sim.Simulator`, on the native engine. See docs/simulator.md."""

import warnings

from amaranth.hdl import Elaboratable, Fragment

from ..private import core, engine_of, mark_running, seconds_to_femtoseconds
from .engine import Engine

__all__ = ["Simulator"]

_set_up = core.Simulator.__init__  # Not through `super`: the pytest plugin lends our methods to it.


class Simulator(core.Simulator):  # type: ignore[misc]
    """Amaranth's simulator, with the same methods, results and order of events, but compiled.

    Raises:
        InputError: If there is no C compiler.
    """

    def __init__(self, toplevel: Elaboratable | Fragment, *, engine: str = "pysim") -> None:
        if engine != "pysim":
            raise TypeError(f"this simulator stands in for the engine 'pysim', not for {engine!r}")
        _set_up(self, toplevel, engine=Engine)

    def run(self) -> None:
        """Advance the simulation for as long as any testbench or process is critical."""
        mark_running(self)
        engine_of(self).scheduler.run()

    def run_until(self, deadline: float, *, run_passive: bool | None = None) -> None:
        """Advance the simulation until its time reaches `deadline`, in seconds."""
        engine, time = engine_of(self), seconds_to_femtoseconds(deadline)
        if run_passive is not None:
            message = "The `run_passive` argument of `run_until()` has been removed"
            message += " as a part of transition to RFC 36."
            warnings.warn(message, DeprecationWarning, stacklevel=2)
        assert engine.now <= time, "the deadline has passed"
        if engine.now < time:
            mark_running(self)
            engine.scheduler.run(time)
