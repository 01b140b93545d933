"""The registers that a program sees, and the ones that it does not."""

from amaranth import Signal, Value
from amaranth.lib import data

from colorclock.hdl.cpu.opcodes import Registers
from colorclock.hdl.cpu.states import State
from colorclock.hdl.register_map import struct_signal

BRK_OPCODE = 0x00
B_FLAG = 0x10
UNSTORED_FLAGS = 0x30


class Status(data.Struct):
    """The P register. Bits 4 and 5 store nothing, and read as 1."""

    c: 1
    z: 1
    i: 1
    d: 1
    b: 1 = 1
    unused: 1 = 1
    v: 1
    n: 1


class RegisterFile:
    """The signals that the sequence and the ALU share."""

    def __init__(self) -> None:
        self.pc = Signal(16)
        self.a = Signal(8)
        self.x = Signal(8)
        self.y = Signal(8)
        self.s = Signal(8)
        self.p = struct_signal(Status)

        # Power-on is the second cycle of a reset.
        self.ir = Signal(8, init=BRK_OPCODE)
        self.state = Signal(State, init=State.DECODE)
        self.repeated = Signal()  # RDY has made this cycle repeat the last

        self.ad = Signal(16)  # the address of an operand, a pointer or a vector
        self.crossed = Signal()  # indexing has carried out of its low byte
        self.dl = Signal(8)  # data latch: the low byte of an address, or a branch's offset
        self.dor = Signal(8)  # data output register
        self.sb = Signal(8)  # the internal bus, which is not a register

    @property
    def named(self) -> dict[Registers, Value]:
        """The registers that can take the ALU's result."""
        return {Registers.A: self.a, Registers.X: self.x, Registers.Y: self.y, Registers.S: self.s}
