"""What decides a pixel on the 2600. The TIA's own signals say who won; this follows them back."""

from ..spec import PixelTrace

NAMES = {
    "HBLANK": "the horizontal blank, which HMOVE makes eight clocks longer",
    "VBLANK": "the vertical blank",
    "BACKGROUND": "the background",
    "PLAYFIELD": "the playfield",
    "BALL": "the ball",
    "PLAYER0": "player 0",
    "PLAYER1": "player 1",
    "MISSILE0": "missile 0",
    "MISSILE1": "missile 1",
}
_SCANNERS = ("tia.pf.forward", "tia.pf.backward", "tia.pf.cnt", "tia.pf.ref")
SIGNALS = [
    *("tia.winner", "tia.color_register", "tia.pf.h2", "tia.pf.selected", *_SCANNERS),
    *("tia.vdelp0", "tia.vdelp1", "tia.vdelbl"),
]

# Each object's graphics, the strobe that positions it, and its vertical delay: the register that
# turns it on, and the one whose write then brings in the new graphics.
_OBJECTS = {
    "PLAYER0": ("GRP0", "RESP0", "tia.vdelp0", "GRP1"),
    "PLAYER1": ("GRP1", "RESP1", "tia.vdelp1", "GRP0"),
    "BALL": ("ENABL", "RESBL", "tia.vdelbl", "GRP1"),
    "MISSILE0": ("ENAM0", "RESM0", "", ""),
    "MISSILE1": ("ENAM1", "RESM1", "", ""),
}
_PLAYFIELD_BITS = [
    *(("PF0", bit) for bit in range(4, 8)),
    *(("PF1", bit) for bit in reversed(range(8))),
    *(("PF2", bit) for bit in range(8)),
]


def investigate(pixel: PixelTrace, column: int) -> tuple[str, str | None]:
    """The winner and the colour register."""
    winner, register = pixel.state("tia.winner"), pixel.state("tia.color_register")
    latched = pixel.clock - 1  # graphics pass through a latch, and colours do not
    if register != "NONE":
        pixel.who_wrote("Colour", register, pixel.clock)

    if winner in _OBJECTS or winner == "PLAYFIELD":
        follow(pixel, winner)
    elif winner == "VBLANK":
        pixel.who_wrote("Blanking", "VBLANK", latched)
    elif winner == "HBLANK":
        pixel.who_wrote("Blanking", "HMOVE", latched)
    return winner, None if register == "NONE" else register


def follow(pixel: PixelTrace, name: str) -> None:
    """Report the writes behind an object's graphics and position."""
    if name == "PLAYFIELD":
        register, bit, sampled = playfield_bit(pixel)
        pixel.who_wrote(f"Graphics, bit {bit}", register, sampled)
        return
    graphics, strobe, delay, copier = _OBJECTS[name]
    latched = pixel.clock - 1
    if delay and pixel.value(delay, latched):
        role = f"Vertical delay is on, so {graphics} was brought in by"
        latched = pixel.who_wrote(role, copier, latched) or 0
    pixel.who_wrote("Graphics", graphics, latched)
    pixel.who_wrote("Position, before any HMOVE", strobe, pixel.clock)


def playfield_bit(pixel: PixelTrace) -> tuple[str, int, int]:
    """The register and the bit that are under a pixel, and the clock that sampled it."""
    sampled = pixel.latest(pixel.clock - 1, **{"tia.pf.h2": 1}) or 0
    forward, backward, centre, reflect = (pixel.value(name, sampled) for name in _SCANNERS)
    first = 1 << 19 if centre & reflect else 1  # of a half, which no scanner holds yet
    scanned = pixel.value("tia.pf.selected", sampled) or forward << 1 | backward or first
    return *_PLAYFIELD_BITS[scanned.bit_length() - 1], sampled
