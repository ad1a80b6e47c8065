"""Runs in a worker: writes down what each case does, as a `Seen`."""

import os
import pickle
import re
import zlib
from collections import defaultdict
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from enum import IntEnum, IntFlag
from functools import cache
from pathlib import Path
from time import perf_counter

from clcts.harness.cl.api import Api
from clcts.harness.cl.arguments import Code, Handles, Numbers, Struct, Text
from clcts.harness.cl.constants import c_name
from clcts.harness.cl.device import DeviceInfo
from clcts.harness.cl.outcomes import Skip
from clcts.harness.cl.signatures import provider_of, signature
from clcts.harness.cl.trace import Trace
from clcts.harness.fixture.calls import Calls
from clcts.harness.objects.builds import Builds
from clcts.harness.objects.host import HostMemory
from clcts.harness.objects.image import Image
from clcts.harness.objects.program import Source
from clcts.harness.values.spirv.assembly import SPIRV, Assembler

from .reading import words_of_module, words_of_text

FOLDER_VARIABLE, PRETEND_VARIABLE = "CLCTS_SEEN", "CLCTS_PRETEND"
# Every case has this context, so its calls say nothing.
_MAIN_CONTEXT = "main"


@dataclass
class Seen:
    """`names` are what `--touches` takes, and features. `traits` are finer, for the order alone.
    The case took so many `seconds`, beside the making of what it shares with others: `programs`,
    and `other` things. Those have their seconds by a key. A case that `is_partial` did not
    run to its end, and only its names count."""

    id: str = ""
    names: set = field(default_factory=set)
    traits: set = field(default_factory=set)
    seconds: float = 0
    programs: dict = field(default_factory=dict)
    other: dict = field(default_factory=dict)
    is_partial: bool = False


def _constants(value):
    return c_name(value).split(" | ")


def _kinds(value):
    """What a driver is likely to branch on."""
    if isinstance(value, IntEnum | IntFlag):
        return _constants(value)
    if isinstance(value, int):
        return [min(value, 4), "odd"] if value & 1 else [min(value, 4)]
    if isinstance(value, Numbers | Struct):
        values = value.values if isinstance(value, Numbers) else value.fields.values()
        named = [name for x in values if isinstance(x, IntEnum | IntFlag) for name in _constants(x)]
        return named or ["numbers" if any(values) else "zeros"]
    if isinstance(value, Image):
        return [c_name(value.shape.kind), value.shape.pixel.label]
    if isinstance(value, Handles):
        return [type(x).__name__ for x in value.items[:2]]
    if isinstance(value, bytes):
        return re.findall(r"(?<!\S)-[\w-]+", value.decode("latin-1"))
    return [type(value).__name__]


