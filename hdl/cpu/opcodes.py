"""The instruction set: 256 opcodes, each an operation in an addressing mode.

The decoder's ROM and the disassembler are both made from `OPCODES`. This module is plain Python.

Reference: Altirra Hardware Reference Manual, section 3.5.
"""

from dataclasses import dataclass
from enum import Enum, Flag
from functools import cached_property


class Mode(Enum):
    """How an instruction finds its operand."""

    IMP = 0  # none
    ACC = 1  # A
    IMM = 2  # #byte
    REL = 3  # a branch's offset
    ZP = 4  # zp
    ZPX = 5  # zp,X
    ZPY = 6  # zp,Y
    IZX = 7  # (zp,X)
    ABS = 8  # abs
    ABX = 9  # abs,X
    ABY = 10  # abs,Y
    IND = 11  # (abs)
    IZY = 14  # (zp),Y

    @cached_property
    def length(self) -> int:
        """Bytes in the instruction, with its opcode."""
        if self in (Mode.IMP, Mode.ACC):
            return 1
        return 3 if self in (Mode.ABS, Mode.ABX, Mode.ABY, Mode.IND) else 2


class Kind(Enum):
    """What an instruction does on the bus, besides finding its operand."""

    READ = 0  # reads the operand, if there is one
    MODIFY = 1  # reads it, writes it back unchanged, then writes the new value
    STORE = 2
    STORE_HIGH = 3  # a store whose value collides with the address's high byte plus one
    BRANCH = 4
    JMP = 5
    JAM = 6
    BRK = 8
    JSR = 9
    PUSH = 10
    PULL = 12
    RTS = 13
    RTI = 14


class Function(Enum):
    """What the ALU computes. `colorclock.hdl.cpu.alu` defines each."""

    MOVE = 0
    ASL = 2
    ROL = 3
    LSR = 4
    ROR = 5
    DEC = 6
    INC = 7
    ORA = 8
    AND = 9
    EOR = 10
    ADC = 11
    BIT = 12
    ANC = 13
    CMP = 14
    SBC = 15
    CLC = 16
    SEC = 17
    CLI = 18
    SEI = 19
    PLP = 20
    CLV = 21
    CLD = 22
    SED = 23
    ARR = 24
    ANE = 25


class Registers(Flag):
    """A set of the registers on the internal bus."""

    NONE = 0
    A = 1
    X = 2
    Y = 4
    S = 8
    P = 16


@dataclass(frozen=True)
class Operation:
    """What a mnemonic does, in any addressing mode.

    Attributes:
        kind: Its bus cycles.
        function: What the ALU does in its last cycle.
        reads: The registers that drive the internal bus. The bus idles at $FF and a register can
            only pull bits low, so two registers give their AND. A store writes this value.
        writes: The registers that take the ALU's result.
        modify: What a read-modify-write instruction does to memory, a cycle before `function`.
    """

    kind: Kind
    function: Function = Function.MOVE
    reads: Registers = Registers.NONE
    writes: Registers = Registers.NONE
    modify: Function = Function.MOVE


@dataclass(frozen=True)
class Opcode:
    mnemonic: str
    mode: Mode
    operation: Operation
    documented: bool


A, X, Y, S, P = Registers.A, Registers.X, Registers.Y, Registers.S, Registers.P

