"""What each result of a function may be, in one kind of build."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from typing import Any, TypeAlias

import numpy as np

from clcts.harness import (
    CORRECTLY_ROUNDED,
    DOUBLE,
    FLOAT,
    HALF,
    Allowed,
    Array,
    DeviceInfo,
    Element,
    Reference,
    Tolerance,
    exactly,
    for_device,
)
from clcts.harness.support import Screen, default_rounding, is_subnormal, may_flush

from . import limits
from .prescribed import HAS_ROWS, prescribed
from .references import REFERENCES, divided, is_pole

_INT = np.iinfo(np.int32)
# Those that can overflow a double for operands that are halves. None has a pole but at x = 0.
_STEEP = "cosh", "exp", "exp2", "exp10", "expm1", "pow", "pown", "powr", "sinh", "tgamma"


@dataclass(frozen=True)
class Build:
    """A type, with build options and what those waive. `finite` also waives the sign of a zero,
    and `relaxed` chooses that table of limits."""

    label: str
    scalar: Element
    options: str = ""
    flushes: bool = False
    finite: bool = False
    relaxed: bool = False

    @property
    def needs(self) -> tuple[str, ...]:
        return self.scalar.needs


PLAIN = tuple(Build(scalar.label, scalar) for scalar in (HALF, FLOAT, DOUBLE))


@dataclass(frozen=True)
class Setting:
    """With `edges`, only prescribed results are judged, and those bit for bit."""

    device: DeviceInfo
    build: Build
    width: int
    edges: bool = False

    def tolerance(self, name: str) -> Tolerance:
        build, device = self.build, self.device
        if not build.relaxed:
            rule = limits.standard(name, build.scalar, device)
        elif build.scalar is FLOAT and device.has("opencl_c_2"):
            rule = limits.relaxed(name, device)
        else:
            rule = Tolerance(inf)
        return self.waiving(rule)

    def waiving(self, rule: Tolerance) -> Tolerance:
        build = self.build
        return replace(
            rule,
            flushes=rule.flushes or build.flushes,
            finite=build.finite,
            unsigned_zeros=build.finite,
            normal=build.relaxed,
        )

    def discrete(self, bounds: Callable[..., Allowed], *inputs: Array) -> Allowed:
        """For a result that is not worked out from a `Reference`."""
        allowed = for_device(
            bounds,
            inputs,
            self.device,
            flushes=self.build.flushes,
            unsigned_zeros=self.build.finite,
        )
        if self.build.relaxed:
            allowed = allowed.or_anything(np.any([is_subnormal(x) for x in inputs], axis=0))
        if self.build.finite or not self.has_infinities:
            return allowed.or_anything(~np.all([np.isfinite(x) for x in inputs], axis=0))
        return allowed

    @property
    def has_infinities(self) -> bool:
        return self.build.scalar is not HALF or self.device.has("fp16_infinities")


Model: TypeAlias = Callable[..., Allowed]


def _is_mixed_zero(x: Array, y: Array) -> Array:
    return np.asarray((x == 0) & (y == 0) & (np.signbit(x) != np.signbit(y)))


def _table(name: str, setting: Setting, rule: Tolerance, *inputs: Array) -> Allowed:
    """The lanes that `prescribed` has a row for."""
    dtype = inputs[0].dtype

    def is_fixed(*x: Array) -> Array:
        is_judged = rule.domain(*x) if rule.domain else True
        return np.asarray(prescribed(name, *x)[0] & is_judged)

    table = Reference(own=lambda *x: prescribed(name, *x)[1].astype(dtype))
    exact = replace(rule, ulps=0, absolute=None, domain=is_fixed, signed_zeros=setting.edges)
    return replace(table.allowed(inputs, exact, setting.device), accuracy=None)


@dataclass(frozen=True)
class Valued:
    """The function of this name in `REFERENCES`, with its usual limit unless one is given."""

    name: str
    limit: Tolerance | None = None

    def _rule(self, setting: Setting) -> Tolerance:
        rule = setting.tolerance(self.name)
        return setting.waiving(self.limit) if self.limit and rule.ulps != inf else rule

    def screen(self, setting: Setting, *inputs: Array) -> Screen | None:
        return REFERENCES[self.name].screen(inputs, self._rule(setting), setting.device)

    def __call__(self, setting: Setting, *inputs: Array) -> Allowed:
        name, limit, rule = self.name, self.limit, self._rule(setting)
        build, device = setting.build, setting.device
        if not setting.edges:
            if name in HAS_ROWS and rule.ulps == inf and not (build.relaxed or limit):
                return setting.discrete(partial(_unlimited, name, setting, rule), *inputs)
            allowed = REFERENCES[name].allowed(inputs, rule, device)
            truncates = build.scalar is HALF and default_rounding(device, HALF.dtype) == "rtz"
            return _or_largest(allowed, *inputs) if truncates and name in _STEEP else allowed
        if name in HAS_ROWS and rule.ulps != CORRECTLY_ROUNDED:
            return _table(name, setting, rule, *inputs)
        rule = replace(rule, signed_zeros=True)
        if name in ("fmax", "fmin", "maxmag", "minmag"):
            rule = replace(rule, domain=lambda x, y: ~_is_mixed_zero(x, y))
        allowed = replace(REFERENCES[name].allowed(inputs, rule, device), accuracy=None)
        if rule.operator and build.scalar is FLOAT and device.has("embedded"):
            return allowed.or_plus_zero()  # that profile's operators may always give it
        return allowed


def _or_largest(allowed: Allowed, *inputs: Array) -> Allowed:
    """Truncation turns an overflow into the largest number, however far beyond that it is."""
    assert allowed.accuracy
    nearest = allowed.accuracy.exact.nearest
    is_finite = np.all([np.isfinite(x) for x in inputs], axis=0)
    most = np.copysign(np.finfo(nearest.dtype).max, nearest)
    overflows = np.isinf(nearest) & is_finite & (inputs[0] != 0)
    return allowed.or_where(overflows, Allowed.between(most, most))


def _unlimited(name: str, setting: Setting, rule: Tolerance, *inputs: Array) -> Allowed:
    """A function without a limit still owes what is prescribed."""
    unlimited = REFERENCES[name].allowed(inputs, rule, setting.device)
    rows = _table(name, setting, rule, *inputs)
    is_free = rows.nan & (rows.low[0] == -inf)
    low, high = (
        np.where(is_free, x, y[0])
        for x, y in ((unlimited.low, rows.low), (unlimited.high, rows.high))
    )
    return replace(rows, low=low, high=high, accuracy=unlimited.accuracy)


def nextafter(setting: Setting, x: Array, y: Array) -> Allowed:
    """A device that flushes may step from a zero straight to the least normal number."""
    allowed = Valued("nextafter")(setting, x, y)
    if not (setting.build.flushes or may_flush(setting.device, x.dtype)):
        return allowed
    least = np.copysign(np.finfo(x.dtype).smallest_normal, y - x)
    return allowed.or_where(((x == 0) | is_subnormal(x)) & (x != y), Allowed.between(least, least))


def mad(setting: Setting, x: Array, y: Array, z: Array) -> Allowed:
    """Only float in the full profile has a rule: fused, or rounded twice."""
    device, rule = setting.device, setting.tolerance("fma")
    if setting.build.scalar is not FLOAT or device.has("embedded") or rule.ulps == inf:
        return REFERENCES["fma"].allowed([x, y, z], replace(rule, ulps=inf), device)
    flushes = rule.flushes or may_flush(device, x.dtype)

    def bounds(x: Array, y: Array, z: Array) -> Allowed:
        allowed, product = REFERENCES["fma"].allowed([x, y, z], rule, device), x * y
        is_tiny = abs(x.astype(np.float64) * y) < np.finfo(x.dtype).smallest_normal
        for first, lanes in (product, np.ones_like(is_tiny)), (0 * product, is_tiny & flushes):
            allowed = allowed.or_where(lanes, REFERENCES["add"].allowed([first, z], rule, device))
        return replace(allowed, accuracy=allowed.accuracy and replace(allowed.accuracy, limit=inf))

    return setting.discrete(bounds, x, y, z)


def nan(setting: Setting, code: Array) -> Allowed:
    nans = np.full(len(code), np.nan, setting.build.scalar.dtype)
    is_waived = setting.build.finite or not setting.has_infinities
    return exactly(nans, np.array(is_waived))


def truth(holds: Callable[..., Any], is_operator: bool = False) -> Model:
    """1 in an int for a scalar; in a vector, all the bits of a lane as wide as the operand's."""

    def model(setting: Setting, *inputs: Array) -> Allowed:
        def bounds(*x: Array) -> Allowed:
            if setting.width == 1:
                return exactly(holds(*x).astype(np.int32))
            return exactly(-holds(*x).astype(f"i{x[0].itemsize}"))

        allowed = setting.discrete(bounds, *inputs)
        if (
            is_operator
            and setting.build.scalar is FLOAT
            and not setting.device.has("fp32_infinities")
        ):
            return allowed.or_anything(np.isnan(inputs[0]))
        return allowed

    return model


