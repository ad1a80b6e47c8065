"""The generator of kernels: its programs are defined, and a failing one is shrunk."""

import itertools
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clcts.suites.generated.families import CONSTRUCTS, FAMILIES
from clcts.suites.generated.generator import generate
from clcts.suites.generated.random_kernels import draw_grids, draw_launch
from clcts.suites.generated.shapes import BARRIERS, EXITS, GRID, LEVELS, shape
from tests.repro.test_programs import expect_shows
from tests.support import OCLGRIND, lacking

CASE = "generated/test_values_across_barriers/build=opt_disable/kernel=0"
SEEDS = st.integers(0, 2**32)
AVOIDED = st.just(frozenset()) | st.frozensets(st.sampled_from(CONSTRUCTS))


@settings(max_examples=15)
@given(SEEDS, st.sampled_from(FAMILIES))
def test_a_seed_gives_one_source(seed, family):
    first, second = (generate(random.Random(seed), family, True).source() for _ in range(2))
    assert first == second


@settings(max_examples=30)
@given(SEEDS, st.sampled_from(FAMILIES), st.booleans(), st.sampled_from([0.5, 0.9, 1]), AVOIDED)
def test_any_choice_of_statements_has_a_defined_result(seed, family, takes_long, share, avoided):
    """The interpreter raises at a race, an index out of range or a barrier that some items miss."""
    rng = random.Random(seed)
    program = generate(rng, family.without(avoided - set(family.about)), takes_long)
    launch = draw_launch(rng, program, rng.choice(draw_grids(rng)))
    part = program.keeping({one for one in program.statements() if rng.random() < share})
    out, written = part.interpret(launch.grid, launch.inputs, launch.values)
    assert out.shape == written.shape == (program.output_rows, launch.grid.items)
    assert takes_long or "long" not in part.source()


@pytest.mark.parametrize("outer", LEVELS, ids=lambda level: level.label)
def test_every_shape_has_a_defined_result_and_reaches_its_work(outer):
    rng = random.Random(1)
    for inner, way, barriers in itertools.product(LEVELS, EXITS, BARRIERS):
        program, constructs = shape(outer, inner, way, barriers)
        launch = draw_launch(rng, program, GRID)
        _, written = program.interpret(GRID, launch.inputs, [])
        # Only the store that is for an item which never comes may be left out.
        assert (~written.any(axis=1)).sum() <= (way == "untaken_return") and written[0].any()
        assert ("barrier(" in program.source()) == ("barriers" in constructs)
        assert constructs <= set(CONSTRUCTS)


@pytest.mark.parametrize(
    ("avoided", "sign"),
    [
        ({"barriers", "unreached_barriers"}, r"barrier\("),
        ({"calls"}, r"\bf\d+\("),
        ({"loops_in_calls", "unreached_barriers"}, r"(?s)\b(for|while|again_\w+)\b.*kernel void"),
        ({"shorts", "structure_arguments"}, r"\bu?short\d* [uv]\d+"),
        ({"chars", "structure_arguments"}, r"\bu?char\d* [uv]\d+"),
        ({"structure_arguments"}, r"Given given"),
        ({"structure_parameters"}, r" f\d+\(.*\bS\d+ \w+[,)]"),
    ],
)
def test_an_avoided_construct_is_in_no_kernel(avoided, sign):
    def is_found(names):
        families = [x.without(frozenset(names)) for x in FAMILIES if avoided.isdisjoint(x.about)]
        programs = (generate(random.Random(n), x, True) for n in range(4) for x in families)
        return any(re.search(sign, program.source()) for program in programs)

    assert is_found(()) and not is_found(avoided)


def test_what_is_avoided_is_in_the_log_and_in_the_rerun_line(clcts, quirks):
    words = "run", CASE, "--avoid", "Shorts,calls/build=optimised", "--avoid", "nested_loops"
    output = clcts(*words, code=1, **quirks("launch_does_nothing"))
    assert "Random kernels left out: nested_loops, shorts." in output
    assert re.search("rerun: .*--avoid nested_loops,shorts ", output)


def test_a_family_skips_without_the_construct_that_it_is_about(clcts):
    assert "it is about barriers" in clcts(
        "run", CASE, "integers/*/kernel=0", "--avoid", "barriers"
    )


def test_an_unknown_construct_is_refused(bare):
    assert "no kernel can avoid 'loop'" in bare("run", CASE, "--avoid", "loop", code=2)


@pytest.mark.slow
def test_oclgrind_agrees_and_finds_no_race_or_invalid_access(bare, quirks, tmp_path):
    if not OCLGRIND.exists():
        lacking("oclgrind")
    log = tmp_path / "oclgrind.log"
    watching = {"OCLGRIND_DATA_RACES": "1", "OCLGRIND_LOG": str(log)}
    words = ("--icd", OCLGRIND, "-j", 1)
    output = bare("run", "generated/*/build=opt_disable/kernel=0", *words, **watching)
    count = sum("subgroups" not in family.needs for family in FAMILIES)
    assert f"PASSED {count} of {count} tests." in output
    assert log.read_text() == ""
    racing = watching | quirks("global_barrier_dropped")
    bare("run", CASE, *words, "--in-process", code=1, **racing)
    assert "data race" in log.read_text()


@pytest.mark.slow
def test_a_failing_kernel_is_shrunk_and_written_as_c(clcts, quirks, intel):
    variables = quirks("global_barrier_dropped")
    output = clcts("run", CASE, code=1, **variables)
    assert "barrier(CLK_GLOBAL_MEM_FENCE)" in output.partition("the kernel:")[2]
    assert "ends here" in clcts("repro", CASE, "--out", "bug.c", **variables)
    expect_shows(clcts, variables)
