"""The simulator's figures, as Markdown tables."""

from collections.abc import Sequence

from ..tables import figure, markdown
from .speed import Speeds
from .suites import Suite


def speed_table(speeds: Speeds) -> str:
    engines = list(speeds.warm_starts)
    rows = [["Synthesiser", *engines, "native / amaranth"]]
    for style, rates in speeds.rates.items():
        cells = [f"{rates[engine]:,.0f}" if engine in rates else "" for engine in engines]
        is_paired = {"native", "amaranth"} <= rates.keys()
        ratio = figure(rates["native"] / rates["amaranth"]) if is_paired else ""
        rows.append([f"{style}, clocks/s", *cells, ratio])
    for name, starts in ("Cold", speeds.cold_starts), ("Warm", speeds.warm_starts):
        rows.append([f"{name} start, s", *(f"{starts[engine]:.2f}" for engine in engines), ""])
    return markdown(rows, text_columns=1)


def suite_table(suites: Sequence[Suite]) -> str:
    rows = [["Suite", "Pass on Amaranth's", "And on ours", "Amaranth, s", "Cold, s", "Warm, s"]]
    for suite in suites:
        counts = suite.passed, suite.passed - len(suite.lost)
        times = suite.amaranth_seconds, suite.cold_seconds, suite.warm_seconds
        rows.append([suite.path, *map(str, counts), *map(figure, times)])
    return markdown(rows, text_columns=1)
