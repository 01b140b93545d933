"""Any board with a Lattice ECP5. Its limits are from the data sheet's sysCLOCK PLL timing."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from amaranth import Cat, Const, DomainRenamer, Instance, Module, Signal, Value
from amaranth.lib import io
from amaranth.lib.data import View
from amaranth.vendor import LatticeECP5Platform

from ..video.dvi import Gearbox
from .board import CLOCK_TOLERANCE, Board, sense

_LEAST_DETECTOR_HZ = 10e6
_LEAST_VCO_HZ, _MOST_VCO_HZ = 400e6, 800e6
_PIXEL_DIVIDERS = (20, 25, 30)  # of the VCO. Each is five times the serial clock's


@dataclass(frozen=True)
class _Pll:
    """The feedback has an output to itself, so that any whole multiplier can be had."""

    input_hz: float
    divider: int
    multiplier: int

    @property
    def vco_hz(self) -> float:
        return self.input_hz / self.divider * self.multiplier

    def instance(
        self, clock: Value, reset: Value, locked: Value, *outputs: tuple[Value, int]
    ) -> Instance:
        """Each of the `outputs` is a clock, and what the VCO is divided by for it."""
        feedback = Signal()
        names = "CLKOP", "CLKOS", "CLKOS2", "CLKOS3"
        settings: dict[str, Value | int | str] = {}
        for name, (output, divider) in zip(
            names, [(feedback, self.multiplier), *outputs], strict=False
        ):
            settings |= {
                f"o_{name}": output,
                f"p_{name}_ENABLE": "ENABLED",
                f"p_{name}_DIV": divider,
                f"p_{name}_CPHASE": divider - 1,
                f"p_{name}_FPHASE": 0,
            }
        return Instance(
            "EHXPLLL",
            a_ICP_CURRENT="12",
            a_LPF_RESISTOR="8",
            a_MFG_ENABLE_FILTEROPAMP="1",
            a_MFG_GMCREF_SEL="2",
            p_CLKI_DIV=self.divider,
            p_CLKFB_DIV=1,
            p_FEEDBK_PATH="CLKOP",
            i_CLKI=clock,
            i_CLKFB=feedback,
            i_RST=reset,
            i_STDBY=Const(0),
            o_LOCK=locked,
            **settings,
        )


def _plls(input_hz: float) -> Iterator[_Pll]:
    """Every lawful setting, those with the fastest phase detector first."""
    for divider in range(1, int(input_hz / _LEAST_DETECTOR_HZ) + 1):
        for multiplier in range(1, int(_MOST_VCO_HZ * divider / input_hz) + 1):
            if (pll := _Pll(input_hz, divider, multiplier)).vco_hz >= _LEAST_VCO_HZ:
                yield pll


Stage = tuple[_Pll, int]
"""A PLL, and what its VCO is divided by for the next one, or for the pixels."""


def _output_hz(stage: Stage) -> float:
    return stage[0].vco_hz / stage[1]


def _chain(crystal_hz: float, pixel_hz: int) -> list[Stage]:
    """One PLL if that comes near enough. 25.2 MHz from 25 takes another before it."""

    def error(chain: list[Stage]) -> float:
        return abs(round(_output_hz(chain[-1])) / pixel_hz - 1)

    def last_stages(input_hz: float) -> Iterator[Stage]:
        return ((pll, divider) for pll in _plls(input_hz) for divider in _PIXEL_DIVIDERS)

    single = [[stage] for stage in last_stages(crystal_hz)]
    if not single:
        raise ValueError(f"its crystal must be of {_LEAST_DETECTOR_HZ / 1e6} MHz or more")
    if error(best := min(single, key=error)) <= CLOCK_TOLERANCE:
        return best
    firsts = [(pll, n) for pll in _plls(crystal_hz) if pll.divider == 1 for n in range(15, 31)]
    pairs = ([first, last] for first in firsts for last in last_stages(_output_hz(first)))
    # Of equals, the least multiplier has the fastest phase detector, and so the least jitter.
    return min(pairs, key=lambda pair: (error(pair), pair[1][0].multiplier))


class Ecp5Board(Board, LatticeECP5Platform):
    @classmethod
    def part_name(cls) -> str:
        return str(cls.device)

    @property
    def overrides(self) -> dict[str, str]:
        return {
            "add_preferences": self.constraints('FREQUENCY NET "{net}" {mhz} MHZ;'),
            "synth_opts": "-nowidelut",
        }

    def plan_clocks(self, crystal_hz: float, pixel_hz: int) -> dict[str, int]:
        self._stages = _chain(crystal_hz, pixel_hz)
        made = round(_output_hz(self._stages[-1]))
        return {"pixel": made, "machine": made // 2}

    def add_pll(self, m: Module, clocks: Mapping[str, Value], locked: Value) -> None:
        clock, reset = sense(m, self.port(self.default_clk)), Value.cast(0)
        *earlier, (pll, divider) = self._stages
        for first, first_divider in earlier:
            between = Signal()
            steady = Signal()
            m.submodules.first_pll = first.instance(clock, reset, steady, (between, first_divider))
            clock, reset = between, ~steady
        m.submodules.pll = pll.instance(
            clock,
            reset,
            locked,
            (clocks["serial"], divider // 5),
            (clocks["pixel"], divider),
            (clocks["machine"], divider * 2),
        )

    def add_serialisers(self, m: Module, lanes: View, run: Value) -> None:
        hdmi = self.port("hdmi")
        gearbox = Gearbox()
        m.submodules.gearbox = DomainRenamer("serial")(gearbox)
        pairs: Any = io.DDRBuffer(io.Direction.Output, hdmi.d + hdmi.clk, o_domain="serial")
        m.submodules.pairs = pairs
        m.d.comb += [
            gearbox.run.eq(run),
            gearbox.lanes.eq(lanes),
            pairs.o.eq(Cat(gearbox.first, gearbox.second)),
        ]
