"""Finds suites: those under `clcts.suites`, those that other packages register, and files."""

from __future__ import annotations

import importlib
import importlib.util
import pkgutil
import re
import sys
import traceback
import zlib
from collections.abc import Iterable, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType

import clcts.suites
from clcts.errors import UsageProblem
from clcts.harness import Suite
from clcts.harness.cases.suite import Test
from clcts.records import clean, suite_of

ENTRY_POINT_GROUP = "clcts.suites"
_FILE = re.compile(r"^.+\.py(?=/|$)")


def _import_file(path: Path) -> ModuleType:
    """It may import the modules beside it."""
    name = f"clcts_file_{zlib.crc32(bytes(path)):08x}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    sys.path.append(str(path.parent))
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@cache
def load_suite(location: str) -> Suite:
    """Imports `module` or `module:name`, and every module in it if it is a package; or else
    the file at an absolute path."""
    is_file = Path(location).is_absolute()
    name, _, attribute = (location, "", "") if is_file else location.partition(":")
    module = _import_file(Path(location)) if is_file else importlib.import_module(name)
    suite = getattr(module, attribute or "suite")
    if not isinstance(suite, Suite):
        raise TypeError(f"{location} is not a clcts.harness.Suite")
    for inner in pkgutil.walk_packages(getattr(module, "__path__", []), f"{name}."):
        if not inner.name.endswith(".__main__"):
            importlib.import_module(inner.name)
    return suite


@dataclass(frozen=True)
class _Place:
    """`package` is empty for a suite of ours."""

    location: str
    package: str = ""


class Catalog:
    """Knows every suite's name, and imports a suite only when asked for its tests.

    `broken` says, of the suites asked for so far, why any could not be imported. `files` has the
    path of each suite that is one file, by its name.
    """

    def __init__(self, files: Mapping[str, str] = {}) -> None:
        ours = pkgutil.iter_modules(clcts.suites.__path__)
        self._places = {module.name: _Place(f"clcts.suites.{module.name}") for module in ours}
        self._tests: dict[str, dict[str, Test]] = {}
        self.broken: dict[str, str] = {}
        self.files = dict(files)
        self._places |= {name: _Place(path, path) for name, path in files.items()}
        for point in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda p: (p.name, p.value)):
            place = _Place(point.value, point.dist.name if point.dist else point.module)
            first = self._places.setdefault(point.name, place)
            if first.location != place.location:
                self._fail(point.name, place, ValueError(f"{first.location} already has that name"))

    def take_files(self, selectors: Iterable[str]) -> list[str]:
        """Adds the suite of each selector that starts with a Python file, as in `mine.py/test_a`.
        Returns the selectors, with the suite's name in the place of its file."""
        return [_FILE.sub(lambda found: self._add_file(found[0]), text) for text in selectors]

    def _add_file(self, given: str) -> str:
        if not (path := Path(given).absolute()).is_file():
            raise UsageProblem(f"there is no file {given}")
        try:
            with redirect_stdout(sys.stderr):
                name = load_suite(str(path)).name
        except (Exception, SystemExit) as error:
            frames = [
                x for x in traceback.extract_tb(error.__traceback__) if x.filename == str(path)
            ]
            where = f"{given}:{frames[-1].lineno}" if frames else given
            is_lacking = isinstance(error, AttributeError) and not frames
            why = 'it needs `suite = Suite("a_name")`' if is_lacking else f"{error!r}"
            raise UsageProblem(clean(f"{where}: {why}", one_line=True)) from None
        if self._places.setdefault(name, _Place(str(path), given)).location != str(path):
            raise UsageProblem(f"{given}: there is already a suite named {name}")
        self.files[name] = str(path)
        return name

    @property
    def suites(self) -> list[str]:
        return list(self._places)

    def location(self, suite: str) -> str:
        return self._places[suite].location

    def suite(self, name: str) -> Suite:
        """For one that has tests."""
        return load_suite(self.location(name))

    def package_of(self, suite: str) -> str:
        return self._places[suite].package

    def tests_of(self, suite: str) -> dict[str, Test]:
        """By id. An unknown or broken suite has none."""
        if suite in self._places and suite not in self._tests:
            self._tests[suite] = self._load(suite)
        return self._tests.get(suite, {})

    def all_tests(self) -> dict[str, Test]:
        return {name: test for suite in self.suites for name, test in self.tests_of(suite).items()}

    def test(self, test_id: str) -> Test | None:
        return self.tests_of(suite_of(test_id)).get(test_id)

    def __getitem__(self, test_id: str) -> Test:
        return self.tests_of(suite_of(test_id))[test_id]

    def _load(self, name: str) -> dict[str, Test]:
        try:
            with redirect_stdout(sys.stderr):
                suite = load_suite(self.location(name))
            if suite.name != name:
                raise ValueError(f"its Suite is named {suite.name}, unlike its entry point")
            if not suite.tests:
                raise ValueError("it has no tests")
        except (Exception, SystemExit) as error:
            self._fail(name, self._places[name], error)
            return {}
        # By module, so that the order does not depend on which module imported which.
        tests = sorted(suite.tests.values(), key=lambda test: test.function.__module__)
        return {test.id: test for test in tests}

    def _fail(self, name: str, place: _Place, error: BaseException) -> None:
        why = f"{place.location}: {type(error).__name__}: {error}"
        self.broken[name] = clean(f"suite {name} failed to import ({why})", one_line=True)
