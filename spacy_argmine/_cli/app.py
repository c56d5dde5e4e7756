"""The `argmine` command. Only the module of the chosen subcommand is imported."""

from typing import Annotated, Any

import typer
from typer.core import TyperGroup

COMMANDS = {
    "mine": "Find the argument graph of each text.",
    "feedback": "Say what each essay's structure lacks.",
    "rank": "Find the best claims and evidence for a topic.",
    "points": "Group comments by the points they make, and count them.",
    "brief": "List a topic's points with their evidence.",
    "classify": "Score pairs of a topic and a text.",
    "serve": "Start an HTTP API and a page to try it in.",
    "convert": "Convert a corpus to another format.",
    "check": "Report what a corpus holds, and its faults.",
    "agree": "Compare two annotators.",
    "train": "Train a pipeline on your own annotations.",
    "calibrate": "Turn a pipeline's scores into probabilities.",
    "split": "Split a corpus of pairs.",
    "evaluate": "Score a model on a corpus.",
    "score": "Score stored predictions.",
    "vote": "Join several runs' predictions.",
    "sweep": "Train a pair classifier under many settings.",
}


class _Lazy(TyperGroup):
    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] in COMMANDS:
            from .commands import load_command

            self.commands[args[0]] = load_command(args[0])
        return super().resolve_command(ctx, args)


app = typer.Typer(
    name="argmine",
    cls=_Lazy,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _name, _summary in COMMANDS.items():
    app.command(_name, help=_summary)(lambda: None)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"spacy-argmine {version('spacy-argmine')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Find the arguments in text: theses, claims, premises, and what supports or attacks what."""


def main(arguments: list[str] | None = None) -> None:
    app(arguments, prog_name="argmine")
