"""What `diff` found."""

from collections.abc import Callable
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from colorclock.sim.errors import InputError


@dataclass(frozen=True)
class Comparison:
    """Printed, it is the report of `colorclock diff`. What does not apply is None.

    Attributes:
        frame, pixel: Of two runs, the first picture that differs, or else the first sound; and the
            column and the row of its first pixel that does.
        clock, signals: Of two traces, the first clock that differs, and the signals that do.
        draw: Makes the PNG of the difference, if there is one to see.
    """

    same: bool
    report: str = field(repr=False)
    frame: int | None = None
    pixel: tuple[int, int] | None = None
    clock: int | None = None
    signals: tuple[str, ...] = ()
    draw: Callable[[], bytes] | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return self.report

    def save(self, path: str | PathLike[str]) -> None:
        """Write the picture of the difference."""
        if not self.draw:
            raise InputError(f"there is no difference to draw: {self.report}")
        Path(path).write_bytes(self.draw())
