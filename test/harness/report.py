"""Formats the figures of a benchmark as Markdown."""

from collections.abc import Iterable, Sequence
from statistics import geometric_mean

__all__ = ["geometric_mean", "milliseconds", "paragraph", "table", "times"]


def times(ratio: float) -> str:
    return f"{ratio:.2f}x"


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.1f} ms"


def paragraph(text: str) -> None:
    print(text, end="\n\n", flush=True)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints a table whose first column names the row and whose others are figures."""
    cells = [list(header), *([str(cell) for cell in row] for row in rows)]
    first, *widths = (max(3, *map(len, column)) for column in zip(*cells, strict=True))
    cells.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in widths)])
    lines = ([name.ljust(first), *map(str.rjust, figures, widths)] for name, *figures in cells)
    paragraph("\n".join(f"| {' | '.join(line)} |" for line in lines))
