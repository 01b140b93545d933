"""What a run can be stopped at: `pc:loop`, `write:lives==0`, `lines!=262` and the rest."""

import operator
import re
from collections.abc import Callable
from dataclasses import replace

from colorclock.hdl.cpu.opcodes import OPCODES, Kind
from colorclock.sim.engines import Condition
from colorclock.sim.errors import InputError
from colorclock.sim.harness import events
from colorclock.sim.harness.stops import AtEvent, AtFrame, AtSignal, Stop
from colorclock.sim.loading.assemblers.symbol_file import Place
from colorclock.sim.machines.target import Target

from . import instructions, slips

FORMS = (
    "pc:PLACE, pc:FILE:LINE, write:PLACE[==V], read:PLACE[==V], signal:NAME==V, "
    "beam:LINE,CLOCK, lines==N, text:TEXT, nmi or stack"
)
_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
}
_COMPARED = re.compile(rf"([^=!<>]*)(?:({'|'.join(_COMPARISONS)})([^=!<>]+))?")
_BEAM = re.compile(r"\s*([0-9]{1,4})\s*,\s*([0-9]{1,4})\s*")
_LINE = re.compile(r"(.+):\s*([0-9]{1,9})")
_BRK, _NMI_VECTOR = 0x00, 0xFFFA


def parse(target: Target, text: str) -> Stop:
    kind, colon, rest = (part.strip() for part in text.partition(":"))
    compared = _COMPARED.fullmatch(rest if colon else kind)
    subject, sign, value = (part.strip() for part in compared.groups("")) if compared else [""] * 3
    match kind.lower() if colon else f"{subject.lower()} {sign}".strip().split():
        case "pc" if rest:
            return fetch(target, rest)
        case "write" | "read" if subject:
            return _access(target, kind.lower(), subject, sign, value)
        case "signal" if subject and sign:
            return _signal(target, subject, sign, value)
        case "beam" if place := _BEAM.fullmatch(rest):
            return AtEvent(target.beam_event(int(place[1]), int(place[2])))
        case "text" if rest:
            return _text(target, rest)
        case ["lines", _]:
            return _lines(target, sign, value)
        case ["nmi"]:
            return _nmi(target)
        case ["stack"]:
            return AtEvent(events.STACK_OVERRUN)
    raise InputError(f"{text[:40]!r} is no trigger; write {FORMS}")


def remark(target: Target, stop: Stop) -> str:
    """What of the program there is to look at, when a trigger has just fired."""
    harness = target.harness
    if isinstance(stop, AtFrame):
        return "" if stop.on_change else slips.in_last_frame(target)
    running = instructions.during(target, harness.engine.clock - stop.is_past)
    return f"in {running.summary}" if running else ""


def fetch(target: Target, where: str | int) -> Stop:
    """The opcode at a place or a `file:line` is fetched, in its own bank, and is going to run."""
    if isinstance(where, str) and (line := _LINE.fullmatch(where)):
        where, places = target.symbols.places_of_line(line[1].strip(), int(line[2]))
    else:
        places = [target.symbols.place(where)]
    lines = target.spec.address_lines
    addresses = [place.address for place in places]
    event = events.fetch(addresses, lines, f"the instruction at {_spelt(where)}")
    opcodes = [
        p.block.known.get(p.address) if p.block and p.block.location else None for p in places
    ]
    if None not in opcodes:  # then few fetches from other banks get as far as `confirm`
        event = replace(event, data=events.any_of(code or 0 for code in opcodes))
    anywhere = {place.address & lines for place in places if not place.block}

    def confirm() -> bool:
        if target.harness.engine.get("cpu.interrupts.pending"):
            return False
        address, found = _reached(target)
        return address & lines in anywhere or found in places

    return AtEvent(event, confirm)


def write(target: Target, where: str | int) -> AtEvent:
    """Any cycle that writes to a place or a mirror of it."""
    place = target.symbols.place(where)
    event = target.spec.write_event(place.address, _spelt(where))
    return AtEvent(event, lambda: _is_in_bank(target, place, is_write=True))


