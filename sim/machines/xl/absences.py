"""Why one of the 800XL's players or missiles is not at a pixel."""

from ..spec import PixelTrace
from .causes import FROM_SPRITE_LOAD, NAMES, SPRITES, follow_sprite, when_loaded
from .raster import COLUMNS, FIRST_CLOCK

OBJECTS = tuple(SPRITES)
SIGNALS = [
    *(
        f"gtia.sprites.{each.lower()}.{name}"
        for each in SPRITES
        for name in ("pixel", "size", "graf")
    ),
    *("antic.dmactl.players", "antic.dmactl.missiles"),
]

_STRETCH = (1, 2, 1, 4)  # colour clocks to a pixel, by size


def why_not(pixel: PixelTrace, sprite: str) -> str:
    if _is_hidden(pixel, sprite):
        return f"it is here, but hidden by {NAMES[pixel.state('gtia.probe.winner')]}"
    signals, is_player = f"gtia.sprites.{sprite.lower()}", sprite[0] == "P"
    now = pixel.clock - FROM_SPRITE_LOAD
    start = pixel.value(f"{signals}.hpos", now)
    width = (8 if is_player else 2) * _STRETCH[pixel.value(f"{signals}.size", now)]
    covers = start <= pixel.value("gtia.sprites.x", now) < start + width
    loaded = when_loaded(pixel, sprite) if covers else now
    graphics = pixel.value(f"{signals}.graf", loaded)

    reasons = []
    if not covers:
        left = 2 * (start - FIRST_CLOCK)
        where = f"in columns {left} to {left + 2 * width - 1}"
        is_seen = left + 2 * width > 0 and left < COLUMNS
        reasons.append(f"HPOS{sprite} is {start}, {where if is_seen else 'off the screen'}")
    elif pixel.value("gtia.sprites.x", loaded) != start or now - loaded >= width:
        return f"HPOS{sprite} became {start} after the beam had passed there"
    elif graphics:
        return f"it is here, but its graphics are ${graphics:02X}, with a 0 for this pixel"
    if not graphics:
        reasons.append(f"{'it is here, but ' if covers else ''}its graphics are $00")
        reasons += _without_dma(pixel, is_player)
    return "; ".join(reasons)


def follow_absent(pixel: PixelTrace, sprite: str) -> None:
    follow_sprite(pixel, sprite)
    if _is_hidden(pixel, sprite):
        pixel.who_wrote("Priority", "PRIOR", pixel.clock - 1)


def _is_hidden(pixel: PixelTrace, sprite: str) -> bool:
    return bool(pixel.value(f"gtia.sprites.{sprite.lower()}.pixel", pixel.clock - 1))


def _without_dma(pixel: PixelTrace, is_player: bool) -> list[str]:
    """The players' DMA brings the missiles too."""
    fetched = pixel.value("antic.dmactl.players")
    fetched |= not is_player and pixel.value("antic.dmactl.missiles")
    taken = pixel.value(f"gtia.gractl.{'players' if is_player else 'missiles'}")
    off = [register for register, on in (("DMACTL", fetched), ("GRACTL", taken)) if not on]
    return [f"its DMA is off in {' and '.join(off)}"] if off else []
