"""Any board with a Lattice iCE40 UltraPlus, and a crystal of 12 MHz on its PLL's pin."""

from collections.abc import Mapping

from amaranth import Const, Instance, Module, Value
from amaranth.vendor import LatticeICE40Platform

from .board import Board

_CRYSTAL_HZ = 12_000_000
_DIVQ = 5
_BUFFER = "top.system.video.buffer"


class Ice40Board(Board, LatticeICE40Platform):
    machines = ("2600",)

    @classmethod
    def part_name(cls) -> str:
        return str(cls.device)

    @property
    def overrides(self) -> dict[str, str]:
        before_synthesis = (
            # The frame buffer goes in the single-port RAM only if it asks for no initial contents.
            f"delete {_BUFFER}/t:$meminit*",
            f'setattr -set ram_style "huge" {_BUFFER}/m:*',
            # Yosys 0.71 reorders a block RAM's contents by XOR, so that the undefined bits of a
            # block that is not full spoil the others. Stop in between, and define them.
            "synth_ice40 -top top -run :map_ram",
            "memory_libmap -lib +/ice40/brams.txt -lib +/ice40/spram.txt -no-auto-huge",
            "setundef -zero -params t:$__ICE40_RAM4K_",
        )
        return {
            "script_after_read": "; ".join(before_synthesis),
            "synth_opts": "-run map_ram:",
            "add_constraints": self.constraints("set_frequency {net} {mhz}"),
        }

    def plan_clocks(self, crystal_hz: float, pixel_hz: int) -> dict[str, int]:
        if crystal_hz != _CRYSTAL_HZ:
            raise ValueError("its crystal must be of 12 MHz, which the machine runs on")
        self._multiplier = round((pixel_hz << _DIVQ) / _CRYSTAL_HZ)
        return {"pixel": _CRYSTAL_HZ * self._multiplier >> _DIVQ, "machine": _CRYSTAL_HZ}

    def add_pll(self, m: Module, clocks: Mapping[str, Value], locked: Value) -> None:
        """The PLL takes over the crystal's pin, and passes its clock on for the machine."""
        m.submodules.pll = Instance(
            "SB_PLL40_2_PAD",
            p_FEEDBACK_PATH="SIMPLE",
            p_PLLOUT_SELECT_PORTB="GENCLK",
            p_DIVR=0,
            p_DIVF=self._multiplier - 1,
            p_DIVQ=_DIVQ,
            p_FILTER_RANGE=1,
            i_PACKAGEPIN=self.port(self.default_clk).io,
            i_RESETB=Const(1),
            i_BYPASS=Const(0),
            o_PLLOUTGLOBALA=clocks["machine"],
            o_PLLOUTGLOBALB=clocks["pixel"],
            o_LOCK=locked,
        )
