"""Draws speed-ups as an SVG bar chart."""

import math
from collections.abc import Mapping, Sequence
from html import escape

_COLOURS = ("#0b6fa4", "#e08a1e")
_LEFT, _TOP, _PLOT_WIDTH, _BAR, _GAP = 190, 100, 500, 10, 7
_MOST_TICKS = 10


def _text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def _bar(x: float, y: float, width: float, colour: str, height: int = _BAR) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{height}" fill="{colour}"/>'


def speed_ups(
    title: str, note: str, series: Sequence[str], rows: Mapping[str, Sequence[float]]
) -> str:
    """One group of bars for each row, with a bar for each series. The first row is the summary."""
    limit = math.ceil(max(max(ratios) for ratios in rows.values()))
    scale, pitch = _PLOT_WIDTH / limit, _BAR * len(series) + _GAP
    width, bottom = _LEFT + _PLOT_WIDTH + 50, _TOP + pitch * len(rows) + _GAP
    parts = [
        _bar(0, 0, width, "white", bottom + 26),
        _bar(0, _TOP - _GAP / 2, width, "#f1f4f7", pitch),
        _text(12, 24, title, 'font-size="16" font-weight="bold"'),
        _text(12, 44, note, 'fill="#555"'),
    ]
    for i, name in enumerate(series):
        left = _LEFT + 100 * i
        parts += [_bar(left, 58, _BAR, _COLOURS[i]), _text(left + 15, 67, name)]
    step = math.ceil(limit / _MOST_TICKS)
    for tick in sorted({1, *range(step, limit + 1, step)}):
        x, colour = _LEFT + tick * scale, "#777" if tick == 1 else "#e3e3e3"
        parts.append(f'<path d="M{x:.0f} {_TOP - 6}V{bottom}" stroke="{colour}"/>')
        label = 'text-anchor="middle" fill="#555"'
        parts += [_text(x, y, f"{tick}x", label) for y in (_TOP - 11, bottom + 15)]
    for row, (name, ratios) in enumerate(rows.items()):
        top, weight = (_TOP + _GAP + row * pitch, "normal") if row else (_TOP, "bold")
        style = f'font-weight="{weight}"'
        parts.append(_text(_LEFT - 8, top + pitch / 2, name, f'text-anchor="end" {style}'))
        for i, ratio in enumerate(ratios):
            y, length = top + i * _BAR, ratio * scale
            parts.append(_bar(_LEFT, y, length, _COLOURS[i]))
            parts.append(
                _text(_LEFT + length + 4, y + 9, f"{ratio:.1f}", f'font-size="10" {style}')
            )
    size = f'viewBox="0 0 {width} {bottom + 26}" width="{width}"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    )
    return "\n".join([head, f"<title>{escape(title)}</title>", *parts, "</svg>\n"])
