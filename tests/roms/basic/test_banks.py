"""Turbo-BASIC's ROM banks share their addresses, so a call into the wrong one still assembles."""

import re
from pathlib import Path

from colorclock.roms import basic

FOLDER = Path(basic.__file__).parent
REQUIRE = re.compile(r'^\.require "(.*)"', re.M)
MACRO = re.compile(r"^\.macro (\w+)\n(.*?)^\.macend", re.M | re.S)


def source(text, folder):
    """With its files included, and without comments or strings."""

    def included(match):
        path = folder / match[1]
        return "" if "dispatch" in path.name else source(path.read_text(), path.parent)

    return re.sub(r'"[^"\n]*"|;.*', "", REQUIRE.sub(included, text))


def test_code_refers_only_to_its_own_bank_and_the_fixed_one():
    shared, *banks = [
        source(part, FOLDER) for part in (FOLDER / "turbo_rom.oph").read_text().split("\n.org ")
    ]
    macros = dict(MACRO.findall(shared))
    defined = [set(re.findall(r"^([a-z]\w*):", bank, re.M)) for bank in banks]
    strays = []
    for bank, own in zip(banks, defined, strict=True):
        bodies = [macros.get(name, "") for name in re.findall(r"`(\w+)", bank)]
        used = set(re.findall(r"\w+", " ".join([bank, *bodies])))
        strays.append(used & set().union(*defined[1:]) - own)
    # The fixed bank selects the edit bank for the first three, and has the run bank for the last.
    assert strays == [{"enter_text", "list_lines", "print_error_name", "trace_line"}, *[set()] * 3]
