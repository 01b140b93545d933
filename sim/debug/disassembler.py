"""One instruction's bytes as assembly language."""

from collections.abc import Callable
from typing import NamedTuple

from colorclock.hdl.cpu.opcodes import OPCODES, Mode

SYNTAX = {
    Mode.IMP: "",
    Mode.ACC: " A",
    Mode.IMM: " #{}",
    Mode.REL: " {}",
    Mode.ZP: " {}",
    Mode.ZPX: " {},X",
    Mode.ZPY: " {},Y",
    Mode.IZX: " ({},X)",
    Mode.IZY: " ({}),Y",
    Mode.ABS: " {}",
    Mode.ABX: " {},X",
    Mode.ABY: " {},Y",
    Mode.IND: " ({})",
}


class Instruction(NamedTuple):
    text: str
    length: int


def disassemble(
    code: bytes, address: int, label: Callable[[int], str | None] | None = None
) -> Instruction:
    """The instruction that `code`, which lies at `address`, starts with.

    `label` gives the name of an address, or None: a dictionary's `get` will do. An operand that
    `code` is too short to hold is shown as `?`.
    """
    if not code:
        raise ValueError("there is no opcode to disassemble")
    opcode = OPCODES[code[0]]
    mode, length = opcode.mode, opcode.mode.length

    value = int.from_bytes(code[1:length], "little", signed=mode is Mode.REL)
    digits = 2 * (length - 1)
    if mode is Mode.REL:
        value, digits = (address + length + value) & 0xFFFF, 4

    operand = f"${value:0{digits}X}"
    if len(code) < length:
        operand = "?"
    elif label and length > 1 and mode is not Mode.IMM:
        operand = label(value) or operand
    return Instruction(opcode.mnemonic + SYNTAX[mode].format(operand), length)
