"""Gowin's cells, as nextpnr packs them. The carry chain is from Apicula's doc/alu.md."""

import re

from tests.sim.fpga.routed.gates import HIGH, LOW, UNUSED
from tests.sim.fpga.routed.netlist import Netlist

_ALU_TABLES = {"10": 0x609A, "C2L": 0x0000, "ONE2C": 0x000F}


class Gowin(Netlist):
    CLOCK_BUFFERS = {"BUFG": ("I", "O")}

    def __getattr__(self, name):
        if re.fullmatch("lut[1-4]", name):
            return self._lut
        if re.fullmatch("dff[sr]?e?", name):
            return self._dff
        raise AttributeError(name)

    def _lut(self, cell):
        inputs = cell.bus("I", range(int(cell.type[-1])), HIGH)
        self.gates.lut(cell.number("INIT"), *inputs, out=cell.out("F"))

    def _dff(self, cell):
        self.gates.flop(
            self.clock(cell, "CLK"),
            cell.net("D"),
            cell.out("Q"),
            enable=cell.net("CE", HIGH),
            reset=cell.net("SET", cell.net("RESET")),
            init=int("SET" in cell.nets),
        )

    def alu(self, cell):
        """The chain runs through every cell of a row, so a carry that is left open may be high."""
        if "RAW_ALU_LUT" in cell.parameters:
            table = cell.number("RAW_ALU_LUT")
        else:
            table = _ALU_TABLES[cell.text("ALU_MODE").lstrip("0")]
        gates, inputs, carry = self.gates, cell.bus("I", range(4), HIGH), cell.net("CIN", HIGH)
        passes, made = gates.lut(table, *inputs), gates.lut(table & 15, *inputs[:2])
        gates.lut(0b0110, passes, carry, out=cell.out("SUM"))
        gates.lut(lambda p, c, g: c if p else g, passes, carry, made, out=cell.out("COUT"))

    def ram16sdp4(self, cell):
        nets, clock = cell.nets, self.clock(cell, "CLK")
        for n in range(4):
            ends = nets["WAD"], nets["DI"][n], nets["RAD"], nets["DO"][n]
            self.gates.lut_ram(clock, cell.number(f"INIT_{n}"), cell.net("WRE"), *ends)

    def sp(self, cell):
        self._port(cell, self._block(cell), "", "")

    def dp(self, cell):
        block = self._block(cell)
        self._port(cell, block, "A", "0")
        self._port(cell, block, "B", "1")

    def sdp(self, cell):
        block = self._block(cell)
        self._port(cell, block, "A", "0", pins="", writes=HIGH, reads=False)
        self._port(cell, block, "B", "1", pins="", writes=LOW)

    def _block(self, cell):
        row = 288 if cell.attributes["BSRAM_SUBTYPE"].strip() == "X9" else 256
        return self.gates.block([b for n in range(64) for b in cell.bits(f"INIT_RAM_{n:02X}", row)])

    def _port(self, cell, block, side, number, *, pins=None, writes=None, reads=True):
        gates, pins = self.gates, side if pins is None else pins
        width = cell.number(f"BIT_WIDTH_{number}" if number else "BIT_WIDTH")
        assert not cell.number(f"READ_MODE{number}"), "an output register is not modelled"
        places = block.reshape(-1, width)
        address = cell.bus(f"AD{side}", range(14))

        wanted = cell.number(f"BLK_SEL_{number}" if number else "BLK_SEL")
        selected = gates.lut(1 << wanted, *cell.bus(f"BLKSEL{side}", range(3)))
        enable = gates.every(cell.net(f"CE{side}"), selected)
        write = gates.every(enable, cell.net(f"WRE{side}") if writes is None else writes)
        # A word of two or four bytes has their enables on the lowest address lines.
        lanes = address[: width // 8] if width >= 16 else [HIGH]
        if cell.type == "SP" and width >= 32:  # nextpnr gives the upper half to port B.
            lanes[2:] = cell.bus("ADB", range(2))
        mode = ("normal", "through", "before")[cell.number(f"WRITE_MODE{number}")]
        gates.port(
            self.clock(cell, f"CLK{side}"),
            places,
            address[14 - (len(places) - 1).bit_length() :],
            enable=enable,
            read=gates.inverse(write) if mode == "normal" else HIGH,
            reset=cell.net(f"RESET{side}"),
            through=mode == "through",
            write=[gates.every(write, lanes[n * len(lanes) // width]) for n in range(width)],
            w_data=cell.bus(f"DI{pins}", range(width)),
            r_data=cell.bus(f"DO{pins}", range(width * reads), UNUSED),
        )

    def ibuf(self, cell):
        self.gates.wire(cell.net("I"), cell.out("O"))

    obuf = ibuf

    def oser10(self, cell):
        self.lanes[int(cell.name[-1])] = cell.bus("D", range(10))

    def rpll(self, cell):
        self.locked.append(cell.net("LOCK"))

    def gowin_vcc(self, cell):
        self.gates.wire(HIGH, cell.out("V"))

    def _nothing(self, cell):
        pass

    gowin_gnd = gsr = clkdiv = iologic_dummy = pincfg = blocker_lut = blocker_ff = _nothing
