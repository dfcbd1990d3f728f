#!/usr/bin/env python3
"""Scores positions by a network file, with nothing but the format in docs/networks.md.

    hivetune eval --weights champion.json --json < games.txt | read_network.py champion.json

hivetune measures each position's features and inputs, and this prints its score.
"""

import base64
import hashlib
import json
import struct
import sys
from pathlib import Path
from typing import Any

ONE = 512


class Model:
    def __init__(self, path: Path) -> None:
        file = json.loads(path.read_text(encoding="utf-8-sig"))
        data = base64.b64decode(file["network"]["data"])
        if hashlib.sha256(data).hexdigest() != file["network"]["sha256"]:
            raise ValueError(f"{path} is damaged")
        inputs, units, _games = struct.unpack_from("<3I", data)
        rows = 2 * units * inputs
        numbers = struct.unpack_from(f"<{rows + units}h{4 * units}f", data, 12)
        self.weights: dict[str, dict[str, float]] = file["weights"]
        self.units: int = units
        self.hidden: tuple[int, ...] = numbers[:rows]
        self.biases: tuple[int, ...] = numbers[rows : rows + units]
        self.outputs: tuple[float, ...] = numbers[rows + units :]

    def view(self, own: list[int], other: list[int]) -> list[int]:
        """How far each unit is on, from 0 to ONE, as the player with the `own` inputs sees it."""
        activations = []
        for unit, total in enumerate(self.biases):
            total += sum(self.hidden[2 * self.units * index + unit] for index in own)
            total += sum(self.hidden[(2 * index + 1) * self.units + unit] for index in other)
            clipped = min(max(total, 0), ONE)
            activations.append((clipped * clipped + ONE // 2) // ONE)
        return activations

    def score(self, position: dict[str, Any]) -> float:
        """In Elo, from White's side, for a game in progress."""
        network = position["network"]

        def blend(start: float, end: float) -> float:
            return float(network["start_share"] * start + (1 - network["start_share"]) * end)

        linear = sum(
            value * blend(**self.weights[name]) for name, value in position["features"].items()
        )
        mover, opponent, sign = network["white"], network["black"], 1
        if not network["white_to_move"]:
            mover, opponent, sign = opponent, mover, -1
        activations = self.view(mover, opponent) + self.view(opponent, mover)
        outputs = map(blend, self.outputs[0::2], self.outputs[1::2])
        output = sum(on * weight for on, weight in zip(activations, outputs, strict=True))
        return float(linear + sign * output / ONE)


if __name__ == "__main__":
    model = Model(Path(sys.argv[1]))
    for line in sys.stdin:
        print(model.score(json.loads(line)))
