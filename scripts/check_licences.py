#!/usr/bin/env python3
"""Fails if a crate that goes into the binary cannot be used under a permissive licence."""

import re
import subprocess
import sys

ALLOWED = {
    "0BSD",
    "Apache-2.0",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "CDLA-Permissive-2.0",
    "ISC",
    "MIT",
    "Unicode-3.0",
    "Zlib",
}


def is_allowed(expression: str) -> bool:
    """Evaluates an SPDX expression. A slash is an older spelling of OR."""
    while inner := re.search(r"\(([^()]*)\)", expression):
        expression = expression.replace(inner[0], "MIT" if is_allowed(inner[1]) else "none")
    return any(
        all(licence.strip() in ALLOWED for licence in choice.split(" AND "))
        for choice in re.split(" OR |/", expression)
    )


def main() -> None:
    command = ["cargo", "tree", "--locked", "--edges=normal", "--prefix=none", "--format={l}|{p}|"]
    command.append("--workspace")
    tree = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    crates = {tuple(line.split("|")[:2]) for line in tree.splitlines() if line}
    refused = sorted(f"{crate}: {licence}" for licence, crate in crates if not is_allowed(licence))
    if refused:
        sys.exit("\n".join(["Not under an allowed licence:", *refused]))
    print(f"{len(crates)} crates, all under allowed licences")


if __name__ == "__main__":
    main()
