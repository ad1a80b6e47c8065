"""Builds the kernels of many cases at once, and keeps one that does not compile from the rest."""

from __future__ import annotations

import re
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from string import Template
from typing import TYPE_CHECKING, Any, TypeAlias

from clcts.harness.cases.matrix import Matrix, needs_of
from clcts.harness.cl.outcomes import Failure, NotCompiled
from clcts.harness.cl.watchdog import GROUP
from clcts.harness.values.elements import Element

from .builds import FirstLaunch
from .program import NEWEST, Kernel, Source

if TYPE_CHECKING:
    from .context import Context

# The number that picks no member of a kernel.
NO_PART = 2**32 - 1
# One program: for each of its kernels, the places of the members in the matrix.
Group: TypeAlias = tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Frame:
    """The text around members that share a kernel. `head` is a template, as for a
    `KernelSet`. `branch` is repeated for each member, and runs it if its number is picked."""

    head: str
    branch: str = "    if (part == {part}) {{\n{text}    }}\n"
    tail: str = "}"


@dataclass(frozen=True)
class Member:
    """One case's share of a program: statements in a `frame`, or else a kernel's template.

    `before` goes at program scope and `outer` in the kernel's outermost scope, once for all the
    members that have that very text. It also needs whatever its case's values need.
    """

    text: str
    frame: Frame | None = None
    needs: Sequence[str] = ()
    before: str = ""
    outer: str = ""
    options: str = ""


def _filled(template: str, values: Mapping[str, Any], name: str) -> str:
    words = {axis: getattr(value, "c_name", value) for axis, value in values.items()}
    if isinstance(values.get("scalar"), Element):
        words.setdefault("type", values["scalar"].vector(values.get("width", 1)).c_name)
    return Template(template).substitute(words, name=name)


def _parts(group: Group) -> list[Group]:
    """Its kernels, or the members of its only kernel."""
    if len(group) > 1:
        return [(kernel,) for kernel in group]
    return [((place,),) for place in group[0]]


