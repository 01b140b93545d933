"""Moments that the fixture can recognise at full speed."""

from dataclasses import dataclass

# The fixture's comparator sees these fields side by side. The bus's are valid in the last clock
# of each cycle in which the CPU goes on.
_RW, _SYNC, _BUS_VALID, _BEAM_X, _BEAM_LINE = 16, 17, 18, 19, 27  # above the address
WIDTH = 37


@dataclass(frozen=True)
class Event:
    """The clocks in which the comparator's input, under `mask`, equals `value`."""

    description: str
    mask: int
    value: int


def fetch(address: int, decoded: int, description: str) -> Event:
    """An opcode fetch. `decoded` has the address lines that matter."""
    flags = 1 << _SYNC | 1 << _BUS_VALID
    return Event(description, decoded | flags, address & decoded | flags)


def write(address: int, decoded: int, description: str) -> Event:
    valid = 1 << _BUS_VALID
    return Event(description, decoded | 1 << _RW | valid, address & decoded | valid)


def beam(line: int, clock: int) -> Event:
    return Event(
        f"the beam at line {line}, clock {clock}",
        (1 << WIDTH) - (1 << _BEAM_X),
        line << _BEAM_LINE | clock << _BEAM_X,
    )
