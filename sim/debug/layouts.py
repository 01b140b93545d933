"""Viewer layouts: which signals a trace opens with, in GTKWave and in Surfer."""

import math
from collections.abc import Sequence

from colorclock.sim.engines import SignalInfo
from colorclock.sim.engines.trace.format import CLOCK_NAME
from colorclock.sim.machines.target import Target

GTKWAVE, SURFER = ".gtkw", ".sucl"

_COMMON = {
    "Beam": f"{CLOCK_NAME} beam.line beam.clock",
    "Program": "program.source program.label program.instruction program.register",
}
_DECIMAL = {"beam.line", "beam.clock"}
_MOST_OTHERS = 60  # signals outside the groups are shown too, if no more than these were asked for
_CYCLES_IN_VIEW, _VIEW_WIDTH = 22, 1050  # pixels

# GTKWave's flags for a row.
_HEX_ROW, _DECIMAL_ROW, _BIT_ROW, _TEXT_ROW, _HEADING = "@22", "@24", "@28", "@20", "@200"


def groups_of(target: Target) -> dict[str, list[str]]:
    groups = {**_COMMON, **target.spec.layout.groups}
    return {title: names.split() for title, names in groups.items()}


def is_decimal(target: Target, name: str) -> bool:
    return name in _DECIMAL or name in target.spec.layout.decimal


def for_trace(
    target: Target, names: Sequence[str], file: str | None, marker: int | None = None
) -> dict[str, str]:
    """The text of each layout, by suffix, for a file of these signals, and a clock to mark."""
    listed, names = groups_of(target), [CLOCK_NAME, *names]
    groups = {title: [n for n in group if n in names] for title, group in listed.items()}
    others = [name for name in names if not any(name in group for group in groups.values())]
    if len(others) <= _MOST_OTHERS or len(others) == len(names) - 1:
        groups["Signals"] = others[: 4 * _MOST_OTHERS]
    groups = {title: group for title, group in groups.items() if group}
    return {
        GTKWAVE: _gtkwave(target, groups, file, marker),
        SURFER: _surfer(target, groups, marker),
    }


def _gtkwave(
    target: Target, groups: dict[str, list[str]], file: str | None, marker: int | None
) -> str:
    period, top = target.harness.tv.period_ps, target.spec.driver.design.name
    in_view = _CYCLES_IN_VIEW * target.harness.clocks_per_cycle
    zoom = -math.log2(200 * in_view * period / _VIEW_WIDTH)  # 200 pixels span 2 ** -zoom ticks
    rows = [f'[dumpfile] "{file}"'] if file else []
    if marker is not None:
        rows.append(f"[timestart] {max(marker - in_view * 2 // 3, 0) * period}")
    rows += [
        "[size] 1400 900",
        f"*{zoom:.6f} {-1 if marker is None else marker * period}" + " -1" * 26,
        f"[treeopen] {top}.",
        "[sst_expanded] 0",
        "[signals_width] 280",
    ]
    for title, names in groups.items():
        rows += [_HEADING, f"-{title}"]
        for name in names:
            info = _info(target, name)
            if info and info.width == 1 and not info.states:
                rows += [_BIT_ROW, f"{top}.{name}"]
            elif info is None or info.states:
                rows += [_TEXT_ROW, f"{top}.{name}"]
            else:
                radix = _DECIMAL_ROW if is_decimal(target, name) else _HEX_ROW
                rows += [radix, f"{top}.{name}[{info.width - 1}:0]"]
    return "\n".join([*rows, ""])


def _info(target: Target, name: str) -> SignalInfo | None:
    """Of the clock, a signal or a row of a memory. A note has none."""
    engine, (memory, is_row, _) = target.harness.engine, name.partition("[")
    if is_row and memory in engine.memories:
        return SignalInfo(engine.memories[memory].width)
    return SignalInfo(1) if name == CLOCK_NAME else engine.signals.get(name)


def _surfer(target: Target, groups: dict[str, list[str]], marker: int | None) -> str:
    rows = []
    for title, names in groups.items():
        rows.append(f"divider_add {title.replace(' ', '_')}")
        for name in names:  # Surfer shows a memory as a scope
            rows.append(f"variable_add {target.spec.driver.design.name}.{name.replace('[', '.[')}")
    if marker is not None:
        time = marker * target.harness.tv.period_ps
        rows += [f"cursor_set {time}", f"marker_set here {time}"]
    return "\n".join([*rows, ""])
