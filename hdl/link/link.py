"""The serial line, shared between the terminal and the link's devices."""

from collections.abc import Mapping
from typing import Any

from amaranth import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..terminal.uart import FlowControl, Receiver, Transmitter
from .deframer import Deframer
from .framer import Framer
from .identity import Identity
from .protocol import NOTICE, Device, Operation


class Link(wiring.Component):
    """
    Args:
        identity: See `Identity`.
        devices: Each one's `Port`, by its number.

    Members:
        tick: A pulse every few tens of milliseconds.
        byte, is_text: For the terminal, when the second is high.
        pause: Asks the terminal to wait.
    """

    rx: In(1, init=1)
    tx: Out(1, init=1)
    tick: In(1)
    byte: Out(8)
    is_text: Out(1)
    pause: In(1)

    def __init__(self, identity: bytes, devices: Mapping[int, Any]) -> None:
        self._identity = Identity(identity)
        self._devices = {Device.IDENTITY: self._identity.port, **devices}
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.receiver = receiver = Receiver()
        m.submodules.deframer = deframer = Deframer()
        m.submodules.framer = framer = Framer()
        m.submodules.transmitter = transmitter = Transmitter()
        wiring.connect(m, framer.line, transmitter.bytes)
        m.d.comb += [
            receiver.rx.eq(self.rx),
            deframer.byte.eq(receiver.byte),
            deframer.valid.eq(receiver.valid),
            deframer.tick.eq(self.tick),
            self.byte.eq(receiver.byte),
            self.is_text.eq(deframer.is_text),
            self.tx.eq(transmitter.tx),
        ]

        m.submodules.identity = identity = self._identity
        m.submodules.flow = flow = FlowControl()
        m.d.comb += flow.pause.eq(self.pause)
        with m.If(identity.greeting.valid):
            wiring.connect(m, identity.greeting, framer.text)
        with m.Else():
            wiring.connect(m, flow.bytes, framer.text)

        self._attach_devices(m, deframer, framer)
        self._choose_packet(m, deframer, framer.wanted)
        return m

    def _attach_devices(self, m: Module, deframer: Any, framer: Any) -> None:
        request, packet = deframer.request, framer.packet
        for number, port in self._devices.items():
            m.d.comb += [
                port.argument.eq(request.argument),
                port.w_data.eq(deframer.byte),
                port.r_addr.eq(packet.address),
            ]
            with m.If(request.device == number):
                m.d.comb += [port.set.eq(deframer.set), port.write.eq(deframer.write)]
            with m.If(packet.device == number):
                m.d.comb += [port.read.eq(framer.read), framer.r_data.eq(port.r_data)]

    def _choose_packet(self, m: Module, deframer: Any, wanted: Any) -> None:
        """A reply goes before any notice."""
        request, packet = deframer.request, wanted.payload
        owes_reply = Signal()
        m.d.sync += owes_reply.eq(deframer.done | owes_reply & ~wanted.ready)

        with m.If(owes_reply):
            m.d.comb += [
                wanted.valid.eq(1),
                packet.tag.eq(request.tag),
                packet.device.eq(request.device),
                packet.address.eq(request.argument),
                packet.count.eq(Mux(request.operation == Operation.READ, request.count, 0)),
            ]
        for number, port in self._devices.items():
            with m.Elif(port.news != 0):
                m.d.comb += [
                    wanted.valid.eq(1),
                    packet.tag.eq(NOTICE | number),
                    packet.device.eq(number),
                    packet.count.eq(port.news),
                ]
