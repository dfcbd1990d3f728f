"""Starts a broker and workers on loopback, and times runs, for the cluster benchmarks."""

from __future__ import annotations

import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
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


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as unused:
        return int(unused.getsockname()[1])


def make_certificates(folder: str) -> None:
    """Writes an authority's `ca.pem`, and the broker's `own.pem` and `own.key`, with openssl."""
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2"
    authority = "-subj /CN=authority -keyout ca.key -out ca.pem"
    own = (
        "-subj /CN=broker -keyout own.key -out own.pem -CA ca.pem -CAkey ca.key "
        "-addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1"
    )
    for flags in (authority, own):
        subprocess.run(f"{request} {flags}".split(), cwd=folder, check=True, capture_output=True)


@dataclass
class Broker:
    port: int
    flags: list[str]
    """Those with which hivetune reaches it."""


@contextmanager
def broker(nats_server: str, tls: bool = False) -> Iterator[Broker]:
    """Runs nats-server until the block ends."""
    port = free_port()

    def listening() -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with tempfile.TemporaryDirectory() as store:
        flags = ["--jetstream", "--addr", "127.0.0.1", "--port", str(port), "--store_dir", store]
        to_reach = ["--nats", f"nats://127.0.0.1:{port}"]
        if tls:
            make_certificates(store)
            flags += ["--tls", "--tlscert", f"{store}/own.pem", "--tlskey", f"{store}/own.key"]
            to_reach = ["--nats", f"tls://127.0.0.1:{port}", "--nats-ca", f"{store}/ca.pem"]
        with running(nats_server, *flags):
            wait_for("the broker", listening)
            yield Broker(port, to_reach)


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
