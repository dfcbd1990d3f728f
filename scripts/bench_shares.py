#!/usr/bin/env python3
"""Measures the CPU time that two runs with shares 1 and 3 and different depths get."""

from __future__ import annotations

import argparse
import tempfile
import time
from pathlib import Path

from harness import serve


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--depths", type=int, nargs=2, default=[3, 1])
    parser.add_argument("--workers", default="2")
    parser.add_argument("--seconds", type=float, default=60)
    args = parser.parse_args()

    with (
        tempfile.TemporaryDirectory() as data,
        serve(args.binary, Path(data), "--workers", args.workers) as server,
    ):
        ids = [
            server.post("/api/runs", {"share": share, "search": {"depth": depth, "quiescence": 1}})[
                "id"
            ]
            for share, depth in zip([1, 3], args.depths, strict=True)
        ]
        time.sleep(args.seconds)
        runs = [server.post(f"/api/runs/{id}/pause") for id in ids]

    for run, depth in zip(runs, args.depths, strict=True):
        print(
            f"share {run['share']}, depth {depth}: "
            f"{run['cpu_seconds']:.1f} CPU seconds, {run['games']} games"
        )
    ratio = runs[1]["cpu_seconds"] / runs[0]["cpu_seconds"]
    print(f"ratio 1:{ratio:.3f}, which is {ratio / 3 - 1:+.1%} from 1:3")


if __name__ == "__main__":
    main()
