"""Any board with a Gowin GW1N-9C or GW2A-18C, and the ways around the open tools' faults."""

import itertools
from collections.abc import Mapping
from typing import Any, ClassVar

from amaranth import Cat, ClockSignal, Const, Elaboratable, Instance, Module, Signal, Value
from amaranth.lib import io
from amaranth.lib.data import View
from amaranth.vendor import GowinPlatform

from ..video.dvi import SYMBOL_BITS
from .board import Board, sense

_LEAST_DETECTOR_HZ = 3e6


class GowinBoard(Board, GowinPlatform):
    """
    Attributes:
        true_lvds: Whether the `hdmi` pairs have LVDS drivers, or are two ordinary outputs each.
    """

    true_lvds: ClassVar[bool] = True

    @classmethod
    def part_name(cls) -> str:
        """An R in the series is a memory in the package, beside the same die."""
        return str(cls.family).replace("R-", "-")

    @property
    def _chipdb_device(self) -> str:
        """Amaranth knows that only of the GW1NR."""
        return self.part_name()

    @property
    def overrides(self) -> dict[str, str]:
        # Up to 0.11.1, nextpnr lets a carry that comes from logic be set by whatever is placed
        # beside the chain (its issue 1799), and other sums have been wrong on silicon (Apicula's
        # issue 514). Adders made of look-up tables are fast enough.
        return {
            "synth_opts": f"-family {self.part_name()[:4].lower()} -nowidelut -noalu",
            # The palette would take a block RAM from the cartridge.
            "script_after_read": 'setattr -set ram_style "logic" top.system.video/m:*',
        }

    @property
    def file_templates(self) -> dict[str, str]:
        """Amaranth constrains clocks only for the vendor's tools."""
        sdc = self.constraints("create_clock -period {ns:.4f} [get_nets {net}]")
        return {**super().file_templates, "{{name}}.sdc": sdc}

    @property
    def command_templates(self) -> list[str]:
        """Amaranth's are for nextpnr-gowin, whose successor spells its options otherwise."""
        synthesise, route, pack = super().command_templates
        route = route.replace("--family ", "--vopt family=")
        route = route.replace("--cst ", "--sdc {{name}}.sdc --vopt sspi_as_gpio --vopt cst=")
        return [synthesise, route, pack.replace("-o ", "--sspi_as_gpio -o ")]

    def get_io_buffer(self, buffer: Any) -> Elaboratable:
        """Amaranth makes every output a TBUF, and Apicula packs a bank of those for 1.2 V."""
        if buffer.direction is not io.Direction.Output:
            built: Elaboratable = super().get_io_buffer(buffer)
            return built
        m = Module()
        levels = Signal(len(buffer.port))
        domain = buffer.o_domain if isinstance(buffer, io.FFBuffer) else "comb"
        m.d[domain] += levels.eq(buffer.o ^ Cat(Const(each, 1) for each in buffer.port.invert))
        for bit, level in enumerate(levels):
            m.submodules[f"pin{bit}"] = Instance("OBUF", i_I=level, o_O=buffer.port.io[bit])
        return m

    def plan_clocks(self, crystal_hz: float, pixel_hz: int) -> dict[str, int]:
        """The PLL makes the serial clock, from a VCO of four times that: 504 or 540 MHz."""

        def made(setting: tuple[int, int]) -> int:
            divider, multiplier = setting
            return round(crystal_hz / divider * multiplier / 5)

        dividers = range(1, min(64, max(1, int(crystal_hz / _LEAST_DETECTOR_HZ))) + 1)
        settings = itertools.product(dividers, range(1, 65))
        self._setting = min(settings, key=lambda setting: abs(made(setting) - pixel_hz))
        return {"pixel": made(self._setting), "machine": made(self._setting) // 2}

    def add_pll(self, m: Module, clocks: Mapping[str, Value], locked: Value) -> None:
        """The serialisers need a pixel clock that is divided from their own."""
        divider, multiplier = self._setting
        m.submodules.pll = Instance(
            "rPLL",
            p_DEVICE=self.family,
            p_FCLKIN=f"{self.default_clk_frequency / 1e6:g}",
            p_IDIV_SEL=divider - 1,
            p_FBDIV_SEL=multiplier - 1,
            p_ODIV_SEL=4,
            p_DYN_SDIV_SEL=10,
            i_CLKIN=sense(m, self.port(self.default_clk)),
            i_CLKFB=Const(0),
            i_RESET=Const(0),
            i_RESET_P=Const(0),
            **{f"i_{name}": Const(0, 6) for name in ("FBDSEL", "IDSEL", "ODSEL")},
            **{f"i_{name}": Const(0, 4) for name in ("PSDA", "DUTYDA", "FDLY")},
            o_CLKOUT=clocks["serial"],
            o_CLKOUTD=clocks["machine"],
            o_LOCK=locked,
        )
        m.submodules.divider = Instance(
            "CLKDIV",
            p_DIV_MODE="5",
            i_HCLKIN=clocks["serial"],
            i_RESETN=locked,
            i_CALIB=Const(0),
            o_CLKOUT=clocks["pixel"],
        )

    def add_serialisers(self, m: Module, lanes: View, run: Value) -> None:
        hdmi = self.port("hdmi")
        pairs = hdmi.d + hdmi.clk
        for lane in range(len(pairs)):
            bit = Signal(name=f"lane{lane}")
            m.submodules[f"serialiser{lane}"] = Instance(
                "OSER10",
                **{f"i_D{n}": lanes[lane][n] for n in range(SYMBOL_BITS)},
                i_PCLK=ClockSignal("sync"),
                i_FCLK=ClockSignal("serial"),
                i_RESET=~run,
                o_Q=bit,
            )
            m.submodules[f"pair{lane}"] = Instance(
                "TLVDS_OBUF" if self.true_lvds else "ELVDS_OBUF",
                i_I=bit,
                o_O=pairs.p[lane],
                o_OB=pairs.n[lane],
            )
