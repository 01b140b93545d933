"""Gathers what the passes make into the files of a model."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..base import TrainingRun
from ..circuit import Circuit, Nets
from .activity import find_steady
from .changes import Changes
from .costs import Costs
from .emit import Emitter
from .graph import TRUE, Graph, Node, Register, ones
from .guards import nest_guards
from .lower import Lowering
from .pack import pack
from .profile import Profile
from .recursion import deep_recursion
from .stages import stages
from .step import Step, compile_step
from .training import Run, train
from .wide import word_widths
from .writes import Condition, Target, Write, simplify_guard, substitute

_IDLE_CLOCKS = 2000
_SAMPLE, _END = Register("*next", 32), Register("end", 64)  # See model.c.

_FILL = """
static inline __attribute__((always_inline)) void
fill(const struct registers *r, const struct state *s, uint8_t *restrict row, uint64_t changed)
{{
const struct {{ uint64_t changed; }} own = {{changed}};
uint64_t spare;
{body}
}}
"""


def generate(circuit: Circuit, training: Sequence[TrainingRun]) -> dict[str, bytes]:
    """A model's files, by name."""
    with deep_recursion():
        return _Generator(circuit, training).files()


class _Generator:
    def __init__(self, circuit: Circuit, training: Sequence[TrainingRun]) -> None:
        self._circuit = circuit
        self._graph = graph = Graph()
        self._lowering = lowering = Lowering(circuit, graph)
        self._slot_nets = [circuit.nets(signal) for signal in circuit.slot_signals]

        writes = lowering.writes()
        writes.append(Write(_SAMPLE, ones(_SAMPLE.width), self._output("sample")))
        if (guard := simplify_guard([Condition(self._output("stop"), TRUE)])) is not None:
            writes.append(Write(_END, ones(_END.width), graph.zero, guard))
        runs = list(map(self._run, training or [TrainingRun(_IDLE_CLOCKS)]))
        self._samples = train(writes, {_SAMPLE: [0], _END: [0], **lowering.state.words}, runs)

        profile = Profile.of(self._samples)
        writes = nest_guards(writes, profile)
        steady = find_steady(graph, writes, self._samples, {_SAMPLE, _END})
        costs = Costs(graph, writes, profile, steady, lowering.parts)
        self._packed = pack(costs, writes, lowering.one_word_parts())
        for register, field in self._packed.fields.items():
            lowering.state.merge(register, *field)

    def files(self) -> dict[str, bytes]:
        circuit, lowering, packed = self._circuit, self._lowering, self._packed
        slots = list(zip(circuit.layout.slots, self._slot_nets, strict=True))
        outputs = {circuit.nets(signal) for signal in circuit.outputs.values()}
        ports = [n for n, (slot, nets) in enumerate(slots) if nets in outputs and not slot.stored]
        places = {
            "slots": [self._place(nets) if slot.stored else None for slot, nets in slots],
            "ports": ports,
            "memories": {
                name: lowering.state.offsets[lowering.arrays[index]]
                for name, (index, _) in circuit.memories.items()
            },
        }
        emitter, moving = Emitter(), {_SAMPLE, _END, *packed.parts}
        parts = {**lowering.parts, **packed.parts, _SAMPLE: ("top", "sample")}
        step = compile_step(self._graph, emitter, packed.writes, self._samples, parts, moving)
        head = "#include <stdint.h>\n" + lowering.state.declaration()
        return {
            "layout.json": circuit.layout.dumps(),
            "places.json": json.dumps(places).encode(),
            "state.bin": bytes(lowering.state.initial),
            "model.c": (head + self._model(emitter, step, ports)).encode(),
            "observer.c": (head + self._observer(step.changes)).encode(),
        }

    def _place(self, nets: Nets) -> int:
        """The bit of the state at which an input or a register starts."""
        register = self._lowering.register(nets)
        first, shift = self._packed.fields.get(register, (register, 0))
        return 8 * self._lowering.state.offsets[first] + shift

    def _output(self, name: str) -> Node:
        signal = self._circuit.outputs.get(name)
        return self._lowering.value(() if signal is None else self._circuit.nets(signal)).words[0]

    def _run(self, run: TrainingRun) -> Run:
        circuit, lowering = self._circuit, self._lowering
        changes: dict[Target, Sequence[int]] = {}
        for name, value in run.inputs.items():
            changes[lowering.register(circuit.nets(circuit.inputs[name]))] = [value]
        for name, rows in run.memories.items():
            changes[lowering.arrays[circuit.memories[name][0]]] = memoryview(rows)
        return Run(run.clocks, changes)

    def _model(self, emitter: Emitter, step: Step, ports: list[int]) -> str:
        observe = emitter.body(self._row_writes(ports, "(row + {offset})"), Profile())
        code = Path(__file__).with_name("model.c").read_text(encoding="utf-8")
        fillings = {"MEMBERS;": step.members, "CLOCK;": step.clock}
        for blank, filling in {**fillings, "OBSERVE;": observe}.items():
            code = code.replace(blank, filling)
        return emitter.tables() + code

    def _observer(self, changes: Changes) -> str:
        """The `fill` that `observer.py` completes. It skips slots that cannot have changed."""
        emitter, slots = Emitter(), self._circuit.layout.slots
        writes = self._row_writes(range(len(slots)), "SLOT({number}, {word})")
        tests = (f"HAS({n})" for n, slot in enumerate(slots) for _ in word_widths(slot.width))
        in_row = {w.target: Register(test, 1) for w, test in zip(writes, tests, strict=True)}
        parts = stages(self._graph, changes, writes, in_row)
        body = "\n".join(emitter.body(stage, changes.profile) for stage in parts)
        return emitter.tables() + _FILL.format(body=body)

    def _row_writes(self, slots: Iterable[int], place: str) -> list[Write]:
        writes = []
        for number in slots:
            slot = self._circuit.layout.slots[number]
            words = self._lowering.value(self._slot_nets[number]).words
            for n, width in enumerate(word_widths(slot.width)):
                address = place.format(number=number, word=n, offset=slot.offset + 8 * n)
                name = f"*(uint{8 * min(slot.size, 8)}_t *){address}"
                writes.append(Write(Register(name, width), ones(width), words[n]))
        return substitute(self._graph, writes, self._packed.reads)
