"""Why one of the 2600's objects is not at a pixel."""

from ..spec import PixelTrace
from .causes import NAMES, follow, playfield_bit

# The TIA's name for each object, and the register of its graphics.
_PARTS = {
    "PLAYER0": ("p0", "GRP0"),
    "PLAYER1": ("p1", "GRP1"),
    "MISSILE0": ("m0", "ENAM0"),
    "MISSILE1": ("m1", "ENAM1"),
    "BALL": ("bl", "ENABL"),
    "PLAYFIELD": ("pf", ""),
}
OBJECTS = tuple(_PARTS)
SIGNALS = [
    *(f"tia.priority.on.{part}" for part, _ in _PARTS.values()),
    *(f"position.{part}" for part in ("p0", "p1", "m0", "m1", "bl")),
    *(f"tia.{part}.{name}" for part in ("p0", "p1") for name in ("graphics", "drawing")),
    *("tia.m0.enable", "tia.m1.enable", "tia.bl.enable", "tia.resmp0", "tia.resmp1"),
]


def why_not(pixel: PixelTrace, name: str) -> str:
    part, register = _PARTS[name]
    latched = pixel.clock - 1
    if pixel.value(f"tia.priority.on.{part}"):
        return f"it is here, but hidden by {NAMES[pixel.state('tia.winner')]}"
    if name == "PLAYFIELD":
        register, bit, _ = playfield_bit(pixel)
        return f"bit {bit} of {register} is 0"

    if part[0] != "m" and pixel.value(f"tia.vdel{part}", latched):
        register = f"the delayed {register}"
    elsewhere = f"it starts at column {pixel.value(f'position.{part}', latched)}"
    if part[0] == "p":
        graphics = pixel.value(f"tia.{part}.graphics", latched)
        if not pixel.value(f"tia.{part}.drawing", latched):
            return elsewhere if graphics else f"{elsewhere}, and {register} is $00"
        detail = ", with a 0 for this pixel" if graphics else ""
        return f"it is here, but {register} is ${graphics:02X}{detail}"
    if part[0] == "m" and pixel.value(f"tia.resmp{part[1]}", latched):
        return f"RESMP{part[1]} locks it to its player, and hides it"
    is_enabled = pixel.value(f"tia.{part}.enable", latched)
    return elsewhere if is_enabled else f"{register} has it off; {elsewhere}"


def follow_absent(pixel: PixelTrace, name: str) -> None:
    follow(pixel, name)
    if pixel.value(f"tia.priority.on.{_PARTS[name][0]}"):
        pixel.who_wrote("Priority", "CTRLPF", pixel.clock)
