"""Programs as SAVE writes them. roms/basic/core/tokens.oph describes the tokens.

The file is seven pointers, less the first, and then the tables that they point to.
"""

import struct
from collections.abc import Iterator
from dataclasses import dataclass

from colorclock.sim.errors import InputError

HEADER = struct.Struct("<7H")

REM, DATA, SYNTAX_ERROR, RULE = 0x00, 0x01, 0x37, 0x54
HIGH_VARIABLE, HEX_NUMBER, NUMBER, TEXT = 0x00, 0x0D, 0x0E, 0x0F
FIRST_VARIABLE = 0x80

_LAST_STATEMENT, _LAST_OPERATOR = 0x64, 0x6D
_COMMAND = 32768  # the line number that ends a program
_EMPTY_COMMAND = struct.pack("<HB", _COMMAND, 3)
_LINE_BUFFER = 256  # below the names, and not saved
_VALUE_SIZE = 8


@dataclass(frozen=True)
class Statement:
    """`tokens` has no constants' bytes, and variable n is `FIRST_VARIABLE + n`."""

    token: int
    tokens: tuple[int, ...]


@dataclass(frozen=True)
class Saved:
    """
    Attributes:
        file: The file, with nothing after its last line.
        size: The memory that it takes.
        names: Of the variables, with the `$` of a string and the `(` of an array.
    """

    file: bytes
    size: int
    names: tuple[str, ...]
    statements: tuple[Statement, ...]


def is_tokenised(data: bytes) -> bool:
    if len(data) < HEADER.size:
        return False
    lomem, vntp, vntd, vvtp, stmtab, _, starp = HEADER.unpack_from(data)
    return bool(
        lomem == 0
        and _LINE_BUFFER <= vntp <= vntd < vvtp <= stmtab <= starp
        and (stmtab - vvtp) % _VALUE_SIZE == 0
        and vvtp - vntd < _LINE_BUFFER
    )


def parse(data: bytes) -> Saved:
    """Read a file that `is_tokenised`, and make sure that its lines can be followed."""
    _, vntp, vntd, vvtp, stmtab, _, starp = HEADER.unpack_from(data)
    tables = data[HEADER.size :][: starp - vntp]
    if len(tables) < starp - vntp:
        raise InputError(
            f"the tokenised program is cut off, {starp - vntp - len(tables):,} bytes short; "
            "get a whole copy"
        )
    at = stmtab - vntp
    variables = (stmtab - vvtp) // _VALUE_SIZE
    statements: list[Statement] = []
    while at < len(tables) and (number := int.from_bytes(tables[at : at + 2], "little")) < _COMMAND:
        length = tables[at + 2] if at + 2 < len(tables) else 0
        try:
            if not 3 < length <= len(tables) - at:
                raise ValueError
            statements += _statements(tables[at : at + length], variables)
        except (ValueError, IndexError):
            raise InputError(
                f"the tokenised program is damaged at line {number}; get another copy"
            ) from None
        at += length

    # The command that saved the file is of no use. Some tools leave it out; protectors spoil it.
    stmcur = vntp + at
    starp = stmcur + len(_EMPTY_COMMAND)
    header = HEADER.pack(0, vntp, vntd, vvtp, stmtab, stmcur, min(starp, 0xFFFF))
    names = _names(tables[: vntd - vntp])
    return Saved(header + tables[:at] + _EMPTY_COMMAND, starp, names, tuple(statements))


def _names(table: bytes) -> tuple[str, ...]:
    text = "".join(chr(code & 0x7F) + "\n" * (code >> 7) for code in table)
    return tuple(text.split("\n")[:-1])


def _statements(line: bytes, variables: int) -> Iterator[Statement]:
    at = 3
    while at < len(line):
        end, token = line[at], line[at + 1]
        if not at + 2 <= end <= len(line):
            raise ValueError
        is_text = token in (REM, DATA, SYNTAX_ERROR, RULE)
        tokens = () if is_text else tuple(_tokens(line[at + 2 : end]))
        if token > _LAST_STATEMENT or not all(_is_known(each, variables) for each in tokens):
            raise ValueError
        yield Statement(token, tokens)
        at = end


def _is_known(token: int, variables: int) -> bool:
    return HEX_NUMBER <= token <= _LAST_OPERATOR or 0 <= token - FIRST_VARIABLE < variables


def _tokens(body: bytes) -> Iterator[int]:
    at = 0
    while at < len(body):
        token = body[at]
        at += 1
        if token == HIGH_VARIABLE:
            token = FIRST_VARIABLE + (body[at] ^ 0x80)
            at += 1
        elif token in (HEX_NUMBER, NUMBER):
            at += 6
        elif token == TEXT:
            at += 1 + body[at]
        yield token
    if at > len(body):
        raise ValueError
