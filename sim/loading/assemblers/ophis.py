"""What our own assembler noted in an `Image`."""

from pathlib import Path

from colorclock import roms
from colorclock.roms.assembler import Image

from ..blocks import Block, Statement
from .symbol_file import SymbolFile


def read(image: Image) -> SymbolFile:
    """A block lasts for as long as addresses keep step with the places in the image."""
    symbols = SymbolFile()
    block: Block | None = None
    for address, offset, code, label, source, operand in image.listing:
        if (
            not block
            or address < block.end
            or address - block.start + (block.offset or 0) != offset
        ):
            block = symbols.new_block(address, offset)
        block.end = address
        if label:
            symbols.add_label(label, address, block)
            block.labels[address] = label  # of two, the later is nearer to the code
        else:
            block.add(Statement(address, source, operand=operand), bytes.fromhex(code))
    for file in {line[4].rpartition(":")[0] for line in image.listing} - {""}:
        symbols.texts[file] = Path(image.folder or Path(roms.__file__).parent, file)
    for name, value in image.labels.items():
        symbols.add_label(name, value, describes=False)
    return symbols
