import copy
import doctest
import pickle
import re
from xml.etree import ElementTree

import hivetune
import pytest
from hivetune import Board, IllegalMoveError


def test_moves_are_pushed_and_popped():
    board = Board("Base")
    board.push("wS1")
    move = board.parse_move("BG1 -ws1")
    assert move in board.legal_moves() and board.is_legal(move)
    board.push(move)
    assert str(board) == "Base;InProgress;White[2];wS1;bG1 -wS1"
    assert (board.turn, board.ply, board.game_type, move.piece) == ("white", 2, "Base", "bG1")
    assert [str(move) for move in board.move_stack] == ["wS1", "bG1 -wS1"]
    assert board.peek() == move == board.pop()
    assert str(board.pop()) == "wS1" and board == Board("Base")
    with pytest.raises(IndexError):
        board.pop()


def test_the_legal_moves_are_those_of_the_reference(reference):
    for position in reference:
        board = Board(position["game"])
        assert set(board.legal_moves()) == set(map(board.parse_move, position["moves"]))


def test_every_legal_move_can_be_played_as_itself_and_as_text(boards):
    for board in map(Board.copy, boards[::10]):
        for move in board.legal_moves():
            for form in (move, str(move)):
                board.push(form)
                assert board.pop() == move


@pytest.mark.parametrize(
    ("move", "cause"),
    [("bQ wS1-", "first turn"), ("wA1 wS1-", "not to move"), ("pass", "cannot pass"), ("x", "x")],
)
def test_an_illegal_move_names_its_cause_and_changes_nothing(move, cause):
    board = Board("Base;InProgress;Black[1];wS1")
    with pytest.raises(IllegalMoveError, match=cause):
        board.push(move)
    assert not board.is_legal(move) and board.ply == 1


def test_a_move_of_another_position_means_what_its_text_does(boards):
    for board, other in zip(boards, boards[7:], strict=False):
        for move in other.legal_moves():
            assert board.is_legal(move) == board.is_legal(str(move))


def test_bad_arguments_are_python_errors():
    with pytest.raises(ValueError, match="not a game type"):
        Board("Chess")
    with pytest.raises(ValueError, match="move 2"):
        Board("Base;InProgress;White[2];wS1;wS2 wS1-")
    with pytest.raises(TypeError, match="not int"):
        Board().push(3)
    with pytest.raises(ValueError, match="neither white nor black"):
        Board().hand("red")
    with pytest.raises(ValueError, match="from 0 to 11"):
        Board().transform(-1)


def test_pieces_have_their_cells():
    board = Board(r"Base;InProgress;White[4];wS1;bS1 wS1-;wQ -wS1;bQ bS1-;wB1 /wQ;bA1 bQ-")
    board.push("wB1 wQ")
    assert board.pieces()["wB1"] == (-1, 0, 1) and board.pieces()["bA1"] == (3, 0, 0)
    assert board.stack_at(-1, 0) == ["wQ", "wB1"] and board.stack_at(5, 5) == []
    assert len(board.hand("white")) == 8 and "wB2" in board.hand("white")
    assert board.phase == 16 / 22


def test_copies_and_pickles_are_equal_and_independent(boards, won_game):
    board = boards[12]
    for twin in (board.copy(), copy.copy(board), copy.deepcopy(board), pickled(board)):
        assert twin == board and hash(twin) == hash(board) and str(twin) == str(board)
        twin.pop()
        assert twin != board and twin.zobrist_hash() != board.zobrist_hash()
    assert pickled(board.legal_moves()) == board.legal_moves()
    assert pickled(won_game.outcome()) == won_game.outcome()
    assert board != str(board)


def pickled(value):
    return pickle.loads(pickle.dumps(value))


def test_move_order_does_not_change_a_position():
    start = "Base;InProgress;Black[4];wS1;bS1 wS1-;"
    one = Board(start + "wA1 -wS1;bA1 bS1-;wG1 /wS1;bQ bS1/;wQ -wA1")
    other = Board(start + "wG1 /wS1;bQ bS1/;wA1 -wS1;bA1 bS1-;wQ -wA1")
    assert len({one, other}) == 1 and str(one) != str(other)


def test_a_won_game_has_an_outcome_and_no_moves(won_game):
    outcome = won_game.outcome()
    assert (str(outcome), outcome.result, won_game.legal_moves()) == ("WhiteWins", 1, [])
    assert Board().outcome() is None


def test_a_notebook_gets_a_drawing_of_each_piece(boards):
    for board in (Board(), boards[-1]):
        drawing = ElementTree.fromstring(board._repr_svg_())
        assert {title.text for title in drawing.findall(".//{*}title")} == set(board.pieces())


def test_everything_public_has_a_docstring():
    for name in hivetune.__all__:
        thing = getattr(hivetune, name)
        if callable(thing):
            assert thing.__doc__, name
    for kind in (Board, hivetune.Model, hivetune.Games, hivetune.Move, hivetune.SearchResult):
        assert all(getattr(kind, name).__doc__ for name in vars(kind) if name[0] != "_")
    assert doctest.testmod(hivetune) == (0, 3)


def test_the_examples_of_the_manual_run(root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", ["newgame Base", "bestmove depth 1"])
    for page in ("docs/python.md", "crates/python/README.md"):
        examples = re.findall(r"```python\n(.*?)```", (root / page).read_text(), re.DOTALL)
        assert examples
        exec("\n".join(examples), {})  # noqa: S102
