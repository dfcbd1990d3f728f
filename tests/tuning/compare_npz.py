"""Loads the .npz file of `hivetune selfplay` in NumPy, and compares it with the CSV file."""

import csv
import sys

import numpy as np


def main(npz_path: str, csv_path: str) -> None:
    data = dict(np.load(npz_path))
    with open(csv_path, newline="") as file:
        rows = list(csv.DictReader(file))
    assert data["features"].shape == (len(rows), len(data["feature_names"]))
    for index, row in enumerate(rows):
        for name in ["game", "ply", "score", "forced", "result", "phase"]:
            np.testing.assert_equal(data[name][index], np.float32(row[name] or "nan"), name)
        for name in ["best", "played"]:
            assert data[name][index] == row[name], name
        assert data["white_to_move"][index] == (row["turn"] == "white")
        assert data["cut"][index] == (row["ending"] == "cut")
        assert data["features"][index].tolist() == [int(row[it]) for it in data["feature_names"]]
        places = zip(data["pieces"], data["coordinates"][index], strict=True)
        in_play = [f"{piece}:{q}:{r}:{level}" for piece, (q, r, level) in places if level >= 0]
        assert " ".join(in_play) == row["coordinates"]
        moves = data["games"][data["game"][index]].decode().split(";")[3:]
        assert moves[: data["ply"][index]] == row["position"].split(";")[3:]
    print(len(rows), "rows agree")


if __name__ == "__main__":
    main(*sys.argv[1:])
