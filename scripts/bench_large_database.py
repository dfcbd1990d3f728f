"""Times start-up and every route on a very large database, while the workers are busy.

Playing millions of games would take an hour, so the database is a few real generations, copied
with new ids until it is large enough. It takes about 1.6 GB in the temporary folder.
"""

from __future__ import annotations

import argparse
import math
import socket
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from harness import CHEAP_GAMES, Server, serve, wait_for

REAL_GENERATIONS = 5
GAME_BITS = 21


def play_template(binary: str, data: Path, games_a_generation: int) -> None:
    config = CHEAP_GAMES | {
        "generations": REAL_GENERATIONS,
        "evolution": {"population": max(games_a_generation // 20, 4)},
        "tournament": {"pairs": 18},
        "proof": {"pairs": 20, "final_pairs": 20},
        "openings": {"build": 500},
    }
    with serve(binary, data) as server:
        server.post("/api/runs", config)
        wait_for("the run", lambda: server.get("/api/runs/1")["state"] == "finished", 1200)


def inflate(database: Path, games: int, generations: int) -> None:
    """Appends copies of all of run 1 but its generation 0."""
    with closing(sqlite3.connect(database)) as db:
        db.executescript("PRAGMA synchronous = OFF; PRAGMA cache_size = -200000")

        def one(sql: str) -> int:
            return int(db.execute(sql).fetchone()[0])

        fixed = one("SELECT max(id) FROM individuals WHERE generation = 0")
        players = one("SELECT max(id) FROM individuals") - fixed
        contests = one("SELECT max(id) FROM contests")
        events = one("SELECT max(id) FROM events")
        played = one("SELECT count(*) FROM games")
        seconds = one("SELECT 1 + max(total_cpu_seconds) FROM generations")
        copies = math.ceil(max(games / played, generations / REAL_GENERATIONS))

        player = f"{{0}} + ({{0}} > {fixed}) * :k * {players}"
        game = f"{{0}} + (:k * {contests} << {GAME_BITS})"
        contest = f"{{0}} + :k * {contests}"
        shifts = {
            "generation": f"{{0}} + :k * {REAL_GENERATIONS}",
            "total_games": f"{{0}} + :k * {played}",
            "total_cpu_seconds": f"{{0}} + :k * {seconds}",
            "contest_id": contest,
            "game_id": game,
            **{f"{who}_id": player for who in ("a", "b", "white", "black")},
            **{f"{who}_id": player for who in ("champion", "individual")},
        }
        ids = {"individuals": player, "contests": contest, "games": game}
        ids["events"] = f"{{0}} + :k * {events}"
        inserts = []
        for table in [*ids, "moves", "generations", "ratings", "champions"]:
            names = [row[1] for row in db.execute(f"PRAGMA table_info({table})")]
            shifted = {**shifts, "id": ids.get(table, "{0}")}
            values = ", ".join(shifted.get(n, "{0}").format(n) for n in names)
            only = "WHERE generation > 0" if table in ("individuals", "champions") else ""
            db.execute(f"CREATE TEMP TABLE real_{table} AS SELECT * FROM {table} {only}")
            inserts.append(f"INSERT INTO {table} SELECT {values} FROM real_{table}")
        for k in range(1, copies):
            for insert in inserts:
                db.execute(insert, {"k": k})
            db.commit()
        db.execute(
            """UPDATE runs SET generation = generation * ?1, games = games * ?1, champion_id =
               (SELECT individual_id FROM champions ORDER BY generation DESC LIMIT 1)""",
            (copies,),
        )
        db.commit()


def read_routes(server: Server) -> list[str]:
    run = server.get("/api/runs/1")
    middle = run["generation"] // 2
    game = server.get(f"/api/runs/1/games?generation={middle}&limit=1")[0]["id"]
    member = server.get(f"/api/runs/1/standings?generation={middle}")[0]["id"]
    hand = server.get("/api/runs/1/individuals?role=hand")[0]["id"]
    opening = server.get("/api/runs/1/openings")[0]["key"]
    games = [
        *("", f"generation={middle}", f"before={game}", "kind=proof", "kind=match"),
        *("outcome=draw", "ending=repetition", "ending=forfeit", "limit=1000"),
        *(f"individual={member}", f"individual={hand}", f"opening={opening}"),
        *(f"individual={hand}&ending=forfeit", f"opening={'0' * 16}"),
        *(f"individual={hand}&result={result}" for result in ("won", "drawn")),
        f"individual={hand}&ending=repetition&result=won",
        f"individual={hand}&outcome=white_wins&result=drawn",
        f"outcome=draw&opening={'0' * 16}",
        *(f"format={name}&limit=100" for name in ("csv", "pgn", "strings")),
    ]
    of_run = [
        *("", "/config", "/curves", "/curves?points=2000", "/generations", "/log"),
        *(f"/generations?offset={middle}&limit=1000", "/standings", "/cross-table"),
        *("/individuals", f"/individuals?offset={member}", "/contests", "/features"),
        *("/individuals?role=challenger", "/book", "/openings", "/champion"),
        *("/champion?format=mzinga", "/ladder", "/individuals?champion=false"),
        "/trajectories?features=QueenBee.EnemyNeighborWeight",
        *(f"/games?{query}" for query in games),
    ]
    return [
        *("/", "/healthz", "/metrics", "/api/openapi.json", "/api/status", "/api/runs"),
        *("/api/workers", "/api/settings", "/api/matches", "/api/scheduler/trace"),
        *(f"/api/runs/1{rest}" for rest in of_run),
        *(f"/api/individuals/{member}{rest}" for rest in ("", "/weights", "/ancestry")),
        *(f"/api/games/{game}{rest}" for rest in ("", "/terms?ply=9", "?format=pgn")),
    ]


def first_event(server: Server) -> None:
    with socket.create_connection(("127.0.0.1", server.port), timeout=10) as stream:
        stream.sendall(b"GET /api/runs/1/events HTTP/1.1\r\nHost: localhost\r\n\r\n")
        if not any(b"hello" in line for line in stream.makefile("rb")):
            raise RuntimeError("the event stream ended without a message")


def measure(binary: str, data: Path, repeats: int) -> None:
    times: dict[str, list[float]] = {}

    def timed(name: str, call: Callable[[], object]) -> None:
        start = time.perf_counter()
        call()
        times.setdefault(name, []).append(1000 * (time.perf_counter() - start))

    start = time.perf_counter()
    with serve(binary, data) as server:
        run = server.get("/api/runs/1")
        startup = time.perf_counter() - start
        busy = server.post("/api/runs", CHEAP_GAMES | {"name": "busy"})["id"]
        wait_for("games", lambda: server.get(f"/api/runs/{busy}")["games"])
        routes = read_routes(server)
        champion = run["champion"]["id"]
        for _ in range(repeats):
            for route in routes:
                timed(f"GET {route}", partial(server.raw, "GET", route))
            timed("GET /api/runs/1/events", partial(first_event, server))

            def write(method: str, path: str, number: int, body: object = None) -> None:
                call = partial(server.raw, method, path.format(id=number), body)
                timed(f"{method} {path}", call)

            small = {"generations": 1000, "openings": {"build": 0}}
            write("POST", "/api/runs", 0, small)
            new = server.get("/api/runs?limit=1")[0]["id"]
            write("PATCH", "/api/runs/{id}", new, {"share": 2})
            write("POST", "/api/runs/{id}/extend", new, {"generations": 1})
            for action in ("pause", "resume", "stop", "clone"):
                write("POST", f"/api/runs/{{id}}/{action}", new)
            for number in (new, new + 1):
                write("DELETE", "/api/runs/{id}", number)
            write("POST", "/api/matches", 0, {"a": champion, "b": 1})
            match = server.get("/api/matches?limit=1")[0]["id"]
            write("GET", "/api/matches/{id}", match)
            write("POST", "/api/matches/{id}/stop", match)
        peak = server.peak_megabytes()

    print("median ms  worst ms  route")
    for name, each in sorted(times.items(), key=lambda item: max(item[1])):
        print(f"{statistics.median(each):9.1f} {max(each):9.1f}  {name}")
    print(f"{run['games']} games, {run['generation']} generations")
    print(f"start-up {startup:.2f} s, peak memory {peak:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the hivetune binary")
    parser.add_argument("--games", type=int, default=5_000_000)
    parser.add_argument("--generations", type=int, default=2000)
    parser.add_argument("--repeats", type=int, default=10)
    parser.add_argument("--data", type=Path, help="keep the database here, and reuse it")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        data = args.data or Path(scratch)
        database = data / "hivetune.db"
        if not database.exists():
            play_template(args.binary, data, args.games // args.generations)
            inflate(database, args.games, args.generations)
        with closing(sqlite3.connect(database)) as db:
            (games,) = db.execute("SELECT sum(games) FROM contests").fetchone()
        size = database.stat().st_size
        measure(args.binary, data, args.repeats)
        print(f"database {size / 1e6:.0f} MB, {size / games:.0f} bytes a game in all")


if __name__ == "__main__":
    main()
