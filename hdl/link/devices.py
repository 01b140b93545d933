"""Which of the link's devices a bitstream has, and how they are wired to its machine."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from amaranth import Module, Mux, ResetInserter, Value
from amaranth.hdl import Fragment

from . import memories
from .analyser import Analyser
from .checksums import Checksummer
from .power import Power, RomLoader, Straps
from .protocol import Device


@dataclass(frozen=True)
class LinkConfig:
    """
    Attributes:
        identity: See `Identity`.
        roms: Those that can be loaded, by the memory's name: its number, and its image's length.
        straps: The machine's inputs that say what is loaded, with their first values.
        trace_cycles: The analyser's depth, or 0 for none.
        has_sio: Whether the serial bus is bridged.
    """

    identity: bytes
    roms: Mapping[str, tuple[int, int]]
    straps: Mapping[str, int]
    trace_cycles: int
    has_sio: bool


class Devices:
    """Adds a machine to a module, with the devices that every kind of machine can have.

    Args:
        period: See `Power`.

    Attributes:
        ports: For `Link`.
        off: High while the machine is switched off.
        checking: High while its frames are being checked.
    """

    def __init__(self, m: Module, machine: Any, config: LinkConfig, period: int) -> None:
        self._machine, self._config = machine, config
        self._checksummer = Checksummer()
        gateware = Fragment.get(machine, None)  # type: ignore[no-untyped-call]
        found = dict(memories.find(gateware))

        m.submodules.power = power = Power([ram for ram in found.values() if ram.is_ram], period)
        m.submodules.straps = straps = Straps(
            [(getattr(machine, name), value) for name, value in config.straps.items()]
        )
        self.off, self.checking = power.off, self._checksummer.checking
        self.ports: dict[int, Any] = {Device.POWER: power.port, Device.STRAPS: straps.port}
        for name, (number, length) in config.roms.items():
            loader = RomLoader(found[name], length, power.off)
            m.submodules[f"{name.partition('.')[0]}_loader"] = loader
            self.ports[Device.ROM + number] = loader.port
        m.submodules.machine = ResetInserter(power.off)(gateware)

    def watch(self, m: Module, line: Value, frame_end: Value, sound: Value) -> None:
        """Add those that follow the beam."""
        machine, cpu, bus = self._machine, self._machine.cpu, self._machine.cpu.bus
        m.submodules.checksummer = checksummer = self._checksummer
        self.ports[Device.CHECKSUMS] = checksummer.port
        m.d.comb += [
            checksummer.off.eq(self.off),
            checksummer.fetch.eq(cpu.sync),
            checksummer.picture.eq(machine.video.color),
            checksummer.sound.eq(sound),
            checksummer.frame_end.eq(frame_end),
        ]
        if not self._config.trace_cycles:
            return

        m.submodules.analyser = analyser = Analyser(self._config.trace_cycles)
        self.ports |= {Device.TRIGGER: analyser.trigger, Device.SAMPLES: analyser.samples}
        sample: Any = analyser.sample
        m.d.comb += [
            analyser.off.eq(self.off),
            sample.addr.eq(bus.addr),
            sample.data.eq(Mux(bus.rw, bus.r_data, bus.w_data)),
            sample.rw.eq(bus.rw),
            sample.sync.eq(cpu.sync),
            sample.rdy.eq(cpu.rdy),
            sample.halt_n.eq(cpu.halt_n),
            sample.clock.eq(machine.video.x),
            sample.line.eq(line),
            sample.phi2.eq(bus.phi2),
        ]
