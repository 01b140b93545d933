"""Telling a cartridge's bank-switching scheme from the image's size and code.

An image does not say which board it was on, but its code has to touch that board's hot spots. Of
the schemes that come in the image's size, the one whose hot spots are touched most is taken.

The marks and byte signatures that tell the rarer boards apart were collected by the authors of
Stella (https://stella-emu.github.io).
"""

import re
from collections import Counter
from collections.abc import Iterable

K = 1024
DPC_SIZES = range(10 * K, 10 * K + 257)

# LDA, LDX, LDY, STA, STX, STY, BIT, CMP and NOP of an absolute address; LDA, STA, CMP and NOP of
# an indexed one. Instructions are looked for at every offset, so a few will be data.
_ABSOLUTE = re.compile(rb"[\xad\xae\xac\x8d\x8e\x8c\x2c\xcd\x0c](?=(..))", re.DOTALL)
_INDEXED = re.compile(rb"[\xbd\xb9\x9d\x99\xdd\xd9\x1c](?=(..))", re.DOTALL)
_ADDRESS_LINES = 0x1FFF
_SWCHA = 0x0280
_UA_BANKS = (0x0220, 0x02A0), (0x0240, 0x02C0)  # the hot spots of bank 0, and of bank 1

_ATARI = {
    8 * K: ("F8", range(0x1FF8, 0x1FFA)),
    12 * K: ("FA", range(0x1FF8, 0x1FFB)),
    16 * K: ("F6", range(0x1FF6, 0x1FFA)),
    32 * K: ("F4", range(0x1FF4, 0x1FFC)),
    64 * K: ("EF", range(0x1FE0, 0x1FF0)),
}

# Boards that colorclock lacks, whose images hold a mark: the mark, how often, the smallest size.
_MARKS = {
    "DPC+ (ARM)": (b"DPC+", 2, 29 * K),
    "CDFJ+ (ARM)": (b"PLUSCDFJ", 1, 32 * K),
    "CDF (ARM)": (b"CDF", 3, 32 * K),
    "BUS (ARM)": (b"BUS", 2, 32 * K),
    "Chetiry (ARM)": (b"LENIN", 1, 32 * K),
    "3E+": (b"TJ3E", 1, 4 * K),
    "3EX": (b"3EX", 2, 8 * K),
    "MDM": (b"MDMC", 1, 8 * K),
}

# Boards that it lacks, whose code has a habit.
# FC takes the bank's number in two writes, and switches at $1FFC: STA, two bytes, STA.
_AMIGA = re.compile(rb"\x8d\xf8[\x1f\xff](?:\xa9.|\x4a\x4a)\x8d\xf9[\x1f\xff]", re.DOTALL)
# WD switches a few cycles after a read of $30 to $3F, which leaves time for one jump: LDA, JMP.
_WICKSTEAD = re.compile(rb"\xa5[\x30-\x3f]\x4c")
# 03E0 sets its three slices at $03E0, $03D0 and $03B0, with LDA or ORA.
_BRAZILIAN = re.compile(rb"[\xad\x0d][\xe0-\xe7]\x03[\xad\x0d][\xd0-\xd7]\x03")


class _Code:
    """Which addresses an image's instructions name."""

    def __init__(self, image: bytes) -> None:
        self.image = image
        self.absolute = _operands(_ABSOLUTE, image)
        self.indexed = _operands(_INDEXED, image)

    def touches(self, hot_spots: Iterable[int]) -> float:
        """An indexed access is as likely to be to a table, so it counts for less.

        It counts at all only from the first hot spot, or from just below for banks counted from 1.
        """
        first, *others = hot_spots
        indexed = self.indexed[first] + self.indexed[first - 1]
        return indexed / 2 + sum(self.absolute[address] for address in (first, *others))

    def stores(self, zero_page: int) -> int:
        """How many STA there are to this address."""
        return self.image.count(bytes([0x85, zero_page]))

    def banks(self) -> list["_Code"]:
        return [_Code(self.image[n : n + 4 * K]) for n in range(0, len(self.image), 4 * K)]


