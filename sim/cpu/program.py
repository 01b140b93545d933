"""Runs a self-checking program, which reports by the address at which it ends up looping."""

from dataclasses import dataclass
from pathlib import Path

from colorclock.hdl.cpu import Cpu6502
from colorclock.sim.debug.disassembler import disassemble
from colorclock.sim.engines import start
from colorclock.sim.errors import InputError

from .rigs import COMPUTER

IMAGE_BYTES = 1 << 16
MAX_CYCLES = 500_000_000
"""Five times what Klaus Dormann's functional test takes."""

_SLICE = 1 << 22  # cycles between chances for Ctrl-C


@dataclass(frozen=True)
class Ending:
    """The instruction that was running when the program stopped, or ran out of cycles."""

    stopped: bool
    address: int
    instruction: str
    cycles: int

    def __str__(self) -> str:
        verb = "stopped" if self.stopped else "still running"
        return f"{verb} at ${self.address:04X} ({self.instruction}) after {self.cycles:,} cycles"


def load_image(path: Path) -> bytes:
    cure = f"give an image of all {IMAGE_BYTES:,} bytes of memory"
    if not path.is_file():
        raise InputError(f"{path} {'is not a file' if path.exists() else 'does not exist'}; {cure}")
    if (size := path.stat().st_size) != IMAGE_BYTES:
        raise InputError(f"{path} has {size:,} bytes; {cure}")
    return path.read_bytes()


def run_image(image: bytes, entry: int | None = None, limit: int = MAX_CYCLES) -> Ending:
    """Run from `entry`, or from the reset vector, until an instruction jumps to itself or jams."""
    engine = start(COMPUTER, "native")
    engine.write("ram", 0, image)
    engine.run(Cpu6502.RESET_CYCLES)
    if entry is not None:
        engine.set("cpu.pc", entry)

    cycles, stopped = 0, False
    while cycles < limit and not stopped:
        cycles += engine.run(min(_SLICE, limit - cycles))
        stopped = bool(engine.get("stopped"))

    address = engine.get("latest")
    code = engine.read("ram").tobytes()[address : address + 3]
    return Ending(stopped, address, disassemble(code, address).text, cycles)
