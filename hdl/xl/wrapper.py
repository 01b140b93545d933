"""The 800XL between a board's controls and its picture."""

from amaranth import Cat, Module, Mux, ResetInserter, Value

from ..boards.ps2 import Ps2Keyboard
from ..boards.wrapper import Panel, Wrapper
from ..link.devices import Devices, LinkConfig
from ..link.protocol import Device
from ..link.sio import SioBridge
from ..ports import CLOCKS_PER_LINE
from ..terminal.strokes import KeyMap
from ..terminal.typist import Typist
from ..video.modes import Mode, xl_picture
from .machine import Atari800XL


class XlWrapper(Wrapper[Atari800XL]):
    def __init__(self, machine: Atari800XL, mode: Mode, keys: KeyMap, config: LinkConfig) -> None:
        super().__init__(machine, xl_picture(mode), keys, config)
        if config.straps["stereo"]:
            self.audio = (machine.audio + machine.audio_right)[1:]
        self._ps2 = Ps2Keyboard(keys)
        self._lines = mode.machine_lines
        self.period = self._lines * CLOCKS_PER_LINE  # its line buffers tie it to the raster

    def _follow_beam(self, m: Module) -> tuple[Value, Value]:
        line, x = self.machine.line, self.machine.video.x
        return line, (line == self._lines - 1) & (x == CLOCKS_PER_LINE - 1)

    def _sound(self) -> Value:
        """In stereo, each channel has one of a cycle's two clocks."""
        machine = self.machine
        return Mux(machine.stereo & machine.cpu.bus.phi2, machine.audio_right, machine.audio)

    def _wire(self, m: Module, panel: Panel, devices: Devices) -> None:
        machine, terminal = self.machine, self._terminal
        m.submodules.typist = ResetInserter(devices.off)(typist := Typist())
        m.submodules.ps2 = ResetInserter(devices.checking)(ps2 := self._ps2)
        key = Mux(typist.down, typist.key, ps2.key)
        m.d.comb += [
            ps2.lines.eq(self.keyboard),
            self._stick.eq(ps2.stick),
            machine.console.eq(terminal.console | ps2.console | Cat(panel.start, panel.select)),
            typist.tick.eq(terminal.tick),
            typist.wanted.eq(terminal.key),
            typist.strobe.eq(terminal.typed),
            typist.discard.eq(terminal.brk),
            Cat(machine.key.code, machine.key.shift, machine.key.control).eq(key),
            machine.key.pressed.eq(typist.down | ps2.down),
            machine.key.brk.eq(terminal.brk | ps2.brk),
            self._pause.eq(typist.pause),
        ]

        if self._config.has_sio:
            m.submodules.sio = sio = SioBridge()
            devices.ports[Device.SIO] = sio.port
            m.d.comb += [
                sio.data_out.eq(machine.sio.data_out),
                sio.command_n.eq(machine.sio.command_n),
                machine.sio.data_in.eq(sio.data_in),
            ]
