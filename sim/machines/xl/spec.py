"""The Atari 800XL."""

from dataclasses import replace

from colorclock.hdl.xl.fitting import Scheme
from colorclock.sim.errors import InputError
from colorclock.sim.harness.controls import PADDLE_BUTTONS, STICKS, ControlSet
from colorclock.sim.harness.power_on import CPU_REGISTERS, Undefined
from colorclock.sim.harness.television import Standard
from colorclock.sim.loading.programs import Program

from ..spec import Absences, Blanks, Causes, Hardware, HostKeys, Layout, MachineSpec
from . import absences, causes, driver, keyboard, loading, trial
from .cable import Cable
from .raster import COLUMNS, ROWS, XlRaster

_SWITCHES = (*STICKS, *driver.CONSOLE, *PADDLE_BUTTONS, "break")
_KEYS = {
    "RETURN": "key_return",
    "KP_ENTER": "key_return",
    "BACKSPACE": "key_delete",
    "TAB": "key_tab",
    "ESCAPE": "key_escape",
    "CAPSLOCK": "key_caps",
    "BACKQUOTE": "key_inverse",
    "F6": "key_help",
    "DELETE": "key_delete control",
    "INSERT": "key_greater control",
    "HOME": "key_less shift",
}
_CURSOR = {"UP": "key_minus", "DOWN": "key_equals", "LEFT": "key_plus", "RIGHT": "key_asterisk"}

# The console's keys are where atari800 has them.
_HOST_KEYS = HostKeys(
    switches={"F2": "option", "F3": "select", "F4": "start", "F5": "reset", "F7": "break"},
    pad_buttons={6: "select", 7: "start"},
    keys={name: frozenset(keys.split()) for name, keys in _KEYS.items()},
    cursor={name: frozenset({key, "control"}) for name, key in _CURSOR.items()},
)

_LAYOUT = Layout(
    {
        "CPU": "cpu.bus__phi2 cpu.sync cpu.rdy cpu.halt_n cpu.bus__addr cpu.bus__rw bus.data "
        "cpu.a cpu.x cpu.y cpu.s cpu.p cpu.state",
        "Interrupts": "cpu.nmi_n cpu.irq_n",
        "Picture": "video__color gtia.probe.winner gtia.probe.color_register hsync video__vsync",
        "ANTIC": "antic.beam.cycle antic.ir antic.addr antic.data antic.ref_n antic.an",
        "GTIA": "gtia.palette.colbk gtia.palette.colpf0 gtia.palette.colpf1 gtia.palette.colpf2 "
        "gtia.sprites.players gtia.sprites.missiles",
        "Positions": " ".join(f"gtia.sprites.{kind}{n}.hpos" for kind in "pm" for n in range(4)),
        "POKEY and PIA": "audio pokey.irqst sio__command_n sio__data_out sio__data_in mmu.portb",
    },
    decimal=frozenset({"antic.beam.cycle", "audio"}),
    report="cpu.bus__phi2 bus__addr bus.data cpu.bus__rw program.register cpu.halt_n cpu.rdy "
    "gtia.probe.winner video__color gtia.probe.color_register cpu.sync cpu.nmi_n cpu.irq_n "
    "antic.beam.cycle antic.ref_n antic.ir antic.an hsync video__vsync",
)


def _undefined(setup: loading.Setup) -> Undefined:
    """GTIA and POKEY have no reset pin, and ANTIC's clears only DMACTL and NMIEN.

    An XEGS cartridge starts in a bank that is fixed, so it has no need to clear its latch.
    """
    return dict.fromkeys(
        (
            *(*CPU_REGISTERS, "ram", "xram", "antic.chactl", "antic.chbase", "antic.pmbase"),
            *("antic.[hv]scrol", "antic.display_list.counter", "gtia.prior", "gtia.vdelay"),
            *("gtia.palette.colp[mf]?", "gtia.palette.colbk", "gtia.sprites.hpos[pm]?"),
            *("gtia.sprites.size[pm]*", "gtia.sprites.graf[pm]*", "pokey.audctl"),
            *("pokey.timer?.audf", "pokey.channel?.audc"),
            *(["cart.latch"] if setup.fitting.scheme is Scheme.XEGS else []),
        )
    )


def _hardware(setup: loading.Setup, tv: Standard, program: Program) -> Hardware:
    from .hardware import XlHardware

    if setup.disks:
        raise InputError(
            f"{program.origin} is a disk, which a board cannot hold; serve it with "
            "'colorclock board disk', or give a cartridge, an XEX or a BASIC program"
        )
    fitting = replace(setup.fitting, dos=None)  # its RAM disk would fill a board
    return XlHardware(replace(setup, fitting=fitting))


XL = MachineSpec[loading.Setup](
    name="800XL",
    recognise=loading.recognise,
    load=loading.prepare,
    try_out=trial.choose_basic,
    firmware=lambda setup: setup.firmware,
    driver=driver.XlDriver,
    connect=driver.XlDriver,
    controls=ControlSet(
        "800XL", (*_SWITCHES, *keyboard.MODIFIERS, *keyboard.KEY_CODES), keyboard.strokes
    ),
    host_keys=_HOST_KEYS,
    address_lines=driver.ADDRESS_LINES,
    decoded_lines=driver.decoded_lines,
    decoded_read_lines=driver.decoded_lines,
    plain_ram=range(0x4000),
    rom_window=0x4000,
    undefined=_undefined,
    has_nmi=True,
    largest_frame=(COLUMNS, ROWS),
    colors=XlRaster.colors,
    has_text=True,
    sound_curve=[level / 75 for level in range(76)],
    causes=Causes(causes.SIGNALS, causes.investigate, causes.NAMES),
    absences=Absences(absences.OBJECTS, absences.SIGNALS, absences.why_not, absences.follow_absent),
    stalls={
        "WSYNC": {"cpu.halt_n": 1, "cpu.rdy": 0, "cpu.bus__rw": 1},
        "DMA": {"cpu.halt_n": 0, "antic.ref_n": 1},
        "refresh": {"cpu.halt_n": 0, "antic.ref_n": 0},
    },
    blanks=Blanks("antic.beam.vblank", "vertical blank", "vertical blank"),
    layout=_LAYOUT,
    hardware=_hardware,
    serial_drives=Cable,
    default_program="basic",
)
