"""The kinds of file that people mistake for programs that colorclock runs."""

import re

_FOREIGN = {
    rb"FUJI": "a CAS cassette image, and colorclock has no tape recorder",
    rb"AT8X": "an ATX image of a copy-protected disk, which colorclock cannot read",
    # The type of archive, the density and pass 1, the first sector, and a way to compress it.
    rb"[\xf9\xfa][\x01\x21\x41\x81\xa1\xc1].[\x00-\x05][\x41-\x47\xc1-\xc7]": (
        "a DCM (DiskComm) archive, which has to be unpacked to an ATR"
    ),
    rb"SAP\r?\n": "a SAP music file, which needs a player",
    rb"\x01ATARI7800": "an Atari 7800 cartridge",
    rb"LYNX\x00": "an Atari Lynx cartridge",
    rb"NES\x1a": "an NES cartridge",
    rb"RIFF....WAVE": "a WAV recording",
    rb"\x89PNG\r\n": "a PNG picture",
    rb"\xff\xd8\xff[\xe0\xe1]..(JFIF|Exif)": "a JPEG picture",
    rb"GIF8[79]a": "a GIF picture",
    rb"%PDF-": "a PDF document",
    rb"\{\\rtf": "an RTF document, which has to be saved as plain text",
    rb"\xd0\xcf\x11\xe0\xa1\xb1": "a Microsoft Office document",
    rb"\x7fELF": "a Linux program",
    rb"MZ\x90\x00\x03": "a Windows program",
    rb"\x93NUMPY": "a NumPy array",
    rb"\x1f\x8b\x08": "a gzip archive",
    rb"BZh[1-9]1AY&SY": "a bzip2 archive",
    rb"\xfd7zXZ\x00": "an xz archive",
    rb".{257}ustar": "a tar archive",
    rb"7z\xbc\xaf\x27\x1c": "a 7-Zip archive",
    rb"Rar!\x1a\x07": "a RAR archive",
}


def foreign(data: bytes) -> str | None:
    """What a file is, by its first bytes, if it is nothing that a machine could take."""
    return next((kind for magic, kind in _FOREIGN.items() if re.match(magic, data, re.S)), None)
