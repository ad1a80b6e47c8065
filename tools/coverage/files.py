"""Writes a suite's file of clcts/data/touches."""

import json
from collections import defaultdict

from clcts.harness import Format
from clcts.harness.cl.constants import c_name
from clcts.harness.cl.signatures import provider_of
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
    return names & _NAMES | others | {*extensions_of(names)} - {"cl_no_such_extension"}


def _of_formats(test, label):
    pixels = (x for x in test.matrix.arguments(label).values() if isinstance(x, Format))
    return {provider_of(c_name(part)) for x in pixels for part in (x.order, x.type)}


def _touches(test, found):
    """A case that no driver ran is taken to touch what the others have in common, and what was seen
    of an unfinished case with which it alone shares a value."""
    places, labels = defaultdict(set, declared(test)), list(test.matrix.labels())
    seen = {x: found[test.id + x] for x in labels if test.id + x in found}
    known = {x: names_of(one) for x, one in seen.items()}
    whole = [known[x] for x in seen if not seen[x].is_partial and known[x]]
    common = set.intersection(*whole) if whole else set()
    taken, by_value = {value for x in seen if not seen[x].is_partial for value in x.split("/")}, {}
    for label in (x for x in seen if seen[x].is_partial):
        by_value = dict.fromkeys(set(label.split("/")) - taken, known[label]) | by_value
    for place, label in enumerate(labels):
        names = known.get(label) if label in seen and not seen[label].is_partial else None
        if not names:
            alike = [known[label]] if label in known else map(by_value.get, label.split("/"))
            names = common.union(*filter(None, alike), extensions_of(_of_formats(test, label)))
        for name in names:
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
    ran = {name: seen for name, seen in found.items() if not seen.is_partial}
    lots = (
        json.dumps([rank, seconds, {name: spelled(some) for name, some in places.items()}])
        for rank, seconds, places in ordered(tests, ran)
    )
    parts = f'"tests": {{\n{_rows(own)}\n}}, "lots": [\n{_rows(lots)}\n]'
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / f"{suite}.json").write_text(f'{{"format_version": {FORMAT_VERSION}, {parts}}}\n')
