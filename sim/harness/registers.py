"""The names of a machine's registers.

The fixture decodes the bus into an enum signal, built from each chip's own register map. Its
values are addresses, with a bit above them for reads, so the host has the map from the signal.
"""

from collections.abc import Mapping

REGISTER = "program.register"
READ = 1 << 16
NO_REGISTER = 2 * READ - 1


class Registers:
    def __init__(self, states: Mapping[int, str]) -> None:
        # The same name can be read and written, and an enum needs two: `CONSOL`, `CONSOL_`.
        self._names = {value: name.rstrip("_") for value, name in states.items()}
        del self._names[NO_REGISTER]

    @property
    def addresses(self) -> dict[str, int]:
        return {name.lower(): value % READ for value, name in self._names.items()}

    def is_write_only(self, name: str, address: int) -> bool:
        return self._names.get(address) == name != self._names.get(READ | address)

    def name(self, value: int) -> str:
        return self._names[value]

    def neighbour(self, value: int, base: int) -> str | None:
        """The register at `base`, from which an indexed access reached another."""
        return self._names.get(value & READ | base)
