"""All that the page shows of a frame. `page/frame.js` has the types."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from colorclock.sim.harness import television
from colorclock.sim.harness.raster import Raster
from colorclock.sim.harness.replay import Replay
from colorclock.sim.machines.target import Target

from .. import instructions, layouts
from ..beam_layers import Layer, Scan
from ..instructions import Instruction
from .causes import Causes
from .write_log import WriteLog

Json = dict[str, object]

_SOURCE_CONTEXT = 15  # lines of source are included only this near to one that ran
_FLAGS = {value: instructions.flags(value) for value in range(256)}


def gather(target: Target, log: WriteLog) -> Json:
    harness, frame = target.harness, target.harness.frame
    replay = Replay(harness)
    shown = target.spec.layout.report.split()
    scan = Scan(target, replay, [*shown, *instructions.STATE])
    origin, clocks = scan.origin, int(scan.line_starts[-1])

    ran = instructions.between(target, replay, origin - instructions.LONGEST, origin + clocks)
    began = [harness.first_clock + each.cycle * harness.clocks_per_cycle - origin for each in ran]
    under_way = max(int(np.searchsorted(began, 0, "right")) - 1, 0)
    ran, began = ran[under_way:], began[under_way:]

    causes = Causes(target, replay, log, origin)
    return {
        "facts": f"Atari {target.spec.name}, {frame.tv.name.upper()}, {frame.lines} lines, "
        f"{len(ran):,} instructions",
        "number": frame.number,
        "firstCycle": (origin - harness.first_clock) / harness.clocks_per_cycle,
        "clocksPerCycle": harness.clocks_per_cycle,
        "lineStarts": scan.line_starts.tolist(),
        **_picture(frame),
        "pixelCauses": causes.of_pixels,
        "causes": causes.causes,
        "paragraphs": [
            (heading, text, None if clock is None or clock < origin else clock + 1 - origin)
            for heading, text, _, clock in causes.paragraphs
        ],
        "stalls": list(map(_layer, scan.stalls())),
        "marks": list(map(_layer, [*scan.interrupts(), *scan.writes()])),
        "signals": [
            _instruction_signal(ran, began, clocks),
            *(_signal(target, name, scan.signal(name)) for name in shown),
        ],
        "registers": [
            _signal(target, name, scan.signal(name))
            | {"name": name[-1].upper()}
            | ({"states": _FLAGS} if name == "cpu.p" else {})
            for name in instructions.STATE
        ],
        "instructions": list(map(_instruction, ran, began)),
        "sources": _sources(target, ran),
    }


def _picture(frame: Raster) -> Json:
    rows, columns = frame.pixels.shape
    first, end, _ = frame.visible_rows.indices(rows)
    return {
        "clockAspect": frame.tv.zoom / television.ROWS_PER_LINE,
        "palette": frame.palette.tolist(),
        "picture": {
            "left": frame.first_clock,
            "top": frame.first_line,
            "columns": columns,
            "rows": rows,
            "perClock": frame.columns_per_clock,
        },
        "visibleRows": [first, end],
        "pixels": frame.pixels.ravel().tolist(),
    }


def _layer(layer: Layer) -> Json:
    color = f"#{bytes(layer.color).hex()}"
    return {
        "name": layer.name,
        "color": color,
        "count": layer.total,
        "clocks": layer.clocks.tolist(),
    }


def _signal(target: Target, name: str, values: NDArray[np.int64]) -> Json:
    info = target.harness.engine.signals[name]
    return _wave(name, info.width, info.states, values, layouts.is_decimal(target, name))


def _instruction_signal(ran: Sequence[Instruction], began: Sequence[int], clocks: int) -> Json:
    """Two runs of one instruction get different values, so that the waveform parts them."""
    codes: dict[tuple[str, int], int] = {("", 0): 0}
    values = [0, *(codes.setdefault((i.text, n % 2), len(codes)) for n, i in enumerate(ran))]
    during = np.array(values)[np.searchsorted(began, np.arange(clocks), "right")]
    states = {code: text for (text, _), code in codes.items()}
    return _wave("program.instruction", 16, states, during, False)


def _wave(
    name: str, width: int, states: Mapping[int, str], values: NDArray[np.int64], decimal: bool
) -> Json:
    fields = {"name": name, "width": width, "decimal": decimal, "states": states}
    return {**fields, "values": values.tolist()}


def _instruction(instruction: Instruction, clock: int) -> Json:
    file, line = _file_and_line(instruction)
    place = {"address": f"{instruction.address:04X}", "file": file, "line": line}
    return {"clock": clock, "text": instruction.text, "label": instruction.label, **place}


def _file_and_line(instruction: Instruction) -> tuple[str, int]:
    file, _, line = instruction.source.rpartition(":")
    return file, int(line or 0)


def _sources(target: Target, ran: Iterable[Instruction]) -> dict[str, dict[int, str]]:
    near: dict[str, set[int]] = {}
    for file, line in set(map(_file_and_line, ran)):
        near.setdefault(file, set()).update(
            range(line - _SOURCE_CONTEXT, line + _SOURCE_CONTEXT + 1)
        )
    return {
        file: {n: text for n, text in target.symbols.source_text(file).items() if n in near[file]}
        for file in sorted(near)
        if file
    }
