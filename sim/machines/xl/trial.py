"""Trying a listing on an interpreter, in a machine of its own, before the real run.

This is how a syntax error is found however short the run is, with no second parser on the host.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from colorclock.sim import cache, engines
from colorclock.sim.errors import InputError, about
from colorclock.sim.harness import events
from colorclock.sim.harness.harness import DEFAULT_LIMIT, Harness
from colorclock.sim.harness.stops import AtEvent
from colorclock.sim.loading.programs import Options, Program

from . import loading
from .basic import cure_for_memory, dialects, tokenised
from .basic.dialects import ATARI, TURBO
from .basic.listing import Line, shown
from .loading import Setup

_MEMORY, _VARIABLES, _TOO_COMPLEX, _TOO_LONG = 2, 4, 10, 14


@dataclass(frozen=True)
class Outcome:
    """
    Attributes:
        accepted: How many lines went in before the fault.
        curable: Whether Turbo-BASIC might not have the fault.
    """

    accepted: int
    fault: str = ""
    cure: str = ""
    curable: bool = False
    borrows_from_turbo: bool = False


def choose_basic(
    setup: Setup, program: Program, options: Options, power_on: Callable[[Setup, str], Harness]
) -> Setup:
    """The setup with the BASIC that takes its listing, if it has one that is yet to be tried."""
    if not (untried := setup.untried):
        return setup
    ram_kb = setup.fitting.ram_kb
    engine = "native" if "native" in engines.available() else options.engine

    def attempt(dialect: str) -> Outcome:
        trial = loading.prepare(program, Options(ram=ram_kb, basic=dialect))

        def run() -> bytes:
            outcome = _enter(_Interpreter(power_on(trial, engine), trial), untried.lines, ram_kb)
            return json.dumps(asdict(outcome)).encode()

        facts = repr((trial.fitting, [line.place for line in untried.lines]))
        key = f"listing-{cache.fingerprint([Path(__file__).parent], facts)}"
        return Outcome(**json.loads(cache.value(key, run)))

    with about(program.origin):
        dialect = _choose(untried.candidates, attempt)
    return loading.prepare(program, replace(options, basic=dialect))


def _choose(candidates: Sequence[str], attempt: Callable[[str], Outcome]) -> str:
    """The first of the candidates that takes the listing, and means by it what its author did."""
    first = attempt(candidates[0])
    if candidates[0] == ATARI and (first.curable or first.borrows_from_turbo):
        second = attempt(TURBO)
        if TURBO in candidates and not second.fault:
            return TURBO
        if first.fault and not second.fault:
            raise InputError(f"{first.fault}; it is Turbo-BASIC, so leave out --basic atari")
        if first.fault and TURBO in candidates and second.accepted > first.accepted:
            first = second
    if first.fault:
        raise InputError(f"{first.fault}; {first.cure}")
    return candidates[0]


class _Interpreter:
    """One of our BASICs at work, seen through its labels and those of the OS."""

    def __init__(self, harness: Harness, setup: Setup) -> None:
        self.harness = harness
        self._labels = {k: v for image in setup.firmware[::-1] for k, v in image.labels.items()}

    def run_to(self, label: str) -> None:
        event = events.fetch([self._labels[label]], 0xFFFF, f"BASIC's {label}")
        AtEvent(event).wait(self.harness, DEFAULT_LIMIT)

    def blank_screen(self) -> None:
        self.harness.poke(self._labels["sdmctl"], b"\0")

    def read(self, label: str, count: int = 1) -> int:
        return int.from_bytes(self.harness.peek(self._labels[label], count), "little")

    def program(self) -> tokenised.Saved:
        """What SAVE would write."""
        header = tokenised.HEADER
        pointers = header.unpack(self.harness.peek(self._labels["lomem"], header.size))
        lomem, names, *_, end = pointers
        relative = header.pack(*(pointer - lomem for pointer in pointers))
        return tokenised.parse(relative + self.harness.peek(names, end - names))


def _enter(basic: _Interpreter, lines: Sequence[Line], ram_kb: int) -> Outcome:
    """Watch the lines go in. BASIC passes its prompt after each, whatever became of it."""
    basic.run_to("do_enter")
    basic.blank_screen()  # with no picture, the CPU has more of the time
    basic.run_to("prompt")
    for accepted, line in enumerate(lines):
        basic.run_to("prompt")
        where = f"line {line.place}"
        error = basic.read("errsav")
        if error == _MEMORY:
            fault = f"the program is too large for memory, which is full at {where}"
            return Outcome(accepted, fault, cure_for_memory(ram_kb))
        if error == _VARIABLES:
            return Outcome(accepted, f"{where}: too many variables", "use fewer", curable=True)
        if error:
            why = {_TOO_COMPLEX: "nested too deeply", _TOO_LONG: "too long, once tokenised"}
            fault = f"{where}: {shown(line.text)} is {why.get(error, f'error {error}')}"
            return Outcome(accepted, fault, "split it")
        if basic.harness.peek(basic.read("stmcur", 2) + 4)[0] == tokenised.SYNTAX_ERROR:
            rest = line.text[basic.read("furthest") :]
            at = f"at {shown(rest)}" if rest else "at the end"
            fault = f"{where}: syntax error {at} of {shown(line.text)}"
            return Outcome(accepted, fault, "correct it", curable=True)
    return Outcome(len(lines), borrows_from_turbo=dialects.borrows_from_turbo(basic.program()))
