"""Checksums of a machine's picture and sound, sent at the end of each frame."""

from typing import Any

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from .port import Port, byte_of
from .protocol import CRC, Checksums, size_of

_BYTES = size_of(Checksums)


class Checksummer(wiring.Component):
    """The CRCs run on from frame to frame. A frame that ends before the last one's notice has gone
    is therefore covered by the next notice.

    Members:
        off: The machine is switched off.
        fetch: The CPU's `sync`.
        frame_end: High in a frame's last clock.
        checking: High while there are notices left to send.
    """

    port: In(Port())
    off: In(1)
    fetch: In(1)
    picture: In(16)
    sound: In(16)
    frame_end: In(1)
    checking: Out(1)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        port: Any = self.port

        begun = Signal()
        m.d.sync += begun.eq(~self.off & (begun | self.fetch))
        crcs = []
        for name in "picture", "sound":
            m.submodules[name + "_crc"] = crc = CRC(data_width=16).create()
            m.d.comb += [
                crc.start.eq(~begun),
                crc.valid.eq(1),
                crc.data.eq(getattr(self, name)),
            ]
            crcs.append(crc.crc)

        frame = Signal(16)
        ended = Signal()
        m.d.sync += [
            frame.eq(Mux(begun, frame + self.frame_end, 0)),
            ended.eq(begun & self.frame_end),
        ]

        left = Signal(16)
        notice = Signal(Checksums)
        is_unsent = Signal()
        with m.If(ended & self.checking & ~is_unsent):
            m.d.sync += [notice.eq(Cat(frame, *crcs)), is_unsent.eq(1), left.eq(left - 1)]
        with m.If(port.read & (port.r_addr[:3] == _BYTES - 1)):
            m.d.sync += is_unsent.eq(0)
        with m.If(port.set):
            m.d.sync += left.eq(port.argument)

        m.d.comb += [
            self.checking.eq(left != 0),
            port.news.eq(Mux(is_unsent, _BYTES, 0)),
            port.r_data.eq(byte_of(notice, port.r_addr)),
        ]
        return m
