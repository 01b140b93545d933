"""A design in its two forms, and the changes between them.

The *stored* form keeps every signal, and shows each delta cycle as `amaranth.sim` does. The
*inlined* form leaves out the signals of `inlining`, and is far faster. They share one state.
"""

from collections.abc import Callable, Iterable
from functools import cached_property

from amaranth.hdl import Value

from ... import cache
from ..native.costs import Part
from ..native.graph import Node, cone, ones
from ..native.logic import LoopError
from ..native.recursion import deep_recursion
from ..native.steady import sources_of
from ..native.writes import Target, Write
from ..private import Prepared
from .delta import Delta
from .inlining import inlinable
from .kernel import REPORTS, RESULT, Kernel
from .netlist import Netlist
from .routine import Routine, Shape
from .state import SignalSlot, State, Word

_TINY = 200  # Below this many operations, asking the cache costs more than it could save.


class Form:
    def __init__(self, netlist: Netlist, inlined: Iterable[SignalSlot], family: str) -> None:
        self.delta = Delta(netlist, dict.fromkeys(inlined))
        self._shape = Shape(self.delta.graph, netlist.state)
        parts: dict[Target, Part] = {
            write.target: (*process.module, "", write.target.name)
            for process, writes in self.delta.by_process.items()
            for write in writes
        }
        clocks = {word for slot in netlist.free_clocks for word in slot.registers}
        shape = self._shape._replace(parts=parts, moving=clocks)
        self.routine = Routine(self.delta.writes, shape, family)
        self._conditions: dict[Node, Routine] = {}

    def condition(self, value: Value) -> Routine:
        """A routine whose result is whether the value is not 0."""
        with deep_recursion():
            node = self.delta.condition(value)
        if node not in self._conditions:
            shape = self._shape._replace(moving=sources_of(cone([node]))[node])
            writes = [Write(Word.at(RESULT, 1), 1, node)]
            self._conditions[node] = Routine(writes, shape, "condition")
        return self._conditions[node]


class InlinedForm(Form):
    """Attributes:
    refresh: Brings the words of the inlined signals up to date.
    getters: What gives the value of each of them meanwhile.
    """

    def __init__(self, netlist: Netlist, stored: Form, kernel: Kernel) -> None:
        super().__init__(netlist, inlinable(netlist, stored.delta), stored.routine.entry)
        self._evaluate = kernel.evaluate
        nodes = {slot: self.delta.value(slot).words for slot in self.delta.inlined}
        pairs = [
            pair for s, words in nodes.items() for pair in zip(s.registers, words, strict=True)
        ]
        self.refresh = Routine(
            [Write(word, ones(word.width), node) for word, node in pairs], self._shape
        )
        self.getters = {slot: self._getter(slot, words) for slot, words in nodes.items()}

    def _getter(self, slot: SignalSlot, nodes: Iterable[Node]) -> Callable[[], int]:
        evaluate, routine = self._evaluate, self.refresh.address
        places = [self.refresh.bytecode.places[node] for node in nodes]
        return lambda: slot.join([evaluate(routine, place) for place in places])


class Model:
    """It starts in the stored form, as the first delta cycles can make edges of their own."""

    def __init__(self, prepared: Prepared, state: State, kernel: Kernel) -> None:
        self._state, self._kernel = state, kernel
        with deep_recursion():
            self.netlist = Netlist(prepared, state)
            self._stored = Form(self.netlist, (), "delta")
        self.is_inlined = False
        self._use(self._stored)
        # A design that has run for long before is likely to again, so it is made ready now.
        routine = self._stored.routine
        if routine.size > _TINY and any(cache.entries(f"{routine.entry}-")) and self.inlined:
            self.inlined.routine.compile_if_due()

    @cached_property
    def inlined(self) -> InlinedForm | None:
        """None if the design has a combinational loop, or a chain of many thousand signals."""
        try:
            with deep_recursion():
                return InlinedForm(self.netlist, self._stored, self._kernel)
        except (LoopError, RecursionError):
            return None

    def inlines(self, slot: SignalSlot) -> bool:
        return self.inlined is not None and slot in self.inlined.getters

    def _use(self, form: Form) -> None:
        self.form = form
        self._kernel.delta = form.routine.address

    def inline(self) -> None:
        """Change to the inlined form, if there is one. The design must have settled."""
        if not self.is_inlined and self.inlined:
            self.is_inlined = True
            self._use(self.inlined)
            for slot, getter in self.inlined.getters.items():
                slot.compute = getter

    def store(self) -> None:
        """Change to the stored form. Only free clocks may have moved since the design settled."""
        if self.is_inlined and self.inlined:
            self.is_inlined = False
            self._use(self._stored)
            self._kernel.execute(self.inlined.refresh.address)
            for slot in self.inlined.getters:
                slot.compute = None

    def run_delta(self) -> None:
        self._kernel.execute(self.form.routine.address)

    def report(self) -> None:
        """Let each `Print` and property that the last delta cycle flagged have its say."""
        words = self._state.words
        due = [report for report in self._stored.delta.reports if words[report.flag.index]]
        for index in REPORTS, *(report.flag.index for report in due):
            words[index] = 0
        for report in due:
            report.speak()
