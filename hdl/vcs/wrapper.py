"""The 2600 between a board's controls and its picture."""

from amaranth import Cat, Module

from ..boards.wrapper import Panel, Wrapper
from ..terminal.strokes import KeyMap
from ..video.capture import LineCounter
from ..video.modes import Mode, vcs_picture
from .machine import Atari2600


class VcsWrapper(Wrapper[Atari2600]):
    def __init__(self, machine: Atari2600, mode: Mode, keys: KeyMap) -> None:
        super().__init__(machine, vcs_picture(mode), keys)

    def _wire(self, m: Module, panel: Panel) -> None:
        machine = self.machine
        m.submodules.lines = lines = LineCounter()
        m.d.comb += [
            lines.x.eq(machine.video.x),
            lines.vsync.eq(machine.video.vsync),
            self._capture.line.eq(lines.line),
            machine.console.eq(self._terminal.console | Cat(panel.start, panel.select)),
        ]
