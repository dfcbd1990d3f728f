"""Finds how many pair results a second one server can take from its workers.

A real worker plays a run while its traffic is recorded. A simulated worker then
answers the same run from the recording, so the server gets true games for no
play, and checks, samples, stores and rates them as usual.
"""

from __future__ import annotations

import argparse
import heapq
import json
import os
import select
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cluster import broker, running, time_run, tournaments, wait_for_workers
from harness import Server, serve

# Like those of the default run, and of a network's at its start and after half a million games.
GAMES_OF_RUNS = [("hand", "--depth 2"), ("champion", "--nodes 50"), ("champion", "--nodes 250")]
TIMED_PAIRS = 100


class Nats:
    """As much of a NATS client as the benchmark needs."""

    def __init__(self, port: int, *subjects: str) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.input = b""
        self.output = bytearray(b'CONNECT {"verbose":false}\r\n')
        for number, subject in enumerate(subjects):
            self.output += f"SUB {subject} {number}\r\n".encode()

    def close(self) -> None:
        self.socket.close()

    def publish(self, subject: str, payload: bytes, reply: str = "") -> None:
        self.output += f"PUB {subject} {reply} {len(payload)}\r\n".encode()
        self.output += payload + b"\r\n"

    def exchange(self) -> Iterator[tuple[str, str, bytes]]:
        """Sends what is due, and gives each new message's subject, reply and body."""
        self.socket.sendall(self.output)
        self.output.clear()
        if select.select([self.socket], [], [], 0.005)[0]:
            self.input += self.socket.recv(1 << 20)
        start = 0
        while (end := self.input.find(b"\r\n", start)) >= 0:
            words = self.input[start:end].decode().split()
            if words[0] == "MSG":
                body, end = end + 2, end + 2 + int(words[-1])
                if end + 2 > len(self.input):
                    break
                yield words[1], "".join(words[3:-1]), self.input[body:end]
            elif words[0] == "PING":
                self.output += b"PONG\r\n"
            start = end + 2
        self.input = self.input[start:]


@dataclass
class Recording:
    hello: dict[str, Any] = field(default_factory=dict)
    results: dict[int, bytes] = field(default_factory=dict)
    """By the hash of the pair's line."""


def record(nats: Nats, run: Future[Any]) -> Recording:
    recording, parcels = Recording(), {}
    while not run.done():
        for subject, _, payload in nats.exchange():
            if not payload:
                continue
            first, *lines = payload.splitlines()
            heading = json.loads(first)
            if subject.endswith("hello"):
                recording.hello = heading
            elif subject.endswith("jobs"):
                parcels[heading] = [hash(line) for line in lines]
            elif lines:
                pairs = parcels[heading["news"]["finished"]]
                recording.results.update(zip(pairs, lines, strict=True))
    return recording


def simulate(nats: Nats, run: Future[Any], recording: Recording, threads: int, hold: float) -> None:
    """Acts as `threads` threads that each take `hold` seconds over a parcel."""
    hello = json.dumps({**recording.hello, "name": "sim", "threads": threads}).encode()
    session, next_hello = "", 0.0
    playing: list[tuple[float, int, str, bytes]] = []

    def report(news: str, parcel: int, results: bytes = b"") -> None:
        heading = f'{{"worker":"sim","news":{{"{news}":{parcel}}}}}\n'
        nats.publish(f"hivetune.{session}.reports", heading.encode() + results)

    def pull() -> None:
        nats.publish(f"$JS.API.CONSUMER.MSG.NEXT.hivetune.{session}", b"1", "sim.jobs")

    while not run.done():
        if time.monotonic() > next_hello:
            nats.publish("hivetune.hello", hello, "sim.admission")
            next_hello = time.monotonic() + 1
        for subject, ack, payload in nats.exchange():
            if subject == "hivetune.jobs":
                parcel, *pairs = payload.splitlines()
                report("holding", int(parcel))
                results = b"\n".join(recording.results[hash(pair)] for pair in pairs)
                due = time.monotonic() + hold
                heapq.heappush(playing, (due, int(parcel), ack, results))
            elif subject == "sim.admission" and not session:
                session = json.loads(payload)["welcome"]
                for _ in range(threads):
                    pull()
        while playing and playing[0][0] <= time.monotonic():
            _, finished, ack, results = heapq.heappop(playing)
            report("finished", finished, results)
            nats.publish(ack, b"")
            pull()


def cpu_seconds(server: Server) -> float:
    """The server's CPU time so far. Linux only."""
    stat = Path(f"/proc/{server.process.pid}/stat").read_text().rsplit(")")[-1].split()
    return (int(stat[11]) + int(stat[12])) / os.sysconf("SC_CLK_TCK")


def seconds_a_pair(binary: str, players: list[str], limit: str) -> float:
    flags = [*limit.split(), "--pairs", str(TIMED_PAIRS), "--workers", "1"]
    began = time.monotonic()
    subprocess.run([binary, "match", *players, *flags], check=True, capture_output=True)
    return (time.monotonic() - began) / TIMED_PAIRS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--nats-server", default="nats-server")
    parser.add_argument("--pairs", type=int, default=100, help="for each individual")
    args = parser.parse_args()
    config = tournaments(depth=1, population=200, pairs=args.pairs, count=1)

    def measure(server: Server) -> tuple[float, float]:
        wait_for_workers(server, 1)
        games, seconds = time_run(server, config)
        return games / 2 / seconds, cpu_seconds(server) / (games / 2)

    rates = []
    with (
        ThreadPoolExecutor() as pool,
        tempfile.TemporaryDirectory() as folder,
        broker(args.nats_server) as ours,
    ):
        flags = ["--workers", "0", *ours.flags]
        with (
            closing(Nats(ours.port, "hivetune.>")) as nats,
            running(args.binary, "worker", *ours.flags),
            serve(args.binary, Path(folder, "real"), *flags) as server,
        ):
            recording = record(nats, pool.submit(measure, server))
        print(f"recorded {len(recording.results)} pairs", flush=True)

        for name, threads, hold in [("full", 16, 0.0), ("one-pair", 1000, 0.1)]:
            with (
                closing(Nats(ours.port, "sim.*")) as nats,
                serve(args.binary, Path(folder, name), *flags) as server,
            ):
                run = pool.submit(measure, server)
                simulate(nats, run, recording, threads, hold)
            rate, cpu = run.result()
            rates.append(rate)
            print(f"{name} parcels: {rate:.0f} results a second", end=", ")
            print(f"{cpu * 1e6:.0f} us of the server's CPU each", flush=True)

    for player, limit in GAMES_OF_RUNS:
        seconds = seconds_a_pair(args.binary, [player, f"{player} @quiescence=1"], limit)
        cores = min(rates) * seconds
        print(f"{player} {limit}: {seconds:.3f} s a pair, so {cores:.0f} cores", flush=True)


if __name__ == "__main__":
    main()
