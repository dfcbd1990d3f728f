"""`hivetune uhp --weights hand` at depth 1, with one habit of a real engine: habit.py HABIT [FILE].

It takes any further arguments, and tells what it has seen in seen.txt.
"""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

HABIT = sys.argv[1]
inner = subprocess.Popen(
    [os.environ["HIVETUNE"], "uhp", "--weights", "hand"],
    stdin=subprocess.PIPE,
    stdout=subprocess.PIPE,
    text=True,
    bufsize=1,
)


def read():
    return list(iter(lambda: inner.stdout.readline().strip(), "ok"))


def ask(command):
    inner.stdin.write(command + "\n")
    return read()


def say(lines):
    print(*lines, "ok", sep="\n", flush=True)


def append(path, text):
    with Path(path).open("a", encoding="utf-8") as file:
        print(text, file=file)


def best_move(command, moves):
    if HABIT == "whole-seconds" and not re.fullmatch(r"bestmove (depth |time )[\d:]+", command):
        return ["err expected hh:mm:ss"]
    if HABIT == "slow":
        time.sleep(float(sys.argv[2]))
    if HABIT == "busy":
        work = "import time\nwhile time.process_time() < 0.1: pass"
        subprocess.run([sys.executable, "-c", work], check=True)
    if HABIT == "pausing" and moves == 3:
        append("seen.txt", "thinking")
        while Path("seen.txt").exists():
            time.sleep(0.01)
    if HABIT == "telling" and moves == 3:
        sys.exit(f"the key {os.environ['API_KEY']} has expired")
    reply = ask("bestmove depth 1")
    if HABIT in ("winning", "losing"):
        return ["wQ;1;" + ("9,5" if HABIT == "winning" else "\u22129,5"), *reply]
    return reply


def main():
    sys.stdout.reconfigure(encoding="utf-8")
    if HABIT in ("environment", "telling"):
        append("seen.txt", dict(os.environ))
    if HABIT == "logs-start":
        Path(sys.argv[2]).write_text(time.ctime(), encoding="utf-8")
    if HABIT == "tidies":
        config = Path(sys.argv[2])
        config.write_text(config.read_text(encoding="utf-8").strip(), encoding="utf-8")
    say(read())
    moves, games = 0, 0
    for command in map(str.strip, sys.stdin):
        if command.startswith("options set"):
            append("seen.txt", command)
            say([])
        elif command == "options":
            say(["Threads;int;8;8;1;64", "num_threads;int;8;8;1;64"] if HABIT == "threads" else [])
        elif command.startswith("bestmove"):
            moves += 1
            say(best_move(command, moves))
        else:
            games += command.startswith("newgame")
            if HABIT == "logs-games" and games > 1 and command.startswith("newgame"):
                append(sys.argv[2], "a game has ended")
            say(ask(command))


main()