class Watcher(Trace):
    """If it `pretends`, the device lacks nothing, and a case is written down before each call."""

    def __init__(self, path, pretends):
        self._pretends, self._device = pretends, None
        self._file = path.open("ab", buffering=0)
        self._made = {}
        self._into = self._seen = Seen()
        self._texts, self._members, self._latest = {}, {}, ""
        need, bind, call, trim = DeviceInfo.need, Api._bind, Calls.call, Builds.trim

        def noting(device, features):
            features = list(features)
            if self._into is self._seen:  # a group needs all that its members do
                self._seen.names.update(features)
            need(device, () if pretends else features)

        def binding(api, name):
            self._seen.names.add(name)
            return bind(api, name)

        def calling(fixture, name, *arguments):  # it skips if a loader would answer
            self._seen.names.add(name)
            return call(fixture, name, *arguments)

        def trimming(builds, *keep):  # it releases what other cases built
            outer, self._into = self._into, Seen()
            trim(builds, *keep)
            self._into = outer

        DeviceInfo.need, Calls.call, Builds.trim = noting, calling, trimming
        if pretends:
            DeviceInfo.lacks, Api._bind = lambda device, features: "", binding

    @contextmanager
    def case(self, case_id, device):
        self._into = self._seen = seen = Seen(case_id, is_partial=self._pretends)
        self._device = device
        self._texts, self._members, self._latest = defaultdict(set), defaultdict(set), ""
        start = perf_counter()
        yield
        seen.seconds += perf_counter() - start
        self._into = Seen()
        self._write()

    def _write(self):
        for source, kernels in self._texts.items():
            for own in self._members.get(source) or [source]:
                self._read(own, frozenset(() if source in self._members else kernels))
        pickle.dump(self._seen, self._file)

    def _read(self, source, kernels):
        if source.language == SPIRV:
            names, traits = _assembled(source, _Same(self._device))
        else:
            names, traits = words_of_text(source.text, kernels)
        self._seen.names |= {*names, *source.needs}
        self._seen.traits |= {*traits, *source.options.split()}

    @contextmanager
    def shared(self, key):
        outer, start = self._into, perf_counter()
        self._into = made = self._made.setdefault(key, Seen())
        if isinstance(key, Source):  # its build may crash
            self._texts.setdefault(key, set())
        try:
            yield
        finally:
            seconds, self._into = perf_counter() - start, outer
            made.seconds = max(made.seconds, seconds)
            self._seen.seconds -= seconds if outer is self._seen else 0
            if key != _MAIN_CONTEXT:
                self._take(key, made)

    def _take(self, key, made):
        source, *kernel = key if isinstance(key, tuple) else [key]
        self._seen.names |= made.names
        self._seen.traits |= made.traits
        if not isinstance(source, Source):
            self._seen.other[key] = made.seconds
            return
        self._texts[source].update(kernel)
        number = _checksum(source)
        if kernel:
            self._seen.other[number, kernel[0]] = made.seconds
        else:
            self._seen.programs[number] = made.seconds

    def member(self, group, own):
        self._members[group].add(own())

    def call(self, name, arguments, result):
        seen = self._into
        seen.names.add(name)
        if name.startswith(("clRelease", "clRetain")):
            return
        if self._pretends:
            self._write()
        seen.names.add(signature(name).provider)
        if name.startswith("clEnqueue"):
            seen.traits.add((self._latest, name))
            self._latest = name
        for place, value in enumerate(arguments):
            for kind in _kinds(value):
                seen.traits.add((name, place, kind))
                if isinstance(kind, str) and (provider := provider_of(kind)):
                    seen.names.add(provider)
        if seen is self._seen and name.startswith("clCreate"):
            self._note_program(name, arguments)

    def _note_program(self, name, arguments):
        if name == "clCreateProgramWithSource" and isinstance(arguments[2], Text):
            self._texts.setdefault(Source("".join(filter(None, arguments[2].texts))), set())
        elif name.startswith("clCreateProgramWithIL") and isinstance(
            arguments[1], Code | HostMemory
        ):
            names, traits = words_of_module(bytes(arguments[1].data))
            self._seen.names |= names
            self._seen.traits |= traits
        elif name == "clCreateKernel" and isinstance(arguments[1], bytes):
            for source, kernels in self._texts.items():
                if source.text == getattr(arguments[0], "text", ""):
                    kernels.add(arguments[1].decode("latin-1"))

    def inside(self, callback, calls):
        self._into.names.update(call.name for call in calls)

    def expect_error(self, code, also=()):
        self._into.traits.add(("error", code and int(code)))

    def step(self, name, *arguments, result=None):
        self._into.traits.add(("step", name))


class _Same:
    """A device as the key of a cache. A worker has only one."""

    def __init__(self, device):
        self.device = device

    def __eq__(self, other):
        return True

    def __hash__(self):
        return 0


@cache
def _assembled(source, same):
    with suppress(Skip):
        return words_of_module(Assembler(source.text, same.device, source.needs).words().tobytes())
    return set(), set()


@cache
def _checksum(source):
    return zlib.crc32(f"{source.options} {source.language} {source.text}".encode())


@cache
def watcher():
    return Watcher(
        Path(os.environ[FOLDER_VARIABLE], str(os.getpid())), PRETEND_VARIABLE in os.environ
    )
