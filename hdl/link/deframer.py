"""From the line's bytes to the host's requests, and the terminal's text between them."""

from typing import Any

from amaranth import Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from .protocol import CRC, CRC_BYTES, START, VERSION, Operation, Request, size_of

_HEADER_BYTES = size_of(Request)


class Deframer(wiring.Component):
    """The strobes are high for one clock. A request of another version is answered, not obeyed.

    Members:
        tick: A pulse every few tens of milliseconds. Two with no byte between end any request.
        is_text: `byte` is for the terminal.
        request: Holds until the next begins. Its argument counts up through a WRITE.
        set, write: See `Port`. The data is `byte`.
        done: The request is whole and sound, and wants its reply.
    """

    byte: In(8)
    valid: In(1)
    tick: In(1)
    is_text: Out(1)
    request: Out(Request)
    set: Out(1)
    write: Out(1)
    done: Out(1)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        request: Any = self.request
        m.submodules.crc = crc = CRC(data_width=8).create()
        m.d.comb += [crc.data.eq(self.byte), crc.valid.eq(self.valid)]

        starting = Signal()
        quiet = Signal()
        left = Signal(8)  # bytes of the present field
        in_data = Signal()
        with m.If(self.valid):
            m.d.sync += [starting.eq(self.byte == START[0]), quiet.eq(0), left.eq(left - 1)]
        with m.Elif(self.tick):
            m.d.sync += quiet.eq(1)

        def until_last_byte(then: str, count: int = 0) -> None:
            with m.If(self.valid & (left == 1)):
                m.d.sync += left.eq(count)
                m.next = then
            with m.Elif(~self.valid & self.tick & quiet):
                m.next = "TEXT"

        with m.FSM():
            with m.State("TEXT"):
                m.d.comb += self.is_text.eq(self.valid)
                with m.If(self.valid & starting & (self.byte == START[1])):
                    m.next = "BEGIN"

            with m.State("BEGIN"):
                m.d.comb += crc.start.eq(1)
                m.d.sync += [left.eq(_HEADER_BYTES), in_data.eq(0)]
                m.next = "HEADER"

            with m.State("HEADER"):
                with m.If(self.valid):
                    m.d.sync += request.eq(Cat(request.as_value()[8:], self.byte))
                until_last_byte("CRC", CRC_BYTES)

            with m.State("DATA"):
                m.d.comb += self.write.eq(self.valid & (request.version == VERSION))
                with m.If(self.valid):
                    m.d.sync += request.argument.eq(request.argument + 1)
                until_last_byte("CRC", CRC_BYTES)

            with m.State("CRC"):
                until_last_byte("VERDICT")

            with m.State("VERDICT"):
                with m.If(~crc.match_detected):
                    m.next = "DAMAGED"
                with m.Elif((request.operation == Operation.WRITE) & ~in_data):
                    m.d.sync += [left.eq(request.count), in_data.eq(1)]
                    m.next = "DATA"
                with m.Else():
                    is_set = (request.operation == Operation.SET) & (request.version == VERSION)
                    m.d.comb += [self.set.eq(is_set), self.done.eq(1)]
                    m.next = "TEXT"

            # Its length is unknown, and the rest of it must not be typed.
            with m.State("DAMAGED"), m.If(~self.valid & self.tick & quiet):
                m.next = "TEXT"
        return m
