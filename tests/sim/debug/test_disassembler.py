import pytest

from colorclock.hdl.cpu.opcodes import OPCODES
from colorclock.roms.assembler import assemble
from colorclock.sim.debug.disassembler import disassemble

LABELS = {0x02: "wsync", 0x0FFE: "loop"}


@pytest.mark.parametrize(
    ("code", "text", "length"),
    [
        ("ea0202", "NOP", 1),
        ("0a", "ASL A", 1),
        ("a902", "LDA #$02", 2),
        ("8502", "STA wsync", 2),
        ("b680", "LDX $80,Y", 2),
        ("a180", "LDA ($80,X)", 2),
        ("b102", "LDA (wsync),Y", 2),
        ("bd8000", "LDA $0080,X", 3),
        ("6cfcff", "JMP ($FFFC)", 3),
        ("d0fc", "BNE loop", 2),
        ("107f", "BPL $1081", 2),
        ("c780", "DCP $80", 2),
        ("bd80", "LDA ?,X", 3),
    ],
)
def test_text_and_length(code, text, length):
    assert disassemble(bytes.fromhex(code), 0x1000, LABELS.get) == (text, length)


def test_a_branch_wraps_round_memory():
    assert disassemble(b"\xd0\x10", 0xFFFE).text == "BNE $0010"


def test_no_bytes_is_an_error():
    with pytest.raises(ValueError, match="no opcode"):
        disassemble(b"", 0)


def test_the_assembler_turns_every_documented_opcode_back(tmp_path):
    code, lines = b"", [".org $1000"]
    for byte, opcode in enumerate(OPCODES):
        if opcode.documented:
            instruction = bytes([byte, 0x34, 0x12])
            text, length = disassemble(instruction, 0x1000 + len(code))
            code += instruction[:length]
            lines.append(text.removesuffix(" A"))
    source = tmp_path / "all.oph"
    source.write_text("\n".join(lines) + "\n")
    assert assemble(source).data == code
