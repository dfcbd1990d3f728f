"""The package's speed on one core, in Base+MLP, by CPU time. It takes the hivetune binary."""

import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

import hivetune

ROUNDS = 5
NODES = 50_000


def random_games() -> int:
    choose, plies = random.Random(1).choice, 0
    for _ in range(300):
        board = hivetune.Board("Base+MLP")
        while board.outcome() is None and board.ply < 200:
            board.push(choose(board.legal_moves()))
        plies += board.ply
    return plies


def batched_steps() -> int:
    games, steps = hivetune.Games(1024, "Base+MLP"), 200
    for _ in range(steps):
        games.step(games.random_actions())
    return steps * len(games)


def rate(work: Callable[[], int]) -> float:
    began = time.process_time()
    return work() / (time.process_time() - began)


def time_of_engine(binary: str, commands: str) -> float:
    engine = subprocess.Popen([binary, "uhp"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
    assert engine.stdin
    with engine.stdin:
        engine.stdin.write(commands.encode())
    _, engine.returncode, usage = os.wait4(engine.pid, 0)
    return usage.ru_utime + usage.ru_stime


def search_time_beside_the_binary(binary: str) -> float:
    """Both search each position of one game. What the binary takes besides is subtracted."""
    model, board = hivetune.Model.load("champion"), hivetune.Board("Base+MLP")
    spent, commands, setup = 0.0, "newgame Base+MLP\n", "newgame Base+MLP\n"
    model.search(board, depth=1)
    while board.outcome() is None and board.ply < 40:
        began = time.process_time()
        best = model.search(board, nodes=NODES).best
        spent += time.process_time() - began
        commands += f"bestmove nodes {NODES}\nplay {best}\n"
        setup += f"play {best}\n"
        board.push(best)
    return spent / (time_of_engine(binary, commands) - time_of_engine(binary, setup))


def report(name: str, form: str, measure: Callable[[], float]) -> None:
    values = [measure() for _ in range(ROUNDS)]
    middle, least, most = statistics.median(values), min(values), max(values)
    print(f"{name}: {middle:{form}} (from {least:{form}} to {most:{form}})", flush=True)


if __name__ == "__main__":
    report("plies a second by legal_moves and push", ",.0f", lambda: rate(random_games))
    report("steps a second with observations and masks", ",.0f", lambda: rate(batched_steps))
    report("time of search beside uhp", ".1%", lambda: search_time_beside_the_binary(sys.argv[1]))
