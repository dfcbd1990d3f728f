"""Trains a network with NumPy alone, and saves it as a player.

hivetune selfplay --positions 300000 --depth 1 --features network --out positions.npz
python train.py positions.npz trained.json
"""

import sys
from typing import Any

import hivetune
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
UNITS, EPOCHS, BATCH, LEARNING_RATE = 16, 3, 256, 0.003
ELO_PER_LOGIT = 400 / np.log(10)
LARGEST_HIDDEN = 511 / 512


def sigmoid(logits: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2), np.float32)


def dense_inputs(data: dict[str, Array], rows: Array) -> Array:
    """For each position, a row of the mover's inputs and a row of the opponent's."""
    starts = data["input_offsets"][rows]
    counts = data["input_offsets"][rows + 1] - starts
    owner = np.repeat(np.arange(len(rows)), counts)
    items = np.arange(counts.sum()) + (starts - counts.cumsum() + counts)[owner]
    is_black, index = np.divmod(data["inputs"][items], hivetune.INPUTS)
    is_opponent = is_black == data["white_to_move"][rows][owner]
    dense = np.zeros((2 * len(rows), hivetune.INPUTS), np.float32)
    np.add.at(dense, (2 * owner + is_opponent, index), 1)
    return dense


def gradients(net: dict[str, Array], data: dict[str, Array], rows: Array) -> dict[str, Array]:
    """Of the cross-entropy with the search's score, which is in Elo when a network gave it."""
    sign = np.where(data["white_to_move"][rows], 1, -1).astype(np.float32)
    blend = np.stack([data["phase"][rows], 1 - data["phase"][rows]], axis=1)
    features = data["features"][rows] * sign[:, None] / data["spread"]
    inputs = dense_inputs(data, rows)
    parts = (inputs @ net["hidden"].reshape(-1, 2 * UNITS)).reshape(-1, 2, 2, UNITS)
    sums = net["biases"] + parts[:, :, 0] + parts[:, ::-1, 1]
    clipped = sums.clip(0, 1)
    outputs = np.einsum("vup,bp->bvu", net["outputs"], blend)
    logits = (clipped**2 * outputs).sum((1, 2)) + (features @ net["linear"] * blend).sum(1)

    forced, score = data["forced"][rows] * sign, data["score"][rows] * sign
    target = np.where(forced == 0, sigmoid(score / ELO_PER_LOGIT), forced > 0)
    error = (sigmoid(logits) - target) / len(rows)
    to_sums = error[:, None, None] * outputs * 2 * clipped * (sums < 1)
    to_parts = np.stack([to_sums, to_sums[:, ::-1]], axis=2).reshape(-1, 2 * UNITS)
    return {
        "hidden": (inputs.T @ to_parts).reshape(-1, 2, UNITS),
        "biases": to_sums.sum((0, 1)),
        "outputs": np.einsum("bvu,bp->vup", clipped**2, error[:, None] * blend),
        "linear": features.T @ (error[:, None] * blend),
    }


def main(positions: str, out: str) -> None:
    data, random = dict(np.load(positions)), np.random.default_rng(1)
    data["spread"] = 1 + 4 * data["features"].std(axis=0, dtype=np.float32)
    net: dict[str, Array] = {
        "hidden": random.normal(0, 0.01, (hivetune.INPUTS, 2, UNITS)).astype(np.float32),
        "biases": np.full(UNITS, 0.4, np.float32),
        "outputs": random.normal(0, 0.1, (2, UNITS, 2)).astype(np.float32),
        "linear": np.zeros((len(data["spread"]), 2), np.float32),
    }
    means, squares = ({name: np.zeros_like(net[name]) for name in net} for _ in range(2))
    order = np.concatenate([random.permutation(len(data["ply"])) for _ in range(EPOCHS)])
    for step, start in enumerate(range(0, len(order), BATCH), 1):
        rate = LEARNING_RATE * (1 - start / len(order)) * (1 - 0.999**step) ** 0.5
        for name, gradient in gradients(net, data, order[start : start + BATCH]).items():
            means[name] += 0.1 * (gradient - means[name])  # Adam
            squares[name] += 0.001 * (gradient**2 + 1e-20 - squares[name])
            net[name] -= rate * means[name] / (np.sqrt(squares[name]) + 1e-7)
        net["hidden"] = net["hidden"].clip(-LARGEST_HIDDEN, LARGEST_HIDDEN)

    hivetune.Model.from_layers(
        net["hidden"],
        net["biases"],
        net["outputs"] * ELO_PER_LOGIT,
        net["linear"] * ELO_PER_LOGIT / data["spread"][:, None],
        game_type=data["games"][0].decode().split(";")[0],
        games=len(data["games"]),
    ).save(out)


if __name__ == "__main__":
    main(*sys.argv[1:])
