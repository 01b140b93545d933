"""The disk drives' end of the serial cable: simulation-only gateware in the fixture.

It puts every bit on the pins, and stops the engine only when a whole frame has arrived. `drive.py`
is the firmware: it reads `inbox`, fills `outbox` and sets the registers.
"""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from .drive import CLOCKS_PER_BIT, COMMAND_FRAME_SIZE, FAST_CLOCKS_PER_BIT

BUFFER = 1024
STOP_BIT = 9


class Uart(wiring.Component):
    """The pins have the computer's names for them.

    Members:
        arrived: High once `inbox` has a frame and the command line is high. The host clears it.

    Registers that the host uses:
        high_speed: Use the faster rate for a command that `clock_out` times at that rate.
        wanted: How many bytes make the frame. A falling command line asks for a command frame.
        received: How many there are in `inbox`. Above each is a 1 if it lacked its stop bit.
        is_command: Whether they came after the command line fell.
        queued, sent: How many rows of `outbox` there are to send, and how many have gone. A row
            is a byte, and above it the number of bit times, at 19,200 baud, to wait first.
    """

    data_out: In(1, init=1)
    clock_out: In(1, init=1)
    command_n: In(1, init=1)
    data_in: Out(1, init=1)
    arrived: Out(1)

    def elaborate(self, platform: object) -> Module:
        m = Module()

        last_command_n = Signal(init=1)
        command_begins = last_command_n & ~self.command_n
        m.d.sync += last_command_n.eq(self.command_n)

        high_speed = Signal()
        m.d.sync += high_speed.eq(high_speed)
        is_fast = Signal()
        bit_clocks = Mux(is_fast, FAST_CLOCKS_PER_BIT, CLOCKS_PER_BIT)
        wanted, received = self._receive(m, bit_clocks)
        queued, sent = self._send(m, bit_clocks)

        # The computer's bit clock is timed until the command's first byte is in.
        with m.If(high_speed & ~self.command_n & (received == 0)):
            last_clock = Signal()
            period = Signal(range(CLOCKS_PER_BIT + FAST_CLOCKS_PER_BIT))
            m.d.sync += [last_clock.eq(self.clock_out), period.eq(period + 1)]
            with m.If(self.clock_out & ~last_clock):
                m.d.sync += [is_fast.eq(period == FAST_CLOCKS_PER_BIT), period.eq(1)]

        is_command = Signal()
        with m.If(command_begins):
            m.d.sync += [wanted.eq(COMMAND_FRAME_SIZE), received.eq(0), is_command.eq(1)]
            m.d.sync += [queued.eq(0), sent.eq(0)]
        return m

    def _receive(self, m: Module, bit_clocks: Value) -> tuple[Signal, Signal]:
        inbox: Memory = Memory(shape=9, depth=BUFFER, init=[])
        m.submodules.inbox = inbox
        port = inbox.write_port()

        wanted = Signal(range(BUFFER))
        received = Signal(range(BUFFER))
        listening = Signal()
        rx_clocks = Signal(range(CLOCKS_PER_BIT))
        rx_bit = Signal(range(STOP_BIT + 1))
        rx_byte = Signal(8)

        m.d.comb += [port.addr.eq(received), port.data.eq(Cat(rx_byte, ~self.data_out))]

        with m.If(wanted == 0):
            m.d.sync += listening.eq(0)
        with m.Elif(received == wanted):
            with m.If(self.command_n):
                m.d.sync += [self.arrived.eq(1), wanted.eq(0)]
        with m.Elif(~listening):
            with m.If(~self.data_out):
                m.d.sync += [listening.eq(1), rx_clocks.eq(bit_clocks >> 1), rx_bit.eq(0)]
        with m.Elif(rx_clocks != 0):
            m.d.sync += rx_clocks.eq(rx_clocks - 1)
        with m.Elif(rx_bit != STOP_BIT):
            m.d.sync += [
                rx_byte.eq(Cat(rx_byte[1:], self.data_out)),
                rx_bit.eq(rx_bit + 1),
                rx_clocks.eq(bit_clocks - 1),
            ]
        with m.Else():
            m.d.comb += port.en.eq(1)
            m.d.sync += [received.eq(received + 1), listening.eq(0)]
        return wanted, received

    def _send(self, m: Module, bit_clocks: Value) -> tuple[Signal, Signal]:
        outbox: Memory = Memory(shape=16, depth=BUFFER, init=[])
        m.submodules.outbox = outbox
        port = outbox.read_port(domain="comb")

        queued = Signal(range(BUFFER))
        sent = Signal(range(BUFFER))
        tx_clocks = Signal(range(CLOCKS_PER_BIT))
        tx_pause = Signal(8)
        tx_bits = Signal(9)  # those still to go, the next one lowest; the last is a 1

        m.d.comb += port.addr.eq(sent)

        with m.If(tx_clocks != 0):
            m.d.sync += tx_clocks.eq(tx_clocks - 1)
        with m.Elif(tx_bits != 0):
            m.d.sync += [
                self.data_in.eq(tx_bits[0]),
                tx_bits.eq(tx_bits >> 1),
                tx_clocks.eq(bit_clocks - 1),
            ]
        with m.Elif(sent == queued):
            m.d.sync += tx_pause.eq(0)
        with m.Elif(tx_pause < port.data[8:]):
            m.d.sync += [tx_pause.eq(tx_pause + 1), tx_clocks.eq(CLOCKS_PER_BIT - 1)]
        with m.Else():
            m.d.sync += [
                self.data_in.eq(0),
                tx_bits.eq(Cat(port.data[:8], 1)),
                tx_clocks.eq(bit_clocks - 1),
                tx_pause.eq(0),
                sent.eq(sent + 1),
            ]
        return queued, sent
