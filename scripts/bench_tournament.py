#!/usr/bin/env python3
"""Measures a run's stored games a second, its workers' busy share, and its memory.

"Busy" is the part of the workers' time on the clock that they spend inside games.
"CPU in games" is the CPU time of the stored games over that same time, so it also
falls when the server's other threads take a worker's core.
"""

from __future__ import annotations

import argparse
import tempfile
import time
from pathlib import Path

from harness import serve


def measure(args: argparse.Namespace, workers: int) -> float:
    """Prints one line, and returns the games a second."""
    search = {"depth": args.depth, "quiescence": args.quiescence}
    config: dict[str, object] = {"search": search, "proof": {"search": search}}
    if args.population:
        config["evolution"] = {"population": args.population}
    with tempfile.TemporaryDirectory() as data:
        with serve(args.binary, Path(data), "--workers", str(workers)) as server:
            path = f"/api/runs/{server.post('/api/runs', config)['id']}"
            time.sleep(args.seconds / 2)
            halfway_megabytes = server.peak_megabytes()
            time.sleep(args.seconds / 2)
            run = server.post(f"{path}/pause")
            busy = server.metric("hivetune_worker_busy_seconds_total")
            megabytes = server.peak_megabytes()
        stored = (Path(data) / "hivetune.db").stat().st_size
    seconds: float = run["elapsed_seconds"]
    speed: float = run["games"] / seconds
    print(
        f"{workers} worker(s): {speed:.0f} games/s over {run['generation']} generations; "
        f"busy {busy / seconds / workers:.1%}, "
        f"CPU in games {run['cpu_seconds'] / seconds / workers:.1%}; "
        f"peak memory {halfway_megabytes:.0f} MB halfway, {megabytes:.0f} MB at the end; "
        f"{stored / run['games']:.0f} bytes a game"
    )
    return speed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--depth", type=int, default=2)
    parser.add_argument("--quiescence", type=int, default=0)
    parser.add_argument("--population", type=int, help="default: the run file's")
    parser.add_argument("--workers", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--seconds", type=float, default=40, help="for each count")
    args = parser.parse_args()

    speeds = [measure(args, workers) for workers in args.workers]
    if len(speeds) > 1:
        print(f"last against first: {speeds[-1] / speeds[0]:.2f}x")


if __name__ == "__main__":
    main()
