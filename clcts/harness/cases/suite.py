"""Suites and the tests in them."""

from __future__ import annotations

import re
import zlib
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from fnmatch import fnmatchcase
from functools import cached_property
from typing import TypeVar

from clcts.harness.cl.device import is_feature

from .effects import Effect
from .matrix import Matrix, axes, check_name, labelled, needs_of
from .quick import Wanted

_Function = TypeVar("_Function", bound=Callable[..., None])


class Tag(str, Enum):
    KHRONOS = "khronos"
    EXTENDED = "extended"
    VALIDATION = "validation"


@dataclass(frozen=True)
class Test:
    suite: str
    name: str
    tag: Tag
    summary: str
    function: Callable[..., None]
    fixed: tuple[object, ...]
    matrix: Matrix
    needs: tuple[str, ...]
    throwaway: bool
    large: bool
    family: str
    effort: int
    passes_unrun_upstream: bool
    upstream: str
    sweeps: bool = False
    only_computes: bool = False
    quick_family: str = ""
    quick_count: int = 0
    constructs: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        return f"{self.suite}/{self.name}"

    @cached_property
    def quick(self) -> list[str]:
        """The labels of its cases in a quick run. Tests of one `quick_family` may share kernels,
        so they get the same pairs."""
        return self.matrix.spread(self.quick_count, zlib.crc32(self.quick_family.encode()))

    def avoided(self, label: str, avoid: Iterable[str]) -> list[str]:
        """The constructs that a case is to leave out. One that is followed by values of axes, as in
        `loops/build=optimised`, is left out only by the cases that have those."""
        parts = set(label.split("/"))
        split = (text.split("/") for text in avoid)
        return sorted(
            {name for name, *values in split if name in self.constructs and parts >= {*values}}
        )


class Suite:
    """A named set of tests.

    Every test in it has these `needs`. `passes_unrun_upstream` holds globs for the tests that
    upstream records as passed when it skips them.

    `binary` is the path of upstream's program, if not `name/test_name`, and `title` its name in
    upstream's test lists. `titles` has the names of its runs with arguments, each with those.

    `words` has the further arguments that its shim takes, as globs, each with an `Effect` or the
    selectors that it narrows the run to. `--option *` takes a value, and `{}` stands for a number.
    `choices` has groups of plain words, whose selectors add up; a group's empty word applies if no
    other is given. `letters` are flags that may share a dash, as in `-d16`. `clashes` has pairs of
    sets of words, for which no case has one of each.

    A suite that is `unfinished` lacks some of upstream's tests, so it has no shim, and a baseline
    may name others. One that `only_computes` makes no risky call, so wrong data there
    does not make its worker suspect.

    In a quick run a test has enough cases for each value of each axis. For more pairs of values it
    may have as many as add up to an effort of `quick`.
    """

    def __init__(
        self,
        name: str,
        *,
        needs: Sequence[str] = ("opencl_1_2",),
        passes_unrun_upstream: Sequence[str] = (),
        binary: str = "",
        title: str = "",
        words: Mapping[str, Effect | Sequence[str]] = {},
        unfinished: bool = False,
        only_computes: bool = False,
        choices: Sequence[Mapping[str, Effect | Sequence[str]]] = (),
        quick: int = 0,
        titles: Mapping[str, str] = {},
        letters: Mapping[str, Effect] = {},
        clashes: Sequence[tuple[Collection[str], Collection[str]]] = (),
    ) -> None:
        self.name = check_name(name)
        self.binary = binary or f"{name}/test_{name}"
        if not re.fullmatch(r"(\w+/)*test_\w+", self.binary):
            raise ValueError(f"{binary!r} is not a path such as folder/test_name")
        self.title = title
        self.titles = titles
        self.words = words
        self.choices = choices
        self.letters = letters
        self.clashes = clashes
        self.unfinished = unfinished
        self.tests: dict[str, Test] = {}
        self._only_computes = only_computes
        self._needs = tuple(needs)
        self._unrun = passes_unrun_upstream
        self._quick = quick
        self._wanted: dict[tuple[str, ...], Wanted] = {}

    def test(
        self,
        tag: Tag = Tag.EXTENDED,
        *,
        each: Iterable[object] | None = None,
        name: str = "",
        cases: Matrix | None = None,
        needs: Sequence[str] = (),
        throwaway: bool = False,
        large: bool = False,
        family: str = "",
        effort: int = 1,
        upstream: str = "",
        sweeps: bool = False,
        constructs: Iterable[str] = (),
    ) -> Callable[[_Function], _Function]:
        """Registers a function of a `Fixture`. Its docstring's first line is the summary.

        each: one test for each value, which follows the fixture as an argument. Its label ends the
            test's name, or replaces `{}` in `name` and `family`.
        cases: the matrix, from `axes`.
        needs: features without which the test skips.
        throwaway: each case gets a process of its own, as it may damage it.
        large: runs only with `--large`, and alone.
        family: tests that share kernels, and so had best share a worker; by default, the module.
        effort: a case's cost in ordinary cases, roughly, so that long tests can start first.
        upstream: upstream's spelling, if that is not the name without `test_`. It may have `{}`.
        sweeps: with `--exhaustive`, each case also runs once for each piece of its `t.draws`.
        constructs: what its random kernels leave out if they find it in `t.avoided`.
        """

        def register(function: _Function) -> _Function:
            summary = (function.__doc__ or "").strip().partition("\n")[0]
            pattern = name or function.__name__ + ("" if each is None else "_{}")
            variants = {"": None} if each is None else labelled(each)
            for label, value in variants.items():
                fixed = () if each is None else (value,)
                full_name = check_name(pattern.format(label))
                self._add(
                    Test(
                        suite=self.name,
                        name=full_name,
                        tag=Tag(tag),
                        summary=summary,
                        function=function,
                        fixed=fixed,
                        matrix=cases or axes(),
                        needs=(*self._needs, *needs, *needs_of(fixed)),
                        throwaway=throwaway,
                        large=large,
                        family=family.format(label) or function.__module__,
                        effort=effort,
                        passes_unrun_upstream=any(fnmatchcase(full_name, g) for g in self._unrun),
                        upstream=upstream.format(label) or full_name.removeprefix("test_"),
                        sweeps=sweeps,
                        only_computes=self._only_computes,
                        quick_family=family.format(label) or pattern,
                        quick_count=self._quick // max(effort, 1),
                        constructs=tuple(constructs),
                    )
                )
            return function

        return register

    def wanted(self, test: Test) -> Wanted:
        """The kernels to build for a test in a quick run. That is the same for all of its
        `quick_family` with these axes, whichever of them are selected."""

        def key(test: Test) -> tuple[str, ...]:
            return test.quick_family, *test.matrix.axes

        if key(test) not in self._wanted:
            alike = (other for other in self.tests.values() if key(other) == key(test))
            self._wanted[key(test)] = Wanted(label for other in alike for label in other.quick)
        return self._wanted[key(test)]

    def _add(self, test: Test) -> None:
        if not test.name.startswith("test_"):
            raise ValueError(f"{test.id}: a test's name starts with test_")
        if test.name in self.tests:
            raise ValueError(f"{test.id} is defined twice")
        for need in test.needs:
            if not is_feature(need):
                raise ValueError(f"{test.id} needs {need!r}, which is not a feature")
        self.tests[test.name] = test
