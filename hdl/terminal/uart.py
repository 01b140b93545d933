"""The serial line: 115,200 baud, eight data bits, no parity, one stop bit."""

from typing import Any

from amaranth import Cat, Const, Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

BAUD = 115_200
CLOCKS_PER_BIT = 31  # 115,503 baud on an NTSC board, and 114,735 on a PAL one
XON, XOFF = 0x11, 0x13


class Receiver(wiring.Component):
    """`valid` is high for one clock. A byte without its stop bit is dropped, as is a glitch."""

    rx: In(1, init=1)
    byte: Out(8)
    valid: Out(1)

    def __init__(self, clocks_per_bit: int = CLOCKS_PER_BIT) -> None:
        self._clocks_per_bit = clocks_per_bit
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        wait = Signal(range(self._clocks_per_bit))
        count = Signal(3)
        mid_bit = wait == 0
        m.d.sync += wait.eq(Mux(mid_bit, self._clocks_per_bit - 1, wait - 1))

        with m.FSM():
            with m.State("LOW"), m.If(self.rx):
                m.next = "IDLE"
            with m.State("IDLE"), m.If(~self.rx):
                m.d.sync += wait.eq(self._clocks_per_bit // 2 - 1)
                m.next = "START"
            with m.State("START"), m.If(mid_bit):
                with m.If(self.rx):
                    m.next = "IDLE"
                with m.Else():
                    m.next = "DATA"
            with m.State("DATA"), m.If(mid_bit):
                m.d.sync += [self.byte.eq(Cat(self.byte[1:], self.rx)), count.eq(count + 1)]
                with m.If(count == 7):
                    m.next = "STOP"
            with m.State("STOP"), m.If(mid_bit):
                m.d.comb += self.valid.eq(self.rx)
                m.next = "LOW"
        return m


class Transmitter(wiring.Component):
    """Takes each byte as the last one's stop bit ends."""

    bytes: In(stream.Signature(8))
    tx: Out(1, init=1)

    def __init__(self, clocks_per_bit: int = CLOCKS_PER_BIT) -> None:
        self._clocks_per_bit = clocks_per_bit
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        source: Any = self.bytes
        unsent = Signal(9)  # the next bit lowest, and the stop bit highest
        wait = Signal(range(self._clocks_per_bit))

        def send(bits: Any) -> None:
            m.d.sync += [Cat(self.tx, unsent).eq(bits), wait.eq(self._clocks_per_bit - 1)]

        with m.If(wait != 0):
            m.d.sync += wait.eq(wait - 1)
        with m.Elif(unsent != 0):
            send(unsent)
        with m.Else():
            m.d.comb += source.ready.eq(1)
            with m.If(source.valid):
                send(Cat(Const(0), source.payload, Const(1)))
        return m


class FlowControl(wiring.Component):
    """Gives XOFF when `pause` has risen, and XON when it has fallen."""

    pause: In(1)
    bytes: Out(stream.Signature(8))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        sink: Any = self.bytes
        paused = Signal()
        m.d.comb += [sink.valid.eq(self.pause != paused), sink.payload.eq(Mux(paused, XON, XOFF))]
        with m.If(sink.ready):
            m.d.sync += paused.eq(self.pause)
        return m
