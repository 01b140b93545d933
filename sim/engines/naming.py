"""The dotted names of a design's signals.

Amaranth lists a signal in every module that touches it, and numbers the ones whose names collide
(`addr$7`). Here a port belongs to its own component, so that `tia.x` is always the TIA's.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from amaranth.hdl import Signal, ValueCastable
from amaranth.lib import wiring

from .private import Fragment, Netlist, Prepared, assigned_bits, ast, ir

Path = tuple[str, ...]


def ports_of(component: object) -> Iterator[tuple[str, wiring.Flow, Signal]]:
    """The name, direction and signal of each port. Names are as in Verilog: `bus__addr`."""
    signature = getattr(component, "signature", None)
    if isinstance(signature, wiring.Signature):
        members: Iterable[tuple[tuple[str | int, ...], Any, object]] = signature.flatten(component)
        for path, member, value in members:
            if (signal := _as_signal(value)) is not None:
                yield "__".join(map(str, path)), member.flow, signal


def name_signals(prepared: Prepared, netlist: Netlist, root: str) -> dict[str, Signal]:
    """Every named signal of a prepared design. The first of two to claim a name gets it."""
    modules = [fragment for fragment in prepared.fragments if type(fragment) is ir.Fragment]
    owned = {fragment: dict(_owned(fragment)) for fragment in modules}
    owners = ast.SignalDict()
    for fragment in modules:
        for signal in owned[fragment].values():
            owners.setdefault(signal, []).append(prepared.fragments[fragment].name)
    clocking = ast.SignalSet(
        signal
        for domain in prepared.fragment.domains.values()
        for signal in (domain.clk, domain.rst)
        if signal is not None
    )

    names: dict[str, Signal] = {}
    losers = []
    for fragment in modules:
        info = prepared.fragments[fragment]
        driven = assigned_bits(list(fragment.statements.values()))
        others = [
            signal
            for signal in sorted(info.used_signals, key=lambda signal: signal not in driven)
            if not any(_is_inside(owner, info.name) for owner in owners.get(signal, ()))
        ]
        for name, signal in [*owned[fragment].items(), *((s.name, s) for s in others)]:
            temporary = not name or name.startswith("$")
            if temporary or not len(signal) or signal in clocking:
                continue
            if signal in prepared.signal_lca:
                dotted = join_name((*info.name[1:], name), root)
                if names.setdefault(dotted, signal) is not signal:
                    losers.append((dotted, signal))

    named = ast.SignalSet(names.values())
    for dotted, signal in losers:
        if signal not in named and netlist.signals[signal] != netlist.signals[names[dotted]]:
            named.add(signal)
            number = next(n for n in range(1, len(names) + 1) if f"{dotted}${n}" not in names)
            names[f"{dotted}${number}"] = signal
    return names


def join_name(path: Path, root: str) -> str:
    """A submodule gets back the name that Amaranth numbered because a signal has it too."""
    parts = [re.sub(r"(?<!^U)\$\d+$", "", part) for part in path]
    return ".".join(parts[1:] if len(parts) > 1 and parts[0] == root else parts)


def _owned(fragment: Fragment) -> Iterator[tuple[str, Signal]]:
    """The ports and other signal attributes of the objects that a module was elaborated from."""
    for origin in fragment.origins or ():
        ports = {name: signal for name, _, signal in ports_of(origin)}
        for name, value in getattr(origin, "__dict__", {}).items():
            signal = _as_signal(value)
            if signal is not None and not name.startswith("_"):
                ports.setdefault(name, signal)
        yield from ports.items()


def _as_signal(value: object) -> Signal | None:
    if isinstance(value, ValueCastable):
        value = value.as_value()
    return value if isinstance(value, Signal) else None


def _is_inside(module: Path, outer: Path) -> bool:
    return module[: len(outer)] == outer
