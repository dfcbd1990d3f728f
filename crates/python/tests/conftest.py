import json
import os
import random
import subprocess
from pathlib import Path

import hivetune
import pytest

ROOT = Path(__file__).resolve().parents[3]
EXPANSIONS = ["", "+M", "+L", "+P", "+ML", "+MP", "+LP", "+MLP"]


def skip(why):
    if os.environ.get("HIVETUNE_REQUIRE_ALL") == "1":
        pytest.fail(f"HIVETUNE_REQUIRE_ALL=1, but {why}")
    pytest.skip(why)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def binary():
    """Runs hivetune, and returns what it printed."""
    path = os.environ.get("HIVETUNE_BINARY") or skip("HIVETUNE_BINARY is not set")
    env = {name: value for name, value in os.environ.items() if not name.startswith("HIVETUNE_")}

    def run(*arguments, stdin=""):
        command = [path, *map(str, arguments)]
        done = subprocess.run(
            command, input=stdin, env=env, text=True, capture_output=True, check=False
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session")
def reference():
    folder = ROOT.parent / "shared/reference"
    if not folder.is_dir():
        pytest.skip("../shared/reference is missing")
    return [json.loads(line) for line in (folder / "positions.jsonl").read_text().splitlines()]


@pytest.fixture(scope="session")
def boards():
    """Positions in progress, from random games of every type. Tests leave them as they are."""
    choose, found = random.Random(1).choice, []
    for expansion in 2 * EXPANSIONS:
        board = hivetune.Board("Base" + expansion)
        while board.ply < 120 and not board.is_game_over():
            if board.ply % 3 == 1:
                found.append(board.copy())
            board.push(choose(board.legal_moves()))
    return found


@pytest.fixture(scope="session")
def champion():
    return hivetune.Model.load("champion")


@pytest.fixture(scope="session")
def won_game(champion):
    """White has won."""
    choose, board = random.Random(1).choice, hivetune.Board()
    while not board.is_game_over():
        is_white = board.turn == "white"
        board.push(
            champion.search(board, depth=2).best if is_white else choose(board.legal_moves())
        )
    assert board.outcome().winner == "white"
    return board
