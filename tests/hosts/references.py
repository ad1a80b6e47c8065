"""Compares this host's references with MPFR, and prints each that is further off than it may be.

    python tests/hosts/references.py [LANES]

It needs no driver. What it prints for the exact functions must be the same on every host.
"""

import hashlib
import subprocess
import sys

import numpy as np

from clcts.harness import FLOATS, Draws
from clcts.harness.values.numeric import simd
from clcts.models.math.functions import BY_NAME
from clcts.models.math.references import REFERENCES


def operands(name, scalar, lanes):
    inputs = [x[:lanes] for x in BY_NAME[name].inputs(scalar, Draws(7, lanes))]
    return [x[~np.isnan(inputs).any(axis=0)] for x in inputs]


def strays(name, inputs):
    """The lanes in which numpy's result is not within its doubt of MPFR's."""
    reference, dtype = REFERENCES[name], inputs[0].dtype
    quick, exact = (reference.exact(inputs, dtype, by_mpfr) for by_mpfr in (False, True))
    # lgamma has no limit, so its errors are only recorded.
    doubt = 0.1 if name == "lgamma" else quick.doubt
    gap = abs(quick.errors(exact.nearest) - exact.errors(exact.nearest) * (exact.unit / quick.unit))
    is_beyond = np.isinf(exact.nearest) & (quick.nearest == exact.nearest)
    is_same = (quick.nearest == exact.nearest) | (np.isnan(quick.nearest) & np.isnan(exact.nearest))
    return np.flatnonzero(~(is_beyond | (gap <= doubt)) | (~is_same & bool(reference.own)))


def main(lanes):
    for name, reference in REFERENCES.items():
        digest = hashlib.blake2b(digest_size=8)
        for scalar in FLOATS:
            inputs = operands(name, scalar, lanes)
            if reference.mpfr and len(wrong := strays(name, inputs)):
                print(name, scalar.label, "STRAYS", len(wrong), *(x[wrong[:4]] for x in inputs))
            if reference.own:
                values = reference.own(*inputs)
                is_open = name.endswith(("max", "min", "mag")) and values == 0
                values = np.where(np.isnan(values) | is_open, 7, values).astype(scalar.dtype)
                digest.update(values.tobytes())
        if reference.own:
            print(name, digest.hexdigest())


if __name__ == "__main__":
    lanes = int(sys.argv[1]) if sys.argv[1:] else 2048
    if simd.FAULT and not sys.argv[2:]:  # as a worker would be, a new process is free of it
        sys.exit(subprocess.call([sys.executable, __file__, str(lanes), "again"]))
    with np.errstate(all="ignore"):
        main(lanes)
