#!/usr/bin/env python3
"""Proves that Mzinga plays by an exported config, which it would ignore without a word.

At depth 1 without quiescence, Mzinga must pick a move that `hivetune eval` scores highest.
The weights are random, so Mzinga with its own weights, the control, seldom does.
"""

import argparse
import json
import random
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

SETUP = [
    "options set PonderDuringIdle Disabled",
    "options set MaxHelperThreads None",
    "options set QuiescentSearchMaxDepth 0",
]


def run(command: list[str], lines: list[str]) -> str:
    text = "".join(line + "\n" for line in lines)
    return subprocess.run(
        command, input=text, stdout=subprocess.PIPE, text=True, check=True, timeout=120
    ).stdout


def talk(engine: list[str], lines: list[str]) -> list[str]:
    """An engine's reply to each line."""
    return run(engine, [*lines, "exit"]).split("\nok\n")[1 : len(lines) + 1]


def random_position(hivetune: str, game_type: str, rng: random.Random) -> str:
    engine = [hivetune, "uhp", "--weights", "hand"]
    game = talk(engine, [f"newgame {game_type}"])[0]
    for _ in range(rng.randrange(8, 40)):
        moves = talk(engine, [f"newgame {game}", "validmoves"])[1].split(";")
        after = talk(engine, [f"newgame {game}", f"play {rng.choice(moves)}"])[1]
        if ";InProgress;" not in after:
            break
        game = after
    return game


def write_random_weights(hivetune: str, game_type: str, rng: random.Random, path: Path) -> None:
    sample = run([hivetune, "eval", "--weights", "hand", "--json"], [game_type])
    weights = {
        name: {"start": rng.uniform(-100, 100), "end": rng.uniform(-100, 100)}
        for name in json.loads(sample)["features"]
    }
    header = {"format": 1, "features": "mzinga", "game_type": game_type}
    path.write_text(json.dumps({**header, "weights": weights}))


def agreements(hivetune: str, mzinga: list[str], weights: Path, games: list[str]) -> int:
    """In how many of the positions Mzinga plays a move that the weights score highest."""
    count = 0
    for game in games:
        # A new process for each, so that nothing is cached from another position.
        chosen = talk(mzinga, [*SETUP, f"newgame {game}", "bestmove depth 1"])[-1]
        engine = [hivetune, "uhp", "--weights", "hand"]
        moves = talk(engine, [f"newgame {game}", "validmoves"])[1].split(";")
        after = [f"{game};{move}" for move in [chosen, *moves]]
        sign = 1 if ";White[" in game else -1
        scores = run([hivetune, "eval", "--weights", str(weights)], after).split()
        played, *others = (sign * float(score) for score in scores)
        count += played >= max(others) - 1e-6
    return count


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hivetune")
    parser.add_argument("mzinga", help="the command that starts MzingaEngine")
    parser.add_argument("--positions", type=int, default=25, help="for each game type")
    args = parser.parse_args()
    rng, mzinga = random.Random(1), shlex.split(args.mzinga)
    proven = True
    with tempfile.TemporaryDirectory() as folder:
        # The first export makes the config, and the others are merged into it.
        config = str(Path(folder, "config.xml"))
        files = {
            game_type: Path(folder, f"{game_type}.json")
            for game_type in ["Base+MLP", "Base", "Base+P"]
        }
        for game_type, weights in files.items():
            write_random_weights(args.hivetune, game_type, rng, weights)
            export = ["export", "--from", str(weights), "--format", "mzinga"]
            run([args.hivetune, *export, "--out", config], [])
        for game_type, weights in files.items():
            games = [random_position(args.hivetune, game_type, rng) for _ in range(args.positions)]
            agreed = agreements(args.hivetune, [*mzinga, config], weights, games)
            control = agreements(args.hivetune, mzinga, weights, games)
            print(
                f"{game_type}: the best move in {agreed} of {len(games)} positions"
                f" with the export, in {control} without"
            )
            proven &= control < agreed == len(games)
    return 0 if proven else 1


if __name__ == "__main__":
    sys.exit(main())
