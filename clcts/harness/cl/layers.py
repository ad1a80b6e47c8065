"""Sees to it that the layers in OPENCL_LAYERS are loaded. A loader leaves one out in silence."""

from __future__ import annotations

import ctypes
import os

from clcts import system

_API_VERSION, _VERSION_100 = 0x4240, 100


class LayerProblem(Exception):
    def __init__(self, layer: str, why: str) -> None:
        super().__init__(f"the layer {layer} in OPENCL_LAYERS {why}")


def _opened(name: str) -> ctypes.CDLL:
    try:
        layer = system.open_library(name)
    except OSError as error:
        raise LayerProblem(
            name, f"does not load ({error}); correct its path, or build it"
        ) from None
    starts = hasattr(layer, "clInitLayer") or hasattr(layer, "clInitLayerWithProperties")
    if not (starts and hasattr(layer, "clGetLayerInfo")):
        raise LayerProblem(name, "must export clGetLayerInfo and clInitLayer")
    version = ctypes.c_uint32()
    layer.clGetLayerInfo(_API_VERSION, ctypes.c_size_t(4), ctypes.byref(version), None)
    if version.value != _VERSION_100:
        raise LayerProblem(name, f"must give {_VERSION_100} as its CL_LAYER_API_VERSION")
    return layer


class Layers:
    """Made before the loader starts."""

    def __init__(self) -> None:
        names = filter(None, os.environ.get("OPENCL_LAYERS", "").split(os.pathsep))
        self._opened = {name: _opened(name) for name in names}
        newer = "clInitLayerWithProperties", "clDeinitLayer"
        if not all(hasattr(layer, name) for layer in self._opened.values() for name in newer):
            # Without this, ocl-icd 2.3.5 takes only layers that have those two.
            os.environ["OCL_ICD_FORCE_LEGACY_TERMINATION"] = "1"

    def check(self) -> None:
        """For once the loader has started. It then holds open each layer that it uses."""
        for layer in self._opened.values():
            system.close_library(layer)
        for name in self._opened:
            if not system.is_loaded(name):
                raise LayerProblem(
                    name,
                    "was left out by the loader. Its clInitLayer must succeed, and --loader must"
                    " name a loader that has layers; try --loader system",
                )
