"""The models of ranges, collective functions and atomics, against plain loops."""

import functools
import itertools
import operator
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clcts.harness import FLOAT, INT, LONG, Failure, Grid, Teams, Updates, rounded
from clcts.harness.checks.history import fault_in
from clcts.harness.checks.printed import Printed
from clcts.harness.values.work_items.updates import OPERATIONS

from .test_checks import checks

WORDS = st.integers(0, 2**32 - 1)
COMBINING = {"add": operator.add, "mul": operator.mul, "min": min, "max": max, "and": operator.and_}
IDENTITIES = {"add": 0, "mul": 1, "min": 2**32 - 1, "max": 0, "and": 2**32 - 1}


@given(st.lists(st.tuples(st.integers(1, 9), st.integers(1, 4)), min_size=1, max_size=3))
def test_each_item_of_a_grid_has_one_place_in_one_group(sides):
    grid = Grid(*zip(*sides, strict=True))
    teams, ask = grid.groups, grid.answers
    assert sorted(teams.table[teams.table >= 0]) == list(range(len(grid)))
    assert (ask("group_id") * ask("enqueued_local_size") + ask("local_id") == grid.ids).all()
    assert (ask("local_size").prod(axis=1) == teams.sizes).all()
    assert (teams.lane < teams.sizes).all()


@given(
    st.lists(st.tuples(st.integers(0, 3), st.booleans(), WORDS), min_size=1, max_size=20),
    st.sampled_from(list(COMBINING)),
    st.sampled_from(["reduce", "scan_inclusive", "scan_exclusive"]),
)
def test_a_collective_combines_the_active_items_of_a_team(items, operation, kind):
    team, active, values = (np.array(column) for column in zip(*items, strict=True))
    lane = np.array([(team[:n] == own).sum() for n, own in enumerate(team)])
    got = Teams(team, lane, active).combined(operation, kind, values.astype(np.uint32))
    for n in range(len(items)):
        end = {"reduce": len(items), "scan_inclusive": n + 1, "scan_exclusive": n}[kind]
        terms = [x for own, is_active, x in items[:end] if own == team[n] and is_active]
        assert (
            got[n] == functools.reduce(COMBINING[operation], terms, IDENTITIES[operation]) % 2**32
        )


def history(operation, operands, order):
    """All on one cell, which starts at 5."""
    row, cell = np.array([operands], np.uint32), np.array([5], np.uint32)
    updates = Updates(cell, [operation], [operation], np.zeros_like(row), row)
    olds = np.empty_like(row)
    for n in order:
        olds[0, n], cell = cell[0], OPERATIONS[operation](cell, row[0, n : n + 1])
    return updates, olds, cell


@given(st.sampled_from(list(OPERATIONS)), st.lists(WORDS, min_size=1, max_size=9), st.data())
def test_updates_may_come_in_any_order(operation, operands, draw):
    order = draw.draw(st.permutations(range(len(operands))))
    assert fault_in(*history(operation, operands, order)) == ""


@given(st.sampled_from(["add", "xor", "exchange"]), st.integers(2, 9), st.data())
def test_a_lost_update_or_a_wrong_result_is_found(operation, count, draw):
    operands, victim = [256 << n for n in range(count)], draw.draw(st.integers(0, count - 2))
    updates, olds, final = history(operation, operands, [n for n in range(count) if n != victim])
    olds[0, victim] = olds[0, victim + 1]
    assert "lost" in fault_in(updates, olds, final)
    updates, olds, final = history(operation, operands, range(count))
    assert "no update left" in fault_in(updates, olds, final + 2)
    olds[0, victim] += 2
    assert "never held" in fault_in(updates, olds, final)


@given(st.integers(-(2**62), 2**62))
def test_rounding_follows_the_devices_mode(number):
    exact = np.array([number])
    near, cut = (
        rounded(exact, FLOAT.dtype, SimpleNamespace(has=lambda _, x=is_nearest: x)).low[0, 0]
        for is_nearest in (True, False)
    )
    assert abs(int(near) - number) <= abs(int(cut) - number) < max(abs(int(np.spacing(cut))), 1)
    assert abs(int(cut)) <= abs(number)


def test_a_literal_has_the_type_of_its_lanes():
    assert LONG.literal(-(2**63)) == "(long)(-9223372036854775807l - 1)"
    assert INT.vector(2).literal(1, -2) == "(int2)(1, -2)"
    assert FLOAT.vector(3).literal(0.5, -np.inf, np.nan) == "(float3)(0.5f, -INFINITY, NAN)"


def printed(text):
    result = Printed()
    result.text, result.data = text, text.encode()
    return result


LINES = st.lists(st.text("abc", min_size=1, max_size=5).map("<{}\n".format), min_size=2, max_size=6)


@given(LINES, st.data())
def test_lines_of_many_items_may_be_shuffled_or_mixed_but_not_lost(lines, draw):
    shuffled = draw.draw(st.permutations(lines))
    checks().expect_intermixed(printed("".join(shuffled)), lines)
    mixed = itertools.chain(*itertools.zip_longest(*lines, fillvalue=""))
    checks().expect_intermixed(printed("".join(mixed)), lines)
    for wrong in shuffled[1:], [*shuffled, lines[0]], ["<0\n", *shuffled[1:]]:
        with pytest.raises(Failure):
            checks().expect_intermixed(printed("".join(wrong)), lines)


@given(LINES, st.data())
def test_lines_of_one_item_are_whole_and_in_order(texts, draw):
    lines, whole = (
        [SimpleNamespace(text=x, pattern="", what="printf") for x in texts],
        "".join(texts),
    )
    checks().expect_lines(printed(whole), lines)
    at = draw.draw(st.integers(0, len(whole) - 1))
    for wrong in whole[:at] + whole[at + 1 :], whole[:at] + "0" + whole[at:], whole + "\n":
        with pytest.raises(Failure):
            checks().expect_lines(printed(wrong), lines)
