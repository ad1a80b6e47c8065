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
    MemFlags,
    MemType,
    Run,
    Sampling,
    Shape,
    Twin,
    axes,
    expect_reads,
    expect_writes,
)
from clcts.harness.support import (
    IMAGE_KINDS,
    IN_BUFFER,
    MAX,
    ONE_LEVEL,
    RUNS,
    SAMPLINGS,
    for_each_kind,
)

from . import suite
from .samplers import expect_layer_ties, mip_sampler

POINTS = 512
# Of the texels that a filter mixes. No float of these sizes would fit in a half.
HALF_EXPONENTS, FLOAT_EXPONENTS = range(-4, 15), (*range(-86, -26), *range(24, 103))
SAMPLED_KINDS = {name: x for name, x in IMAGE_KINDS.items() if x is not MemType.IMAGE1D_BUFFER}


@dataclass(frozen=True)
class Use:
    """Reads with each of `samplings`, or without any a write. With `ties` the reads are between an
    array's layers, with one of the samplers."""

    run: Run
    name: str
    samplings: Sequence[Sampling] = ()
    access: str = "read_only"
    declared: bool = False
    ties: bool = False

    @property
    def label(self) -> str:
        return f"{self.run.label}_{self.name}"

    @property
    def needs(self) -> tuple[str, ...]:
        return self.run.needs


def _with_each_mode(run: Run, filter: Filter) -> list[Sampling]:
    modes = (mode for mode in Addressing if mode is not Addressing.NONE)
    return [Sampling(mode, filter, "REPEAT" in mode.name or run.have_levels) for mode in modes]


def _tie(filter: Filter) -> Use:
    """The border is left out, so that the sampler which is drawn makes no other difference."""
    samplings = [x for x in _with_each_mode(PLAIN, filter) if x.addressing is not Addressing.CLAMP]
    return Use(PLAIN, f"tie_{filter.label}", samplings, ties=True)


def _uses(kind: MemType) -> list[Use]:
    runs = *RUNS, *([IN_BUFFER] if kind is MemType.IMAGE2D else [])
    declared = TO_EDGE, Sampling(Addressing.REPEAT, Filter.LINEAR, True)
    return [
        *(Use(PLAIN, how.label, [how]) for how in SAMPLINGS),
        *(Use(PLAIN, f"declared_{how.filter.label}", [how], declared=True) for how in declared),
        Use(PLAIN, "read_write", access="read_write"),
        *(Use(run, x.label, _with_each_mode(run, x)) for run in runs[1:] for x in Filter),
        *(Use(run, "write", access="write_only") for run in runs),
        *(_tie(x) for x in Filter if Shape(kind, 1).is_array),
    ]


def _sample(t: Fixture, twin: Twin, use: Use) -> None:
    level, count = ("lod", twin.level) if twin.levels else None, POINTS // len(use.samplings)
    for how in use.samplings:
        sampler = mip_sampler(t, how) if level and t.device.has("opencl_2_0") else how
        expect_reads(twin, sampler, declared=use.declared, tight=True, level=level, count=count)
        if how.is_exact and use.run is PLAIN and not use.declared:
            expect_reads(twin, how, whole=True)


def _any_writer(t: Fixture, kind: MemType, run: Run, pixel: Format) -> tuple[str, str]:
    """The access that an image is made for, and the qualifier of a kernel that writes it. For the
    plain run `read_write` is a use of its own, and mip levels do not have it."""
    t.need("images_3d" if kind is MemType.IMAGE3D else "images")
    choices = [("write_only", "write_only")]
    if t.context.has_format(MemFlags.READ_WRITE, kind, pixel):
        choices.append(("either", "write_only"))
    may_do_both = run is not PLAIN and not run.have_levels and t.device.has("images_read_write")
    if may_do_both and t.context.has_format(MemFlags.KERNEL_READ_AND_WRITE, kind, pixel):
        choices.append(("read_write", "read_write"))
    return t.rng.choice(choices)


def _write(t: Fixture, kind: MemType, use: Use, pixel: Format, unused: int) -> None:
    made_for = qualifier = use.access
    if use.access == "write_only":
        made_for, qualifier = _any_writer(t, kind, use.run, pixel)
    run = t.rng.choice([use.run, use.run, ONE_LEVEL]) if use.run.have_levels else use.run
    for twin in run.twins(t, kind, pixel, made_for, blank=run is not MAX, unused=unused):
        expect_writes(twin, access=qualifier)
        if use.access == "read_write":
            expect_reads(twin, access=use.access)


def _stream(t: Fixture, kind: MemType, use: Use, format: Format) -> None:
    """A sampled read gives the model's colour, and a write stores the converted one."""
    is_filtered = any(how.filter is Filter.LINEAR for how in use.samplings)
    if is_filtered and format.suffix != "f":
        t.skip("integers cannot be filtered")
    unused = t.rng.randint(0, 1)
    if not use.samplings:
        return _write(t, kind, use, format, unused)
    exponent = t.rng.choice(HALF_EXPONENTS if format.dtype == "f2" else FLOAT_EXPONENTS)
    made = use.run.twins(t, kind, format, use.access, is_filtered, exponent=exponent, unused=unused)
    for twin in made:
        if use.ties:
            expect_layer_ties(t, twin, t.rng.choice(use.samplings), tight=True)
        else:
            _sample(t, twin, use)


for _name, _kind in SAMPLED_KINDS.items():
    for_each_kind(suite, axes(use=_uses(_kind), format=FORMATS), {_name: _kind})(_stream)
