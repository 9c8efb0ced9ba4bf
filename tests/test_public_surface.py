"""What was released must keep working: the surface may grow, and nothing in the fixture may go or change.

After adding to it on purpose: python -m tests.test_public_surface
"""

import dataclasses
import inspect

import click

import urdutc
from tests.support import FIXTURES
from urdutc.classifiers.catalog import CLASSIFIERS
from urdutc.cli import cli
from urdutc.features.scorers import SCORERS
from urdutc.files.formats import FORMATS
from urdutc.training.recipe import Recipe

PINNED = FIXTURES / "public-surface.txt"


def commands(command=cli, path="urdutc"):
    yield path, command
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            yield from commands(command.get_command(None, name), f"{path} {name}")


def parameters(name, function):
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        position = f"#{place} " if parameter.kind is parameter.POSITIONAL_OR_KEYWORD else ""
        default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
        yield f"{name}({position}{parameter.name}{default})"


def surface():
    for name in urdutc.__all__:
        yield name
        value = getattr(urdutc, name)
        if not callable(value) or name.endswith("Error"):
            continue
        if name != "Model":  # made by load and train only
            yield from (line for line in parameters(name, value) if " _" not in line and "_labels_before" not in line)
        members = dict.fromkeys(getattr(value, "__dataclass_fields__", ())) | dict(vars(value))
        for member, attribute in members.items():
            if not member.startswith(("_", "set_")):
                yield f"{name}.{member}"
                yield from parameters(f"{name}.{member}", attribute) if inspect.isfunction(attribute) else ()
    yield from (f"train({field.name}={getattr(Recipe(), field.name)!r})" for field in dataclasses.fields(Recipe))
    for kind, names in (("scorer", SCORERS), ("classifier", CLASSIFIERS), ("format", FORMATS)):
        yield from (f"{kind} {name}" for name in names)
    for path, command in commands():
        for parameter in command.params:
            for flag in parameter.opts + parameter.secondary_opts:
                yield f"{path} {flag}" + " (required)" * parameter.required
                yield from (f"{path} {flag} {choice}" for choice in getattr(parameter.type, "choices", ()))


def test_the_surface_is_the_pinned_one():
    pinned, current = set(PINNED.read_text(encoding="utf-8").splitlines()), set(surface())
    assert pinned - current == set(), "released, so it must stay"
    assert current - pinned == set(), "new: pin it, if it is meant to be public"


def test_every_command_shows_an_example():
    assert [path for path, command in commands() if f"  {path} " not in command.help] == []


if __name__ == "__main__":
    known = PINNED.read_text(encoding="utf-8").splitlines() if PINNED.exists() else []
    PINNED.write_text("\n".join(sorted({*known, *surface()})) + "\n", encoding="utf-8")
