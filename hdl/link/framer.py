"""Sends replies and notices, and text between them."""

from typing import Any

from amaranth import Cat, Const, Module, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from .protocol import CRC, START, VERSION


class Packet(data.Struct):
    """`count` bytes from an address of a device."""

    tag: 8
    device: 6
    address: 16
    count: 8


class Framer(wiring.Component):
    """Text goes first.

    Members:
        packet: The one being sent. Its address counts up.
        r_data, read: See `Port`.
    """

    text: In(stream.Signature(8))
    wanted: In(stream.Signature(Packet))
    line: Out(stream.Signature(8))
    packet: Out(Packet)
    r_data: In(8)
    read: Out(1)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        packet: Any = self.packet
        line: Any = self.line
        wanted: Any = self.wanted
        m.submodules.crc = crc = CRC(data_width=8).create()
        m.d.comb += [crc.data.eq(line.payload), line.valid.eq(1)]

        header = Cat(*(Const(byte, 8) for byte in (*START, VERSION)), packet.tag, packet.count)
        index = Signal(range(len(header) // 8))

        with m.FSM():
            with m.State("TEXT"):
                wiring.connect(m, wiring.flipped(self.text), wiring.flipped(line))
                m.d.comb += [crc.start.eq(1), wanted.ready.eq(~line.valid)]
                with m.If(wanted.valid & wanted.ready):
                    m.d.sync += [packet.eq(wanted.payload), index.eq(0)]
                    m.next = "HEADER"

            with m.State("HEADER"):
                m.d.comb += line.payload.eq(header.word_select(index, 8))
                with m.If(line.ready):
                    m.d.comb += crc.valid.eq(index >= len(START))
                    m.d.sync += index.eq(index + 1)
                    with m.If(index == len(header) // 8 - 1):
                        m.next = "DATA"

            with m.State("DATA"):
                m.d.comb += [line.payload.eq(self.r_data), line.valid.eq(packet.count != 0)]
                with m.If(~line.valid):
                    m.next = "CRC_HIGH"
                with m.Elif(line.ready):
                    m.d.comb += [crc.valid.eq(1), self.read.eq(1)]
                    m.d.sync += [
                        packet.address.eq(packet.address + 1),
                        packet.count.eq(packet.count - 1),
                    ]

            with m.State("CRC_HIGH"):
                m.d.comb += line.payload.eq(crc.crc[8:])
                with m.If(line.ready):
                    m.next = "CRC_LOW"

            with m.State("CRC_LOW"):
                m.d.comb += line.payload.eq(crc.crc[:8])
                with m.If(line.ready):
                    m.next = "TEXT"
        return m
