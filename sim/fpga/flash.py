"""Programming a board with openFPGALoader.

Its exit status is 0 after several failures, so it is judged by what it prints. The patterns here
are those of its versions 0.10 to 1.1.
"""

import logging
import re
import tempfile
from pathlib import Path

from colorclock.sim import tools
from colorclock.sim.errors import InputError

from . import toolchain
from .catalog import BoardInfo
from .parts import ECP5, GOWIN, ICE40, PARTS

log = logging.getLogger("colorclock")

TARGETS = ("sram", "flash")
SECTOR_BYTES = 0x1_0000  # that are erased at once
FLASH_BYTES = 0x100_0000  # that three bytes of address reach

_FAILURE = re.compile(r"(?im)^.*(\bfail|^timeout|aborting|^error).*$")
_FLASH_ANSWERS = re.compile(r"Detected: |Jedec ID +: (?!00|ff)")
_VERIFIED = r"Verifying write.*?Done"
_CHECKSUM_AGREES = r"(SRAM Flash|CRC check): Success"
# By the start of the part's name: what is said only when all has gone well.
_CONFIRMATIONS = {
    ("LFE5", "sram"): r"Disable configuration: DONE",
    ("LFE5", "flash"): _VERIFIED + r".*Refresh: DONE",
    ("iCE4", "flash"): _VERIFIED + r".*CDONE\W*Done",
    ("GW1N", "sram"): _CHECKSUM_AGREES,
    ("GW1N", "flash"): _CHECKSUM_AGREES,  # Its own flash cannot be read back.
    ("GW2A", "sram"): r"(Flash|Load) SRAM.*Done",
    ("GW2A", "flash"): _VERIFIED,
}

_HEAD_BYTES = 1024  # of a flash: enough for a bitstream's comment and first commands
# An ECP5's preamble, and later the command that sets control register 0.
_ECP5_CONTROL = re.compile(rb"\xff\xff\xbd\xb3.*?\x22\0\0\0(.{4})", re.DOTALL)
_MULTIBOOT = 1 << 20
# An iCE40's preamble, and later the command that gives the width of its configuration memory.
_ICE40_WIDTH = re.compile(rb"\x7e\xaa\x99\x7e.{0,8}?\x62(..)", re.DOTALL)
_UP5K_WIDTH = b"\x02\xb3"


