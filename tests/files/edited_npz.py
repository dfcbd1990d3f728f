"""Saves a.npz again in the ways that NumPy's users do, into the current folder."""

import numpy as np

data = dict(np.load("a.npz"))
count = len(data["game"])
rows = {name: array for name, array in data.items() if len(array) == count}
random = np.random.default_rng(1)


def save(name, order=slice(None), **changed):
    arrays = data | {key: array[order] for key, array in rows.items()} | changed
    np.savez(name, **{key: array for key, array in arrays.items() if array is not None})


save("shuffled", random.permutation(count))
save(
    "retyped",
    game=data["game"].astype(np.float64),
    ply=data["ply"].astype(">i8"),
    score=data["score"].astype(np.float64).reshape(-1, 1),
    score_in_elo=data["score_in_elo"].astype(np.uint8),
    result=data["result"].astype(np.float16),
    games=data["games"].astype(str),
    played=data["played"].astype("S"),
)
save("filtered", (data["ply"] % 4 == 0) & (data["game"] != 1))
save("doubled", np.repeat(np.arange(count), 2))
save("flipped", result=1 - data["result"])
save("restated", result=np.ones(count), cut=None)

save("two-scores", score=np.stack([data["score"]] * 2, axis=1))
save("short", score=data["score"][:-1])
save("soft", result=np.full(count, 0.9))
save("objects", games=data["games"].astype(object))
save("renumbered", games=data["games"][::-1])
save("no-ply", ply=None)
save("negative", game=data["game"].astype(int) - 1)
print(count, int(((data["ply"] % 4 == 0) & (data["game"] != 1)).sum()))
