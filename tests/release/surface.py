"""Lists what a release promises to keep. `python -m tests.release.surface` pins today's."""

import dataclasses
import inspect
import json
import subprocess
import sys
import tempfile
from enum import Enum
from pathlib import Path

import click

from clcts import harness
from clcts.cli import cli

HERE = Path(__file__).parent
# A test is given these and never makes one, so their constructors are not promised.
MADE_BY_THE_HARNESS = (
    harness.Resource,
    harness.Fixture,
    harness.HostMemory,
    harness.Callback,
    harness.DeviceInfo,
    harness.Trial,
)


def _clcts(*words, folder=None):
    return subprocess.check_output([sys.executable, "-m", "clcts", *words], text=True, cwd=folder)


def _parameters(function):
    """Such as `(a b= *rest c: d:=)`: `=` has a default, and `:` is given by keyword only."""
    words = []
    for parameter in inspect.signature(function).parameters.values():
        stars = {parameter.VAR_POSITIONAL: "*", parameter.VAR_KEYWORD: "**"}
        word = stars.get(parameter.kind, "") + parameter.name
        word += ":" * (parameter.kind is parameter.KEYWORD_ONLY)
        words.append(word + "=" * (parameter.default is not parameter.empty))
    return f"({' '.join(words)})"


def _members(name, kind):
    if issubclass(kind, Enum):
        return {f"{name}.{key}": f"= {item.value}" for key, item in kind.__members__.items()}
    found = {}
    if dataclasses.is_dataclass(kind):
        found = {f"{name}.{field.name}": "" for field in dataclasses.fields(kind)}
    for base in reversed(kind.__mro__):
        for key, member in vars(base).items() if base.__module__.startswith("clcts") else ():
            is_constructor = key == "__init__" and not issubclass(kind, MADE_BY_THE_HARNESS)
            if is_constructor or not key.startswith("_"):
                found[f"{name}.{key}"] = _parameters(member) if inspect.isfunction(member) else ""
    return found


def api():
    """Each public name, with its parameters or its number."""
    found = {}
    for name in harness.__all__:
        thing = getattr(harness, name)
        found[name] = _parameters(thing) if inspect.isfunction(thing) else ""
        if inspect.isclass(thing) and thing.__module__.startswith("clcts"):
            found |= _members(name, thing)
        elif isinstance(thing, dict):
            found |= {f"{name}[{key}]": "" for key in thing}
    return found


def commands():
    """Each command, and each of its flags with whether it takes a value and may be repeated."""
    found = {}
    for name, command in cli.commands.items():
        found[name] = ""
        for option in (p for p in command.params if isinstance(p, click.Option)):
            shape = "" if option.is_flag else "VALUE..." if option.multiple else "VALUE"
            found |= {f"{name}:{flag}": shape for flag in option.opts}
    return found


def cases():
    """Each test with its tag and its axes, whose product is its case ids."""
    found = {}
    for test in json.loads(_clcts("list", "--json", "--cases"))["tests"]:
        axes = {}
        for part in (part for case in test["cases"] for part in case.split("/")[2:]):
            name, _, label = part.partition("=")
            axes.setdefault(name, {})[label] = None
        words = (f"{name}={','.join(labels)}" for name, labels in axes.items())
        found[test["id"]] = " ".join([test["tag"], *words])
    return found


def shims():
    with tempfile.TemporaryDirectory() as folder:
        return dict.fromkeys(_clcts("shims", ".", folder=folder).split(), "")


PARTS = {"api": api, "commands": commands, "cases": cases, "shims": shims}


def pinned(part):
    lines = (HERE / f"{part}.txt").read_text().splitlines()
    return {name: rest for name, _, rest in (line.partition(" ") for line in lines)}


if __name__ == "__main__":
    for part, listing in PARTS.items():
        lines = (f"{name} {rest}".rstrip() + "\n" for name, rest in listing().items())
        (HERE / f"{part}.txt").write_text("".join(lines))