def _whole(
    usual: Callable[..., Array], is_edge: Callable[..., Array], is_open: Callable[..., Any]
) -> Model:
    """An int result, which is 0 at its edges. The accuracy check leaves those out."""

    def model(setting: Setting, *inputs: Array) -> Allowed:
        def bounds(*x: Array) -> Allowed:
            edge = is_edge(*x)
            unjudged = (edge != setting.edges) | is_open(*x)
            return exactly(np.where(edge, 0, usual(*x)).astype(np.int32), unjudged)

        return setting.discrete(bounds, *inputs)

    return model


def _has_no_quotient(x: Array, y: Array) -> Array:
    return np.asarray(~np.isfinite(x) | np.isnan(y) | (y == 0))


def exponent(setting: Setting, x: Array) -> Allowed:
    """That of an infinity or a NaN is 0, in the accuracy check too."""

    def bounds(x: Array) -> Allowed:
        is_finite = np.isfinite(x)
        return exactly(np.where(is_finite, np.frexp(x)[1], 0), is_finite & setting.edges)

    return setting.discrete(bounds, x)


gamma_sign = _whole(
    lambda x: np.where((x < 0) & (np.floor(x) % 2 == 1), -1, 1), is_pole, lambda x: ~np.isfinite(x)
)
low_quotient = _whole(lambda x, y: divided(x, y)[1], _has_no_quotient, lambda x, y: False)
whole_quotient = _whole(lambda x, y: x * 0, _has_no_quotient, lambda x, y: ~_has_no_quotient(x, y))


def ilogb(setting: Setting, x: Array) -> Allowed:
    def bounds(x: Array) -> Allowed:
        def either(of_zero: int, of_nan: int) -> Allowed:
            kinds, values = [x == 0, np.isnan(x), np.isinf(x)], [of_zero, of_nan, _INT.max]
            return exactly(np.select(kinds, values, np.frexp(x)[1] - 1).astype(np.int32))

        other = either(-_INT.max, _INT.max)
        return either(_INT.min, _INT.min).or_where((x == 0) | np.isnan(x), other)

    return setting.discrete(bounds, x)


def zero_where(holds: Callable[[Array], Array]) -> Model:
    def model(setting: Setting, x: Array) -> Allowed:
        return setting.discrete(lambda x: exactly(np.zeros(len(x), np.int32), ~holds(x)), x)

    return model
