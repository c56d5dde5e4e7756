"""Put an exported pipeline into the package, storing once what it shares with the others."""

import shutil
from pathlib import Path

from spacy_argmine import tools


def main(export: Path, bundled: Path) -> None:
    if not (export / "config.cfg").is_file():
        raise SystemExit(f"{export}: not a pipeline's folder")
    if (bundled / "config.cfg").is_file():
        shutil.rmtree(bundled)
    shutil.copytree(export, bundled)
    tools.share_weights(bundled)


if __name__ == "__main__":
    tools.run_script(main)
