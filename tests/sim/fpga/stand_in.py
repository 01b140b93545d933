"""Stands for a tool of the flow, by the name under which it is run. `stand_in.json` sets it up."""

import json
import re
import sys
from pathlib import Path

here = Path(sys.argv[0]).parent
tool, arguments = Path(sys.argv[0]).name, sys.argv[1:]
setup = json.loads((here / "stand_in.json").read_text())
if arguments == ["-V"]:
    sys.exit(print(f"Yosys {setup.get('version', '0.50')} (git sha1 0)"))
with (here / "calls").open("a") as calls:
    print(json.dumps([tool, *arguments]), file=calls)

if words := setup.get("fails", {}).get(tool):
    sys.exit(words)
if tool == "openFPGALoader":
    job = next(job for job in ("--detect", "--dump-flash", "--write") if job in " ".join(arguments))
    print(setup["says"][job].replace("FILE", arguments[-1]))
    if job == "--dump-flash":
        Path(arguments[-1]).write_bytes(bytes.fromhex(setup["flash"]))
    sys.exit(setup.get("status", {}).get(job, 0))
elif tool == "yosys":
    cells = dict.fromkeys(("DP16KD", "SB_RAM40_4K", "SPX9"), setup.get("blocks", 20))
    Path("cells.json").write_text(json.dumps({"design": {"num_cells_by_type": cells}}))
elif tool.startswith("nextpnr"):
    names = "TRELLIS_COMB TRELLIS_FF DP16KD EHXPLLL LUT4 DFF BSRAM rPLL".split()
    names += [f"ICESTORM_{name}" for name in ("LC", "RAM", "SPRAM", "PLL")]
    clocks = setup.get("clocks") or [(27, 50), (12 if "ice40" in tool else 13.5, 20)]
    report = {
        "utilization": {name: {"used": 2, "available": 24288} for name in names},
        "fmax": {f"net{mhz}": {"constraint": mhz, "achieved": fmax} for mhz, fmax in clocks},
    }
    Path(arguments[arguments.index("--report") + 1]).write_text(json.dumps(report))
    Path(arguments[arguments.index("--write") + 1]).write_text("{}")
elif tool.endswith("pack"):
    name = next(word for word in arguments if re.fullmatch(r"top\.(bit|bin|fs)", word))
    Path(name).write_bytes(Path("top.il").read_bytes())
