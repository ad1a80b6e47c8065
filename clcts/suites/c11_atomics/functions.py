"""Upstream's tests: each function on each type, in buffers and in shared virtual memory."""

from collections.abc import Callable

from clcts.harness import FLOAT, INT, Element, Fixture, Tag, axes

from . import suite
from .floats import FLOAT_RESULTS, check_special_floats
from .kernels import FLAG, GENERIC, GLOBAL, INTEGERS, PLACES, Place, types_of
from .launches import Launches
from .locks import LOCKS, Lock, check_lock

FETCHES = ("add", "sub", "and", "or", "xor", "min", "max", "orand", "xor2")
SHARED = ("svm_fine_buffers", "svm_atomics")
# Some drivers compile a kernel again for each local size, so only these get a second one.
CROWDED = [(INT, GLOBAL), *((scalar, PLACES[1]) for scalar in (INT, INTEGERS[2], FLOAT, FLAG))]


def _updates(launches: Launches) -> None:
    """The results form one chain from each cell's first value to its last."""
    for sharing in ("alone", "group", *(["all"] if launches.in_buffer else [])):
        launches.check(launches.plan(sharing))
    if launches.key in FLOAT_RESULTS and launches.scalar.dtype.kind == "f":
        check_special_floats(launches)


def _in_a_crowd(launches: Launches, scalar: Element, place: Place) -> None:
    if (scalar, place) in CROWDED and launches.has_crowd and not launches.svm:
        launches.check(launches.plan("crowd"))


def _compares(launches: Launches) -> None:
    """A compare stores only if every bit matches, and a loop of them loses no update."""
    launches.check_compares()
    _updates(launches)


def _stores(launches: Launches) -> None:
    """A cell holds what was stored in it, or one of the values, whole, if several were."""
    for sharing in ("alone", *(["group"] if launches.key != "init" else [])):
        launches.check_stores(launches.plan(sharing))


def _register(key: str, check: Callable[[Launches], None], svm: bool) -> None:
    def test(t: Fixture, scalar: Element, place: Place) -> None:
        for space in place.spaces[: 1 if svm else None]:
            check(launches := Launches(t, key, scalar, place, space, svm=svm))
            if check is not _stores and key != "load":
                _in_a_crowd(launches, scalar, place)

    test.__doc__ = check.__doc__
    suite.test(
        Tag.KHRONOS,
        name=f"test_{'svm_' if svm else ''}atomic_{key}",
        cases=axes(scalar=types_of(key), place=(GLOBAL, GENERIC) if svm else PLACES),
        needs=SHARED if svm else (),
        family=f"c11_{key}",
        effort=10 if svm else 40,
    )(test)


_CHECKS = {
    **dict.fromkeys(["load", "exchange", *(f"fetch_{name}" for name in FETCHES)], _updates),
    **dict.fromkeys(["compare_exchange_strong", "compare_exchange_weak"], _compares),
    **dict.fromkeys(["store", "init"], _stores),
}
for _key, _check in _CHECKS.items():
    _register(_key, _check, svm=False)
    _register(_key, _check, svm=True)


@suite.test(cases=axes(key=tuple(_CHECKS), scalar=INTEGERS[1:4], place=PLACES), large=True)
def test_every_form(t: Fixture, key: str, scalar: Element, place: Place) -> None:
    """Every order with every scope, for the types that get a sample of them by default."""
    for space in place.spaces:
        _CHECKS[key](Launches(t, key, scalar, place, space, thorough=True))


@suite.test(
    cases=axes(strength=("strong", "weak"), expected=("global", "local"), scalar=INTEGERS[1:3]),
    effort=100,
)
def test_expected_in_memory(t: Fixture, strength: str, expected: str, scalar: Element) -> None:
    """The value that a compare expects may lie in global or local memory."""
    for place in PLACES[:2]:
        key = f"compare_exchange_{strength}"
        _compares(Launches(t, key, scalar, place, place.label, expected=expected))


def _flag(t: Fixture, place: Place | Lock, svm: bool) -> None:
    if isinstance(place, Lock):
        check_lock(t, place, svm)
        return
    for space in place.spaces[: 1 if svm else None]:
        _updates(launches := Launches(t, "flag_test_and_set", FLAG, place, space, svm=svm))
        _in_a_crowd(launches, FLAG, place)
        _stores(Launches(t, "flag_clear", FLAG, place, space, svm=svm))


@suite.test(Tag.KHRONOS, cases=axes(place=(*PLACES, *LOCKS)), family="c11_flag", effort=100)
def test_atomic_flag(t: Fixture, place: Place | Lock) -> None:
    """Exactly one work-item finds a clear flag clear, so a flag can guard plain data as a lock."""
    _flag(t, place, svm=False)


@suite.test(
    Tag.KHRONOS,
    cases=axes(place=(GLOBAL, GENERIC, *(lock for lock in LOCKS if lock.space == "global"))),
    needs=SHARED,
    family="c11_flag",
)
def test_svm_atomic_flag(t: Fixture, place: Place | Lock) -> None:
    """The same for flags in memory that the host shares."""
    _flag(t, place, svm=True)
