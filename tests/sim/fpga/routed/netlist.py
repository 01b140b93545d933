"""The netlist that nextpnr writes after routing. Each family turns its cells into gates."""

import gzip
import json

from tests.sim.fpga.routed.gates import LOW, MACHINE, PIXEL, SERIAL, UNUSED, Gates

_CLOCKS = {"pixel_clk": PIXEL, "machine_clk": MACHINE, "serial_clk": SERIAL}


class Cell:
    def __init__(self, name, fields):
        self.name, self.type = name, fields["type"]
        self.attributes, self.parameters = fields["attributes"], fields["parameters"]
        self.nets = {port: nets for port, nets in fields["connections"].items() if nets}

    def net(self, port, unconnected=LOW):
        return self.nets.get(port, [unconnected])[0]

    def bus(self, prefix, bits, unconnected=LOW):
        return [self.net(f"{prefix}{bit}", unconnected) for bit in bits]

    def out(self, port):
        return self.net(port, UNUSED)

    def text(self, name, default=""):
        return self.parameters.get(name, default).strip()

    def number(self, name, default="0"):
        return int(self.text(name, default).replace("x", "0"), 2)

    def bits(self, name, length):
        number = self.number(name)
        return [number >> n & 1 for n in range(length)]


class Netlist:
    """A family has a method for each type of cell, so one that it does not know is an error.

    The PLLs are left out: their clocks are given from outside, and `locked` is an input.

    Attributes:
        ports: The net of each pin, by its name in the constraints.
        lanes: For each TMDS lane, the ten nets of its symbol.
    """

    CLOCK_BUFFERS = {}  # each type's input and output
    LANE_DELAY = 0  # in pixel clocks, from the encoder to `lanes`

    def __init__(self, path):
        top = json.loads(gzip.decompress(path.read_bytes()))["modules"]["top"]
        self.cells = [Cell(*item) for item in top["cells"].items()]
        self.ports = {
            f"{name}[{n}]" if len(port["bits"]) > 1 else name: net
            for name, port in top["ports"].items()
            for n, net in enumerate(port["bits"])
        }
        self.names = {name: net["bits"][0] for name, net in top["netnames"].items()}
        self.clocks = {self.names[name]: _CLOCKS[name] for name in _CLOCKS if name in self.names}
        for cell in self.cells:
            if ends := self.CLOCK_BUFFERS.get(cell.type):
                if cell.net(ends[0]) in self.clocks:
                    self.clocks[cell.net(ends[1])] = self.clocks[cell.net(ends[0])]
        self._nets = 1 + max(max(net["bits"]) for net in top["netnames"].values())

    def build(self):
        self.gates, self.locked, self.lanes = Gates(self._nets), [], {}
        for cell in self.cells:
            if ends := self.CLOCK_BUFFERS.get(cell.type):
                self.gates.wire(cell.net(ends[0]), cell.out(ends[1]))
            else:
                getattr(self, cell.type.lower())(cell)
        self.gates.luts.pop(UNUSED, None)
        return self.gates

    def clock(self, cell, port):
        return self.clocks[cell.net(port)]
