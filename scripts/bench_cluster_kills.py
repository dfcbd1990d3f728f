#!/usr/bin/env python3
"""Kills a server, its workers and their broker at random moments, during a network's run and a
stored match. It compares the champion and the match with those of a server left alone."""

from __future__ import annotations

import argparse
import collections
import http.client
import random
import shlex
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from cluster import free_port
from harness import Server, serve, wait_for

RUN, MATCH = "/api/runs/1", "/api/matches/1"
CHEAP = {"depth": 1, "quiescence": 1}


def begin(server: Server, generations: int, pairs: int) -> None:
    players = ["hand", "hand @quiescence=0"]
    server.post("/api/matches", {"players": players, "pairs": pairs, "search": CHEAP})
    run = {"features": "network", "generations": generations, "evolution": {"population": 16}}
    server.post("/api/runs", run | {"proof": {"final_pairs": 20, "search": CHEAP}})


def outcome(server: Server, data: Path) -> dict[str, Any]:
    with closing(sqlite3.connect(data / "hivetune.db")) as database:
        return {
            "champion": server.get(f"{RUN}/champion"),
            "match": server.get(MATCH)["report"],
            "games": database.execute("SELECT * FROM games ORDER BY id").fetchall(),
            "moves": database.execute("SELECT * FROM moves ORDER BY 1").fetchall(),
        }


class Cluster:
    """A broker, a server with no workers of its own, and two workers, all on loopback."""

    def __init__(self, binary: str, nats_server: str, scratch: Path) -> None:
        broker, self.port = free_port(), free_port()
        hivetune, folder = shlex.quote(binary), shlex.quote(str(scratch))
        nats = f"--nats nats://127.0.0.1:{broker}"
        self.commands = {
            "broker": f"{shlex.quote(nats_server)} --jetstream --addr 127.0.0.1 --port {broker} "
            f"--store_dir {folder}/broker",
            "server": f"{hivetune} serve --data {folder}/killed --workers 0 {nats} "
            f"--listen 127.0.0.1:{self.port}",
            "worker 1": f"{hivetune} worker --workers 1 {nats}",
            "worker 2": f"{hivetune} worker --workers 1 {nats}",
        }
        self.processes = {name: self.start(name) for name in self.commands}
        self.set_aside = 0

    def start(self, name: str) -> subprocess.Popen[bytes]:
        silent = subprocess.DEVNULL
        return subprocess.Popen(shlex.split(self.commands[name]), stdout=silent, stderr=silent)

    def kill_and_start(self, name: str) -> None:
        self.processes[name].kill()
        self.processes[name].wait()
        self.processes[name] = self.start(name)

    def is_fitting(self) -> bool:
        """Whether the server has the threads of a fit. Linux only."""
        for thread in Path(f"/proc/{self.processes['server'].pid}/task").iterdir():
            with suppress(OSError):
                if (thread / "comm").read_text().startswith("learner"):
                    return True
        return False

    def server(self) -> Server:
        return Server(self.processes["server"], self.port)

    def ask(self, *paths: str) -> list[Any] | None:
        """The replies, unless the server is still starting."""
        try:
            return [self.server().get(path) for path in paths]
        except (OSError, http.client.HTTPException):
            return None

    def look(self) -> list[Any]:
        """The run and the match. One that the server has set aside is resumed and counted."""
        both = wait_for("the server", lambda: self.ask(RUN, MATCH))
        for path, task in zip([RUN, MATCH], both, strict=True):
            if task["state"] == "failed":
                if "set aside" not in str(task):
                    raise RuntimeError(f"{path} has failed: {task}")
                self.set_aside += 1
                self.server().post(f"{path}/resume")
        return both

    def close(self) -> None:
        for process in self.processes.values():
            process.kill()
            process.wait()


def are_finished(tasks: list[Any]) -> bool:
    return all(task["state"] == "finished" for task in tasks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--nats-server", default="nats-server")
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=0.8, help="the most between two kills")
    parser.add_argument("--generations", type=int, default=120)
    parser.add_argument("--pairs", type=int, default=4000, help="of the match")
    parser.add_argument("--seed", type=int, default=1, help="of the kills")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the databases")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        scratch = args.keep or Path(name)
        with serve(args.binary, scratch / "unbroken") as server:
            begin(server, args.generations, args.pairs)
            wait_for("the end", lambda: are_finished([server.get(RUN), server.get(MATCH)]), 3600)
            unbroken = outcome(server, scratch / "unbroken")

        chance = random.Random(args.seed)
        kills, in_fits = collections.Counter[str](), collections.Counter[str]()
        with closing(Cluster(args.binary, args.nats_server, scratch)) as cluster:
            wait_for("the server", lambda: cluster.ask("/api/status"))
            begin(cluster.server(), args.generations, args.pairs)
            tasks = cluster.look()
            while kills.total() < args.kills and all(it["state"] != "finished" for it in tasks):
                time.sleep(chance.uniform(0, args.seconds))
                victim = chance.choice(list(cluster.commands))
                in_fits[victim] += cluster.is_fitting()
                cluster.kill_and_start(victim)
                kills[victim] += 1
                tasks = cluster.look()
            wait_for("the end", lambda: are_finished(cluster.look()), 3600)
            killed = outcome(cluster.server(), scratch / "killed")

    during = sum(task["games"] for task in tasks)
    print(f"{kills.total()} kills: {dict(kills)}; set aside and resumed: {cluster.set_aside}")
    print(f"{in_fits.total()} of them came during a fit: {dict(in_fits)}")
    print(f"{during} of {len(killed['games'])} games were stored between the kills")
    for key, value in unbroken.items():
        print(f"{key}: {'identical' if killed[key] == value else 'DIFFERENT'}")
    sys.exit(killed != unbroken or kills.total() < args.kills)


if __name__ == "__main__":
    main()
