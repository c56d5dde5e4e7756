"""The names, parameters and flags that users' programs can rest on, as lines of text.

`python -m tests.workflow.public_surface >> tests/data/released.txt` adds those of a release.
"""

import inspect
from importlib import import_module

import catalogue
from spacy.language import Language
from spacy.tokens import Doc, Span

import spacy_argmine


def parameters(name, function):
    """A parameter that can be given by position keeps its position."""
    yield name
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        if not parameter.name.startswith("_"):
            yield f"{name}({parameter.name})"
            if parameter.kind == parameter.POSITIONAL_OR_KEYWORD:
                yield f"{name}({position}: {parameter.name})"
            if parameter.default is not parameter.empty:
                yield f"{name}({parameter.name} is optional)"


def python_names(module):
    for name in module.__all__:
        value, full = getattr(module, name), f"{module.__name__}.{name}"
        is_error = inspect.isclass(value) and issubclass(value, Exception)
        yield from parameters(full, value) if callable(value) and not is_error else [full]
        for member, own in vars(value).items() if inspect.isclass(value) else ():
            if not member.startswith("_"):
                found = parameters(f"{full}.{member}", own) if inspect.isfunction(own) else ()
                yield from (f"{full}.{member}", *found)


def spacy_names():
    for (*_, kind, name), function in catalogue.REGISTRY.items():
        if name.startswith("spacy-argmine."):
            yield from parameters(f"@{kind} {name}", function)
        elif kind in ("factories", "internal_factories") and name.startswith("argument_"):
            settings = Language.get_factory_meta(name).default_config or ()
            yield from (f"factory {name}", *(f"factory {name}({key})" for key in settings))
    for kind in (Doc, Span):
        names = ("arguments", "argument_feedback", "argument_scores", "topic")
        yield from (f"{kind.__name__}._.{name}" for name in names if kind.has_extension(name))


def flags(commands, load_command):
    for name in commands:
        yield f"argmine {name}"
        own = load_command(name).params
        yield from (f"argmine {name} {o}" for p in own for o in p.opts if o.startswith("-"))
        for position, _ in enumerate(p for p in own if not p.opts[0].startswith("-")):
            yield f"argmine {name} argument {position + 1}"


def surface():
    commands = import_module("spacy_argmine._cli.app").COMMANDS
    load_command = import_module("spacy_argmine._cli.commands").load_command
    modules = spacy_argmine, import_module("spacy_argmine.tools")
    names = (name for module in modules for name in python_names(module))
    return {*names, *spacy_names(), *flags(commands, load_command)}


if __name__ == "__main__":
    print("\n".join(sorted(surface())))
