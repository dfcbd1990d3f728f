"""Saving, after which a file has either all of its old text or all of the new."""

import os
import shutil
import tempfile
from pathlib import Path


def replace(path: str | os.PathLike[str], text: str) -> None:
    """An existing file keeps its permissions, and a link its target."""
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
