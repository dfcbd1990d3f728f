import csv
import json
import re
import subprocess
import sys

import hivetune
import numpy as np
import pytest
from hivetune import Board

QUICK = ["selfplay", "--depth", 1, "--quiescence", 0, "--features", "network", "--policy"]
QUICK += ["--temperature", 1, "--positions", 600]


@pytest.fixture(scope="module")
def folder(binary, tmp_path_factory):
    folder = tmp_path_factory.mktemp("selfplay")
    for name in ("positions.npz", "positions.csv"):
        binary(*QUICK, "--out", folder / name)
    return folder


def rows_and_boards(folder):
    with (folder / "positions.csv").open(newline="") as file:
        return [(row, Board(row["position"])) for row in csv.DictReader(file)]


def pairs(cell):
    return zip(*((int(a), np.float32(b)) for a, b in re.findall(r"(\d+):(\S+)", cell)), strict=True)


def test_the_sparse_inputs_are_those_of_each_board(folder):
    data = dict(np.load(folder / "positions.npz"))
    inputs = np.split(data["inputs"], data["input_offsets"][1:-1])
    assert data["input_offsets"][[0, -1]].tolist() == [0, len(data["inputs"])]
    assert data["feature_names"].tolist() == hivetune.feature_names("network")
    for (row, board), own, features in zip(
        rows_and_boards(folder), inputs, data["features"], strict=True
    ):
        assert own.tolist() == board.inputs().tolist() == list(map(int, row["inputs"].split()))
        assert np.array_equal(features, board.features())


def test_the_policy_has_each_legal_action_with_its_own_score(folder, champion):
    data = dict(np.load(folder / "positions.npz"))
    for index, (row, board) in enumerate(rows_and_boards(folder)):
        own = slice(*data["action_offsets"][index : index + 2])
        actions, policy = data["actions"][own].tolist(), data["policy"][own]
        forced = data["action_forced"][own]
        scores = np.where(forced, np.copysign(np.inf, forced), data["action_scores"][own])
        assert actions == np.flatnonzero(board.legal_mask()).tolist()
        assert list(pairs(row["policy"])) == [tuple(actions), tuple(policy)]
        assert list(pairs(row["move_scores"])) == [tuple(actions), tuple(scores)]
        assert data["best_action"][index] == board.action(row["best"])
        assert data["played_action"][index] == board.action(row["played"])
        assert policy[actions.index(data["best_action"][index])] == policy.max()
        assert policy.sum() == pytest.approx(1, abs=1e-5)
        for action, score in zip(actions[1::7], scores[1::7], strict=True):
            board.push(board.move_of(action))
            if str(board.outcome()) != "Draw":
                assert score == pytest.approx(champion.evaluate(board), abs=1)
            board.pop()
    assert data["action_forced"].any()


def test_the_example_of_the_data_page_finds_sensible_weights(folder, root, monkeypatch):
    monkeypatch.chdir(folder)
    page, names = (root / "docs/training-data.md").read_text(), {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)  # noqa: S102
    assert names["data"]["forced"].any()
    assert 0 < np.abs(names["weights"]).max() < 10_000


def test_the_training_example_makes_a_network_that_beats_hand(binary, root, tmp_path):
    script = root / "crates/python/examples/train.py"
    assert len(script.read_text().splitlines()) < 100
    data, model = tmp_path / "positions.npz", tmp_path / "trained.json"
    binary("selfplay", "--positions", 20000, "--depth", 1, "--features", "network", "--out", data)
    subprocess.run([sys.executable, script, data, model], check=True)
    report = binary("match", model, "hand", "--depth", 1, "--pairs", 50, "--json")
    assert json.loads(report)["elo_low"] > 0
