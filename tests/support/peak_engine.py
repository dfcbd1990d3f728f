"""A UHP engine that is best at A=3 and B=1: peak_engine.py HIVETUNE WAY [ARGUMENT].

WAY says where it reads its values: `flag` (ARGUMENT is `A:1,B:2`), `env` (PEAK_A and PEAK_B),
or `file` (ARGUMENT is a file that ends with the two numbers). It plays the first valid move that
`hivetune uhp` lists. The further it is from its best, the sooner it gives up with an illegal move.
"""

import os
import subprocess
import sys

match sys.argv[2]:
    case "flag":
        given = dict(pair.split(":") for pair in sys.argv[3].split(","))
        values = [given["A"], given["B"]]
    case "env":
        values = [os.environ["PEAK_A"], os.environ["PEAK_B"]]
    case _:
        with open(sys.argv[3], encoding="utf-8") as file:
            values = file.read().split()[-2:]
distance = abs(int(values[0]) - 3) + abs(int(values[1]) - 1)

engine = subprocess.Popen(
    [sys.argv[1], "uhp", "--weights", "hand"],
    stdin=subprocess.PIPE,
    stdout=subprocess.PIPE,
    text=True,
)


def relay(command: str | None) -> list[str]:
    assert engine.stdin and engine.stdout
    if command:
        print(command, file=engine.stdin, flush=True)
    return [line.strip() for line in iter(engine.stdout.readline, "ok\n")]


print(*relay(None), "ok", sep="\n", flush=True)
moves = 0
for line in sys.stdin:
    if line.startswith("bestmove"):
        moves += 1
        gives_up = moves > 8 - distance
        answer = ["pass" if gives_up else relay("validmoves")[0].split(";")[0]]
    elif line.startswith("options"):
        answer = []
    else:
        moves = 0 if line.startswith("newgame") else moves
        answer = relay(line.strip())
    print(*answer, "ok", sep="\n", flush=True)
