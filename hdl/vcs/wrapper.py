"""The 2600 between a board's controls and its picture."""

from amaranth import Cat, Module, Value

from ..boards.wrapper import Panel, Wrapper
from ..link.devices import Devices, LinkConfig
from ..terminal.strokes import KeyMap
from ..video.modes import Mode, vcs_picture
from .beam import follow_beam
from .machine import Atari2600


class VcsWrapper(Wrapper[Atari2600]):
    def __init__(self, machine: Atari2600, mode: Mode, keys: KeyMap, config: LinkConfig) -> None:
        super().__init__(machine, vcs_picture(mode), keys, config)

    def _follow_beam(self, m: Module) -> tuple[Value, Value]:
        beam = follow_beam(m, self.machine.video)
        return beam.line, beam.frame_end

    def _wire(self, m: Module, panel: Panel, devices: Devices) -> None:
        m.d.comb += self.machine.console.eq(self._terminal.console | Cat(panel.start, panel.select))
