"""Train Laha and Raykar's best architectures for 15 epochs, keeping the best on dev.

Runs that the files in metrics/laha-converged hold are skipped.
"""

from functools import partial
from pathlib import Path

import spacy_argmine
from spacy_argmine import tools

BEST = "concat-cnn-cnn"
#: For claims, the next two on dev after three epochs. For evidence, the other two that were run.
OTHERS = {
    "claim": ["conditional-state-cnn-rnn", "conditional-state-rnn-rnn"],
    "study": ["concat-rnn-cnn", "concat-sentence"],
    "expert": ["conditional-state-input-rnn-rnn", "concat-sentence"],
}
#: The paper's split is not published, so the tasks that fell short on test get more of ours.
SPLITS = {"claim": 5, "study": 5, "expert": 1}
FIXED = {"training.max_epochs": [15], "trainable_words": [0]}
BOTH = FIXED | {"trainable_words": [0, 10_000]}
METRICS = Path("metrics/laha-converged")


def main(tasks: list[str], gpu_id: int = -1) -> None:
    """Each of TASKS needs corpus/laha-TASK.jsonl."""
    for task in tasks:
        for seed in range(SPLITS[task]):
            folder = Path(f"corpus/laha-{task}-{seed}")
            if not folder.exists():
                corpus = f"corpus/laha-{task}.jsonl"
                spacy_argmine.split(corpus, folder, by="pair", to_format="jsonl", seed=seed)
            sweep = partial(
                spacy_argmine.sweep,
                "configs/laha.cfg",
                folder,
                METRICS / f"{task}-{seed}.json",
                runs="configs/laha.runs.yml",
                gpu_id=gpu_id,
            )
            sweep(only=[BEST], vary=FIXED if seed else BOTH)
            if not seed:
                sweep(only=OTHERS[task], vary=FIXED)


if __name__ == "__main__":
    tools.run_script(main)
