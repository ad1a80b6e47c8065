"""Prints a digest of each family of seeded inputs. Every host must print the same.

    python tests/hosts/inputs.py [LANES]

It needs no driver. More lanes find rarer differences.
"""

import hashlib
import random
import subprocess
import sys
from functools import partial
from types import SimpleNamespace

import numpy as np

from clcts.harness import (
    DOUBLE,
    FLOAT,
    FLOATS,
    HALF,
    INT,
    INTEGERS,
    LONG,
    UCHAR,
    ULONG,
    Draws,
    Grid,
    MemType,
    Shape,
)
from clcts.harness.cl.trace import Trace
from clcts.harness.fixture.seeded import Seeded
from clcts.harness.support import FEW_FORMATS, SAMPLINGS, aimed_points, formats_of
from clcts.harness.values.data import mix
from clcts.harness.values.numeric import simd
from clcts.models import common, conversions, halves
from clcts.models.geometry import functions as geometry
from clcts.models.integers import extensions, numbers
from clcts.models.math.aims import AIMS
from clcts.models.math.functions import BY_NAME
from clcts.suites.basic.casts import convertible
from clcts.suites.contractions.fusing import FORMS
from clcts.suites.generated.families import FAMILIES
from clcts.suites.generated.generator import generate
from clcts.suites.generated.random_kernels import draw_grids, draw_launch
from clcts.suites.images_kernel_read_write.conversions import _around_codes
from clcts.suites.printf import values as printed
from clcts.suites.select.choices import PAIRS
from clcts.suites.spirv_new import snippets
from clcts.suites.spirv_new import values as spirv_values

LANES = 2048
SCALARS = (UCHAR, INT, LONG, ULONG, *FLOATS)


class Driverless(Seeded):
    def __init__(self, lanes):
        self._key, self._draws, self._trace, self.elements = 1, 0, Trace(), lanes
        self._settings = SimpleNamespace(piece=None)
        self.device = SimpleNamespace(has=lambda name: name != "embedded")

    def progress(self):
        pass

    def _fit_host(self, size):
        pass


def drawn():
    """The families that come of `Draws`: a name, and a function of those."""
    aimed = {aim: name for name, aim in reversed(AIMS.items())}
    for scalar in FLOATS:
        for name in sorted(aimed.values()):
            yield f"math/{name}", partial(BY_NAME[name].inputs, scalar)
        for inputs in common.clamp_inputs, common.mix_inputs, common.smoothstep_inputs:
            yield "commonfns", partial(inputs, scalar.dtype)
        for kind in (*geometry.KINDS.values(), geometry.special):
            yield "geometrics", partial(geometry.Function("cross", None, 2).inputs, kind, scalar, 4)
        for inputs in FORMS[1].inputs, FORMS[1].zeros:
            yield "contractions", partial(inputs, scalar.dtype)
    for source in SCALARS:
        for target in SCALARS:
            yield "conversions", partial(conversions.inputs, source, target)
        yield "spirv_new", lambda d, x=source: [snippets.ordinary(d, x), spirv_values.numbers(x, 9)]
    for scalar in FLOAT, DOUBLE:
        yield "half", lambda d, x=scalar: [column for (column,) in halves.beside_halves(x, d)]
    for scalar in INTEGERS:
        yield "integer_ops", partial(numbers.operands, scalar, 3)
    for operation in extensions.bit_insert(LONG, 1), extensions.dot_product("", UCHAR, UCHAR):
        yield "integer_ops", operation.inputs
    for pair in PAIRS[::3]:
        yield "select", pair.inputs


def seeded(t):
    """The families that come of the fixture: a name, and some arrays."""
    count, teams = t.elements, Grid((60,), (12,)).groups
    for scalar in SCALARS:
        yield "arrays", [t.array(scalar, count), t.array(scalar, count, between=(3, 100))]
        for operation in "", "add", "mul", "min":
            yield "operands", [t.operands(scalar, count, operation, 5)]
            yield "teams", [t.team_operands(scalar, teams, operation)]
        yield "basic", [convertible(t, scalar, target, count) for target in (INT, ULONG)]
        yield "printf", [printed.ordinary(t, scalar)]
    yield "teams", [t.team_operands(INT, teams, "logical_or"), t.team_operands(INT, teams, "and")]
    for scalar in FLOATS:
        yield "floats", list(t.floats(scalar))
        if scalar is not HALF:
            yield "printf", [printed.fractions(t, scalar), printed.extremes(t, scalar)]
    shape = Shape(MemType.IMAGE3D, 9, 7, 5)
    for pixel in (*FEW_FORMATS, *formats_of("sRGBA", "UNORM_INT8")):
        texels = t.texels(shape, pixel), t.texels(shape, pixel, tame=True, exponent=-3)
        yield "images", [*(x.data for x in texels), t.colours(pixel, count)]
        if pixel.suffix == "f":
            yield "images", [_around_codes(t, pixel)]
    for how in SAMPLINGS:
        yield "images", [aimed_points(shape, how, t.random(count * 4).view("u4").reshape(-1, 4))]
    for family in FAMILIES[::3]:
        program = generate(rng := random.Random(1), family)
        launch = draw_launch(rng, program, draw_grids(rng)[1])
        yield "generated", [np.frombuffer(program.source().encode(), "u1"), launch.inputs]


def families(lanes):
    for key, (name, inputs) in enumerate(drawn()):
        yield name, inputs(Draws(mix(key), lanes))
        if name.startswith("math"):
            yield "sweeps", inputs(Draws(key, lanes // 2, piece=4097)) if key % 4 == 0 else []
    yield from seeded(Driverless(lanes))


def digests(lanes=LANES):
    hashes = {}
    with np.errstate(all="ignore"):
        for name, arrays in families(lanes):
            for array in arrays:
                hashes.setdefault(name, hashlib.blake2b(digest_size=8)).update(array.tobytes())
    return {name: hashes[name].hexdigest() for name in sorted(hashes)}


if __name__ == "__main__":
    lanes = int(sys.argv[1]) if sys.argv[1:] else LANES
    if simd.FAULT and not sys.argv[2:]:  # as a worker would be, a new process is free of it
        sys.exit(subprocess.call([sys.executable, __file__, str(lanes), "again"]))
    for name, digest in digests(lanes).items():
        print(name, digest)
