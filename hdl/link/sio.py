"""The 800XL's serial bus, carried over the link to disk drives that the host plays."""

from typing import Any

from amaranth import Cat, Module, ResetInserter, Signal
from amaranth.lib import wiring
from amaranth.lib.fifo import SyncFIFO, SyncFIFOBuffered
from amaranth.lib.wiring import In, Out

from ..terminal.uart import Receiver, Transmitter
from .port import Port, byte_of

CLOCKS_PER_BIT = 186  # 19,200 baud
OUTBOX_BYTES = 512  # the longest answer has one more, but drains as it comes in
_INBOX_BYTES = 16  # the link is six times as fast, and takes them in twos


class SioBridge(wiring.Component):
    """The pins have the computer's names. A new command drops what is left of the last answer."""

    port: In(Port())
    data_out: In(1, init=1)
    command_n: In(1, init=1)
    data_in: Out(1, init=1)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        port: Any = self.port

        was_command_n = Signal(init=1)
        command_begins = was_command_n & ~self.command_n
        listening = Signal()
        m.d.sync += was_command_n.eq(self.command_n)
        with m.If(port.set):
            m.d.sync += listening.eq(port.argument[0])

        m.submodules.receiver = receiver = Receiver(CLOCKS_PER_BIT)
        m.submodules.inbox = inbox = SyncFIFO(width=9, depth=_INBOX_BYTES)
        is_first = Signal()
        m.d.sync += is_first.eq(command_begins | is_first & ~receiver.valid)
        m.d.comb += [
            receiver.rx.eq(self.data_out),
            inbox.w_data.eq(Cat(receiver.byte, is_first)),
            inbox.w_en.eq(receiver.valid & listening),
            port.news.eq(inbox.r_level * 2),
            port.r_data.eq(byte_of(inbox.r_data, port.r_addr[:1])),
            inbox.r_en.eq(port.read & port.r_addr[0]),
        ]

        outbox = SyncFIFOBuffered(width=8, depth=OUTBOX_BYTES)
        m.submodules.outbox = ResetInserter(command_begins)(outbox)
        m.submodules.transmitter = transmitter = Transmitter(CLOCKS_PER_BIT)
        m.d.comb += [
            outbox.w_data.eq(port.w_data),
            outbox.w_en.eq(port.write),
            self.data_in.eq(transmitter.tx),
        ]
        with m.If(self.command_n):
            wiring.connect(m, outbox.r_stream, transmitter.bytes)
        return m
