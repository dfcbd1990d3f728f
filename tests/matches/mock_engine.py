"""A UHP engine that misbehaves to order: mock_engine.py HIVETUNE MANNER [LOG].

It relays commands to `hivetune uhp`, and goes wrong at its second `bestmove`.
LOG receives its process id and every command.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

OPTIONS = {"NumThreads": "4", "Style": "1"}
# The word after `bestmove` with which each manner takes a fraction of a second.
FRACTIONS = {"seconds": "seconds", "lazy": "time", "hang": "time"}


def log(line: str) -> None:
    if len(sys.argv) > 3:
        with Path(sys.argv[3]).open("a", encoding="utf-8") as file:
            print(line, file=file)


def options(words: list[str]) -> list[str]:
    if words[1:2] == ["set"]:
        OPTIONS[words[2]] = str(min(int(words[3]), 5))
    names = words[2:3] or list(OPTIONS)
    return [f"{name};int;{OPTIONS[name]};1;1;5" for name in names]


def misbehave(manner: str) -> list[str] | None:
    if manner == "crash":
        print("out of cheese", file=sys.stderr, flush=True)
        os._exit(3)
    if manner == "hang":
        log("hanging")
        time.sleep(600)
    while manner == "flood":
        print("thinking " * 1000, end="")
    return {"cheat": ["pass"], "babble": ["e2e4"], "refuse": ["err no"]}.get(manner)


def main() -> None:
    manner = sys.argv[2]
    log(f"pid {os.getpid()}")
    engine = subprocess.Popen(
        [sys.argv[1], "uhp", "--weights", "hand"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    )

    def relay(command: str | None) -> list[str]:
        assert engine.stdin and engine.stdout
        if command:
            print(command, file=engine.stdin, flush=True)
        return [line.strip() for line in iter(engine.stdout.readline, "ok\n")]

    def answer(lines: list[str]) -> None:
        print(*lines, "ok", sep="\r\n", end="\r\n", flush=True)

    greeting = relay(None)
    if manner == "slow-start":
        time.sleep(0.3)
        log("greeting")
    answer(greeting[:1] if manner == "base" else greeting)
    searches, drawn = 0, False
    for line in sys.stdin:
        command = line.strip()
        log(command)
        words = command.split()
        if words[0] == "options":
            answer(options(words))
        elif words[0] != "bestmove":
            reply = relay(command)
            drawn = manner == "early-draw" and words[0] == "play"
            answer([reply[0].replace("InProgress", "Draw")] if drawn else reply)
        elif drawn:
            answer(["err the game is over"])
        elif "." in command and words[1] != FRACTIONS.get(manner):
            answer(["err whole seconds only"])
        else:
            searches += 1
            if manner == "chatty":
                print("thinking\n" * 50_000, file=sys.stderr)
                print("wQ;1;0.5")
            if manner in ("winning", "losing"):
                print("wQ;1;" + ("Infinity" if manner == "winning" else "-Infinity"))
            if manner == "lazy" and searches == 1:
                time.sleep(2.5)
            wrong = misbehave(manner) if searches == 2 else None
            after = ["searched 55 nodes"] if manner == "after" else []
            answer((wrong or relay("bestmove depth 1")) + after)


if __name__ == "__main__":
    main()
