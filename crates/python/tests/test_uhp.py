import io
import re
import shlex
import sys

import hivetune
import pytest
from hivetune import Limit, serve_uhp

ENGINE = """
import hivetune

def crowd(board, queen):
    if queen not in (pieces := board.pieces()):
        return 0
    q, r, _ = pieces[queen]
    return sum(abs(a - q) + abs(b - r) + abs(a + b - q - r) == 2 for a, b, _ in pieces.values())

hivetune.serve_uhp(evaluate=lambda board: crowd(board, "bQ") - crowd(board, "wQ"))
"""


@pytest.fixture
def talk(monkeypatch, capsys):
    def run(commands, *arguments, **keywords):
        monkeypatch.setattr("sys.stdin", io.StringIO("\r\n".join(commands)))
        serve_uhp(*arguments, **keywords)
        return [reply.strip() for reply in capsys.readouterr().out.split("ok\n")[1:-1]]

    return run


def test_match_rates_a_python_evaluator(binary, tmp_path):
    script, games = tmp_path / "engine.py", tmp_path / "games.txt"
    script.write_text(ENGINE)
    engine = "uhp:" + shlex.join([sys.executable, str(script)])
    binary("match", engine, "random", "--depth", 1, "--pairs", 3, "--save", games)
    boards = [
        hivetune.Board(line) for line in re.findall(r"^Base.*", games.read_text(), re.MULTILINE)
    ]
    assert len(boards) == 6
    assert sum(bool(board.outcome() and board.outcome().winner) for board in boards) >= 3


def test_it_answers_as_the_binary_does(binary, talk, champion):
    commands = ["newgame Base+M", "play wM", "play bA1 wM/", "validmoves", "bestmove depth 2"]
    commands += ["bestmove nodes 300", "undo 2", "newgame", "exit", "info"]
    expected = binary("uhp", stdin="\n".join(commands)).split("\nok\n")[1:-1]
    assert talk(commands, champion) == expected


def test_refusals_change_nothing(talk, champion):
    refused = ["play wQ", "pass", "undo", "newgame Go", "bestmove time x", "bestmove seconds nan"]
    replies = talk(["validmoves", "newgame", *refused, "options", "play wS1"], champion)
    kinds = [reply.split(" ")[0] for reply in replies[:-1]]
    assert kinds == ["err", "Base;NotStarted;White[1]", *2 * ["invalidmove"], *4 * ["err"], ""]
    assert replies[-1] == "Base;InProgress;Black[1];wS1"


def test_a_function_gets_the_limit_and_may_print_and_play(talk):
    limits = []

    def choose(board, limit):
        limits.append(limit)
        print("thinking")
        board.push("wS1")
        return board.peek()

    commands = ["newgame", "bestmove time 00:01:01", "bestmove depth 3"]
    assert talk(commands, choose)[1:] == ["wS1", "wS1"]
    assert limits == [Limit(seconds=60.95), Limit(depth=3)]


def test_a_failing_function_is_an_error_with_its_cause(talk):
    commands = ["newgame", "bestmove depth 1"]
    assert talk(commands, lambda board: 1 / 0)[1].startswith("err ZeroDivisionError")
    assert "first turn" in talk(commands, lambda board: "wQ")[1]
    assert "NaN" in talk(commands, evaluate=lambda board: float("nan"))[1]
    with pytest.raises(TypeError, match="either"):
        serve_uhp()


def test_an_evaluator_is_searched_to_the_value_of_the_exact_search(talk, champion, boards):
    for board in map(hivetune.Board.copy, boards[3::90]):
        commands = [
            f"newgame {board}",
            "bestmove depth 2",
            "bestmove nodes 5",
            "bestmove seconds 0",
        ]
        _, best, *hurried = talk(commands, evaluate=champion.evaluate)
        assert all(map(board.is_legal, hurried))
        expected = champion.search(board, depth=2, quiescence=0).score
        board.push(best)
        reply = champion.search(board, depth=1, quiescence=0)
        assert reply.score == pytest.approx(expected, abs=2)
