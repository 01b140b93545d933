"""The ECP5's cells as nextpnr packs them."""

from tests.sim.fpga.routed.gates import HIGH, LOW, SERIAL, UNUSED
from tests.sim.fpga.routed.netlist import Netlist

_PAIRS = "hdmi_0__d__p[0]", "hdmi_0__d__p[1]", "hdmi_0__d__p[2]", "hdmi_0__clk__p"


class Ecp5(Netlist):
    CLOCK_BUFFERS = {"DCCA": ("CLKI", "CLKO")}
    LANE_DELAY = 1

    def build(self):
        self._pairs, self._halves = {}, {}
        gates = super().build()
        # A receiver: it shifts each pair in, and takes the symbols when the clock lane's is whole.
        shifters = []
        for pair in _PAIRS:
            bits = list(self._halves[self._pairs[self.ports[pair]]])
            for _ in range(4):
                bits[:0] = [gates.flop(SERIAL, bit, gates.net()) for bit in bits[:2]]
            shifters.append(bits)
        whole = gates.lut(1 << 0b0011, *(shifters[3][n] for n in (0, 4, 5, 9)))
        for lane, bits in enumerate(shifters):
            self.lanes[lane] = [gates.flop(SERIAL, bit, gates.net(), enable=whole) for bit in bits]
        return gates

    def _pin(self, cell, port):
        """A control pin, which has a multiplexer before it, and is high if it is left open."""
        choice = cell.text(f"{port}MUX", port)
        if choice in ("0", "1"):
            return int(choice)
        return self.gates.inverse(cell.net(port, HIGH)) if choice == "INV" else cell.net(port, HIGH)

    def trellis_comb(self, cell):
        gates, table = self.gates, cell.number("INITVAL")
        inputs = [cell.net(port, HIGH) for port in "ABCD"]
        match cell.text("MODE", "LOGIC"):
            case "LOGIC":
                gates.lut(table, *inputs, out=cell.out("F"))
            case "CCU2":
                passes, carry = gates.lut(table, *inputs), cell.net("FCI", HIGH)
                inject = cell.text("CCU2_INJECT1") == "YES"
                made = LOW if inject else gates.lut(table & 15, *inputs[:2])
                gates.lut(0b0110, passes, LOW if inject else carry, out=cell.out("F"))
                gates.lut(lambda p, c, g: c if p else g, passes, carry, made, out=cell.out("FCO"))
            case "DPRAM":
                w_address = cell.bus("WAD", (3, 1, 2, 0))
                ends = self._pin(cell, "WRE"), w_address, cell.net("WD"), inputs, cell.out("F")
                gates.lut_ram(self.clock(cell, "WCK"), table, *ends)
            case other:
                assert other == "RAMW_BLOCK"

    def trellis_ramw(self, cell):
        for n in range(4):
            self.gates.wire(cell.net("DBCA"[n] + "0"), cell.out(f"WADO{n}"))
            self.gates.wire(cell.net("CADB"[n] + "1"), cell.out(f"WDO{n}"))

    def trellis_ff(self, cell):
        assert cell.text("CLKMUX") == "CLK"
        assert cell.text("SRMODE") == "LSR_OVER_CE" or "LSR" not in cell.nets
        self.gates.flop(
            self.clock(cell, "CLK"),
            cell.net("DI" if cell.text("SD") == "1" else "M"),
            cell.out("Q"),
            enable=self._pin(cell, "CE"),
            reset=self._pin(cell, "LSR") if "LSR" in cell.nets else LOW,
            init=int(cell.text("REGSET") == "SET"),
        )

    def dp16kd(self, cell):
        """It holds 1,024 words of 18 bits. The widths below 9 skip bits 8 and 17."""
        bits = [bit for n in range(64) for bit in cell.bits(f"INITVAL_{n:02X}", 320)]
        block = self.gates.block(bits).reshape(-1, 20)[:, :18]
        for side in "AB":
            if cell.net(f"CLK{side}") in self.clocks:
                self._port(cell, block, side)

    def _port(self, cell, block, side):
        gates, width = self.gates, cell.number(f"DATA_WIDTH_{side}")
        assert cell.text(f"REGMODE_{side}") == "NOREG" and cell.text(f"CSDECODE_{side}") == "0b000"
        places = (block if width >= 9 else block.reshape(-1, 9)[:, :8]).reshape(-1, width)

        def pins(prefix, count):
            return [self._pin(cell, f"{prefix}{n}") for n in range(count)]

        address = pins(f"AD{side}", 14)
        enable = gates.every(self._pin(cell, f"CE{side}"), gates.lut(1, *pins(f"CS{side}", 3)))
        write = gates.every(enable, self._pin(cell, f"WE{side}"))
        lanes = address[: width // 9] if width >= 18 else [HIGH]
        w_data, r_data = pins(f"DI{side}", 18), cell.bus(f"DO{side}", range(18), UNUSED)
        if cell.number("DATA_WIDTH_A") == 36:  # A writes and B reads, each with both sides' pins
            w_data = pins("DIA", 18) + pins("DIB", 18)
            r_data = cell.bus("DOA", range(18), UNUSED) + cell.bus("DOB", range(18), UNUSED)
            r_data *= side == "B"
        mode = cell.text(f"WRITEMODE_{side}")
        gates.port(
            self.clock(cell, f"CLK{side}"),
            places,
            address[14 - (len(places) - 1).bit_length() :],
            enable=enable,
            read=gates.inverse(write) if mode == "NORMAL" else HIGH,
            reset=self._pin(cell, f"RST{side}"),
            through=mode == "WRITETHROUGH",
            write=[gates.every(write, lanes[n * len(lanes) // width]) for n in range(width)],
            w_data=w_data[:width],
            r_data=r_data[:width],
        )

    def trellis_io(self, cell):
        if "IOLDO" in cell.nets:
            self._pairs[cell.net("B")] = cell.net("IOLDO")
        elif cell.text("DIR") == "INPUT":
            self.gates.wire(cell.net("B"), cell.out("O"))
        else:
            self.gates.lut(0b0010, cell.net("I"), cell.net("T"), out=cell.net("B"))

    def siologic(self, cell):
        assert cell.text("MODE") == "IDDRX1_ODDRX1" and self.clock(cell, "CLK") == SERIAL
        self._halves[cell.net("IOLDO")] = cell.bus("TXDATA", range(2))

    iologic = siologic

    def ehxplll(self, cell):
        self.locked.append(cell.net("LOCK"))
