"""Upstream's five tests: each sampler, and writes, in every format."""

from collections.abc import Sequence
from dataclasses import dataclass

from clcts.harness import (
    FORMATS,
    PLAIN,
    TO_EDGE,
    Addressing,
    Filter,
    Fixture,
    Format,
    MemType,
    Run,
    Sampling,
    axes,
    expect_reads,
    expect_writes,
)
from clcts.harness.support import IMAGE_KINDS, IN_BUFFER, RUNS, SAMPLINGS, for_each_kind

from . import suite

POINTS = 512
SAMPLED_KINDS = {name: x for name, x in IMAGE_KINDS.items() if x is not MemType.IMAGE1D_BUFFER}


@dataclass(frozen=True)
class Use:
    """Reads with each of `samplings`, or without any a write."""

    run: Run
    name: str
    samplings: Sequence[Sampling] = ()
    access: str = "read_only"
    declared: bool = False

    @property
    def label(self) -> str:
        return f"{self.run.label}_{self.name}"

    @property
    def needs(self) -> tuple[str, ...]:
        return self.run.needs


def _with_each_mode(run: Run, filter: Filter) -> list[Sampling]:
    modes = (mode for mode in Addressing if mode is not Addressing.NONE)
    return [Sampling(mode, filter, "REPEAT" in mode.name or run.have_levels) for mode in modes]


def _uses(*runs: Run) -> list[Use]:
    declared = TO_EDGE, Sampling(Addressing.REPEAT, Filter.LINEAR, True)
    return [
        *(Use(PLAIN, how.label, [how]) for how in SAMPLINGS),
        *(Use(PLAIN, f"declared_{how.filter.label}", [how], declared=True) for how in declared),
        Use(PLAIN, "read_write", access="read_write"),
        *(Use(run, x.label, _with_each_mode(run, x)) for run in runs[1:] for x in Filter),
        *(Use(run, "write", access="write_only") for run in runs),
    ]


def _stream(t: Fixture, kind: MemType, use: Use, format: Format) -> None:
    """A sampled read gives the model's colour, and a write stores the converted one."""
    is_filtered = any(how.filter is Filter.LINEAR for how in use.samplings)
    if is_filtered and format.suffix != "f":
        t.skip("integers cannot be filtered")
    for twin in use.run.twins(t, kind, format, use.access, tame=is_filtered):
        level = ("lod", twin.level) if twin.levels else None
        for how in use.samplings:
            expect_reads(
                twin, how, declared=use.declared, level=level, count=POINTS // len(use.samplings)
            )
            if how.is_exact and use.run is PLAIN and not use.declared:
                expect_reads(twin, how, whole=True)
        if not use.samplings:
            expect_writes(twin, access=use.access)
        if use.access == "read_write":
            expect_reads(twin, access=use.access)


for _name, _kind in SAMPLED_KINDS.items():
    _cases = axes(
        use=_uses(*RUNS, *([IN_BUFFER] if _kind is MemType.IMAGE2D else [])), format=FORMATS
    )
    for_each_kind(suite, _cases, {_name: _kind})(_stream)
