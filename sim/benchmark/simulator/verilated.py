"""The same design as Amaranth's Verilog, under Verilator, with its clocks in a loop of C++."""

import ctypes
from pathlib import Path

from amaranth.back import verilog

from colorclock.sim.engines.verilator.build import build_library
from colorclock.sim.engines.verilator.export import on_both_edges

from ..worker import cpu_seconds
from .synthesiser import PERIODS, Synthesiser
from .testbenches import Run

_HARNESS = b"""
module harness(input clk, input dac_clk, output [31:0] clocks, output [31:0] digest);
  top top(.clk(clk), .rst(1'b0), .dac_clk(dac_clk), .dac_rst(1'b0),
          .clocks(clocks), .digest(digest));
endmodule
"""


def time_verilated(clocks: int) -> Run:
    began = cpu_seconds()
    design = on_both_edges(verilog.convert(Synthesiser(), emit_src=False)).encode()
    main = Path(__file__).with_name("clocks.cpp")
    library = ctypes.CDLL(str(build_library("synthesiser", design, _HARNESS, main)))
    library.run.restype = ctypes.c_uint32
    half_periods = [ctypes.c_int64(int(period * 1e15) // 2) for period in PERIODS.values()]
    made = cpu_seconds()
    digest = library.run(ctypes.c_uint32(clocks), *half_periods)
    return Run(made - began, cpu_seconds() - made, clocks, digest)
