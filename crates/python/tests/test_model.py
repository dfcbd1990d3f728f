import json
import math
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import hivetune
import numpy as np
import pytest
from hivetune import Board, Model


def best_moves(binary, games, limit):
    questions = "".join(f"newgame {game}\nbestmove {limit}\n" for game in games)
    return binary("uhp", stdin=questions).split("\nok\n")[2::2]


@pytest.fixture
def of_mlp(boards):
    return [board for board in boards if board.game_type == "Base+MLP"]


def test_the_guides_example_has_the_scores_and_moves_of_the_binary(binary, reference, root):
    games = [position["game"] for position in reference if Board(position["game"]).legal_moves()]
    lines = "\n".join(games) + "\n"
    example = [sys.executable, root / "crates/python/examples/best_move.py"]
    printed = subprocess.check_output(example, input=lines, text=True).splitlines()
    scores, moves = zip(*(line.split(" ", 1) for line in printed), strict=True)
    assert len(games) > 1400
    assert list(map(float, scores)) == list(map(float, binary("eval", stdin=lines).split()))
    assert list(moves) == best_moves(binary, games, "depth 2")


def test_a_node_limit_gives_the_moves_of_the_binary(binary, boards, champion):
    found = [champion.search(board, nodes=2000) for board in boards[::20]]
    assert [str(each.best) for each in found] == best_moves(binary, boards[::20], "nodes 2000")
    assert all(each.nodes <= 2000 for each in found)


def test_a_search_scores_from_whites_side_and_gives_a_line(boards, champion):
    for board in map(Board.copy, boards[::20]):
        found = champion.search(board, depth=2, quiescence=0)
        assert found.line[0] == found.best
        for move in found.line:
            board.push(move)
        if found.depth == 2 and not board.is_game_over():
            assert found.score == pytest.approx(champion.evaluate(board), abs=1)


def test_a_won_game_is_infinite_and_cannot_be_searched(champion, won_game):
    assert champion.evaluate(won_game) == math.inf
    with pytest.raises(ValueError, match="the game is over"):
        champion.search(won_game, depth=1)


def test_a_timed_search_is_selective_unless_told_otherwise(champion, of_mlp):
    def nodes(**arguments):
        return champion.search(of_mlp[8], depth=3, **arguments).nodes

    assert nodes(seconds=600) == nodes(selective=True) != nodes()
    assert nodes(seconds=600, selective=False) == nodes()
    assert champion.search(of_mlp[8], seconds=0.01).depth < 32


@pytest.mark.parametrize(
    "limit",
    [{"depth": 0}, {"depth": 33}, {"nodes": -1}, {"seconds": math.nan}, {"seconds": -1}, {}],
)
def test_a_bad_limit_is_named(champion, limit):
    with pytest.raises(ValueError, match=next(iter(limit), "needs a limit")):
        champion.search(Board(), **limit)


def test_another_thread_runs_during_a_search_and_can_interrupt_it(champion, of_mlp):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            champion.search(of_mlp[4], seconds=120)
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, before)


def test_threads_share_a_model(champion, boards):
    def best(board):
        return champion.search(board, nodes=500).best

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(best, boards[::10])) == list(map(best, boards[::10]))


@pytest.mark.parametrize("source", ["champion", "hand", "features/distances.toml"])
def test_a_saved_model_scores_alike_here_and_in_the_binary(binary, of_mlp, root, tmp_path, source):
    model, path = Model.load(root / source if "/" in source else source), tmp_path / "model.json"
    model.save(path)
    scores = list(map(model.evaluate, of_mlp))
    printed = binary("eval", "--weights", path, stdin="\n".join(map(str, of_mlp)))
    assert list(map(float, printed.split())) == scores
    copies = Model.load(path), Model.from_json(model.to_json()), pickle.loads(pickle.dumps(model))
    for twin in copies:
        assert list(map(twin.evaluate, of_mlp)) == scores
    assert list(tmp_path.iterdir()) == [path]


