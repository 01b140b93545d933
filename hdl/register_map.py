"""Connecting a chip's register map to its signals."""

import enum
from collections.abc import Mapping
from typing import TypeVar, cast

from amaranth import Module, Signal
from amaranth.hdl import Value, ValueLike
from amaranth.lib import data

_Layout = TypeVar("_Layout", bound=data.Struct)
_Address = TypeVar("_Address", bound=int | enum.Enum)


def struct_signal(layout: type[_Layout], name: str | None = None) -> _Layout:
    """`Signal(layout)`, with the type that it really has, which mypy cannot work out."""
    return cast(_Layout, Signal(layout, name=name, src_loc_at=1))


def write_registers(
    m: Module, addr: Value, value: ValueLike, registers: Mapping[_Address, Value | data.View]
) -> None:
    """Load `value` into the register at `addr`. The caller's `m.If` is the write enable."""
    with m.Switch(addr):
        for address, register in registers.items():
            with m.Case(address):
                m.d.sync += register.eq(value)


def read_registers(
    m: Module, addr: Value, r_data: Value, registers: Mapping[_Address, ValueLike], unmapped: int
) -> None:
    """Put the register at `addr` on `r_data`, or `unmapped` if there is none."""
    with m.Switch(addr):
        for address, register in registers.items():
            with m.Case(address):
                m.d.comb += r_data.eq(register)
        with m.Default():
            m.d.comb += r_data.eq(unmapped)
