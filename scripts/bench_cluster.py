"""Compares two remote workers with two local ones, on the same run at depth 2.

The remote ones reach their broker both with and without TLS.
"""

from __future__ import annotations

import argparse
import statistics
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from cluster import broker, running, time_run, tournaments, wait_for_workers
from harness import serve


def games_a_second(binary: str, config: dict[str, Any], nats: list[str]) -> float:
    """The workers are local if there are no flags for a broker."""
    with ExitStack() as stack:
        data = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        flags = ["--workers", "0", *nats] if nats else ["--workers", "2"]
        server = stack.enter_context(serve(binary, data, *flags))
        if nats:
            worker = [binary, "worker", *nats, "--workers", "1"]
            for _ in range(2):
                stack.enter_context(running(*worker))
            wait_for_workers(server, 2)
        games, seconds = time_run(server, config)
        return games / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--nats-server", default="nats-server")
    parser.add_argument("--generations", type=int, default=3)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()

    config = tournaments(depth=2, population=32, pairs=8, count=args.generations)
    shares: dict[str, list[float]] = {"plain": [], "TLS": []}
    with broker(args.nats_server) as plain, broker(args.nats_server, tls=True) as tls:
        for _ in range(args.rounds):
            local = games_a_second(args.binary, config, [])
            for name, nats in {"plain": plain, "TLS": tls}.items():
                remote = games_a_second(args.binary, config, nats.flags)
                shares[name].append(remote / local)
                print(f"games a second: {local:.1f} local, {remote:.1f} {name}", flush=True)
    for name, each in shares.items():
        print(f"{name}: remote workers reach {statistics.median(each):.1%} (median)")


if __name__ == "__main__":
    main()
