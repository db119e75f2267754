"""Draws speed-ups as an SVG bar chart."""

import math
from collections.abc import Mapping, Sequence
from html import escape

_COLOURS = ("#0b6fa4", "#e08a1e")
_LEFT, _TOP, _PLOT_WIDTH, _BAR, _GAP = 190, 58, 480, 10, 7


def _text(x: float, y: float, words: str, anchor: str = "start", size: int = 12) -> str:
    place = f'x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" font-size="{size}"'
    return f"<text {place}>{escape(words)}</text>"


def _bar(x: float, y: float, width: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{_BAR}" fill="{colour}"/>'


def speed_ups(title: str, series: Sequence[str], rows: Mapping[str, Sequence[float]]) -> str:
    """One group of bars for each row, with a bar for each series."""
    limit = math.ceil(max(max(ratios) for ratios in rows.values()))
    scale, pitch = _PLOT_WIDTH / limit, _BAR * len(series) + _GAP
    width, bottom = _LEFT + _PLOT_WIDTH + 50, _TOP + pitch * len(rows)
    parts = [f'<rect width="{width}" height="{bottom + 24}" fill="white"/>']
    parts.append(_text(12, 22, title, size=14))
    for i, name in enumerate(series):
        left = _LEFT + 100 * i
        parts += [_bar(left, 36, _BAR, _COLOURS[i]), _text(left + 15, 45, name)]
    for tick in range(1, limit + 1):
        x, colour = _LEFT + tick * scale, "#555" if tick == 1 else "#ddd"
        parts.append(f'<path d="M{x:.0f} {_TOP - 4}V{bottom}" stroke="{colour}"/>')
        parts.append(_text(x, bottom + 15, f"{tick}x", "middle"))
    for row, (name, ratios) in enumerate(rows.items()):
        top = _TOP + row * pitch
        parts.append(_text(_LEFT - 8, top + _BAR * len(series) / 2 + 4, name, "end"))
        for i, ratio in enumerate(ratios):
            y = top + i * _BAR
            parts.append(_bar(_LEFT, y, ratio * scale, _COLOURS[i]))
            parts.append(_text(_LEFT + ratio * scale + 4, y + 9, f"{ratio:.1f}", size=10))
    size = f'width="{width}" height="{bottom + 24}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif">'
    return "\n".join([head, f"<title>{escape(title)}</title>", *parts, "</svg>\n"])
