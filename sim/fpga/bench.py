"""A board's design on the bench, reached by its FPGA's pin names. It lacks the PLL and serialisers.

The engines have one clock, so the machine's is an enable on the pixel clock, at its real rate.
"""

from fractions import Fraction
from typing import Any

from amaranth import DomainRenamer, EnableInserter, Module, Signal, Value
from amaranth.lib import io, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from colorclock.hdl.boards.board import Board, add_system
from colorclock.hdl.boards.system import System
from colorclock.hdl.terminal.uart import BAUD, Receiver, Transmitter

RING_BYTES = 1 << 12


class SerialAdapter(wiring.Component):
    """The board's USB serial chip. The host's side of it is two rings, and the places in them.

    Members:
        queued: The row of `to_board` after the last to be sent. `sent` catches up with it.
        received: The row of `from_board` after the last that has come.
    """

    rx: In(1, init=1)
    tx: Out(1, init=1)
    queued: In(range(RING_BYTES))
    sent: Out(range(RING_BYTES))
    received: Out(range(RING_BYTES))

    def __init__(self, clock_hz: int) -> None:
        self._clocks_per_bit = round(clock_hz / BAUD)
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.receiver = receiver = Receiver(self._clocks_per_bit)
        m.submodules.transmitter = transmitter = Transmitter(self._clocks_per_bit)
        to_board: Memory = Memory(shape=8, depth=RING_BYTES, init=[])
        from_board: Memory = Memory(shape=8, depth=RING_BYTES, init=[])
        m.submodules.to_board, m.submodules.from_board = to_board, from_board
        reader, writer = to_board.read_port(domain="comb"), from_board.write_port()
        outgoing: Any = transmitter.bytes
        m.d.comb += [
            self.tx.eq(transmitter.tx),
            reader.addr.eq(self.sent),
            outgoing.payload.eq(reader.data),
            outgoing.valid.eq(self.sent != self.queued),
            receiver.rx.eq(self.rx),
            writer.addr.eq(self.received),
            writer.data.eq(receiver.byte),
            writer.en.eq(receiver.valid),
        ]
        with m.If(outgoing.valid & outgoing.ready):
            m.d.sync += self.sent.eq(self.sent + 1)
        with m.If(receiver.valid):
            m.d.sync += self.received.eq(self.received + 1)
        return m


class _Pads:
    """Takes the place of a board's I/O cells and serialisers.

    Attributes:
        inputs, outputs: The level of each pin, by its name.
        resting: That of each input with nothing pressed.
        lanes: The TMDS symbols, if the board has any.
    """

    def __init__(self, board: Board) -> None:
        self.inputs: dict[str, Value] = {}
        self.outputs: dict[str, Value] = {}
        self.resting: dict[str, bool] = {}
        self.ports: dict[tuple[str, int], Any] = {}
        self.lanes: Value | None = None
        self._request = board.port
        board.__dict__.update(port=self._port, add_serialisers=self._add_serialisers)

    def _port(self, name: str, number: int = 0) -> Any:
        port = self._request(name, number)
        if isinstance(port, io.PortLike):
            port = self._stand_in(port)
        else:
            for member, real in vars(port).items():
                setattr(port, member, self._stand_in(real, is_serial=name == "uart"))
        self.ports[name, number] = port
        return port

    def _stand_in(self, real: Any, is_serial: bool = False) -> io.SimulationPort:
        port = io.SimulationPort(real.direction, len(real), invert=real.invert, name="pad")
        for bit, pin in enumerate(real.io.metadata):
            if real.direction is io.Direction.Input:
                self.inputs[pin.name] = port.i[bit]
                is_pulled_up = "PULLUP" in pin.attrs or "UP" in pin.attrs.values()
                self.resting[pin.name] = is_serial or real.invert[bit] or is_pulled_up
            else:
                self.outputs[pin.name] = port.o[bit]
        return port

    def _add_serialisers(self, m: Module, lanes: Value, run: Value) -> None:
        self.lanes = lanes


class Bench(wiring.Component):
    """
    Ports:
        pin_NAME: Each pin. An input wakes at its resting level. The serial adapter drives the
            board's RX pin too, and whichever of the two is low wins.
        locked: The PLL's.
        queued: See `SerialAdapter`.
    """

    locked: Signal
    queued: Signal

    def __init__(self, board: Board, system: System, **members: Any) -> None:
        self._clocks, self._system = board.clocks, system
        self.pads, self._design = _Pads(board), Module()
        add_system(self._design, board, system)
        self._uart = self.pads.ports["uart", 0]
        super().__init__(
            {f"pin_{pin}": In(1, init=level) for pin, level in self.pads.resting.items()}
            | {f"pin_{pin}": Out(1) for pin in self.pads.outputs}
            | {"locked": In(1), "queued": In(range(RING_BYTES)), **members}
        )

    def elaborate(self, platform: object) -> Module:
        m, pads = Module(), self.pads
        rate = Fraction(self._clocks["machine"], self._clocks["pixel"])
        phase = Signal(range(rate.denominator))
        edge = Signal()
        m.d.comb += edge.eq(phase >= rate.denominator - rate.numerator)
        m.d.sync += phase.eq(phase + rate.numerator - edge * rate.denominator)
        slowed = EnableInserter({"machine": edge})(self._design)
        m.submodules.board = DomainRenamer({"machine": "sync"})(slowed)

        m.d.comb += self._system.locked.eq(self.locked)
        m.d.comb += [pad.eq(getattr(self, f"pin_{pin}")) for pin, pad in pads.inputs.items()]
        m.d.comb += [getattr(self, f"pin_{pin}").eq(pad) for pin, pad in pads.outputs.items()]

        m.submodules.adapter = adapter = SerialAdapter(self._clocks["pixel"])
        m.d.comb += [adapter.queued.eq(self.queued), adapter.rx.eq(self._uart.tx.o)]
        with m.If(~adapter.tx):
            m.d.comb += self._uart.rx.i.eq(0)
        return m
