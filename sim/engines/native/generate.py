"""Gathers what the passes make into the files of a model."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...errors import InputError
from ..base import Hints
from ..circuit import Circuit
from .changes import Changes
from .emit import Emitter
from .graph import Graph, Node, Op, Register, ones
from .lower import Lowering
from .profile import Profile
from .recursion import deep_recursion
from .step import Step, compile_step
from .wide import word_widths
from .writes import Write

_FILL = """
static inline __attribute__((always_inline)) void
fill(const struct registers *r, const struct state *s, uint8_t *restrict row, uint64_t changed)
{{
const struct {{ uint64_t changed; }} own = {{changed}};
uint64_t spare;
{body}
}}
"""


def generate(circuit: Circuit, hints: Hints) -> dict[str, bytes]:
    """A model's files, by name."""
    with deep_recursion():
        return _Generator(circuit, hints).files()


class _Generator:
    def __init__(self, circuit: Circuit, hints: Hints) -> None:
        self._hints = hints
        self._circuit = circuit
        self._graph = Graph()
        self._lowering = Lowering(circuit, self._graph)
        self._slot_nets = [circuit.nets(signal) for signal in circuit.slot_signals]

    def files(self) -> dict[str, bytes]:
        circuit, lowering = self._circuit, self._lowering
        slots = list(zip(circuit.layout.slots, self._slot_nets, strict=True))
        outputs = {circuit.nets(signal) for signal in circuit.outputs.values()}
        ports = [n for n, (slot, nets) in enumerate(slots) if nets in outputs and not slot.stored]
        places = {
            "slots": [lowering.offset(nets) if slot.stored else None for slot, nets in slots],
            "ports": ports,
            "memories": {
                name: lowering.state.offsets[lowering.arrays[index]]
                for name, (index, _) in circuit.memories.items()
            },
        }
        emitter = Emitter()
        step, profile = self._step(emitter)
        head = "#include <stdint.h>\n" + lowering.state.declaration()
        return {
            "layout.json": circuit.layout.dumps(),
            "places.json": json.dumps(places).encode(),
            "state.bin": bytes(lowering.state.initial),
            "model.c": (head + self._model(emitter, step, ports)).encode(),
            "observer.c": (head + self._observer(step.changes, profile)).encode(),
        }

    def _step(self, emitter: Emitter) -> tuple[Step, Profile]:
        writes = self._lowering.writes()
        for name in "sample", "stop":
            signal = self._circuit.outputs.get(name)
            (value,) = self._lowering.value(
                () if signal is None else self._circuit.nets(signal)
            ).words
            writes.append(Write(Register(name, 32), ones(32), value))
        held = [self._held(name, value) for name, value in self._hints.typical]
        profile = Profile.of(writes, self._lowering.state.values, held)
        phases = [self._signal(name) for name in self._hints.phases]
        seldom = [self._signal(name) for name in self._hints.seldom]
        return compile_step(self._graph, emitter, writes, profile, phases, seldom), profile

    def _model(self, emitter: Emitter, step: Step, ports: list[int]) -> str:
        observe = emitter.body(list(self._row_writes(ports, "(row + {offset})")), Profile())
        code = Path(__file__).with_name("model.c").read_text(encoding="utf-8")
        fillings = {"MEMBERS;": step.members, "REFRESH;": step.refresh, "CLOCK;": step.clock}
        for blank, filling in {**fillings, "OBSERVE;": observe}.items():
            code = code.replace(blank, filling)
        return emitter.tables() + code

    def _signal(self, name: str) -> Node:
        layout = self._circuit.layout
        width, (slot, shift) = layout.signal(name).width, layout.probes[name]
        nets = self._slot_nets[slot][shift : shift + width]
        (word,) = self._lowering.value(nets).words
        return word

    def _held(self, name: str, value: int) -> Write:
        node = self._signal(name)
        if node.op is not Op.READ or value & ~node.mask:
            raise InputError(f"{name} is not a register or an input that can hold {value}")
        return Write(node.param, node.mask, self._graph.const(value))

    def _observer(self, changes: Changes, profile: Profile) -> str:
        """The `fill` that `observer.py` completes. It skips slots that cannot have changed."""
        emitter = Emitter()
        writes = self._row_writes(range(len(self._slot_nets)), "SLOT({number}, {word})")
        body = emitter.body(changes.roughly_if_changed(list(writes)), changes.profile(profile))
        return emitter.tables() + _FILL.format(body=body)

    def _row_writes(self, slots: Iterable[int], place: str) -> Iterator[Write]:
        for number in slots:
            slot = self._circuit.layout.slots[number]
            words = self._lowering.value(self._slot_nets[number]).words
            for n, width in enumerate(word_widths(slot.width)):
                address = place.format(number=number, word=n, offset=slot.offset + 8 * n)
                name = f"*(uint{8 * min(slot.size, 8)}_t *){address}"
                yield Write(Register(name, width), ones(width), words[n])
