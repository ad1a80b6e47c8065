"""Some of numpy's vector code is wrong on 32-bit hosts. It can be turned off only before numpy
loads, so importing this turns it off for the processes that this one starts, such as workers."""

import os
import sys

import numpy as np

_VARIABLE = "NPY_DISABLE_CPU_FEATURES"


def _fault() -> str:
    if (np.ones(64, np.int32) // 7).any():  # numpy 1.24 with AVX-512
        return "divides integers wrongly"
    least = np.ones(64, np.uint32).view(np.float32)
    if not (least + least).view(np.uint32).all():  # NEON before Armv8
        return "flushes subnormal floats"
    return ""


def _optional_features() -> str:
    core = sys.modules.get("numpy._core._multiarray_umath")
    core = core or sys.modules["numpy.core._multiarray_umath"]
    return " ".join(name for name in core.__cpu_dispatch__ if core.__cpu_features__[name])


FAULT = _fault()
if FAULT:
    os.environ[_VARIABLE] = _optional_features()


def expect_no_fault() -> None:
    """No verdict can rest on such arithmetic."""
    if FAULT:
        raise RuntimeError(f"numpy {FAULT} here: set {_VARIABLE}='{_optional_features()}'")
