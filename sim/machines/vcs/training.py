"""The runs by which the native engine learns what is common on a 2600."""

from colorclock.hdl.vcs.cartridge import Scheme
from colorclock.sim.engines import TrainingRun
from colorclock.sim.loading import assembled

_CLOCKS = 228 * 72
_SCHEMES = (Scheme.FLAT,) * 5 + (Scheme.F8, Scheme.F6, Scheme.F4SC)
_BANKS = 8


def runs() -> list[TrainingRun]:
    rom = assembled.training("vcs").data * _BANKS
    return [
        TrainingRun(_CLOCKS, {"scheme": scheme.value}, {"cart.rom": rom, "riot.ram": bytes([n])})
        for n, scheme in enumerate(_SCHEMES)
    ]
