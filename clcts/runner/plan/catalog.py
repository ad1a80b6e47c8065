"""Finds suites: the packages under `clcts.suites`, and those that other packages register."""

from __future__ import annotations

import importlib
import pkgutil
import sys
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import entry_points

import clcts.suites
from clcts.harness import Suite
from clcts.harness.suite import Test
from clcts.records import clean

ENTRY_POINT_GROUP = "clcts.suites"


@dataclass
class Catalog:
    """`broken` says, by suite name, why a suite could not be imported."""

    tests: dict[str, Test] = field(default_factory=dict)
    modules: dict[str, str] = field(default_factory=dict)
    broken: dict[str, str] = field(default_factory=dict)

    @property
    def suites(self) -> list[str]:
        return [*self.modules, *self.broken]


@cache
def load_suite(location: str) -> Suite:
    """Imports `module` or `module:name`, and every module in it if it is a package."""
    name, _, attribute = location.partition(":")
    module = importlib.import_module(name)
    suite = getattr(module, attribute or "suite")
    if not isinstance(suite, Suite):
        raise TypeError(f"{location} is not a clcts.harness.Suite")
    for inner in pkgutil.walk_packages(getattr(module, "__path__", []), f"{name}."):
        if not inner.name.endswith(".__main__"):
            importlib.import_module(inner.name)
    return suite


@cache
def catalog() -> Catalog:
    found = Catalog()
    ours = pkgutil.iter_modules(clcts.suites.__path__)
    places = [(module.name, f"clcts.suites.{module.name}") for module in ours]
    places += sorted({(point.name, point.value) for point in entry_points(group=ENTRY_POINT_GROUP)})
    for name, location in places:
        try:
            if name in found.modules:
                raise ValueError(f"{found.modules[name]} already has that name")
            with redirect_stdout(sys.stderr):
                suite = load_suite(location)
            if suite.name != name:
                raise ValueError(f"its Suite is named {suite.name}, unlike its entry point")
            if not suite.tests:
                raise ValueError("it has no tests")
        except (Exception, SystemExit) as error:
            why = f"{location}: {type(error).__name__}: {error}"
            found.broken[name] = clean(f"suite {name} failed to import ({why})", one_line=True)
            continue
        found.modules[name] = location
        # By module, so that the order does not depend on which module imported which.
        for test in sorted(suite.tests.values(), key=lambda test: test.function.__module__):
            found.tests[test.id] = test
    return found
