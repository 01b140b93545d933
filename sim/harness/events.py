"""Moments that the fixture can recognise at full speed."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_

# The fixture's comparator sees these fields side by side. The bus's are valid in the last clock
# of each cycle in which the CPU goes on.
RW, SYNC, BUS_VALID, STACK, BEAM_X, BEAM_LINE = 16, 17, 18, 19, 20, 28  # above the address
LINE_BITS, BANK_BITS = 10, 7
_BANK = BEAM_LINE + LINE_BITS
WIDTH = _BANK + BANK_BITS

ANY_BYTE = b"\1" * 256
KEPT = ("event_address", "event_memory", "event_row")
"""The fixture's registers for what the CPU reached at the last event."""


@dataclass(frozen=True)
class Event:
    """The clocks in which the comparator's input, under `mask`, equals `value`.

    Attributes:
        lows, data: For each value, whether the address's low byte, and the data bus, may have it.
    """

    description: str
    mask: int
    value: int
    lows: bytes = ANY_BYTE
    data: bytes = ANY_BYTE


def any_of(values: Iterable[int]) -> bytes:
    accepted = set(values)
    return bytes(byte in accepted for byte in range(256))


def fetch(addresses: Collection[int], decoded: int, description: str) -> Event:
    """An opcode fetch. `decoded` has the address lines that matter.

    Of several addresses, a mixture of their high and low bytes may pass too.
    """
    first, flags = min(addresses), 1 << SYNC | 1 << BUS_VALID
    shared = decoded & ~reduce(or_, (address ^ first for address in addresses))
    lows = any_of(address & 0xFF for address in addresses)
    return Event(description, shared | flags, first & shared | flags, lows)


def write(address: int, decoded: int, description: str) -> Event:
    valid = 1 << BUS_VALID
    return Event(description, decoded | 1 << RW | valid, address & decoded | valid)


def read(address: int, decoded: int, description: str) -> Event:
    flags = 1 << RW | 1 << BUS_VALID
    return Event(description, decoded | flags, address & decoded | flags)


def in_bank(event: Event, bank: int) -> Event:
    """The same access, but only where it reaches that value of the fixture's `program.bank`."""
    mask = (1 << WIDTH) - (1 << _BANK)
    return replace(event, mask=event.mask | mask, value=event.value | bank << _BANK)


def beam(line: int, clock: int) -> Event:
    return Event(
        f"the beam at line {line}, clock {clock}",
        (1 << _BANK) - (1 << BEAM_X),
        line << BEAM_LINE | clock << BEAM_X,
    )


STACK_OVERRUN = Event("a push onto a variable", 1 << STACK, 1 << STACK)