def without_repeats(image: bytes) -> bytes:
    """A cartridge of up to 4K, from a dump that read it several times over. Else the image."""
    repeats, odd = divmod(len(image), 4 * K)
    once = image[: 4 * K]
    if repeats > 1 and not odd and image == once * repeats and not _has_superchip(once):
        return once
    return image


def detect(image: bytes) -> str | None:
    """The scheme's usual name, which may be of one that colorclock lacks. None if no size fits."""
    size = len(image)
    if marked := _by_mark(image):
        return marked
    if size in DPC_SIZES:
        return "DPC"
    if size <= 4 * K:
        return _unswitched(image) if size >= 128 and size.bit_count() == 1 else None
    if size % (2 * K) or size > 512 * K:
        return None

    code = _Code(image)
    if size == 8 * K and _is_activision(code):
        return "FE"
    if _AMIGA.search(image) and code.absolute[0x1FFC]:
        return "FC (Amiga)"
    votes = _votes(code)
    scheme = max(votes, key=votes.__getitem__)  # a tie goes to the first
    if scheme == "F6" and votes[scheme] < 2 and _is_compumate(code):
        return "CM (CompuMate)"
    if scheme == "UA" and _is_swapped(code):
        return "UASW (UA with its banks swapped)"
    if scheme == "3F" and _is_multicart(image):
        return "multicart (TV Boy, MDM or N-in-1)"
    if scheme == "3F" and not votes[scheme]:
        return _by_size(size)
    if scheme == "3F" and code.stores(0x3E):
        return "3E"
    if scheme in ("F8", "F6", "F4", "EF") and _has_superchip(image):
        return f"{scheme}SC"
    return scheme


def _votes(code: _Code) -> dict[str, float]:
    """The evidence for each scheme of this size, the commonest scheme first."""
    size = len(code.image)
    votes: dict[str, float] = {}
    if size in _ATARI:
        name, hot_spots = _ATARI[size]
        votes[name] = code.touches(hot_spots)

    if size == 8 * K:
        parker = sum(code.touches(range(first, first + 8)) for first in (0x1FE0, 0x1FE8, 0x1FF0))
        m_network = code.touches(range(0x1FE4, 0x1FEC))
        if m_network >= parker and code.touches(range(0x1FE4, 0x1FE8)) > 1:
            votes["E7"] = m_network
        votes["E0"] = parker
        votes["UA"] = code.touches([*_UA_BANKS[0], *_UA_BANKS[1]])
        votes["0840"] = code.touches([0x0800, 0x0840]) - 1
        if code.absolute[0x0FC0]:  # $0FA0 alone is chance: STA REFP1, LDY #15 has it
            votes["0FA0"] = code.touches([0x0FA0, 0x0FC0]) - 1
        votes["03E0"] = 2 * len(_BRAZILIAN.findall(code.image))
        votes["WD"] = len(set(_WICKSTEAD.findall(code.image))) - 2
    elif size in (12 * K, 16 * K):
        votes["E7"] = code.touches(range(0x1FE0, 0x1FEC))
    elif size == 64 * K:
        # A program needs several of EF's hot spots. One address alone is data: a bank's number.
        most, next_most, *_ = sorted((code.absolute[n] for n in _ATARI[size][1]), reverse=True)
        votes["EF"] -= max(most - next_most - 0.5, 0)
        votes["F0"] = code.touches([0x1FF0])
        votes["X07"] = code.touches(range(0x080D, 0x0900, 0x10)) - 1
    elif size in (128 * K, 256 * K):
        votes["SB"] = code.touches([0x0800]) - 1

    # Two bytes turn up by chance far more often than three, so they count for less.
    stores = code.stores(0x3F)
    votes["3F"] = 0.6 * stores if stores > 1 or size not in _ATARI else 0
    if size not in _ATARI and not max(votes.values()) > 0:
        return {"3F": 0}
    return votes


