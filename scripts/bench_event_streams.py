"""Measures how much open event streams slow a run. Half of the clients never read.

The same seeded run is played alone and watched, in turns. The clients share the machine with the
server, so their own work counts against it.
"""

from __future__ import annotations

import argparse
import selectors
import socket
import statistics
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from harness import CHEAP_GAMES, Server, serve, wait_for


def connect(server: Server, reads: bool) -> socket.socket:
    client = socket.socket()
    if not reads:
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    client.connect(("127.0.0.1", server.port))
    client.sendall(b"GET /api/events HTTP/1.1\r\nHost: localhost\r\n\r\n")
    return client


def games_a_second(server: Server, clients: int, generations: int) -> float:
    with ExitStack() as stack:
        readers = stack.enter_context(selectors.DefaultSelector())
        for index in range(clients):
            client = stack.enter_context(connect(server, reads=index % 2 == 0))
            if index % 2 == 0:
                readers.register(client, selectors.EVENT_READ)
        wait_for("streams", lambda: server.metric("hivetune_event_streams") == clients)

        config = CHEAP_GAMES | {"generations": generations, "proof": {"final_pairs": 50}}
        run = server.post("/api/runs", config)
        received = 0
        while run["state"] == "running":
            time.sleep(0.25)
            for key, _ in readers.select(0):
                assert isinstance(key.fileobj, socket.socket)
                received += len(key.fileobj.recv(1 << 16))
            run = server.get(f"/api/runs/{run['id']}")
        if run["state"] != "finished" or (clients and not received):
            raise RuntimeError(f"the run is {run['state']}; {received} bytes of events")
        return float(run["games"] / run["elapsed_seconds"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the hivetune binary")
    parser.add_argument("--clients", type=int, default=200)
    parser.add_argument("--generations", type=int, default=15)
    parser.add_argument("--rounds", type=int, default=4)
    args = parser.parse_args()
    rates: dict[int, list[float]] = {0: [], args.clients: []}
    for turn in range(args.rounds):
        for clients in sorted(rates, reverse=turn % 2 == 1):
            with (
                tempfile.TemporaryDirectory() as data,
                serve(args.binary, Path(data)) as server,
            ):
                rates[clients].append(games_a_second(server, clients, args.generations))
            print(f"{clients:4} clients: {rates[clients][-1]:.0f} games a second")
    alone, watched = (statistics.median(each) for each in rates.values())
    print(f"slower by {100 * (1 - watched / alone):.1f}% (medians of {args.rounds} rounds)")


if __name__ == "__main__":
    main()
