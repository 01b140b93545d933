"""Finds the combinational signals whose delays nothing in a design can see.

A change takes a delta cycle to pass each combinational signal. That shows only to what runs
before the design has settled: a domain that logic clocks or resets, a combinational `Print` or
property, or a signal with rival drivers. All other logic can be worked out on demand, which is
what makes the native engine fast.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from ..native.graph import Op
from ..native.writes import Write, logic_of
from .delta import Delta
from .netlist import Netlist
from .state import SignalSlot

Links = Mapping[SignalSlot, set[SignalSlot]]


def inlinable(netlist: Netlist, stored: Delta) -> list[SignalSlot]:
    """`stored` is the design's delta cycle with nothing inlined."""
    slots = {word: slot for slot in netlist.wires for word in slot.registers}

    def read_by(writes: Iterable[Write]) -> set[SignalSlot]:
        words = (node.param for node in logic_of(writes) if node.op is Op.READ)
        return {slots[word] for word in words if word in slots}

    clocking = (signal for domain in netlist.domains for signal in (domain.clk, domain.rst))
    seen = {netlist.state.get_signal(signal) for signal in clocking if signal is not None}
    seen |= netlist.contested
    sources: Links = defaultdict(set)
    users: Links = defaultdict(set)
    for process, writes in stored.by_process.items():
        if process.domain is not None:
            seen.update(slot for slot, _, _ in process.drivers if slot.is_comb)
            if netlist.is_late(process):
                seen |= read_by(writes)
            continue
        seen |= read_by(write for write in writes if write.target not in slots)
        for write in writes:
            if (slot := slots.get(write.target)) is not None:  # type: ignore[call-overload]
                for source in read_by([write]):
                    sources[slot].add(source)
                    users[source].add(slot)
    # At its edge, a clock has not yet passed through the logic that reads it.
    seen = _reached(seen | _reached(netlist.free_clocks, users), sources)
    return [slot for slot in netlist.wires if slot.is_comb and slot not in seen]


def _reached(start: set[SignalSlot], links: Links) -> set[SignalSlot]:
    reached, pending = set(start), list(start)
    while pending:
        new = links[pending.pop()] - reached
        reached |= new
        pending += new
    return reached