def _access(target: Target, kind: str, where: str, sign: str, value: str) -> Stop:
    place = target.symbols.place(where)
    if kind == "write":
        event = target.spec.write_event(place.address, where)
    else:
        decoded = target.spec.decoded_read_lines(place.address)
        event = events.read(place.address, decoded, f"a read of {where}")
    if sign:
        number = target.symbols.address(value)
        data = events.any_of(byte for byte in range(256) if _COMPARISONS[sign](byte, number))
        if not any(data) or number > 0xFF:
            raise InputError(f"a byte is from 0 to 255, so {sign}{value} tells nothing; mend it")
        event = replace(event, description=f"{event.description} {sign} {value}", data=data)

    def confirm() -> bool:
        is_write = kind == "write"
        return _is_in_bank(target, place, is_write) and (
            not is_write or _counts(target, bool(sign))
        )

    return AtEvent(event, confirm)


def _counts(target: Target, is_compared: bool) -> bool:
    """INC and its like write the old value, then the new. Only one of those writes is counted."""
    engine = target.harness.engine
    if OPCODES[engine.get("cpu.ir")].operation.kind is not Kind.MODIFY:
        return True
    has_ended = engine.get("cpu.state") == target.states("cpu.state")["FETCH"]
    return has_ended == is_compared


def _is_in_bank(target: Target, place: Place, is_write: bool) -> bool:
    """Data may have changed past recognition, so it is unless another bank's is there."""
    if not place.block or (is_write and place.block.location):
        return True
    _, found = _reached(target)
    return found is None or found.block is place.block


def _reached(target: Target) -> tuple[int, Place | None]:
    """The address on the bus at the last event, and what of the source is there."""
    address, location = target.last_event_access()
    return address, target.symbols.banks.find(address, location)


def _signal(target: Target, name: str, sign: str, value: str) -> Stop:
    name = target.known_signal(name.lower())
    info = target.harness.engine.signals[name]
    states = {state.lower(): number for state, number in target.states(name).items()}
    if value.lower() in states:
        number = states[value.lower()]
    elif states and not value[0].isdigit() and value[0] not in "$%":
        raise InputError(f"{name} is never {value[:40]}; it has {', '.join(info.states.values())}")
    else:
        number = target.symbols.value(value)
    least = -(1 << info.width - 1) if info.signed else 0
    most = least + (1 << info.width) - 1
    low, high = {
        "<": (least, number - 1),
        "<=": (least, number),
        ">": (number + 1, most),
        ">=": (number, most),
    }.get(sign, (number, number))
    if not least <= low <= high <= most:
        raise InputError(
            f"{name} is from {least} to {most}, so {sign}{value} tells nothing; mend it"
        )
    return AtSignal(f"{name} {sign} {value}", Condition(name, low, high, inside=sign != "!="))


def _lines(target: Target, sign: str, value: str) -> Stop:
    """The first frame is passed over, as it begins at power-on and not at a VSYNC."""
    count, compare = target.symbols.value(value), _COMPARISONS[sign]
    return AtFrame(
        f"a frame with lines {sign} {value}",
        lambda frame: frame.number > 1 and compare(frame.lines, count),
    )


def _text(target: Target, text: str) -> Stop:
    if not target.spec.has_text:
        raise InputError(f"the {target.spec.name} has no text on its screen; use another trigger")
    return AtFrame(
        f"{text} on the screen", lambda frame: text in (frame.text or ""), on_change=True
    )


def _nmi(target: Target) -> Stop:
    if not target.spec.has_nmi:
        raise InputError(f"the {target.spec.name} has no NMI; use another trigger")
    event = events.read(_NMI_VECTOR, target.spec.address_lines, "an NMI")
    return AtEvent(event, lambda: target.harness.engine.get("cpu.ir") == _BRK)


def _spelt(place: str | int) -> str:
    return place if isinstance(place, str) else f"${place:04X}"
