"""The iCE40's cells, as nextpnr packs them."""

import numpy as np

from tests.sim.fpga.routed.gates import HIGH, LOW, UNUSED
from tests.sim.fpga.routed.netlist import Netlist

# For each mode of a block RAM, the pins that carry its words.
_DATA_PINS = range(16), range(0, 16, 2), range(1, 16, 4), range(3, 16, 8)


class Ice40(Netlist):
    CLOCK_BUFFERS = {"SB_GB": ("USER_SIGNAL_TO_GLOBAL_BUFFER", "GLOBAL_BUFFER_OUTPUT")}

    def icestorm_lc(self, cell):
        assert not cell.number("NEG_CLK") and not cell.number("ASYNC_SR")
        gates, inputs = self.gates, cell.bus("I", range(4))
        if cell.number("CARRY_ENABLE"):
            carry = cell.number("CIN_SET") if cell.number("CIN_CONST") else cell.net("CIN")
            gates.lut(0b11101000, *inputs[1:3], carry, out=cell.out("COUT"))
        if not cell.number("DFF_ENABLE"):
            gates.lut(cell.number("LUT_INIT"), *inputs, out=cell.out("O"))
            return
        d = gates.lut(cell.number("LUT_INIT"), *inputs)
        if "SR" in cell.nets:
            d = gates.lut(0b1110 if cell.number("SET_NORESET") else 0b0010, d, cell.net("SR"))
        gates.flop(self.clock(cell, "CLK"), d, cell.out("O"), enable=cell.net("CEN", HIGH))

    def icestorm_ram(self, cell):
        gates = self.gates
        block = gates.block([bit for n in range(16) for bit in cell.bits(f"INIT_{n:X}", 256)])

        def port(side, mode, **ends):
            # The address lines above the eighth choose among neighbouring bits of a row.
            places = np.concatenate(block.reshape(256, -1, 1 << mode).transpose(2, 0, 1))
            enable = gates.every(cell.net(f"{side}CLKE", HIGH), cell.net(f"{side}E"))
            address = cell.bus(f"{side}ADDR_", range(8 + mode))
            if cell.net(f"{side}CLK") in self.clocks:
                gates.port(self.clock(cell, f"{side}CLK"), places, address, enable=enable, **ends)

        mode = cell.number("READ_MODE")
        port("R", mode, read=HIGH, r_data=cell.bus("RDATA_", _DATA_PINS[mode], UNUSED))
        mode = cell.number("WRITE_MODE")
        masks = [LOW] * (16 >> mode) if mode else cell.bus("MASK_", range(16))
        write = [gates.inverse(mask) for mask in masks]
        port("W", mode, write=write, w_data=cell.bus("WDATA_", _DATA_PINS[mode]))

    def icestorm_spram(self, cell):
        """It wakes with anything in it."""
        gates, write = self.gates, cell.net("WREN")
        awake = gates.lut(1 << 0b100, *map(cell.net, ("STANDBY", "SLEEP", "POWEROFF")))
        gates.port(
            self.clock(cell, "CLOCK"),
            gates.block(np.random.default_rng(1).integers(0, 2, 1 << 18)).reshape(-1, 16),
            cell.bus("ADDRESS_", range(14)),
            enable=gates.every(awake, cell.net("CHIPSELECT")),
            read=gates.inverse(write),
            write=[gates.every(write, cell.net(f"MASKWREN_{n // 4}")) for n in range(16)],
            w_data=cell.bus("DATAIN_", range(16)),
            r_data=cell.bus("DATAOUT_", range(16), UNUSED),
        )

    def sb_io(self, cell):
        gates, pin, out = self.gates, cell.net("PACKAGE_PIN"), cell.net("D_OUT_0")
        match cell.number("PIN_TYPE"):
            case 0b000001:
                gates.wire(pin, cell.out("D_IN_0"))
            case 0b101001:
                gates.lut(0b1000, out, cell.net("OUTPUT_ENABLE"), out=pin)
            case 0b110101:
                out = gates.every(out, cell.net("OUTPUT_ENABLE"))
                gates.flop(self.clock(cell, "OUTPUT_CLK"), out, pin)
            case other:
                raise NotImplementedError(f"PIN_TYPE {other:06b}")

    def icestorm_pll(self, cell):
        self.locked.append(cell.net("LOCK"))
