"""Small pictures of where an image went wrong."""

from __future__ import annotations

import base64

import numpy as np

from clcts.harness.cl.outcomes import Pictures
from clcts.harness.values.data import Array

SIDE = 24


def _shades(colours: Array, levels: Array) -> Array:
    """By rank among the levels, since one huge float would leave all the rest in one shade."""
    return np.rint(np.nan_to_num(np.interp(colours, levels, np.linspace(0, 255, len(levels)))))


def draw(places: Array, expected: Array, got: Array, wrong: Array, centre: int) -> Pictures:
    """Each array has a row for each texel or point: its x and y, or its four lanes. The pictures
    show those around the row `centre`. Each has the colours above and alpha below."""
    near = places[(np.abs(places - places[centre]) < SIDE).all(axis=1)]
    least, most = near.min(axis=0), near.max(axis=0)
    corner = np.maximum(np.minimum(places[centre] - SIDE // 2, most + 1 - SIDE), least)
    width, height = np.minimum(most + 1 - corner, SIDE).tolist()
    shown = np.flatnonzero(((places >= corner) & (places < corner + SIDE)).all(axis=1))
    shown = shown[np.argsort(wrong[shown].any(axis=1), kind="stable")]  # wrong ones on top
    x, y = (places[shown] - corner).T
    with np.errstate(all="ignore"):
        expected, got = expected[shown].astype(np.float64), got[shown].astype(np.float64)
        levels = np.union1d(expected[np.isfinite(expected)], [0, 1])
        shades = _shades(expected, levels), _shades(got, levels), 255 * wrong[shown]

    def picture(lanes: Array) -> str:
        canvas = np.zeros((2, height, width, 4), np.uint8)
        canvas[0, y, x, :3], canvas[1, y, x, :3] = lanes[:, :3], lanes[:, 3:]
        canvas[:, y, x, 3] = 255
        return base64.b64encode(canvas.tobytes()).decode()

    return Pictures(corner.tolist(), width, *map(picture, shades))