def test_json_does_not_replace_a_file_of_another_format(champion, tmp_path):
    path = tmp_path / "MzingaEngineConfig.xml"
    path.write_text("<Mzinga.Engine/>")
    with pytest.raises(ValueError, match="saved as JSON"):
        champion.save(path)
    assert path.read_text() == "<Mzinga.Engine/>"


def test_a_pickled_champion_still_follows_the_game_type(champion, boards):
    twin = pickle.loads(pickle.dumps(champion))
    assert list(map(twin.evaluate, boards)) == list(map(champion.evaluate, boards))


def test_a_model_of_another_game_type_warns(of_mlp):
    with pytest.warns(UserWarning, match="made for Base,"):
        Model.load("champion", "Base").evaluate(of_mlp[0])


def test_a_bad_file_is_named_with_its_cause(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"missing\.json"):
        Model.load(tmp_path / "missing.json")
    path = tmp_path / "bad.json"
    path.write_text('{"weights": {"Unknown": 1}}')
    with pytest.raises(ValueError, match=r"bad\.json.*Unknown"):
        Model.load(path)
    path.write_text('{"weights":\r\n{"QueenBee.InPlayWeight": 2}}', encoding="utf-8-sig")
    assert Model.load(path).weights["QueenBee.InPlayWeight"] == (2, 2)


@pytest.mark.parametrize("game_type", ["Base", "Base+MLP"])
def test_layers_go_out_and_in_unchanged(game_type):
    model = Model.load("champion", game_type)
    layers, original = model.layers(), json.loads(model.to_json())
    rebuilt = Model.from_layers(**layers, game_type=game_type)
    assert all(np.array_equal(layers[name], array) for name, array in rebuilt.layers().items())
    assert json.loads(model.with_layers(**layers).to_json()) == original


def test_numpy_computes_from_the_layers_what_the_model_does(of_mlp):
    random = np.random.default_rng(1)
    hidden = random.normal(0, 0.05, (2, hivetune.INPUTS, 16)).transpose(1, 0, 2)
    biases, outputs = random.random(16), random.normal(0, 50, (2, 16, 2))
    linear = random.normal(0, 5, (len(hivetune.feature_names()), 2))
    model = Model.from_layers(hidden, biases.tolist(), outputs, linear)
    for board in of_mlp:
        counts = np.bincount(board.inputs(), minlength=2 * hivetune.INPUTS).reshape(2, -1)
        sign, blend = 1 if board.turn == "white" else -1, [board.phase, 1 - board.phase]
        mover_first = counts[::sign]
        sums = biases + mover_first @ hidden[:, 0] + mover_first[::-1] @ hidden[:, 1]
        output = (sums.clip(0, 1) ** 2 * (outputs @ blend)).sum()
        expected = sign * output + board.features() @ linear @ blend
        assert model.evaluate(board) == pytest.approx(expected, abs=8)


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("hidden", lambda array: array[1:], r"hidden must have the shape \(4842, 2, "),
        ("hidden", lambda array: array + 2, "hidden has .*, which is outside"),
        ("biases", lambda array: array[1:], "16, 32, 64 or 128 units"),
        ("biases", lambda array: array * np.nan, "biases has NaN"),
        ("outputs", lambda array: array.T[0], "outputs must have the shape"),
        ("outputs", lambda array: array + 1e6, "outputs has"),
        ("linear", lambda array: array + np.inf, "linear has inf"),
    ],
)
def test_bad_layers_are_named(champion, name, change, cause):
    layers = champion.layers()
    with pytest.raises(ValueError, match=cause):
        Model.from_layers(**layers | {name: change(layers[name])})


def test_linear_weights_have_no_layers():
    with pytest.raises(ValueError, match="no network"):
        Model.load("hand").layers()
    with pytest.raises(ValueError, match="no network"):
        Model.load("hand").with_layers(**Model.load("champion").layers())
