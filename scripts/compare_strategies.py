#!/usr/bin/env python3
"""Compares run files at equal CPU time, over several seeds, on fresh games. Linux only.

Each run has one worker. Whenever its process has used one of the given amounts of CPU
time, the strategy's best guess is taken, and later plays a match against the opponent.
The championship is cut to one pair a generation, so that the time goes to the strategy.
It prints a row for each run file and time, with the seeds' matches pooled.
"""

from __future__ import annotations

import argparse
import json
import math
import os
import subprocess
import tempfile
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import Server, serve
from plot import Point, line_chart


@dataclass
class Trial:
    config: dict[str, Any]
    seed: int


def cpu_seconds(server: Server) -> float:
    fields = Path(f"/proc/{server.process.pid}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def best_guess(server: Server) -> bytes:
    """The weights file of the newest challenger."""
    run = server.get("/api/runs/1")
    if run["state"] != "running":
        raise RuntimeError(f"{run['name']} is {run['state']}: {run['message']}")
    for generation in range(run["generation"], 0, -1):
        query = f"generation={generation}&role=challenger"
        for challenger in server.get(f"/api/runs/1/individuals?{query}"):
            return server.raw("GET", f"/api/individuals/{challenger['id']}/weights")
    return server.raw("GET", "/api/runs/1/champion")


def play(args: argparse.Namespace, trial: Trial) -> list[list[int]]:
    """For each amount of CPU time, the pair counts of the guess against the opponent."""
    config = trial.config | {
        "seed": trial.seed,
        "challenge": {"every": 1, "pairs": 1, "sprt": [-20, 0]},
        "proof": {"pairs": 0},
    }
    with tempfile.TemporaryDirectory() as folder:
        guesses = []
        with serve(args.hivetune, Path(folder), "--workers", "1") as server:
            server.post("/api/runs", config)
            for seconds in args.seconds:
                while cpu_seconds(server) < seconds:
                    time.sleep(0.2)
                guesses.append(best_guess(server))
        counts = []
        for guess in guesses:
            file = Path(folder, "guess.json")
            file.write_bytes(guess)
            command = [args.hivetune, "match", str(file), args.opponent, "--json"]
            command += ["--game-type", config.get("game_type", "Base+MLP"), "--workers", "1"]
            command += ["--pairs", str(args.pairs), "--seed", str(trial.seed)]
            done = subprocess.run(command, stdout=subprocess.PIPE, check=True)
            counts.append(json.loads(done.stdout)["pentanomial"])
        return counts


def elo(counts: list[int]) -> tuple[float, float]:
    """The Elo of some pair counts, and half the width of its 95% interval."""
    pairs = sum(counts)
    mean = sum(count * index / 4 for index, count in enumerate(counts)) / pairs
    variance = sum(count * (index / 4 - mean) ** 2 for index, count in enumerate(counts)) / pairs
    mean = min(max(mean, 0.25 / pairs), 1 - 0.25 / pairs)
    slope = 400 / math.log(10) / (mean * (1 - mean))
    return 400 * math.log10(mean / (1 - mean)), 1.96 * slope * math.sqrt(variance / pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hivetune")
    parser.add_argument("opponent", help="a player, as `hivetune match` takes it")
    parser.add_argument("files", nargs="+", type=Path, metavar="RUN.toml")
    parser.add_argument("--seconds", nargs="+", type=float, default=[20, 50, 120])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--pairs", type=int, default=150, help="for each seed and time")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="runs at once")
    parser.add_argument("--plot", type=Path, metavar="FILE.svg")
    args = parser.parse_args()
    args.seconds.sort()

    configs = [{"name": file.stem} | tomllib.loads(file.read_text()) for file in args.files]
    trials = [Trial(config, seed + 1) for config in configs for seed in range(args.seeds)]
    curves: dict[str, list[Point]] = {}
    print("| Run file | CPU seconds | Elo | Each seed |\n|---|---|---|---|")
    with ThreadPoolExecutor(args.jobs) as pool:
        results = pool.map(lambda trial: play(args, trial), trials)
        for name in (config["name"] for config in configs):
            seeds = [next(results) for _ in range(args.seeds)]
            for seconds, counts in zip(args.seconds, zip(*seeds, strict=True), strict=True):
                pooled, reach = elo([sum(column) for column in zip(*counts, strict=True)])
                each = ", ".join(f"{elo(one)[0]:+.0f}" for one in counts)
                print(
                    f"| {name} | {seconds:g} | {pooled:+.0f} ± {reach:.0f} | {each} |", flush=True
                )
                curves.setdefault(name, []).append(Point(seconds, pooled, reach))
    if args.plot:
        label = f"Elo against {Path(args.opponent).name}"
        args.plot.write_text(line_chart(curves, "CPU seconds", label))


if __name__ == "__main__":
    main()
