#!/usr/bin/env python3
"""Kills one `tune` at random moments, and compares its end with an unbroken run's."""

from __future__ import annotations

import argparse
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

RUN_FILE = """
generations = {generations}
search = {{ depth = 1, quiescence = 1 }}
evolution.population = 32
challenge = {{ every = 2, pairs = 40 }}
proof = {{ pairs = 5, final_pairs = 20 }}
openings = {{ build = 100, adaptive = true }}
"""


def tune(binary: str, folder: Path, seconds: float | None) -> bool:
    """Runs `tune`, kills it after `seconds`, and says whether it finished first."""
    command = [binary, "tune", str(folder.parent / "run.toml"), "--log", "error"]
    command += ["--data", str(folder), "--out", str(folder), "--listen", "127.0.0.1:0"]
    try:
        # On a timeout, `run` sends SIGKILL.
        subprocess.run(command, check=True, timeout=seconds, stdout=subprocess.DEVNULL)
    except subprocess.TimeoutExpired:
        return False
    return True


def outcome(folder: Path) -> dict[str, object]:
    with closing(sqlite3.connect(folder / "hivetune.db")) as database:
        return {
            "champion": (folder / "champion.json").read_text(),
            "game count": database.execute("SELECT games FROM runs").fetchone()[0],
            "games": database.execute("SELECT * FROM games ORDER BY id").fetchall(),
            "moves": database.execute("SELECT * FROM moves ORDER BY 1").fetchall(),
            "integrity": database.execute("PRAGMA integrity_check").fetchone()[0],
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--generations", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1, help="of the kills' moments")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (scratch / "run.toml").write_text(RUN_FILE.format(generations=args.generations))
        started = time.monotonic()
        tune(args.binary, scratch / "unbroken", None)
        # The kills add up to less than one run, so all of them land before its end.
        longest = 1.6 * (time.monotonic() - started) / args.kills
        moments = random.Random(args.seed)
        kills = 0
        while kills < args.kills:
            if tune(args.binary, scratch / "killed", moments.uniform(0, longest)):
                break
            kills += 1
        tune(args.binary, scratch / "killed", None)
        unbroken, killed = outcome(scratch / "unbroken"), outcome(scratch / "killed")

    print(f"{kills} kills, each up to {longest:.2f} s after a start")
    print(f"games: {unbroken['game count']} unbroken, {killed['game count']} killed")
    print(f"integrity check: {killed['integrity']}")
    for key in ["champion", "games", "moves"]:
        print(f"{key}: {'identical' if killed[key] == unbroken[key] else 'DIFFERENT'}")
    sys.exit(killed != unbroken or killed["integrity"] != "ok" or kills < args.kills)


if __name__ == "__main__":
    main()
