"""What a game's testbench is given."""

from collections.abc import Callable
from dataclasses import dataclass, field

from .machine import Machine


class CheckFailed(AssertionError):
    """A game did not do what its testbench expected."""


@dataclass
class Bench:
    """A machine at cycle 0, and where the testbench's findings go.

    Attributes:
        dump: Writes the files of the frame that has just ended.
        report: Is told of each check that holds.
    """

    machine: Machine
    dump: Callable[[], None] = lambda: None
    report: Callable[[str], None] = lambda claim: None
    checked: list[str] = field(default_factory=list)

    def check(self, claim: str, holds: object) -> None:
        if not holds:
            raise CheckFailed(f"in frame {self.machine.frames} it is not true that {claim}")
        self.checked.append(claim)
        self.report(claim)


Testbench = Callable[[Bench], None]
"""Plays a game, and checks it."""
