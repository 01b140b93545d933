"""What a build used, and how fast it can go: `report.json`."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Self, TypedDict

from colorclock.sim.errors import InputError

from .catalog import BoardInfo


class Routed(TypedDict):
    """nextpnr's report."""

    utilization: dict[str, dict[str, int]]
    fmax: dict[str, dict[str, float]]


@dataclass(frozen=True)
class Usage:
    used: int
    available: int


@dataclass(frozen=True)
class Clock:
    required_mhz: float
    achieved_mhz: float


@dataclass(frozen=True)
class Report:
    """`bitstream` is the name of a file beside the report."""

    bitstream: str
    resources: dict[str, Usage]
    clocks: dict[str, Clock]

    def dumps(self) -> bytes:
        return (json.dumps(asdict(self), indent=2) + "\n").encode()

    @classmethod
    def loads(cls, text: bytes) -> Self:
        fields = json.loads(text)
        return cls(
            fields["bitstream"],
            {name: Usage(**usage) for name, usage in fields["resources"].items()},
            {name: Clock(**clock) for name, clock in fields["clocks"].items()},
        )

    def table(self) -> str:
        lines = [f"{'Resource':10}{'Used':>10}{'Available':>11}"]
        for name, usage in self.resources.items():
            share = usage.used / usage.available
            lines.append(f"{name:10}{usage.used:10,}{usage.available:11,}{share:6.0%}")
        lines += ["", f"{'Clock':10}{'Required':>10}{'Achieved':>11}"]
        for name, clock in self.clocks.items():
            lines.append(f"{name:10}{clock.required_mhz:10.2f}{clock.achieved_mhz:11.2f}  MHz")
        return "\n".join(lines)


def from_nextpnr(routed: Routed, board: BoardInfo, clocks_hz: Mapping[str, int]) -> Report:
    """Read nextpnr's report, and refuse a design that is not known to meet its timing."""
    published = {"LUT4": board.part.luts, "FF": board.part.luts, "BRAM": board.blocks}
    resources = {}
    for name, cell in board.family.resources.items():
        if cells := routed["utilization"].get(cell):  # an older nextpnr has other names
            available = min(cells["available"], published.get(name, cells["available"]))
            resources[name] = Usage(cells["used"], available)

    # nextpnr renames the nets, but no two clocks of a board have the same frequency.
    clocks: dict[str, Clock] = {}
    for net, found in sorted(routed["fmax"].items(), key=lambda item: -item[1]["achieved"]):
        for name, hz in clocks_hz.items():
            if math.isclose(found["constraint"] * 1e6, hz, rel_tol=1e-3):
                clocks[name] = Clock(hz / 1e6, math.floor(found["achieved"] * 100) / 100)
                break
        else:
            raise InputError(f"nextpnr did not time the clock {net} at its real frequency")

    # Where the serialisers are part of the I/O cells, no logic is left on their clock.
    for name in clocks_hz.keys() - clocks.keys() - {"serial"}:
        raise InputError(f"nextpnr did not time the {name} clock")
    for name, clock in clocks.items():
        if clock.achieved_mhz < clock.required_mhz:
            raise InputError(
                f"the design misses timing: the {name} clock reaches {clock.achieved_mhz} MHz, "
                f"and needs {clock.required_mhz}; try another --seed"
            )
    return Report("", resources, {name: clocks[name] for name in clocks_hz if name in clocks})
