"""Compare each download that is at hand with the SHA-256 sum that project.yml gives for it."""

import hashlib
from pathlib import Path
from typing import Any

import srsly
import typer


def main(project: Path) -> None:
    described: Any = srsly.read_yaml(project)
    wrong = 0
    for asset in described["assets"]:
        path = project.parent / asset["dest"]
        if "sha256" in asset and path.is_file():
            with path.open("rb") as file:
                is_same = hashlib.file_digest(file, "sha256").hexdigest() == asset["sha256"]
            print(f"{path}: {'as published' if is_same else 'differs from the published file'}")
            wrong += not is_same
    raise typer.Exit(int(wrong > 0))


if __name__ == "__main__":
    typer.run(main)
