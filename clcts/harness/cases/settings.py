"""How cases are to run. The parent sends both of these with each batch."""

from __future__ import annotations

from dataclasses import dataclass

ONLINE, BINARY, SPIR_V = "online", "binary", "spir-v"


@dataclass(frozen=True)
class Compilation:
    """How kernels reach the driver, as upstream's options of these names say. Without a `program`
    that is clang or the driver itself, and without a `cache` nothing is kept. An empty `validator`
    is none."""

    mode: str = ONLINE
    program: str = ""
    cache: str = ""
    cache_mode: str = "compile-if-absent"
    validator: str = "spirv-val"


@dataclass(frozen=True)
class Settings:
    """The options of the run that a case can see. A `timeout` of 0 is none.

    `steps` are those of a sequence that are to run, and `piece` is the piece of a sweep.
    If it `records`, commands go through command buffers.

    `brevity` is for `clcts repro`, which tries the highest first. With 1 a case has only one input.
    With 2 its images are tiny too, and with 3 it has few elements.
    """

    seed: int
    elements: int
    timeout: float
    large: bool = False
    quick: bool = False
    avoid: frozenset[str] = frozenset()
    steps: list[int] | None = None
    piece: int | None = None
    brevity: int = 0
    compilation: Compilation = Compilation()
    records: bool = False


@dataclass(frozen=True)
class BuildPolicy:
    """Which members of `Groups` are not to be built together.

    split: the keys of groups that are built only in their parts.
    alone: the labels of members that are in no group. With `all_alone`, none is in one.
    probe: each part of the case's group is built in turn, to see whether the driver survives it.
    """

    split: frozenset[int] = frozenset()
    alone: frozenset[str] = frozenset()
    all_alone: bool = False
    probe: bool = False
