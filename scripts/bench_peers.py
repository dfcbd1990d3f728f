#!/usr/bin/env python3
"""Times hivetune beside the peers whose commands it is given, and prints the ratios.

Everything is Base+MLP, and each row needs only its own options. Run it on idle cores.
"""

from __future__ import annotations

import argparse
import json
import shlex
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any
from xml.etree import ElementTree

from harness import serve

# Mzinga's default, which its Trainer cannot change.
TRAINER_QUIESCENCE = 6


@contextmanager
def talking_to(command: list[str]) -> Iterator[tuple[IO[str], IO[str]]]:
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:
        assert process.stdin and process.stdout
        try:
            yield process.stdin, process.stdout
        finally:
            process.kill()


def output(command: list[str], given: str = "") -> str:
    done = subprocess.run(command, input=given, text=True, capture_output=True, check=False)
    if done.returncode:
        raise SystemExit(f"{shlex.join(command)} failed: {done.stderr}")
    return done.stdout


def bench(binary: str, *flags: str) -> Any:
    return json.loads(output([binary, "bench", "--json", *flags]))


def row(work: str, ours: float, theirs: float, unit: str) -> None:
    """`unit` is a rate if it ends in `/s`, and otherwise a time."""
    ratio = ours / theirs if unit.endswith("/s") else theirs / ours
    print(f"| {work} | {ours:.4g} {unit} | {theirs:.4g} {unit} | {ratio:.1f}× |")


def nokamute_perft(command: list[str], game: str, depth: int) -> tuple[int, float]:
    """The leaves and the seconds, from a table that goes on until it is stopped."""
    with talking_to([*command, "perft", game]) as (_, table):
        for line in table:
            fields = line.split()
            if len(fields) == 4 and fields[0] == str(depth) and fields[1].isdigit():
                return int(fields[1]), int(fields[1]) / float(fields[3]) / 1000
    raise SystemExit(f"nokamute printed no count for depth {depth}")


def our_perft(binary: str, game: str, depth: int) -> tuple[int, float]:
    command = [binary, "perft", str(depth), game]
    done = subprocess.run(command, text=True, capture_output=True, check=True)
    return int(done.stdout), float(done.stderr.split()[0])


def compare_perft(args: argparse.Namespace, name: str, games: list[str], depth: int) -> None:
    """Each side's best of three, in turns."""
    leaves, seconds = [0, 0], [0.0, 0.0]
    for game in games:
        tries = [
            (our_perft(args.binary, game, depth), nokamute_perft(args.nokamute, game, depth))
            for _ in range(3)
        ]
        for side in (0, 1):
            leaves[side] += tries[0][side][0]
            seconds[side] += min(both[side][1] for both in tries)
    ours, theirs = (leaves[side] / seconds[side] / 1e6 for side in (0, 1))
    row(f"Perft {depth}, {name}", ours, theirs, "M leaves/s")
    if leaves[0] != leaves[1]:
        print(f"| (leaves counted) | {leaves[0]} | {leaves[1]} | |")


def compare_metrics(args: argparse.Namespace) -> None:
    lines = args.positions.read_text().splitlines()
    games = "".join(json.loads(line)["game"] + "\n" for line in lines)
    with tempfile.NamedTemporaryFile("w", suffix=".txt") as file:
        file.write(games)
        file.flush()
        ours = bench(args.binary, "--positions", file.name)["timings"][0]["value"]
    theirs = float(output(args.metrics, games))
    row("Make, metrics and undo", ours / 1000, theirs / 1000, "µs")


def seconds_to_depth_4(command: list[str], games: list[str], options: list[str]) -> float:
    with talking_to(command) as (commands, replies):

        def ask(line: str | None) -> None:
            if line:
                print(line, file=commands, flush=True)
            while (reply := replies.readline().strip()) != "ok":
                if not reply or reply.startswith(("err", "invalidmove")):
                    raise SystemExit(f"{command[0]} answered {line!r} with {reply!r}")

        ask(None)
        for option in ["QuiescentSearchMaxDepth 2", *options]:
            ask(f"options set {option}")
        # A runtime that compiles as it goes gets a search to warm up on.
        ask(f"newgame {games[-1]}")
        ask("bestmove depth 3")
        seconds = 0.0
        for game in games:
            ask(f"newgame {game}")
            started = time.perf_counter()
            ask("bestmove depth 4")
            seconds += time.perf_counter() - started
        return seconds / len(games)


