"""The 800XL between a board's controls and its picture."""

from amaranth import Cat, Module, Mux

from ..boards.wrapper import Panel, Wrapper
from ..terminal.strokes import KeyMap
from ..terminal.typist import Typist
from ..terminal.uart import FlowControl
from ..video.modes import XL_PICTURE
from .machine import Atari800XL


class XlWrapper(Wrapper[Atari800XL]):
    def __init__(self, machine: Atari800XL, keys: KeyMap) -> None:
        super().__init__(machine, XL_PICTURE, keys)

    def _wire(self, m: Module, panel: Panel) -> None:
        machine, terminal = self.machine, self._terminal
        m.submodules.typist = typist = Typist()
        m.submodules.flow = flow = FlowControl()
        key = Mux(typist.down, typist.key, 0)
        m.d.comb += [
            self._capture.line.eq(machine.line),
            machine.console.eq(terminal.console | Cat(panel.start, panel.select)),
            typist.tick.eq(terminal.tick),
            typist.wanted.eq(terminal.key),
            typist.strobe.eq(terminal.typed),
            typist.discard.eq(terminal.brk),
            Cat(machine.key.code, machine.key.shift, machine.key.control).eq(key),
            machine.key.pressed.eq(typist.down),
            machine.key.brk.eq(terminal.brk),
            flow.pause.eq(typist.pause),
            self.tx.eq(flow.tx),
        ]
