"""Starts a hivetune server on loopback and calls its API, for the benchmark scripts."""

from __future__ import annotations

import http.client
import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

# Many cheap games and no fits, for measuring the service and not the search.
CHEAP_GAMES = {
    "search": {"depth": 1, "quiescence": 1},
    "evolution": {"population": 128},
    "fit": {"every": 0},
    "tournament": {"pairs": 4},
}


def wait_for(what: str, check: Callable[[], T | None], seconds: float = 120) -> T:
    """Polls until `check` gives a value that is true."""
    deadline = time.monotonic() + seconds
    while not (value := check()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.02)
    return value


@dataclass
class Server:
    """A running `hivetune serve`."""

    process: subprocess.Popen[bytes]
    port: int

    def raw(self, method: str, path: str, body: object = None) -> bytes:
        """The body of a successful reply. Any other reply raises."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            text = None if body is None else json.dumps(body)
            connection.request(method, path, text)
            reply = connection.getresponse()
            content = reply.read()
        finally:
            connection.close()
        if reply.status >= 300:
            raise RuntimeError(f"{method} {path}: {reply.status} {content!r}")
        return content

    def get(self, path: str) -> Any:
        return json.loads(self.raw("GET", path))

    def post(self, path: str, body: object = None) -> Any:
        return json.loads(self.raw("POST", path, body))

    def metric(self, name: str) -> float:
        """The value of a metric that has no labels."""
        for line in self.raw("GET", "/metrics").decode().splitlines():
            if line.startswith(f"{name} "):
                return float(line.split()[1])
        raise KeyError(name)

    def peak_megabytes(self) -> float:
        """The most memory that the process has had resident. Linux only."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024


@contextmanager
def serve(
    binary: str, data: Path, *flags: str, more_env: dict[str, str] | None = None
) -> Iterator[Server]:
    """Runs `hivetune serve` on a free port until the block ends."""
    command = [binary, "serve", "--data", str(data), "--listen", "127.0.0.1:0", *flags]
    env = {k: v for k, v in os.environ.items() if not k.startswith("HIVETUNE_")}
    with tempfile.NamedTemporaryFile() as log:
        env |= more_env or {}
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=log, env=env)

        def listening() -> re.Match[str] | None:
            text = Path(log.name).read_text()
            if process.poll() is not None:
                raise RuntimeError(f"the server ended: {text}")
            return re.search(r"listening on http://127\.0\.0\.1:(\d+)\s", text)

        try:
            yield Server(process, int(wait_for("the server", listening)[1]))
        finally:
            process.terminate()
            try:
                process.wait(30)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
