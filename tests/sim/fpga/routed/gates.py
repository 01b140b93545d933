"""A gate-level simulator. Verilator takes a minute or more only to compile a netlist."""

import ctypes
import functools
import graphlib
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from tests.needs import program

LOW, HIGH, UNUSED = 0, 1, 2
PIXEL, MACHINE, SERIAL = 1, 2, 4
_WIDEST = 36


@functools.cache
def _library():
    with tempfile.TemporaryDirectory() as folder:
        source, built = Path(__file__).with_name("gates.c"), f"{folder}/gates.so"
        subprocess.run([program("cc"), "-O2", "-shared", "-fPIC", source, "-o", built], check=True)
        return ctypes.CDLL(built)


def _heeds(table, n):
    """A carry cell's output may come back to an input that only its carry logic uses."""
    return any((table >> row ^ table >> (row ^ 1 << n)) & 1 for row in range(64))


def _padded(nets, length, filler):
    return [*nets, *[filler] * (length - len(nets))]


class Gates:
    """A netlist under construction. A net is a number."""

    def __init__(self, nets):
        self.levels = [0, 1] + [0] * (nets - 2)
        self.luts, self.groups, self.ports = {}, {}, []
        self.bits, self.places, self._shared = [], [], {}

    def net(self):
        self.levels.append(0)
        return len(self.levels) - 1

    def lut(self, function, *inputs, out=None):
        """`function` is a truth table, or takes a level for each of up to six inputs."""
        table = function
        if callable(function):
            rows = ([row >> n & 1 for n in range(len(inputs))] for row in range(1 << len(inputs)))
            table = sum(bool(function(*levels)) << row for row, levels in enumerate(rows))
        inputs = tuple(net if _heeds(table, n) else LOW for n, net in enumerate(inputs))
        if out is None:
            out = self._shared.get((table, inputs)) or self.net()
            self._shared[table, inputs] = out
        self.luts[out] = table, inputs
        return out

    def wire(self, source, out):
        return self.lut(0b10, source, out=out)

    def every(self, *inputs):
        return self.lut(lambda *levels: all(levels), *inputs)

    def inverse(self, net):
        return self.lut(0b01, net)

    def flop(self, clock, d, q, *, enable=HIGH, reset=LOW, init=0):
        """A reset is synchronous, needs no enable, and gives the initial value."""
        if reset != LOW:
            d = self.lut(lambda d, reset: init if reset else d, d, reset)
            enable = self.lut(0b1110, enable, reset)
        self.levels[q] = init
        self.groups.setdefault((clock, enable), []).append((d, q))
        return q

    def lut_ram(self, clock, init, write, w_address, w_data, r_address, out):
        """16 bits that are read at once."""
        cells = []
        for n in range(16):
            chosen = self.lut(1 << 16 + n, *w_address, write)
            cells.append(self.flop(clock, w_data, self.net(), enable=chosen, init=init >> n & 1))

        def choose(s0, s1, *four):
            return four[s0 + 2 * s1]

        quarters = [self.lut(choose, *r_address[:2], *cells[n : n + 4]) for n in range(0, 16, 4)]
        self.lut(choose, *r_address[2:], *quarters, out=out)

    def block(self, contents):
        """A block RAM's bits. Returns the index of each."""
        start = sum(map(len, self.bits))
        self.bits.append(np.array(contents, np.uint8))
        return start + np.arange(len(contents))

    def port(
        self,
        clock,
        places,
        address,
        *,
        enable,
        read=LOW,
        reset=LOW,
        through=False,
        write=(),
        w_data=(),
        r_data=(),
    ):
        """`places` has a row of indices for each word. `write` has a net for each of its bits."""
        assert len(places) == 1 << len(address)
        fields = [clock, self.lut(0b1110, enable, reset), read, reset, through, len(address)]
        fields += [places.shape[1], sum(map(len, self.places)), *_padded(address, 14, LOW)]
        for nets, filler in (write, LOW), (w_data, LOW), (r_data, UNUSED):
            fields += _padded(nets, _WIDEST, filler)
        self.ports.append(fields)
        self.places.append(places.ravel())


class _Netlist(ctypes.Structure):
    _fields_ = [("arrays", ctypes.c_void_p * 12), ("counts", ctypes.c_int32 * 4)]


class Simulation:
    """Runs `gates`, and gives the `watched` nets as the bits of a word."""

    def __init__(self, gates, watched):
        needs = {out: inputs for out, (_, inputs) in gates.luts.items()}
        order = [net for net in graphlib.TopologicalSorter(needs).static_order() if net in needs]
        luts = np.zeros(len(order), [("table", "u8"), ("index", "i4"), ("out", "i4")])
        loads = [[] for _ in gates.levels]
        for number, out in enumerate(order):
            table, inputs = gates.luts[out]
            luts[number] = table, sum(gates.levels[net] << n for n, net in enumerate(inputs)), out
            for n, net in enumerate(inputs):
                loads[net].append((number, 1 << n))
        dirty = np.packbits(np.arange(len(order) // 64 * 64 + 64) < len(order), bitorder="little")

        flops, groups = [], []
        for (clock, enable), members in gates.groups.items():
            groups.append((clock, enable, len(flops), len(flops) + len(members)))
            flops += members

        self._levels = np.array(gates.levels, np.uint8)
        tables = (
            np.cumsum([0, *map(len, loads)]),
            np.concatenate([[], *gates.places]),
            watched,
            np.zeros(len(flops) + _WIDEST * len(gates.ports) + 1),
            [load for each in loads for load in each],
            flops,
            groups,
            gates.ports,
        )
        bits = np.concatenate([[], *gates.bits]).astype(np.uint8)
        self._arrays = [self._levels, bits, luts, dirty, *(np.array(t, np.int32) for t in tables)]
        counts = len(dirty) // 8, len(groups), len(gates.ports), len(watched)
        self._netlist = _Netlist(tuple(array.ctypes.data for array in self._arrays), counts)

    def set(self, net, level):
        if self._levels[net] != level:
            _library().flip(ctypes.byref(self._netlist), net)

    def run(self, clocks):
        """`clocks` has, for each pixel clock, the clocks that rise at its end."""
        clocks, samples = np.asarray(clocks, np.uint8), np.empty(len(clocks), np.uint64)
        _library().run(ctypes.byref(self._netlist), clocks.ctypes, samples.ctypes, len(clocks))
        return samples
