"""Part of the test fixture: it notices when the stack reaches a variable.

A variable is a byte below the stack pointer that the program has stored to. Programs begin by
clearing memory, with an indexed store of 0 or with a run of PHAs, and those make no variable.
"""

from amaranth import Module, Signal
from amaranth.lib import memory, wiring
from amaranth.lib.wiring import In, Out

from colorclock.hdl.cpu import Cpu6502

_BRK, _PHP, _JSR, _PHA = 0x00, 0x08, 0x20, 0x48
_INDEXED = 4  # the bit of a store's opcode


class StackTap(wiring.Component):
    """
    Members:
        write: The CPU ends a write to the RAM that its stack is in, or to a mirror of it.
        overrun: That write is a push onto a variable.
        has_overrun: There has been one.
    """

    write: In(1)
    overrun: Out(1)
    has_overrun: Out(1)

    def __init__(self, cpu: Cpu6502) -> None:
        super().__init__()
        self._cpu = cpu

    def elaborate(self, platform: object) -> Module:
        m = Module()
        cpu = self._cpu
        variables: memory.Memory = memory.Memory(shape=1, depth=256, init=[])
        m.submodules.variables = variables
        is_variable, note = variables.read_port(domain="comb"), variables.write_port()
        row, is_zero = cpu.bus.addr[:8], cpu.bus.w_data == 0
        m.d.comb += [is_variable.addr.eq(row), note.addr.eq(row)]

        pushed_zero = Signal()  # by the last write
        with m.If(self.write):
            pushes_zero = (cpu.ir == _PHA) & is_zero
            m.d.sync += pushed_zero.eq(pushes_zero)
            with m.If(cpu.ir.matches(_BRK, _PHP, _JSR, _PHA)):
                m.d.comb += note.en.eq(1)
                with m.If(is_variable.data & ~(pushes_zero & pushed_zero)):
                    m.d.comb += self.overrun.eq(1)
                    m.d.sync += self.has_overrun.eq(1)
            with m.Elif(row <= cpu.s):
                m.d.comb += [note.en.eq(1), note.data.eq(~(is_zero & cpu.ir[_INDEXED]))]
        return m
