"""The Atari 2600."""

from colorclock.sim.harness.controls import PADDLE_BUTTONS, STICKS, ControlSet
from colorclock.sim.harness.power_on import CPU_REGISTERS, Undefined
from colorclock.sim.harness.television import Standard
from colorclock.sim.loading.programs import Program

from ..spec import Absences, Blanks, Causes, Hardware, HostKeys, Layout, MachineSpec
from . import absences, causes, driver, loading, sound
from .raster import VcsRaster
from .timing import LONGEST_FRAME

# The console's keys are where Stella has them.
_HOST_KEYS = HostKeys(
    switches={
        "SPACE": "fire",
        "LCTRL": "fire",
        "F1": "select",
        "F2": "reset",
        "w": "p1up",
        "s": "p1down",
        "a": "p1left",
        "d": "p1right",
        "f": "p1fire",
    },
    toggles={"F3": "bw", "F5": "p0hard", "F6": "p1hard"},
    pad_buttons={6: "select", 7: "reset"},
)

_POSITIONS = "position.p0 position.p1 position.m0 position.m1 position.bl"
_LAYOUT = Layout(
    {
        "CPU": "cpu.bus__phi2 cpu.sync cpu.rdy cpu.bus__addr cpu.bus__rw bus.data "
        "cpu.a cpu.x cpu.y cpu.s cpu.p cpu.state",
        "Picture": "video__color tia.winner tia.color_register tia.hsync video__vsync "
        "tia.vblank.blank",
        "Objects": f"{_POSITIONS} tia.priority.on.p0 tia.priority.on.p1 tia.priority.on.m0 "
        "tia.priority.on.m1 tia.priority.on.bl tia.priority.on.pf",
        "TIA": "tia.colubk tia.colupf tia.colup0 tia.colup1 tia.grp0 tia.grp1 tia.pf0 tia.pf1 "
        "tia.pf2 tia.hmove",
        "RIOT": "riot.timer riot.pa riot.pb",
        "Sound": "tia.aud0 tia.aud1",
    },
    decimal=frozenset({"tia.aud0", "tia.aud1", *_POSITIONS.split()}),
    report="cpu.bus__phi2 cpu.bus__addr bus.data cpu.bus__rw program.register cpu.rdy "
    "tia.winner video__color tia.color_register cpu.sync tia.hsync tia.line.hblank "
    "tia.vblank.blank video__vsync tia.grp0 tia.grp1 tia.pf0 tia.pf1 tia.pf2 riot.timer",
)

# Neither the TIA nor a cartridge has a reset pin, and the RIOT's leaves its timer alone.
_UNDEFINED: Undefined = {
    **dict.fromkeys((*CPU_REGISTERS, "riot.ram", "riot.timer", "riot.interval", "riot.prescaler")),
    **dict.fromkeys(("cart.ram", "cart.f[468]*_bank", "cart.e[f7]*_bank", "cart.e7_page")),
    **dict.fromkeys(("cart.e0_slice?", "cart.tv3?_bank", "cart.ua_bank", "cart.dpc_bank")),
    "cart.fa_bank": 3,
    **dict.fromkeys(("tia.colu??", "tia.ctrlpf", "tia.nusiz?", "tia.pf[012]", "tia.refp?")),
    **dict.fromkeys(("tia.grp*", "tia.ena*", "tia.vdel??", "tia.resmp?", "tia.hm[pmb]?")),
    "tia.aud[cfv]?": None,
}


def _hardware(cartridge: loading.Cartridge, tv: Standard, program: Program) -> Hardware:
    from .hardware import VcsHardware

    return VcsHardware(cartridge, tv)


VCS = MachineSpec[loading.Cartridge](
    name="2600",
    recognise=loading.recognise,
    load=loading.prepare,
    driver=driver.VcsDriver,
    connect=driver.VcsDriver,
    controls=ControlSet("2600", (*STICKS, *driver.CONSOLE, *PADDLE_BUTTONS)),
    host_keys=_HOST_KEYS,
    address_lines=driver.ADDRESS_LINES,
    decoded_lines=driver.decoded_lines,
    decoded_read_lines=driver.decoded_read_lines,
    plain_ram=range(0x80, 0x100),
    rom_window=0x1000,
    undefined=lambda cartridge: _UNDEFINED,
    largest_frame=(160, LONGEST_FRAME),
    colors=VcsRaster.colors,
    sound_curve=sound.CURVE,
    causes=Causes(causes.SIGNALS, causes.investigate, causes.NAMES),
    absences=Absences(absences.OBJECTS, absences.SIGNALS, absences.why_not, absences.follow_absent),
    stalls={"WSYNC": {"cpu.rdy": 0, "cpu.bus__rw": 1}},
    blanks=Blanks("tia.priority.vblank", "vertical blank", "overscan"),
    layout=_LAYOUT,
    hardware=_hardware,
    default_program="threes",
)
