"""A plain search over an evaluator that is written in Python."""

import math
import time
from collections.abc import Callable

from ._hivetune import Board, Move

MAX_DEPTH = 32
WIN = 1e12
"""Less the plies to it, so that a sooner win is better."""
LARGEST_SCORE = WIN / 2


class _OutOfBudget(Exception):
    pass


class AlphaBeta:
    """Iterative deepening of every move, with no quiescence."""

    def __init__(
        self, evaluate: Callable[[Board], float], nodes: int | None, seconds: float | None
    ) -> None:
        self._evaluate = evaluate
        self._nodes_left = math.inf if nodes is None else nodes
        self._deadline = math.inf if seconds is None else time.monotonic() + seconds

    def best_move(self, board: Board, depth: int) -> Move:
        """It may leave moves on the board."""
        moves = board.legal_moves()
        best = moves[0]
        if len(moves) == 1:
            return best
        try:
            for iteration in range(1, depth + 1):
                # The last best move comes first, so a part of an iteration is no worse.
                moves.insert(0, moves.pop(moves.index(best)))
                alpha = -math.inf
                for move in moves:
                    score = self._score_move(board, move, iteration, 1, alpha, math.inf)
                    if score > alpha:
                        best, alpha = move, score
                if abs(alpha) > LARGEST_SCORE:
                    break
        except _OutOfBudget:
            pass
        return best

    def _score_move(
        self, board: Board, move: Move, depth: int, ply: int, alpha: float, beta: float
    ) -> float:
        board.push(move)
        score = -self._score(board, depth - 1, ply, -beta, -alpha)
        board.pop()
        return score

    def _score(self, board: Board, depth: int, ply: int, alpha: float, beta: float) -> float:
        """For the player to move."""
        if self._nodes_left <= 0 or time.monotonic() >= self._deadline:
            raise _OutOfBudget
        self._nodes_left -= 1
        if outcome := board.outcome():
            if outcome.winner is None:
                return 0.0
            return WIN - ply if outcome.winner == board.turn else ply - WIN
        if depth == 0:
            for_white = float(self._evaluate(board))
            if math.isnan(for_white):
                raise ValueError(f"evaluate returned NaN for {board}")
            for_white = max(-LARGEST_SCORE, min(for_white, LARGEST_SCORE))
            return for_white if board.turn == "white" else -for_white
        for move in board.legal_moves():
            alpha = max(alpha, self._score_move(board, move, depth, ply + 1, alpha, beta))
            if alpha >= beta:
                break
        return alpha