def _by_mark(image: bytes) -> str | None:
    size = len(image)
    if image.startswith(b"MVC\0"):
        return "MovieCart"
    if size % 8448 == 0:
        return "AR (Supercharger)"
    if size == 8 * K + 3:
        return "WD"
    for name, (mark, times, smallest) in _MARKS.items():
        if size >= smallest and image.count(mark) >= times:
            return name
    if size >= 64 * K:
        for tag in "EFEF", "EFSC", "DFDF", "DFSC", "BFBF", "BFSC":
            if tag.encode() in image[-32:]:
                return tag if tag.endswith("SC") else tag[:2]
        start = int.from_bytes(image[-4:-2], "little") - 0x10000  # from the image's end
        if b"\x50\x4a" in image[-8:] or re.match(rb"\x0c.[\x6e\x6f]", image[start:], re.DOTALL):
            return "4A50"
    if size == 29 * K or size == 32 * K and not any(image[29 * K :]) and _starts_as_arm(image):
        return "FA2 (ARM)"
    return None


def _by_size(size: int) -> str | None:
    return {6 * K: "AR (Supercharger)", 24 * K: "FA2", 28 * K: "FA2"}.get(size)


def _unswitched(image: bytes) -> str:
    # CommaVid's RAM is written at $F400, where any other cartridge has ROM.
    if len(image) >= 2 * K and (b"\x9d\xff\xf3" in image or b"\x99\x00\xf4" in image):
        return "CV (CommaVid)"
    if len(image) == 4 * K and image[-6:-4] == b"SC" and _has_superchip(image):
        return "4KSC"
    return "4K"


def _has_superchip(image: bytes) -> bool:
    """The RAM hides the first 256 bytes of each bank, so they are filler, or a dump of it twice."""
    banks = range(0, len(image), 4 * K)
    return all(image[n : n + 128] == image[n + 128 : n + 256] for n in banks)


def _is_activision(code: _Code) -> bool:
    """FE has no hot spot. Its bank 0 is code for $F000, which calls bank 1 at $D000."""
    if sum(address in code.absolute for address in range(0x1FE0, 0x1FFA)) > 1:
        return False
    if code.stores(0x3F) > 2:
        return False

    def count(opcode: bytes, pages: bytes, bank: bytes) -> int:
        return len(re.findall(opcode + b".[" + pages + b"]", bank, re.DOTALL))

    jsr, jmp, d000, f000 = rb"\x20", rb"\x4c", rb"\xd0-\xdf", rb"\xf0-\xff"
    first, second = code.image[: 4 * K], code.image[4 * K :]
    return (
        first[-3] >= 0xF0
        and count(jsr, d000, first) > 0
        and count(jmp, d000, first) <= count(jmp, f000, first)
        and count(jmp, f000, second) <= count(jmp, d000, second)
    )


def _is_compumate(code: _Code) -> bool:
    """It is wired to the joystick ports, so each bank is left by a write to SWCHA."""
    store = b"\x8d" + _SWCHA.to_bytes(2, "little")
    return all(store in bank.image for bank in code.banks())


def _is_swapped(code: _Code) -> bool:
    """Bank 0 has no way to bank 1 on a UA board, and each bank has a way out on a swapped one."""
    first, second = code.banks()
    low, high = _UA_BANKS
    stays = not first.touches(high) and not first.indexed[low[0]] + first.indexed[low[0] - 1]
    return stays and first.touches(low) > 0 and second.touches(high) > 0


def _is_multicart(image: bytes) -> bool:
    """Most 4K banks are whole programs, whose own reset vector leads to a SEI or a CLD."""
    if len(image) < 128 * K or len(image) % (4 * K) or b"\x85\x3f" in image[-2 * K :]:
        return False
    banks = [image[n : n + 4 * K] for n in range(0, len(image), 4 * K)]
    starts = [bank[int.from_bytes(bank[-4:-2], "little") % (4 * K)] for bank in banks]
    return sum(opcode in (0x78, 0xD8) for opcode in starts) > len(banks) / 2


def _starts_as_arm(image: bytes) -> bool:
    """Most ARM instructions are unconditional, which makes their top four bits $E."""
    return sum(byte >> 4 == 0xE for byte in image[3:K:4]) > K // 16


def _operands(instruction: re.Pattern[bytes], image: bytes) -> Counter[int]:
    found = instruction.findall(image)
    return Counter(int.from_bytes(operand, "little") & _ADDRESS_LINES for operand in found)
