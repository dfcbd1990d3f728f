"""Starts a broker and workers on loopback, and times runs, for the cluster benchmarks."""

from __future__ import annotations

import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from harness import Server, wait_for


@contextmanager
def running(*command: str) -> Iterator[None]:
    """Runs a command, silenced, until the block ends."""
    env = {k: v for k, v in os.environ.items() if not k.startswith("HIVETUNE_")}
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, env=env) as process:
        try:
            yield
        finally:
            process.kill()


@contextmanager
def broker(nats_server: str) -> Iterator[int]:
    """Runs nats-server until the block ends, and gives its port."""
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port: int = unused.getsockname()[1]

    def listening() -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    flags = ["--jetstream", "--addr", "127.0.0.1", "--port", str(port)]
    with (
        tempfile.TemporaryDirectory() as store,
        running(nats_server, *flags, "--store_dir", store),
    ):
        wait_for("the broker", listening)
        yield port


def wait_for_workers(server: Server, count: int) -> None:
    def joined() -> bool:
        workers = server.get("/api/workers")
        return sum(worker["state"] == "active" for worker in workers) >= count

    wait_for("the workers", joined)


def tournaments(depth: int, population: int, pairs: int, count: int) -> dict[str, Any]:
    """A run whose time goes on its tournaments."""
    quick = {"pairs": 2, "search": {"depth": 1, "quiescence": 0}}
    return {
        "generations": count,
        "search": {"depth": depth, "quiescence": 2},
        "fit": {"every": 0},
        "evolution": {"population": population},
        "tournament": {"pairs": pairs},
        "challenge": quick,
        "proof": {**quick, "final_pairs": 2},
    }


def time_run(server: Server, config: dict[str, Any]) -> tuple[int, float]:
    """The games of a run, and the seconds from its creation to its end."""
    began = time.monotonic()
    run = server.post("/api/runs", config)
    while run["state"] == "running" and time.monotonic() - began < 600:
        time.sleep(0.05)
        run = server.get(f"/api/runs/{run['id']}")
    if run["state"] != "finished":
        raise RuntimeError(f"the run is {run['state']}: {run['message']}")
    return run["games"], time.monotonic() - began
