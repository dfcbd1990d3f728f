"""The rules of Hive, and hivetune's models and search.

>>> board = Board("Base+MLP")
>>> board.push("wS1")
>>> Model.load("champion").search(board, depth=2).best in board.legal_moves()
True
"""

from ._hivetune import (
    ACTIONS,
    INPUTS,
    SYMMETRIES,
    Board,
    Games,
    IllegalMoveError,
    Model,
    Move,
    Outcome,
    SearchResult,
    __version__,
    feature_names,
)
from .arrays import (
    OBSERVATION_COLUMNS,
    Step,
    planes,
    transform_actions,
    transform_observations,
    transform_policy,
)
from .uhp import Limit, serve_uhp

__all__ = [
    "ACTIONS",
    "INPUTS",
    "OBSERVATION_COLUMNS",
    "SYMMETRIES",
    "Board",
    "Games",
    "IllegalMoveError",
    "Limit",
    "Model",
    "Move",
    "Outcome",
    "SearchResult",
    "Step",
    "__version__",
    "feature_names",
    "planes",
    "serve_uhp",
    "transform_actions",
    "transform_observations",
    "transform_policy",
]
