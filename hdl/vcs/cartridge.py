"""A cartridge: a ROM, perhaps a RAM, and the logic that switches between their banks."""

from collections.abc import Callable, Set

from amaranth.hdl import Module, Signal
from amaranth.lib import enum, memory, wiring
from amaranth.lib.wiring import In, Out

from ..bus import Bus
from . import mappers
from .dpc import Dpc
from .mappers import K, Mapper, Slot, Target

MAX_ROM_BYTES = 512 * K
SUPERCHIP_BYTES = 128


class Scheme(enum.Enum, shape=5):
    """Bank-switching schemes. SC adds the Superchip's RAM."""

    FLAT = 0
    FLATSC = 1
    F8 = 2
    F8SC = 3
    F6 = 4
    F6SC = 5
    F4 = 6
    F4SC = 7
    EF = 8
    EFSC = 9
    FA = 10
    E0 = 11
    E7 = 12
    FE = 13
    TV3F = 14
    TV3E = 15
    UA = 16
    DPC = 17


MAPPERS: dict[Scheme, Callable[[], Mapper]] = {
    Scheme.FLAT:   Mapper,
    Scheme.FLATSC: mappers.FlatSuperchip,
    #                                            first hot spot, banks, bank at power-on, RAM
    Scheme.F8:     lambda: mappers.Atari("f8",   0x1FF8, 2,  1),
    Scheme.F8SC:   lambda: mappers.Atari("f8sc", 0x1FF8, 2,  1,  SUPERCHIP_BYTES),
    Scheme.F6:     lambda: mappers.Atari("f6",   0x1FF6, 4,  0),
    Scheme.F6SC:   lambda: mappers.Atari("f6sc", 0x1FF6, 4,  0,  SUPERCHIP_BYTES),
    Scheme.F4:     lambda: mappers.Atari("f4",   0x1FF4, 8,  0),
    Scheme.F4SC:   lambda: mappers.Atari("f4sc", 0x1FF4, 8,  0,  SUPERCHIP_BYTES),
    Scheme.EF:     lambda: mappers.Atari("ef",   0x1FE0, 16, 1),
    Scheme.EFSC:   lambda: mappers.Atari("efsc", 0x1FE0, 16, 15, SUPERCHIP_BYTES),
    Scheme.FA:     lambda: mappers.Atari("fa",   0x1FF8, 3,  2,  256),
    Scheme.E0:     mappers.ParkerBrothers,
    Scheme.E7:     mappers.MNetwork,
    Scheme.FE:     mappers.Activision,
    Scheme.TV3F:   mappers.Tigervision,
    Scheme.TV3E:   mappers.TigervisionRam,
    Scheme.UA:     mappers.UaLimited,
    Scheme.DPC:    Dpc,
}  # fmt: skip


class Cartridge(wiring.Component):
    """What is in the slot. A CPU cycle must be three steps long: switch, fetch, answer.

    Args:
        rom: The ROM's contents. A ROM smaller than its scheme's reach repeats. Without it, the ROM
            is empty and of the largest size.
        scheme: Build only this scheme. Of a set of them, or by default of all, the port chooses.

    Members:
        bus: The CPU's side. A12 selects the cartridge.
        data: The data bus, whoever drives it.
        rdy: The CPU's; while it is low, a read is not a new access.
        drive: The cartridge is driving `bus.r_data`.

    Attributes:
        fetching, rom_addr: The ROM is read at that address, in the second step of a cycle.
        answer, answer_addr: What answers in the third, and where in the RAM.
    """

    bus: In(Bus(13))
    data: In(8)
    rdy: In(1, init=1)
    scheme: In(Scheme)
    drive: Out(1)

    def __init__(
        self, rom: bytes | None = None, scheme: Scheme | Set[Scheme] | None = None
    ) -> None:
        if rom is not None and not 0 < len(rom) <= MAX_ROM_BYTES:
            raise ValueError(f"a cartridge holds 1 to {MAX_ROM_BYTES} bytes, not {len(rom)}")
        self._rom = rom
        self._schemes = {scheme} if isinstance(scheme, Scheme) else scheme or set(Scheme)
        self.fetching = Signal()
        self.rom_addr = Signal(range(MAX_ROM_BYTES))
        self.answer = Signal(Target)
        self.answer_addr = Signal(range(mappers.TigervisionRam.ram_bytes))
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        built = {name: make() for name, make in MAPPERS.items() if name in self._schemes}
        selected = self.bus.addr[12]

        depth = len(self._rom) if self._rom else MAX_ROM_BYTES
        rom: memory.Memory = memory.Memory(shape=8, depth=depth, init=self._rom or [])
        m.submodules.rom = rom
        rom_read = rom.read_port()
        ram_bytes = max(mapper.ram_bytes for mapper in built.values())

        target = Signal(Target)
        ram_addr = Signal(range(max(ram_bytes, 2)))
        stalled = self.bus.rw & ~self.rdy
        slot = Slot(self.bus.addr, self.data, self.bus.rw, stalled, target, self.rom_addr, ram_addr)

        def each_mapper(step: Callable[[Mapper], None]) -> None:
            with m.Switch(self.scheme if len(built) > 1 else next(iter(built))):
                for name, mapper in built.items():
                    with m.Case(name):
                        step(mapper)

        switching = Signal(init=1)
        fetching, answer, answer_addr = self.fetching, self.answer, self.answer_addr
        m.d.sync += [switching.eq(self.bus.phi2), fetching.eq(switching & selected)]
        m.d.comb += [rom_read.en.eq(fetching), rom_read.addr.eq(self.rom_addr)]

        with m.If(switching):
            each_mapper(lambda mapper: mapper.switch(m, slot))
        with m.Elif(fetching):
            each_mapper(lambda mapper: mapper.select(m, slot))
            m.d.sync += [answer.eq(target), answer_addr.eq(ram_addr)]
        with m.Elif(self.bus.phi2):
            each_mapper(lambda mapper: mapper.listen(m, slot))

        m.d.comb += [
            self.drive.eq(selected & (answer != Target.RAM_WRITE)),
            self.bus.r_data.eq(rom_read.data),
        ]
        if isinstance(dpc := built.get(Scheme.DPC), Dpc):
            with m.If(answer == Target.LOGIC):
                m.d.comb += self.bus.r_data.eq(dpc.value)

        if ram_bytes:
            ram: memory.Memory = memory.Memory(shape=8, depth=ram_bytes, init=[])
            m.submodules.ram = ram
            ram_read, ram_write = ram.read_port(), ram.write_port()
            # With no R/W, reading the write port stores whatever was left on the bus.
            m.d.comb += [
                ram_read.en.eq(fetching),
                ram_read.addr.eq(ram_addr),
                ram_write.en.eq(self.bus.phi2 & selected & (answer == Target.RAM_WRITE)),
                ram_write.addr.eq(answer_addr),
                ram_write.data.eq(self.data),
            ]
            with m.If(answer == Target.RAM_READ):
                m.d.comb += self.bus.r_data.eq(ram_read.data)

        return m