OPERATIONS = {
    # A load is an AND with the idle bus, and a transfer is an AND with no operand.
    "LDA": Operation(Kind.READ, Function.AND, writes=A),
    "LDX": Operation(Kind.READ, Function.AND, writes=X),
    "LDY": Operation(Kind.READ, Function.AND, writes=Y),
    "TAX": Operation(Kind.READ, Function.AND, reads=A, writes=X),
    "TAY": Operation(Kind.READ, Function.AND, reads=A, writes=Y),
    "TXA": Operation(Kind.READ, Function.AND, reads=X, writes=A),
    "TYA": Operation(Kind.READ, Function.AND, reads=Y, writes=A),
    "TSX": Operation(Kind.READ, Function.AND, reads=S, writes=X),
    "TXS": Operation(Kind.READ, Function.MOVE, reads=X, writes=S),
    "STA": Operation(Kind.STORE, reads=A),
    "STX": Operation(Kind.STORE, reads=X),
    "STY": Operation(Kind.STORE, reads=Y),
    # Arithmetic and logic
    "ORA": Operation(Kind.READ, Function.ORA, reads=A, writes=A),
    "AND": Operation(Kind.READ, Function.AND, reads=A, writes=A),
    "EOR": Operation(Kind.READ, Function.EOR, reads=A, writes=A),
    "ADC": Operation(Kind.READ, Function.ADC, reads=A, writes=A),
    "SBC": Operation(Kind.READ, Function.SBC, reads=A, writes=A),
    "BIT": Operation(Kind.READ, Function.BIT, reads=A),
    "CMP": Operation(Kind.READ, Function.CMP, reads=A),
    "CPX": Operation(Kind.READ, Function.CMP, reads=X),
    "CPY": Operation(Kind.READ, Function.CMP, reads=Y),
    "INX": Operation(Kind.READ, Function.INC, reads=X, writes=X),
    "INY": Operation(Kind.READ, Function.INC, reads=Y, writes=Y),
    "DEX": Operation(Kind.READ, Function.DEC, reads=X, writes=X),
    "DEY": Operation(Kind.READ, Function.DEC, reads=Y, writes=Y),
    "NOP": Operation(Kind.READ),
    # Read, modify, write
    "ASL": Operation(Kind.MODIFY, modify=Function.ASL),
    "ROL": Operation(Kind.MODIFY, modify=Function.ROL),
    "LSR": Operation(Kind.MODIFY, modify=Function.LSR),
    "ROR": Operation(Kind.MODIFY, modify=Function.ROR),
    "DEC": Operation(Kind.MODIFY, modify=Function.DEC),
    "INC": Operation(Kind.MODIFY, modify=Function.INC),
    # Flags
    "CLC": Operation(Kind.READ, Function.CLC),
    "SEC": Operation(Kind.READ, Function.SEC),
    "CLI": Operation(Kind.READ, Function.CLI),
    "SEI": Operation(Kind.READ, Function.SEI),
    "CLV": Operation(Kind.READ, Function.CLV),
    "CLD": Operation(Kind.READ, Function.CLD),
    "SED": Operation(Kind.READ, Function.SED),
    # The stack
    "PHA": Operation(Kind.PUSH, reads=A),
    "PHP": Operation(Kind.PUSH, reads=P),
    "PLA": Operation(Kind.PULL, Function.AND, writes=A),
    "PLP": Operation(Kind.PULL, Function.PLP),
    # Control. A branch's condition is in the top three bits of its opcode.
    **dict.fromkeys("BPL BMI BVC BVS BCC BCS BNE BEQ".split(), Operation(Kind.BRANCH)),
    "JMP": Operation(Kind.JMP),
    "JSR": Operation(Kind.JSR),
    "RTS": Operation(Kind.RTS),
    "BRK": Operation(Kind.BRK, reads=P),
    "RTI": Operation(Kind.RTI, Function.PLP),
    # Undocumented. Most do the work of the two opcodes before them at once.
    "SLO": Operation(Kind.MODIFY, Function.ORA, reads=A, writes=A, modify=Function.ASL),
    "RLA": Operation(Kind.MODIFY, Function.AND, reads=A, writes=A, modify=Function.ROL),
    "SRE": Operation(Kind.MODIFY, Function.EOR, reads=A, writes=A, modify=Function.LSR),
    "RRA": Operation(Kind.MODIFY, Function.ADC, reads=A, writes=A, modify=Function.ROR),
    "DCP": Operation(Kind.MODIFY, Function.CMP, reads=A, modify=Function.DEC),
    "ISB": Operation(Kind.MODIFY, Function.SBC, reads=A, writes=A, modify=Function.INC),
    "LAX": Operation(Kind.READ, Function.AND, writes=A | X),
    "LAS": Operation(Kind.READ, Function.AND, reads=S, writes=A | X | S),
    "ANC": Operation(Kind.READ, Function.ANC, reads=A, writes=A),
    "ASR": Operation(Kind.READ, Function.LSR, reads=A, writes=A),
    "ARR": Operation(Kind.READ, Function.ARR, reads=A, writes=A),
    "ANE": Operation(Kind.READ, Function.ANE, reads=X, writes=A),
    "LXA": Operation(Kind.READ, Function.ANE, writes=A | X),
    "SBX": Operation(Kind.READ, Function.CMP, reads=A | X, writes=X),
    "SAX": Operation(Kind.STORE, reads=A | X),
    "SHA": Operation(Kind.STORE_HIGH, reads=A | X),
    "SHX": Operation(Kind.STORE_HIGH, reads=X),
    "SHY": Operation(Kind.STORE_HIGH, reads=Y),
    "TAS": Operation(Kind.STORE_HIGH, reads=A | X, writes=S),
    "JAM": Operation(Kind.JAM),
}

