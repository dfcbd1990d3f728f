#!/usr/bin/env python3
"""Measures the CPU time and the memory of `fit --table` on synthetic tables of several sizes."""

from __future__ import annotations

import argparse
import json
import os
import random
import subprocess
import tempfile
from pathlib import Path

WEIGHTS = [80, -60, 40, -30, 20, -10, 5, 0, 0, 15]
ROWS_IN_A_GAME = 5


def write_table(path: Path, rows: int) -> None:
    """Each game has one random position and its result, several times over."""
    chance = random.Random(rows)
    with path.open("w") as file:
        print("game,result", *(f"f{n}" for n in range(len(WEIGHTS))), sep=",", file=file)
        for game in range(rows // ROWS_IN_A_GAME):
            values = chance.choices(range(-3, 4), k=len(WEIGHTS))
            elo = sum(weight * value for weight, value in zip(WEIGHTS, values, strict=True))
            result = int(chance.random() < 1 / (1 + 10 ** (-elo / 400)))
            file.write(f"{game},{result},{','.join(map(str, values))}\n" * ROWS_IN_A_GAME)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000_000, 10_000_000])
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        table, out = Path(folder, "table.csv"), Path(folder, "weights.json")
        for rows in args.rows:
            write_table(table, rows)
            command = [args.binary, "--log", "error", "fit", "--table", table, "--out", out]
            _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
            if status != 0:
                raise SystemExit("the fit failed")
            fitted = json.loads(out.read_text())["weights"]
            misses = [abs(it["weight"] - true) for it, true in zip(fitted, WEIGHTS, strict=True)]
            print(
                f"{rows} rows: {usage.ru_utime + usage.ru_stime:.1f} CPU seconds, "
                f"{usage.ru_maxrss / 1024:.0f} MB, no weight off by more than {max(misses):.2f}, "
                f"standard errors up to {max(it['error'] for it in fitted):.2f}"
            )


if __name__ == "__main__":
    main()
