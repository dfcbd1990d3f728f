"""Makes a Python function an engine of the Universal Hive Protocol."""

import contextlib
import inspect
import math
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass

from ._alpha_beta import MAX_DEPTH, AlphaBeta
from ._hivetune import Board, IllegalMoveError, Model, Move

_LIMITS = f"depth 1 to {MAX_DEPTH}, time hh:mm:ss, seconds S or nodes N"
# A tenth of the time, within these bounds in seconds, is left for the reply to reach the client.
_MIN_MARGIN, _MAX_MARGIN = 0.005, 0.05


@dataclass(frozen=True)
class Limit:
    """What the client allows for a move. Exactly one field is not None."""

    depth: int | None = None
    nodes: int | None = None
    seconds: float | None = None
    """The time to think, which leaves a margin for the reply."""


_Chooser = Callable[[Board, Limit], Move | str]


class _Refusal(Exception):
    """A command that cannot be carried out."""


def serve_uhp(
    choose: Callable[..., Move | str] | Model | None = None,
    *,
    evaluate: Callable[[Board], float] | None = None,
    name: str = "hivetune-python",
) -> None:
    """Answers UHP commands on stdin and stdout, until `exit` or the end of the input.

    Give one of these:

    - `choose(board)` returns a move or its text. If it has a parameter `limit`, it is given the
      `Limit` too. A `Model` chooses by its own search.
    - `evaluate(board)` returns a score from White's side, which a plain alpha-beta search uses.
      It must leave the board as it was.

    What they print goes to stderr. If they raise an exception, its traceback goes there too, and
    the client is answered with `err`.
    """
    engine = _Engine(_chooser(choose, evaluate), name)
    out = sys.stdout
    with contextlib.redirect_stdout(sys.stderr):
        print(engine.reply("info"), end="", file=out, flush=True)
        for line in sys.stdin:
            if line.strip().lower() == "exit":
                return
            if line.strip():
                print(engine.reply(line), end="", file=out, flush=True)


def _chooser(
    choose: Callable[..., Move | str] | Model | None, evaluate: Callable[[Board], float] | None
) -> _Chooser:
    if evaluate is not None and choose is None:
        return lambda board, limit: AlphaBeta(evaluate, limit.nodes, limit.seconds).best_move(
            board, limit.depth or MAX_DEPTH
        )
    if choose is None or evaluate is not None:
        raise TypeError("serve_uhp takes either choose or evaluate")
    if isinstance(choose, Model):
        return lambda board, limit: choose.search(board, **vars(limit)).best
    if "limit" in inspect.signature(choose).parameters:
        return lambda board, limit: choose(board, limit=limit)
    return lambda board, _limit: choose(board)


def _thinking_time(seconds: float) -> Limit:
    if not 0 <= seconds < math.inf:
        raise ValueError(seconds)
    margin = max(_MIN_MARGIN, min(seconds / 10, _MAX_MARGIN))
    return Limit(seconds=max(seconds - margin, 0.0))


def _parse_limit(text: str) -> Limit:
    with contextlib.suppress(ValueError, OverflowError):
        match text.lower().split():
            case ["depth", depth] if 1 <= int(depth) <= MAX_DEPTH:
                return Limit(depth=int(depth))
            case ["nodes", nodes] if int(nodes) > 0:
                return Limit(nodes=int(nodes))
            case ["seconds", seconds]:
                return _thinking_time(float(seconds))
            case ["time", clock]:
                hours, minutes, seconds = clock.split(":")
                return _thinking_time(3600 * int(hours) + 60 * int(minutes) + float(seconds))
    raise _Refusal(f"bestmove needs {_LIMITS}")


def _one_line(text: object) -> str:
    return " ".join(str(text).split())


class _Engine:
    def __init__(self, choose: _Chooser, name: str) -> None:
        self._choose = choose
        self._name = _one_line(name)
        self._board: Board | None = None

    def reply(self, line: str) -> str:
        """With its closing `ok`. A refused command changes nothing."""
        command, _, argument = _one_line(line).partition(" ")
        try:
            answer = self._answer(command.lower(), argument)
        except IllegalMoveError as error:
            answer = f"invalidmove {_one_line(error)}"
        except (_Refusal, ValueError) as error:
            answer = f"err {_one_line(error)}"
        return f"{answer}\nok\n" if answer else "ok\n"

    def _answer(self, command: str, argument: str) -> str:
        match command, argument:
            case "info", "":
                return f"id {self._name}\nMosquito;Ladybug;Pillbug"
            case "newgame", _:
                self._board = Board(argument or "Base")
                return str(self._board)
            case ("play", _) | ("pass", ""):
                board = self._playable()
                board.push(argument if command == "play" else "pass")
                return str(board)
            case "validmoves", "":
                return ";".join(map(str, self._playable().legal_moves()))
            case "bestmove", _:
                return self._best_move(_parse_limit(argument))
            case "undo", _:
                return self._undo(argument or "1")
            case "options", "":
                return ""
            case "options", _:
                raise _Refusal("this engine has no options")
        raise _Refusal("not a command")

    def _best_move(self, limit: Limit) -> str:
        board = self._playable()
        try:
            return str(board.parse_move(str(self._choose(board.copy(), limit))))
        except Exception as error:
            traceback.print_exc()
            raise _Refusal(f"{type(error).__name__}: {error}") from error

    def _undo(self, count: str) -> str:
        board = self._started()
        if not count.isdecimal() or not 1 <= int(count) <= board.ply:
            raise _Refusal(f"cannot undo {count} of {board.ply} moves")
        for _ in range(int(count)):
            board.pop()
        return str(board)

    def _started(self) -> Board:
        if self._board is None:
            raise _Refusal("no game; start one with newgame")
        return self._board

    def _playable(self) -> Board:
        """Play may go on past a repetition, since the client may not call that a draw."""
        board = self._started()
        if not board.legal_moves():
            raise _Refusal("the game is over")
        return board
