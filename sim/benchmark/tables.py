"""Tables of figures, in Markdown."""

from collections.abc import Sequence


def markdown(rows: Sequence[Sequence[str]], text_columns: int) -> str:
    """The first row has the headings. The columns after those of text are aligned to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rule = ["-" * (w - 1) + "-:"[n >= text_columns] for n, w in enumerate(widths)]
    pads = [str.ljust if n < text_columns else str.rjust for n in range(len(widths))]
    lines = (
        " | ".join(pad(cell, width) for pad, cell, width in zip(pads, row, widths, strict=True))
        for row in (rows[0], rule, *rows[1:])
    )
    return "\n".join(f"| {line} |" for line in lines)


def figure(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.1f}" if value >= 1 else f"{value:.2g}"
