"""What a run was asked to do: enough to finish it later, with no other file."""

from __future__ import annotations

import hashlib
import zlib
from dataclasses import dataclass, field
from functools import cache

from .bugs import Findings
from .results import Verdict

# In the order in which one is chosen by default.
DEVICE_KINDS = ("gpu", "accelerator", "cpu", "custom")
# With these, upstream's binaries choose a device.
DEVICE_VARIABLES = ("CL_DEVICE_TYPE", "CL_PLATFORM_INDEX", "CL_DEVICE_INDEX")
# The modes of a run, by their options. The first of each is the default.
MODES = {
    "--compilation-mode": ("online", "binary", "spir-v"),
    "--submit": ("queue", "command-buffer"),
}
CACHE_MODES = ("compile-if-absent", "force-read", "overwrite", "dump-cl-files")
USUAL_MODES = [modes[0] for modes in MODES.values()]
# Without --timeout, a case may be silent for this share of a budget, and at least so many seconds.
HANG_SHARE, LEAST_TIMEOUT = 1 / 3, 20


@dataclass
class Planned:
    """A test to run, whole or `only` some cases. With `absent` or `broken`, the reason why there
    is nothing to run: the baseline names a test that is gone, or its suite did not import.
    `upstream` and `binary` are upstream's names for the test and its program, where they differ.
    A sweep is divided into `parts`, which are run, stored and sharded each on its own.
    If it `is_quick`, `only` has exactly the cases of a quick run. A run with a budget notes how
    many cases are selected, as its `size`."""

    id: str
    tag: str = ""
    only: list[str] | None = None
    absent: str = ""
    broken: str = ""
    upstream: str = ""
    binary: str = ""
    parts: int = 0
    is_quick: bool = False
    size: int = 0


@dataclass
class Expectations:
    """`entries` has the baseline by test or case id. The tests in `maybe_unrun` passed according to
    a file that also says so of tests that skipped themselves. Of the tests in `complete`, every
    case without an entry passed. `own_bugs` are those of --known-bugs-file. `symptoms` has
    those of the entries that have any, and `options` the arguments that named the files. An id that
    `varies` may end in any of those ways. `seed` is that of the baseline's run, if it says."""

    entries: dict[str, Verdict] = field(default_factory=dict)
    maybe_unrun: list[str] = field(default_factory=list)
    devices: list[str] = field(default_factory=list)
    flakes: list[str] = field(default_factory=list)
    skips: list[str] = field(default_factory=list)
    known_bugs: bool = False
    complete: list[str] = field(default_factory=list)
    own_bugs: list[Findings] = field(default_factory=list)
    symptoms: dict[str, list[str]] = field(default_factory=dict)
    options: list[str] = field(default_factory=list)
    varies: dict[str, list[Verdict]] = field(default_factory=dict)
    seed: int | None = None


@dataclass
class Request:
    """`plan` is the whole selection, even for a shard, so that shards can be checked and merged.
    `selection` has the arguments that chose it. `timeout_is_given` says that it is no default.
    `files` has the path of each suite that is one file, by its name."""

    plan: list[Planned]
    clcts_version: str
    arguments: list[str] = field(default_factory=list)
    left_out: int = 0
    seed: int = 0
    reseed: bool = False
    repeat: int = 1
    elements: int = 16384
    steps: list[int] | None = None
    large: bool = False
    shard: list[int] | None = None
    device: str | None = None
    icd: str | None = None
    environment: dict[str, str] = field(default_factory=dict)
    require: list[str] = field(default_factory=list)
    jobs: int | None = None
    timeout: float = 60.0
    isolate: bool = False
    in_process: bool = False
    fail_fast: bool = False
    cluster: str | None = None
    expectations: Expectations = field(default_factory=Expectations)
    max_time: float | None = None
    loader: str | None = None
    exhaustive: bool = False
    fail_on_output: str | None = None
    selection: str = ""
    quick: bool = False
    timeout_is_given: bool = False
    avoid: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    compilation_mode: str = "online"
    compilation_program: str | None = None
    compilation_cache_path: str | None = None
    compilation_cache_mode: str = "compile-if-absent"
    spirv_validator: str | None = None
    disable_spirv_validation: bool = False
    submit: str = "queue"
    target: str | None = None
    budget: float | None = None

    @property
    def case_timeout(self) -> float:
        """A hang must be told within a short budget, and leave time for more."""
        if not self.budget or self.timeout_is_given:
            return self.timeout
        return min(self.timeout, max(self.budget * HANG_SHARE, LEAST_TIMEOUT))

    @property
    def modes(self) -> dict[str, str]:
        """Those that are not the default, by their options."""
        given = zip(MODES, [self.compilation_mode, self.submit], strict=True)
        return {option: mode for option, mode in given if mode not in USUAL_MODES}

    @property
    def mode(self) -> str:
        """Those in a word or two; empty for none."""
        return " ".join(self.modes.values())

    def parts_of(self, test: Planned) -> list[int]:
        """Those of this shard, counting from 1; 0 stands for the whole of a test without parts.
        The shard depends on the id and the part alone."""
        index, count = self.shard or (1, 1)
        first = zlib.crc32(test.id.encode())
        return [n for n in range(1, test.parts + 1) or [0] if (first + n) % count == index - 1]

    def share(self) -> list[Planned]:
        """The tests of this shard."""
        return [test for test in self.plan if self.parts_of(test)]

    def portions(self) -> list[tuple[Planned, int]]:
        """What each round of this shard has a result for."""
        return [(test, part) for test in self.plan for part in self.parts_of(test)]

    def seed_of(self, round: int) -> int:
        return _later_seed(self.seed, round) if self.reseed and round else self.seed


@cache  # with --in-process, OpenSSL's exit handler has run by the time that the log is written
def _later_seed(seed: int, round: int) -> int:
    return int.from_bytes(hashlib.sha256(f"{seed} {round}".encode()).digest()[:4], "big")
