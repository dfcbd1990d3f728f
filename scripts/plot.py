"""Draws a line chart with error bars as SVG."""

import math
from html import escape
from itertools import cycle
from typing import NamedTuple

COLOURS = ["#b45309", "#1d4ed8", "#047857", "#7e22ce", "#57534e", "#be123c"]
LEFT, RIGHT, TOP, BOTTOM = 70, 560, 20, 330


class Point(NamedTuple):
    x: float
    y: float
    error: float


def text(x: float, y: float, words: str, attributes: str = 'text-anchor="middle"') -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(words)}</text>'


def line_chart(curves: dict[str, list[Point]], x_label: str, y_label: str) -> str:
    points = [point for curve in curves.values() for point in curve]
    widest = 1.05 * max(point.x for point in points)
    low = 100 * math.floor(min(point.y - point.error for point in points) / 100)
    high = 100 * math.floor(max(point.y + point.error for point in points) / 100) + 100

    def across(x: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * x / widest, 1)

    def down(y: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (y - low) / (high - low), 1)

    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 380"',
        'font-family="sans-serif" font-size="13" fill="#292524">',
        '<rect width="760" height="380" fill="white"/>',
        text((LEFT + RIGHT) / 2, BOTTOM + 40, x_label),
        text(-(TOP + BOTTOM) / 2, 18, y_label, 'text-anchor="middle" transform="rotate(-90)"'),
    ]
    for y in range(low, high + 1, 100):
        parts.append(f'<path d="M{LEFT} {down(y)}H{RIGHT}" stroke="#e7e5e4"/>')
        parts.append(text(LEFT - 8, down(y) + 4, f"{y:+}", 'text-anchor="end"'))
    parts += [text(across(x), BOTTOM + 18, f"{x:g}") for x in sorted({it.x for it in points})]
    best_first = sorted(curves.items(), key=lambda curve: -curve[1][-1].y)
    label_y = 0.0
    for (name, curve), colour in zip(best_first, cycle(COLOURS)):
        line = "M" + "L".join(f"{across(x)} {down(y)}" for x, y, _ in curve)
        bars = "".join(f"M{across(x)} {down(y - error)}V{down(y + error)}" for x, y, error in curve)
        parts.append(f'<path d="{line}{bars}" fill="none" stroke="{colour}" stroke-width="2"/>')
        label_y = max(label_y + 16, down(curve[-1].y) + 4)
        parts.append(text(RIGHT + 6, label_y, name, f'fill="{colour}"'))
    return "\n".join([*parts, "</svg>\n"])
