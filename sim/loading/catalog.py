"""The programs that come with colorclock."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Bundled:
    """A bundled program. Its image has the same name in `colorclock.roms`.

    Attributes:
        testbench: The module of `colorclock.sim.games` that plays it.
        basic: The BASIC that it runs in, or that it is.
        is_basic: It is the interpreter itself, which stops at its prompt.
    """

    machine: str
    title: str
    testbench: str | None = None
    basic: str | None = None
    is_basic: bool = False


PROGRAMS = {
    "threes": Bundled("2600", "THREE·S, after Thomas Jentzsch", "threes"),
    "2048": Bundled("2600", "2^11, after Thomas Jentzsch", "two_to_the_eleven"),
    "maxtermind": Bundled("800xl", "MAXTER MIND, after Bob Polin", "maxtermind"),
    "codebreaker": Bundled(
        "800xl", "CODE-BREAKER in Atari BASIC, after Dean Garraghty", "codebreaker", "atari"
    ),
    "codebreaker-turbo": Bundled(
        "800xl", "CODE-BREAKER in Turbo-BASIC, after Dean Garraghty", "codebreaker", "turbo"
    ),
    "basic": Bundled("800xl", "Atari BASIC, at its prompt", basic="atari", is_basic=True),
    "turbo-basic": Bundled("800xl", "Turbo-BASIC, at its prompt", basic="turbo", is_basic=True),
}
