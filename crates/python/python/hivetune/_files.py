"""Saving, after which a file has either all of its old text or all of the new."""

import os
import shutil
import tempfile
from pathlib import Path

OTHER_FORMATS = (".csv", ".toml", ".xml")


def save_json(path: str | os.PathLike[str], text: str) -> None:
    """An existing file keeps its permissions, and a link its target."""
    if Path(path).suffix.lower() in OTHER_FORMATS:
        raise ValueError(f"{os.fspath(path)}: a model is saved as JSON, so name a .json file")
    target = Path(path).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".hivetune-", dir=target.parent) as folder:
        draft = Path(folder, target.name)
        with draft.open("wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
