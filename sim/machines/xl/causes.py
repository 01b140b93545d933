"""What decides a pixel on the 800XL, followed back through GTIA's and ANTIC's signals."""

from colorclock.hdl.xl.fitting import WINDOW

from ..spec import PixelTrace

NAMES = {
    **{f"P{n}": f"player {n}" for n in range(4)},
    **{f"M{n}": f"missile {n}" for n in range(4)},
    **{f"PF{n}": f"playfield {n}" for n in range(4)},
    "BACKGROUND": "the background",
    "PLAYFIELD": "the playfield",
    "CONFLICT": "black, as PRIOR's bits switch off every layer that is here",
    "BLANK": "the blank",
}
SPRITES = [f"{kind}{n}" for kind in "PM" for n in range(4)]
SIGNALS = [
    *("gtia.probe.winner", "gtia.probe.color_register", "gtia.palette.hires_pixels"),
    *("gtia.palette.nibble", "gtia.palette.nibble_mode", "gtia.sprites.x", "gtia.sprites.slot"),
    *("gtia.gractl.players", "gtia.gractl.missiles", "gtia.sprites.odd_line", "gtia.vdelay"),
    *(f"gtia.sprites.{sprite.lower()}.hpos" for sprite in SPRITES),
    *("antic.ir", "antic.probe.ir_addr", "antic.probe.screen_addr", "antic.shifter.window"),
    *("antic.bus__phi2", "antic.halt_n", "antic.addr", "antic.data"),
    *("banking.antic_window", "banking.bank"),
]

_FROM_SHIFTER, FROM_SPRITE_LOAD = 3, 2  # clocks until a pixel leaves GTIA
_ENDS_DMA = {"antic.bus__phi2": 1, "antic.halt_n": 0}


def investigate(pixel: PixelTrace, column: int) -> tuple[str, str | None]:
    """The winner and the colour register."""
    winner = pixel.state("gtia.probe.winner")
    register = None
    if winner == "CONFLICT":
        pixel.who_wrote("Priority", "PRIOR", pixel.clock - 1)
    elif winner != "BLANK":
        register = pixel.state("gtia.probe.color_register")
        if pixel.value("gtia.palette.hires_pixels") & 2 >> column % 2:
            pixel.who_wrote("Luminance of a lit high-resolution pixel", "COLPF1", pixel.clock)
            pixel.who_wrote("Hue", register, pixel.clock)
            register = f"COLPF1+{register}" if register != "COLPF1" else register
        else:
            pixel.who_wrote("Colour", register, pixel.clock)
        part = {"LUMINANCES": "luminance", "HUES": "hue"}.get(
            pixel.state("gtia.palette.nibble_mode")
        )
        if part and winner not in SPRITES:
            nibble = pixel.value("gtia.palette.nibble")
            pixel.who_wrote(f"The screen gives the {part}, {nibble}", "PRIOR", pixel.clock)
    if winner in SPRITES:
        follow_sprite(pixel, winner)
    _playfield(pixel)
    return winner, register


def when_loaded(pixel: PixelTrace, sprite: str) -> int:
    """The last clock within a line in which the beam met a sprite's position, else the pixel's."""
    hpos, now = f"gtia.sprites.{sprite.lower()}.hpos", pixel.clock - FROM_SPRITE_LOAD
    clocks = range(now, now - 228, -1)
    return next(
        (n for n in clocks if pixel.value("gtia.sprites.x", n) == pixel.value(hpos, n)), now
    )


def follow_sprite(pixel: PixelTrace, sprite: str) -> None:
    """Report the writes behind its graphics and its position."""
    is_player, number = sprite[0] == "P", int(sprite[1])
    loaded = when_loaded(pixel, sprite)
    graphics = f"GRAF{sprite}" if is_player else "GRAFM"
    written = pixel.who_wrote("Graphics", graphics, loaded)

    # GTIA counts its slots from the missiles' DMA. A delayed sprite skips the even lines.
    taken = {f"gtia.gractl.{'players' if is_player else 'missiles'}": 1, "antic.bus__phi2": 1}
    taken["gtia.sprites.slot"] = 2 + number if is_player else 1
    if pixel.value("gtia.vdelay") >> number + 4 * is_player & 1:
        taken["gtia.sprites.odd_line"] = 1
    fetched = pixel.latest(loaded, **taken)
    if fetched is not None and not is_player:
        fetched -= 2  # the cycle that began the count
    if fetched is not None and fetched > (written or 0):
        pixel.retract()
        address, value = pixel.value("antic.addr", fetched), pixel.value("antic.data", fetched)
        if pixel.value("antic.halt_n", fetched):
            pixel.tell(f"Graphics: {graphics}", f"${value:02X} from the bus, with no DMA for it")
        else:
            role = f"Graphics, which DMA brought to {graphics}"
            pixel.who_wrote(role, address, fetched, _bank(pixel, address, fetched))
    pixel.who_wrote("Position", f"HPOS{sprite}", loaded)


def _playfield(pixel: PixelTrace) -> None:
    ir, address = pixel.value("antic.ir"), pixel.value("antic.probe.ir_addr")
    pixel.addresses["display_list"] = address
    pixel.tell(f"Display list: ${address:04X}", f"${ir:02X}: {_instruction(ir)}")
    if ir & 0x0F > 1 and pixel.value("antic.shifter.window", pixel.clock - _FROM_SHIFTER):
        address = pixel.addresses["screen_byte"] = pixel.value("antic.probe.screen_addr")
        fetched = pixel.latest(pixel.clock, **_ENDS_DMA, **{"antic.addr": address})
        role = "Screen byte"
        if fetched is not None:
            role += f", which ANTIC read as ${pixel.value('antic.data', fetched):02X}"
        clock = fetched or pixel.clock
        pixel.who_wrote(role, address, clock, _bank(pixel, address, clock))


def _bank(pixel: PixelTrace, address: int, clock: int) -> int | None:
    """The bank of extended memory, if any, in which ANTIC found an address in that clock."""
    is_banked = address in WINDOW and pixel.value("banking.antic_window", clock)
    return pixel.value("banking.bank", clock) if is_banked else None


def _instruction(ir: int) -> str:
    mode = ir & 0x0F
    if mode == 0:
        words = [f"{(ir >> 4 & 7) + 1} blank lines"]
    elif mode == 1:
        words = ["jump and wait for the vertical blank" if ir & 0x40 else "jump"]
    else:
        options = {0x10: "HSCROL", 0x20: "VSCROL", 0x40: "LMS"}
        words = [f"mode {mode:X}", *(name for bit, name in options.items() if ir & bit)]
    return ", ".join([*words, "DLI"] if ir & 0x80 else words)