def compare_search(args: argparse.Namespace, games: list[str]) -> None:
    ours = seconds_to_depth_4([args.binary, "uhp", "--weights", args.config], games, [])
    alone = ["MaxHelperThreads None", "PonderDuringIdle Disabled"]
    theirs = seconds_to_depth_4([*args.mzinga, args.config], games, alone)
    row("Time to depth 4, quiescence 2", ours, theirs, "s")


def recorded_games(profiles: Path) -> int:
    roots = [ElementTree.parse(file) for file in profiles.glob("*.xml")]
    records = [record for root in roots for record in root.iter("Record")]
    results = (int(it.attrib[key]) for it in records for key in ("Wins", "Losses", "Draws"))
    return sum(results) // 2


def compare_tournaments(args: argparse.Namespace) -> None:
    """Both begin from the same profiles, on two cores. Untuned ones may never end a game."""
    with tempfile.TemporaryDirectory() as scratch:
        profiles = Path(scratch, "profiles")
        profiles.mkdir()
        for file in args.profiles.glob("*.xml"):
            shutil.copyfile(file, profiles / file.name)
        before, started = recorded_games(profiles), time.perf_counter()
        flags = [
            "-GameType",
            "Base+MLP",
            "-MaxDepth",
            "2",
            "-MaxDraws",
            "1",
            "-MaxConcurrentBattles",
            "2",
        ]
        output([*args.trainer, "battleroyale", "-ProfilesPath", str(profiles), *flags])
        games = recorded_games(profiles) - before
        theirs = games / (time.perf_counter() - started)

        flags = ["--workers", "2", "--allow-file", str(profiles)]
        with serve(args.binary, Path(scratch, "data"), *flags) as server:
            search = {"depth": 2, "quiescence": TRAINER_QUIESCENCE}
            config = {"start": [str(profiles)], "search": search, "proof": {"pairs": 0}}
            path = f"/api/runs/{server.post('/api/runs', config)['id']}"
            time.sleep(20)
            run = server.post(f"{path}/pause")
    ours = run["games"] / run["elapsed_seconds"]
    row(f"Games at depth 2, quiescence {TRAINER_QUIESCENCE}", ours, theirs, "games/s")
    print(f"| (games played) | {run['games']} | {games} | |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    for flag, meaning in {
        "--nokamute": "nokamute, for perft",
        "--mzinga": "Mzinga's engine, for the time to depth 4; needs --config",
        "--trainer": "Mzinga's Trainer, for games a second; needs --profiles",
        "--metrics": "a program that reads game strings and prints the mean nanoseconds "
        "of make, metrics and undo over their moves; needs --positions",
    }.items():
        parser.add_argument(flag, type=shlex.split, metavar="COMMAND", help=meaning)
    parser.add_argument("--config", help="the Mzinga config that both engines search by")
    parser.add_argument("--profiles", type=Path, help="a folder of Trainer profiles")
    parser.add_argument("--positions", type=Path, help='JSON lines, each with a "game"')
    args = parser.parse_args()
    for peer, data in {"mzinga": "config", "trainer": "profiles", "metrics": "positions"}.items():
        if getattr(args, peer) and not getattr(args, data):
            parser.error(f"--{peer} needs --{data}")

    middle = bench(args.binary)["middle_positions"]
    print("| Work | hivetune | Peer | Ratio |\n|---|---|---|---|")
    if args.nokamute:
        compare_perft(args, "from the start", ["Base+MLP"], 6)
        compare_perft(args, "middle positions", middle, 4)
    if args.metrics:
        compare_metrics(args)
    if args.mzinga:
        compare_search(args, middle[:4])
    if args.trainer:
        compare_tournaments(args)


if __name__ == "__main__":
    main()
