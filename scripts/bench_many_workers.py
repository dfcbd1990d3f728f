#!/usr/bin/env python3
"""Measures how busy one run keeps more workers than the machine has cores.

The games and fits are real. HIVETUNE_SLOWDOWN makes each pair last a multiple of its CPU time, so
the workers are so many slow cores. A fit lasts that multiple of its CPU time too, divided by the
seats that it has. The rest of the server's work runs on the machine's fast cores.

Only games that the run stores count as work.
"""

from __future__ import annotations

import argparse
import json
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

from harness import serve

SECONDS = """
    SELECT elapsed_seconds, cpu_seconds, (SELECT total(cpu_seconds) FROM contests WHERE run_id = ?1)
    FROM runs WHERE id = ?1
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--workers", type=int, default=64)
    parser.add_argument("--slowdown", type=int, default=64, help="keep it above workers / cores")
    parser.add_argument("--run", default='{"generations": 80}', help="a run file as JSON")
    parser.add_argument("--data", type=Path, help="a data folder in which to keep the run")
    args = parser.parse_args()

    flags, slow = ("--workers", str(args.workers)), {"HIVETUNE_SLOWDOWN": str(args.slowdown)}
    with tempfile.TemporaryDirectory() as scratch:
        data = args.data or Path(scratch)
        with serve(args.binary, data, *flags, more_env=slow) as server:
            run = server.post("/api/runs", json.loads(args.run))
            while run["state"] == "running":
                time.sleep(2)
                run = server.get(f"/api/runs/{run['id']}")
        with closing(sqlite3.connect(data / "hivetune.db")) as database:
            seconds, cpu, cpu_of_games = database.execute(SECONDS, [run["id"]]).fetchone()

    capacity = args.workers * seconds / args.slowdown
    print(f"{run['state']} after {run['games']} games in {seconds:.0f} s")
    print(f"{args.workers} workers were busy for {cpu / capacity:.1%} of that time")
    print(f"games took {cpu_of_games / capacity:.1%}, fits {(cpu - cpu_of_games) / capacity:.1%}")


if __name__ == "__main__":
    main()
