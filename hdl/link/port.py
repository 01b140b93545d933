"""How a device is attached to the link."""

from amaranth import Module, Signal, Value, ValueLike
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out


class Port(wiring.Signature):
    """As the link sees it. Requests come in while replies go out, so each way has its address.

    Members:
        set: High for one clock, with its value in `argument`.
        write: High for one clock, with its address in `argument` and its byte in `w_data`.
        r_addr: `r_data` has a byte's time on the line in which to follow it.
        read: High in the clock in which `r_data` is taken.
        news: The number of bytes, from address 0, that the device wants sent as a notice.
    """

    def __init__(self) -> None:
        super().__init__(
            {
                "argument": Out(24),
                "set": Out(1),
                "write": Out(1),
                "w_data": Out(8),
                "r_addr": Out(16),
                "read": Out(1),
                "r_data": In(8),
                "news": In(8),
            }
        )


def byte_of(value: ValueLike, address: Value) -> Value:
    """For reading a register of up to eight bytes."""
    return Value.cast(value).word_select(address[:3], 8)


def write_bytes(m: Module, register: Signal, strobe: Value, address: Value, byte: Value) -> None:
    """For writing a register of up to 256 bytes."""
    for at in range(0, len(register), 8):
        with m.If(strobe & (address[:8] == at // 8)):
            m.d.sync += register[at : at + 8].eq(byte)