def _halves(group: Group) -> list[Group]:
    if len(group) > 1:
        return [group[: len(group) // 2], group[len(group) // 2 :]]
    (kernel,) = group
    return [(kernel[: len(kernel) // 2],), (kernel[len(kernel) // 2 :],)]


def _has(group: Group, place: int) -> bool:
    return any(place in kernel for kernel in group)


class Groups:
    """`make` gets a value of each axis by name, and returns that case's member, or None if there is
    no such case.

    Members that agree on the axes named in `apart` share a kernel, and a program has up to `most`
    kernels after its `prelude`. Members with another frame or other options are in other programs.
    The groups are fixed, so a verdict depends on neither -j nor the selection.
    """

    def __init__(
        self,
        axes: Matrix,
        make: Callable[..., Member | None],
        *,
        apart: Sequence[str] = (),
        most: int = 1,
        prelude: str = "",
        language: str | None = NEWEST,
    ) -> None:
        self.axes = axes
        self._make, self._apart, self._most = make, apart, most
        self._prelude, self._language = prelude, language
        self._members: dict[int, Member | None] = {}
        self._groups: dict[object, Group] = {}
        self._sources: dict[Group, Source] = {}

    def place(self, *case: object) -> int:
        """That of the case with these values, which is also the number that picks it."""
        place = 0
        for axis, value in zip(self._choices, case, strict=True):
            place = place * len(axis) + axis.index(value)
        return place

    def values(self, place: int) -> dict[str, Any]:
        return self.axes.arguments(self._labels[place])

    def name(self, place: int) -> str:
        return "k" + re.sub(r"/\w+=", "_", self._kernel_labels[place] or "_0")

    def member(self, place: int) -> Member:
        if member := self._member(place):
            return member
        raise LookupError(f"there is no case {self._labels[place]}")

    def kernel(
        self, context: Context, place: int, first_launch: FirstLaunch | None = None
    ) -> Kernel:
        """`first_launch` runs a kernel with `NO_PART` and waits. Some drivers finish compiling only
        then, so it counts as a part of the build."""
        return context.builds.kernel(self.built(context, place, first_launch), self.name(place))

    def built(
        self, context: Context, place: int, first_launch: FirstLaunch | None = None
    ) -> Source:
        """The largest part of this member's group that builds, or else the member alone."""
        builds, api, policy = context.builds, context.api, context.session.policy
        alone, group = ((place,),), self._group(context, place)
        while group != alone and policy.split and self._key(group) in policy.split:
            group = next(part for part in _parts(group) if _has(part, place))

        def source(part: Group) -> Source:
            api.trace.member(self.source(part), lambda: self.source(alone))
            return self.source(part)

        if group == alone or builds.has(self.source(group), self.name(place)):
            return source(group)

        not_compiled: set[Group] = set()

        def fails(part: Group) -> bool:
            api.watchdog.beat()
            try:
                builds.program(source(part))
                if first_launch:
                    name = self.name(place if _has(part, place) else part[0][0])
                    builds.kernel(self.source(part), name, first_launch)
            except Failure:
                return True
            except NotCompiled as trouble:
                not_compiled.add(part)
                if trouble.is_final and _has(part, place):
                    raise
                return True
            return False

        # If the compiler crashes or hangs from here on, the parent finds out whose fault that is.
        api.watchdog.shared[GROUP] = self._key(group)
        if policy.probe:
            for part in _parts(group):
                fails(part)
            group = alone
        api.trace.mark()
        whole, count, fails_only_whole = group, builds.count, False
        while group != alone and not fails_only_whole and fails(group):
            own, rest = sorted(_halves(group), key=lambda half: not _has(half, place))
            fails_only_whole = not (group in not_compiled or fails(own) or fails(rest))
            group = group if fails_only_whole else own
        if api.trace.is_on and builds.count > count and (fails_only_whole or group != whole):
            # A C program needs only the build that counts, so that one is made again.
            builds.forget(self.source(group))
            api.trace.rewind()
            if fails_only_whole:
                fails(group)
        if not fails_only_whole:
            api.watchdog.shared[GROUP] = 0
        return source(group)

    def source(self, group: Group) -> Source:
        if group not in self._sources:
            members = [self.member(place) for kernel in group for place in kernel]
            declared = {""}
            text = self._prelude + "".join(self._text(kernel, declared) for kernel in group)
            needs = tuple(dict.fromkeys(need for member in members for need in member.needs))
            self._sources[group] = Source(text, members[0].options, self._language, needs)
        return self._sources[group]

    def _text(self, kernel: Sequence[int], declared: set[str]) -> str:
        """One kernel, after those of its declarations that the program does not have yet."""
        members = {place: self.member(place) for place in kernel}
        values, name, first = self.values(kernel[0]), self.name(kernel[0]), members[kernel[0]]
        if not (frame := first.frame):
            return _filled(first.text, values, name) + "\n"
        before = [x for x in dict.fromkeys(m.before for m in members.values()) if x not in declared]
        declared.update(before)
        outer = [x for x in dict.fromkeys(member.outer for member in members.values()) if x]
        return "".join(
            [
                *(f"{text}\n" for text in before),
                _filled(frame.head, values, name),
                *(f"    {text}\n" for text in outer),
                *(frame.branch.format(part=at, text=x.text) for at, x in members.items()),
                f"{frame.tail}\n",
            ]
        )

    def _key(self, group: Group) -> int:
        """The same in every process, and never 0."""
        return zlib.crc32(self.source(group).text.encode()) | 1

    def _group(self, context: Context, place: int) -> Group:
        """Without the members that the device cannot build, that the policy keeps alone, or that a
        quick run has no use for."""
        own, label = self.member(place), self._labels[place]
        info, policy, wanted = context.info, context.session.policy, context.session.wanted
        info.need(own.needs)
        if policy.all_alone or label in policy.alone:
            return ((place,),)
        if wanted and label not in wanted:
            wanted = None

        def belongs(at: int) -> bool:
            if self._labels[at] in policy.alone or (wanted and self._labels[at] not in wanted):
                return False
            other = self._member(at)
            if not other or (other.frame, other.options) != (own.frame, own.options):
                return False
            return not info.lacks(other.needs)

        number = self._numbers[self._kernel_labels[place]] // self._most
        key = number, own.frame, own.options, tuple(info.features), policy.alone, wanted
        if key not in self._groups:
            kernels = [*self._kernels.values()][number * self._most :][: self._most]
            kept = (tuple(filter(belongs, kernel)) for kernel in kernels)
            self._groups[key] = tuple(kernel for kernel in kept if kernel)
        return self._groups[key]

    def _member(self, place: int) -> Member | None:
        if place not in self._members:
            values = self.values(place)
            if member := self._make(**values):
                needs = dict.fromkeys([*needs_of(values.values()), *member.needs])
                member = replace(member, needs=tuple(needs))
            self._members[place] = member
        return self._members[place]

    @cached_property
    def _choices(self) -> list[list[object]]:
        return [list(axis.values()) for axis in self.axes.axes.values()]

    @cached_property
    def _labels(self) -> list[str]:
        return list(self.axes.labels())

    @cached_property
    def _kernel_labels(self) -> list[str]:
        """The same with only the axes in `apart`."""
        return list(self.axes.labels(self._apart))

    @cached_property
    def _kernels(self) -> dict[str, list[int]]:
        """The places of each kernel's cases."""
        kernels: dict[str, list[int]] = {}
        for place, label in enumerate(self._kernel_labels):
            kernels.setdefault(label, []).append(place)
        return kernels

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {label: number for number, label in enumerate(self._kernels)}
