"""Writes a suite's file of clcts/data/touches."""

import json
from collections import defaultdict

from clcts.harness.objects.program import extensions_of
from clcts.runner.plan.touches import FOLDER, FORMAT_VERSION, declared, shape_of, spelled

from .order import ordered
from .specification import BUILT_INS, CALLS, OPCODES

_NAMES = BUILT_INS.keys() | CALLS.keys() | OPCODES.keys()
# Extensions that a feature stands for, though no kernel enables them.
_BEHIND = {"spirv": "cl_khr_il_program", "int64": "cles_khr_int64"}


def names_of(seen):
    names = {_BEHIND.get(name, name).partition("@")[0] for name in seen.names}
    others = {name for name in names if name.startswith(("SPV_", "cles_"))}
    return names & _NAMES | others | {*extensions_of(names)}


def _touches(test, found):
    """A case that never ran is taken to touch what all those that did have in common."""
    places, every = defaultdict(set, declared(test)), list(enumerate(test.matrix.labels()))
    known = {n: names_of(found[test.id + x]) for n, x in every if test.id + x in found}
    common = set.intersection(*filter(None, known.values())) if any(known.values()) else set()
    for place, _ in every:
        for name in known.get(place) or common:
            places[name].add(place)
    names = defaultdict(list)
    for name in sorted(places):
        names[frozenset(places[name])].append(name)
    return {spelled(some): " ".join(own) for some, own in names.items()}


def _rows(rows):
    return ",\n".join(rows)


def write(suite, tests, found):
    """One line for each test, and one for each lot."""
    own = (f'"{x.name}": {json.dumps([shape_of(x), _touches(x, found)])}' for x in tests)
    lots = (
        json.dumps([rank, seconds, {name: spelled(some) for name, some in places.items()}])
        for rank, seconds, places in ordered(tests, found)
    )
    parts = f'"tests": {{\n{_rows(own)}\n}}, "lots": [\n{_rows(lots)}\n]'
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / f"{suite}.json").write_text(f'{{"format_version": {FORMAT_VERSION}, {parts}}}\n')
