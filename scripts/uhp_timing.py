#!/usr/bin/env python3
"""Measures how close `hivetune uhp` comes to its time limit, as its client sees it."""

import argparse
import subprocess
import sys
import time

LIMITS = [0.01, 0.1, 1.0]


def ask(engine: "subprocess.Popen[str]", line: str | None) -> str:
    """Sends a line, if one is given, and returns the last line of the reply."""
    assert engine.stdin and engine.stdout
    if line:
        engine.stdin.write(line + "\n")
        engine.stdin.flush()
    reply = ""
    while (received := engine.stdout.readline()) != "ok\n":
        if not received or received.startswith(("err", "invalidmove")):
            raise RuntimeError(f"{line}: {received or 'the engine ended'}")
        reply = received.strip()
    return reply


def move_times(engine: "subprocess.Popen[str]", limit: float, moves: int) -> list[float]:
    """Plays the engine against itself."""
    times = []
    game = ask(engine, "newgame Base+MLP")
    for _ in range(moves):
        if game.split(";")[1] not in ("NotStarted", "InProgress"):
            ask(engine, "newgame Base+MLP")
        start = time.perf_counter()
        move = ask(engine, f"bestmove seconds {limit}")
        times.append(time.perf_counter() - start)
        game = ask(engine, f"play {move}")
    return times


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hivetune")
    parser.add_argument("--seconds", type=float, default=15, help="for each limit")
    args = parser.parse_args()
    overruns = 0
    with subprocess.Popen(
        [args.hivetune, "uhp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as engine:
        ask(engine, None)
        for limit in LIMITS:
            times = move_times(engine, limit, max(1, round(args.seconds / limit)))
            late = sum(taken > limit for taken in times)
            overruns += late
            print(
                f"limit {limit * 1000:g} ms: {len(times)} moves,"
                f" slowest {max(times) * 1000:.1f} ms, {late} late"
            )
    return 1 if overruns else 0


if __name__ == "__main__":
    sys.exit(main())