# Opcodes in order, eight to a row. Lower case marks the undocumented ones.
MATRIX = """
    BRK imp   ORA izx   jam imp   slo izx   nop zp    ORA zp    ASL zp    slo zp
    PHP imp   ORA imm   ASL acc   anc imm   nop abs   ORA abs   ASL abs   slo abs
    BPL rel   ORA izy   jam imp   slo izy   nop zpx   ORA zpx   ASL zpx   slo zpx
    CLC imp   ORA aby   nop imp   slo aby   nop abx   ORA abx   ASL abx   slo abx

    JSR abs   AND izx   jam imp   rla izx   BIT zp    AND zp    ROL zp    rla zp
    PLP imp   AND imm   ROL acc   anc imm   BIT abs   AND abs   ROL abs   rla abs
    BMI rel   AND izy   jam imp   rla izy   nop zpx   AND zpx   ROL zpx   rla zpx
    SEC imp   AND aby   nop imp   rla aby   nop abx   AND abx   ROL abx   rla abx

    RTI imp   EOR izx   jam imp   sre izx   nop zp    EOR zp    LSR zp    sre zp
    PHA imp   EOR imm   LSR acc   asr imm   JMP abs   EOR abs   LSR abs   sre abs
    BVC rel   EOR izy   jam imp   sre izy   nop zpx   EOR zpx   LSR zpx   sre zpx
    CLI imp   EOR aby   nop imp   sre aby   nop abx   EOR abx   LSR abx   sre abx

    RTS imp   ADC izx   jam imp   rra izx   nop zp    ADC zp    ROR zp    rra zp
    PLA imp   ADC imm   ROR acc   arr imm   JMP ind   ADC abs   ROR abs   rra abs
    BVS rel   ADC izy   jam imp   rra izy   nop zpx   ADC zpx   ROR zpx   rra zpx
    SEI imp   ADC aby   nop imp   rra aby   nop abx   ADC abx   ROR abx   rra abx

    nop imm   STA izx   nop imm   sax izx   STY zp    STA zp    STX zp    sax zp
    DEY imp   nop imm   TXA imp   ane imm   STY abs   STA abs   STX abs   sax abs
    BCC rel   STA izy   jam imp   sha izy   STY zpx   STA zpx   STX zpy   sax zpy
    TYA imp   STA aby   TXS imp   tas aby   shy abx   STA abx   shx aby   sha aby

    LDY imm   LDA izx   LDX imm   lax izx   LDY zp    LDA zp    LDX zp    lax zp
    TAY imp   LDA imm   TAX imp   lxa imm   LDY abs   LDA abs   LDX abs   lax abs
    BCS rel   LDA izy   jam imp   lax izy   LDY zpx   LDA zpx   LDX zpy   lax zpy
    CLV imp   LDA aby   TSX imp   las aby   LDY abx   LDA abx   LDX aby   lax aby

    CPY imm   CMP izx   nop imm   dcp izx   CPY zp    CMP zp    DEC zp    dcp zp
    INY imp   CMP imm   DEX imp   sbx imm   CPY abs   CMP abs   DEC abs   dcp abs
    BNE rel   CMP izy   jam imp   dcp izy   nop zpx   CMP zpx   DEC zpx   dcp zpx
    CLD imp   CMP aby   nop imp   dcp aby   nop abx   CMP abx   DEC abx   dcp abx

    CPX imm   SBC izx   nop imm   isb izx   CPX zp    SBC zp    INC zp    isb zp
    INX imp   SBC imm   NOP imp   sbc imm   CPX abs   SBC abs   INC abs   isb abs
    BEQ rel   SBC izy   jam imp   isb izy   nop zpx   SBC zpx   INC zpx   isb zpx
    SED imp   SBC aby   nop imp   isb aby   nop abx   SBC abx   INC abx   isb abx
""".split()


def _opcode(name: str, mode_name: str) -> Opcode:
    mnemonic, mode = name.upper(), Mode[mode_name.upper()]
    operation = OPERATIONS[mnemonic]
    if mode is Mode.ACC:
        operation = Operation(Kind.READ, operation.modify, reads=A, writes=A)
    return Opcode(mnemonic, mode, operation, documented=name.isupper())


OPCODES = tuple(map(_opcode, MATRIX[::2], MATRIX[1::2]))
