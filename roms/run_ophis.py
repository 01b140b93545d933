"""Runs Ophis on one source file, and prints the image, its labels and its lines as JSON.

Ophis keeps its state in module globals, so each program is assembled by a process of its own.
"""

import json
import os
import re
import sys
from pathlib import Path
from typing import Any

from Ophis import IR, Main, Passes  # type: ignore[import-untyped]

SOURCE = Path(sys.argv[1]).resolve()
FOLDER = SOURCE.parent.parent
result: dict[str, Any] = {
    "labels": {},
    "listing": [],
    "folder": "" if FOLDER == Path(__file__).resolve().parent else str(FOLDER),
}


class RecordingAssembler(Passes.Assembler):  # type: ignore[misc]
    """Ophis's last pass, which also notes what a debugger needs."""

    def assemble(self, node: Any, mode: int, env: Any) -> None:
        address, start = env.getPC(), len(self.output)
        super().assemble(node, mode, env)
        # An instruction from a macro is at "caller:line->macro:line".
        file, _, line = node.ppt.split("->")[0].rpartition(":")
        code, source = bytes(self.output[start:]).hex(), f"{os.path.relpath(file, FOLDER)}:{line}"
        result["listing"].append([address, start, code, "", source, spelling(node.data[1])])

    def visitLabel(self, node: Any, env: Any) -> None:
        name, value = node.data
        if name[0] not in "_*":
            result["labels"][name] = value.value(env)
            if isinstance(value, IR.PCExpr) and self.writeOK:
                result["listing"].append([value.value(env), len(self.output), "", name, "", ""])

    def postPass(self) -> None:
        result["data"] = bytes(self.output).hex()


def spelling(operand: Any) -> str:
    """An operand as it was written, unless it is a number, anonymous or a macro's argument."""
    if operand is None or operand.hardcoded:
        return ""
    text = str(operand).replace(" ", "").removeprefix("[").removesuffix("]")
    return text if re.fullmatch(r"_?[a-z]\w*([+-]\w+)?", text) else ""


Passes.Assembler = RecordingAssembler
status = Main.run_ophis([str(SOURCE), "--undoc", "--no-branch-extend", "-q", "-o", os.devnull])
json.dump(result, sys.stdout)
sys.exit(status)