class Programmer:
    """The programmer and the board are looked for on construction, which is before any build.

    Args:
        target: One of `TARGETS`. With None it is SRAM, on a board that allows that.
        offset: Where in the flash to write. With None it is after any bootloader.
    """

    def __init__(self, board: BoardInfo, target: str | None, offset: int | None = None) -> None:
        self._board = board
        self.target = target or ("flash" if board.family is ICE40 else "sram")
        self._check_options(offset)
        cure = "install it (Debian, Homebrew and conda-forge call it openfpgaloader)"
        self._command = [toolchain.find("openFPGALoader", cure), *board.gateware.loader]

        if board.part.idcode is None:
            self._identify_by_flash()
        else:
            self._identify_by_jtag(board.part.idcode)
        if offset is None and self.target == "flash" and board.family is ECP5:
            offset = self._clear_of_bootloader()
        self.offset = offset or 0
        if target is None and self.target == "flash":
            log.warning("the %s has no way to its SRAM, so its flash will be written", board.name)

    def send(self, bitstream: Path) -> None:
        log.info("Programming the %s", self._board.name)
        options = ["--write-sram"]
        if self.target == "flash":
            options = ["--write-flash", "--verify", "--offset", str(self.offset)]
        file = str(bitstream.absolute())
        done = tools.run([*self._command, *options, file])

        said = done.stdout.replace(file, "")
        confirmation = _CONFIRMATIONS[self._board.part.name[:4], self.target]
        if failure := _FAILURE.search(said):
            cause = failure[0].strip()[-200:]
        elif done.returncode:
            cause = tools.complaint(done)
        elif not re.search(confirmation, said, re.DOTALL | re.IGNORECASE):
            cause = f"it stopped without confirming, after {tools.complaint(done)!r}"
        else:
            return
        raise InputError(f"openFPGALoader failed: {cause}\nCheck the cable, and try again")

    def _check_options(self, offset: int | None) -> None:
        board = self._board
        if not board.gateware.loader:
            raise InputError(f"{board.file} gives no `loader`; add openFPGALoader's arguments")
        if self.target == "sram" and board.family is ICE40:
            raise InputError(
                f"openFPGALoader can program the {board.name} only through its flash; "
                "leave out --to"
            )
        if offset is None:
            return
        if self.target != "flash" or board.family is GOWIN:
            raise InputError("--offset is for --to flash, on an ECP5 or an iCE40; leave it out")
        if offset not in range(0, FLASH_BYTES, SECTOR_BYTES):
            raise InputError(
                f"--offset must be a multiple of {SECTOR_BYTES:#x}, below {FLASH_BYTES:#x}"
            )

    def _absent(self, cause: str) -> InputError:
        return InputError(
            f"no {self._board.name} answers: {cause}\n"
            "Connect it by USB, and see that openFPGALoader's udev rules are installed"
        )

    def _identify_by_jtag(self, wanted: int) -> None:
        done = tools.run([*self._command, "--detect"])
        found = [int(code, 16) for code in re.findall(r"idcode +0x([0-9a-f]+)", done.stdout)]
        if done.returncode or not found:
            raise self._absent(
                tools.complaint(done) if done.returncode else "its JTAG chain is empty"
            )
        # Version 0.10 drops the top four bits, even where they tell an ECP5 12F from a 25F. It
        # compares them again when it has the bitstream.
        if not {wanted, wanted & 0x0FFF_FFFF} & set(found):
            names = [part.name for part in PARTS.values() if part.idcode == found[0]]
            raise InputError(
                f"the board that answers has the IDCODE {found[0]:#010x}"
                f"{''.join(f' ({name})' for name in names)}, and the {self._board.name} has "
                f"{wanted:#010x} ({self._board.part.name})\n"
                "Choose another --board, or unplug any other programmer"
            )

    def _identify_by_flash(self) -> None:
        """An iCE40 cannot be asked. Its flash can, and what that holds was made for it."""
        done, head = self._read_flash()
        if not _FLASH_ANSWERS.search(done.stdout):
            raise self._absent(tools.complaint(done) if done.returncode else "it has no SPI flash")
        if (width := _ICE40_WIDTH.search(head)) and width[1] != _UP5K_WIDTH:
            raise InputError(
                f"the flash that answers holds a bitstream for another iCE40 than the "
                f"{self._board.name}'s\nUnplug any other board, or else erase this one's flash"
            )

    def _clear_of_bootloader(self) -> int:
        """A bootloader is a bitstream that goes on to another, which is called multiboot."""
        _, head = self._read_flash()
        control, user_image = _ECP5_CONTROL.search(head), self._board.gateware.user_image
        if head == b"\xff" * _HEAD_BYTES or control and not int.from_bytes(control[1]) & _MULTIBOOT:
            return 0
        if control and user_image:
            log.info("The flash begins with a bootloader, so the bitstream goes at %#x", user_image)
            return user_image
        raise InputError(
            f"the {self._board.name}'s flash {'begins' if control else 'may begin'} with a "
            "bootloader\nGive --offset 0 to write over it, or the --offset of its user image"
        )

    def _read_flash(self) -> tuple[tools.Done, bytes]:
        """Its first bytes, or none. An FPGA that does not start from them is no failure here."""
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "head.bin")
            file.touch()
            options = "--dump-flash", "--file-size", str(_HEAD_BYTES), str(file)
            return tools.run([*self._command, *options]), file.read_bytes()
