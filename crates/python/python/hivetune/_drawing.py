"""A board as SVG."""

import math

from ._hivetune import Board

RADIUS = 24.0
"""From the middle of a cell to a corner."""
LIFT = 4.0
"""How far a piece is drawn up and to the right of the one below it."""
FILLS = {"w": "#f6f1e1", "b": "#2b2b2e"}
INKS = {"w": "#1d1d1f", "b": "#f6f1e1"}
EDGE, EDGE_OF_LAST_MOVE = "#8a8a8a", "#e8590c"


def _piece(name: str, x: float, y: float, moved_last: bool) -> str:
    angles = (math.radians(30 + 60 * corner) for corner in range(6))
    reach = RADIUS - 1.5
    corners = " ".join(
        f"{x + reach * math.cos(angle):.1f},{y + reach * math.sin(angle):.1f}" for angle in angles
    )
    edge, width = (EDGE_OF_LAST_MOVE, 3) if moved_last else (EDGE, 1)
    return (
        f'<g><title>{name}</title><polygon points="{corners}" fill="{FILLS[name[0]]}" '
        f'stroke="{edge}" stroke-width="{width}"/>'
        f'<text x="{x:.1f}" y="{y + 5:.1f}" fill="{INKS[name[0]]}">{name[1:]}</text></g>'
    )


def svg(board: Board) -> str:
    """The pieces in play, with the one that moved last outlined, above the state of the game."""
    bottom_first = sorted(board.pieces().items(), key=lambda entry: entry[1][2])
    centres = {
        name: (
            RADIUS * math.sqrt(3) * (q + r / 2) + LIFT * level,
            RADIUS * 1.5 * r - LIFT * level,
        )
        for name, (q, r, level) in bottom_first
    }
    xs, ys = zip(*(list(centres.values()) or [(0.0, 0.0)]), strict=True)
    middle, top, caption_y = (min(xs) + max(xs)) / 2, min(ys) - 1.2 * RADIUS, max(ys) + 2 * RADIUS
    width = max(max(xs) - min(xs) + 2.4 * RADIUS, 12 * RADIUS)
    height = caption_y + RADIUS / 2 - top
    last = board.peek().piece if board.ply else None
    pieces = "".join(_piece(name, x, y, name == last) for name, (x, y) in centres.items())
    state = board.outcome() or f"{board.turn.capitalize()} to move"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="{middle - width / 2:.1f} {top:.1f} {width:.1f} {height:.1f}" '
        f'font-family="sans-serif" font-size="15" text-anchor="middle">{pieces}'
        f'<text x="{middle:.1f}" y="{caption_y:.1f}" fill="currentColor">'
        f"{board.game_type}, ply {board.ply}: {state}</text></svg>"
    )
