"""A UHP engine with a known optimum: dial_engine.py HIVETUNE LOG.

It relays commands to `hivetune uhp`. The further Level is from 7 and Bias from -0.5,
the more often it plays a random move. LOG gets a line for each start.
"""

import random
import subprocess
import sys
from pathlib import Path

with Path(sys.argv[2]).open("a", encoding="utf-8") as log:
    print("started", file=log)

engine = subprocess.Popen(
    [sys.argv[1], "uhp", "--weights", "hand"],
    stdin=subprocess.PIPE,
    stdout=subprocess.PIPE,
    text=True,
)
options = {"Level": 0, "Bias": 0.0}
chance = random.Random()


def relay(command):
    if command:
        print(command, file=engine.stdin, flush=True)
    return [line.strip() for line in iter(engine.stdout.readline, "ok\n")]


def describe(name):
    kind = {int: "int", float: "double"}[type(options[name])]
    return f"{name};{kind};{options[name]};0;-10;10"


def answer(command):
    match command.split():
        case ["options"]:
            return [describe(name) for name in options]
        case ["options", "set", name, value]:
            try:
                options[name] = min(type(options[name])(value), 10)
            except ValueError:
                return ["err not a whole number"]
            return [describe(name)]
        case ["bestmove", *_]:
            off = abs(options["Level"] - 7) / 12 + abs(options["Bias"] + 0.5) / 2.5
            if chance.random() < off:
                return [chance.choice(relay("validmoves")[0].split(";"))]
        case ["newgame", *_]:
            chance.seed(f"{command} {options}")
    return relay(command)


print(*relay(None), "ok", sep="\n", flush=True)
for line in sys.stdin:
    print(*answer(line.strip()), "ok", sep="\n", flush=True)
