"""The arrays of `Games`: what their columns mean, their twelve symmetries, and planes."""

from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._hivetune import ACTIONS, SYMMETRIES

OBSERVATION_COLUMNS = ("in_hand", "in_play", "q", "r", "level", "covered", "moved_last")
"""The last axis of an observation, which has a row for each piece."""

_IN_PLAY, _Q, _R = map(OBSERVATION_COLUMNS.index, ("in_play", "q", "r"))
_PIECES = 28
_DIRECTIONS = 6
_SIDES = _DIRECTIONS + 1
_Scalar = TypeVar("_Scalar", bound=np.generic)


class Step(NamedTuple):
    """What `Games.step` returns, with a row for each game.

    A game that has ended is replaced at once, so its observation and mask are of a new game.
    """

    observations: NDArray[np.int8]
    masks: NDArray[np.bool_]
    rewards: NDArray[np.float32]
    """For the player who has just moved: 1 for a win, -1 for a loss, and otherwise 0."""
    terminated: NDArray[np.bool_]
    """Whether the game ended by the rules."""
    truncated: NDArray[np.bool_]
    """Whether the game was cut off at `max_plies`."""


def _mirrors_and_turns(symmetry: int) -> tuple[int, int]:
    if symmetry not in range(SYMMETRIES):
        raise ValueError(f"symmetry must be from 0 to {SYMMETRIES - 1}, not {symmetry}")
    return divmod(symmetry, _DIRECTIONS)


def _check_observations(observations: NDArray[np.generic]) -> None:
    if observations.shape[-2:] != (_PIECES, len(OBSERVATION_COLUMNS)):
        raise ValueError(
            f"observations must have the shape (..., {_PIECES}, {len(OBSERVATION_COLUMNS)}), "
            f"not {observations.shape}"
        )


def transform_observations(observations: NDArray[np.int8], symmetry: int) -> NDArray[np.int8]:
    """Observations of the same positions, turned or mirrored as by `Board.transform`."""
    mirrors, turns = _mirrors_and_turns(symmetry)
    _check_observations(observations)
    q, r = observations[..., _Q], observations[..., _R]
    if mirrors:
        q, r = q + r, -r
    for _ in range(turns):
        q, r = -r, q + r
    image = observations.copy()
    image[..., _Q], image[..., _R] = q, r
    return image


def transform_actions(actions: ArrayLike, symmetry: int) -> NDArray[np.int64]:
    """The numbers that these actions have in the turned or mirrored position."""
    mirrors, turns = _mirrors_and_turns(symmetry)
    numbers = np.asarray(actions).astype(np.int64, casting="same_kind")
    if ((numbers < 0) | (numbers >= ACTIONS)).any():
        raise ValueError(f"actions must be from 0 to {ACTIONS - 1}")
    side = numbers % _SIDES
    turned = ((-side if mirrors else side) + turns) % _DIRECTIONS
    has_direction = (side < _DIRECTIONS) & (numbers != ACTIONS - 1)
    return np.where(has_direction, numbers - side + turned, numbers)


def transform_policy(values: NDArray[_Scalar], symmetry: int) -> NDArray[_Scalar]:
    """Masks, logits or probabilities, by action on the last axis, for the transformed position."""
    if values.shape[-1:] != (ACTIONS,):
        raise ValueError(f"values must have the shape (..., {ACTIONS}), not {values.shape}")
    origins = np.argsort(transform_actions(np.arange(ACTIONS), symmetry))
    return np.take(values, origins, axis=-1)


def planes(observations: NDArray[np.int8], size: int = 32) -> NDArray[np.int8]:
    """For a convolution: a plane of (r, q) for each piece, with 1 + its level on its cell.

    The cell (0, 0) is in the middle, and the planes wrap around. From a size of 29, no two
    parts of a hive meet around the back.
    """
    _check_observations(observations)
    if size < 1:
        raise ValueError(f"size must be at least 1, not {size}")
    result = np.zeros((*observations.shape[:-1], size, size), np.int8)
    placed = np.nonzero(observations[..., _IN_PLAY])
    rows = observations[placed].astype(np.intp)
    r, q = ((rows[:, column] + size // 2) % size for column in (_R, _Q))
    result[(*placed, r, q)] = 1 + rows[:, OBSERVATION_COLUMNS.index("level")]
    return result
