"""Powers and logarithms of two, accurate to about 1e-12, written so that loops over them use vector instructions.

The C library's `exp` and `pow` are calls, which the compiler cannot vectorise.
"""

import math
from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import float64, none
from numba.extending import intrinsic
from numpy.polynomial import Chebyshev, Polynomial

from .arrays import Floats
from .compiled import inlined, kernel

LOG2_E = math.log2(math.e)

# Adding this leaves a small number's nearest integer in the low bits of the sum.
_ROUNDER = 1.5 * 2.0**52
_ROUNDER_BITS = int(np.float64(_ROUNDER).view(np.int64))
_ROOT_HALF_BITS = int(np.float64(math.sqrt(0.5)).view(np.int64))
_ONE_BITS = int(np.float64(1).view(np.int64))
# Products of two results stay clear of the slow subnormal range.
_LIMIT = 500.0


def _series(function: object, degree: int, low: float, high: float) -> tuple[float, ...]:
    fitted = Chebyshev.interpolate(function, degree, domain=(low, high))  # type: ignore[call-overload]
    return tuple(fitted.convert(kind=Polynomial).coef.tolist())


# 2^f = 1 + f E(f), so 2^0 is exactly 1. With s = (m - 1) / (m + 1), log2(m) = s L(s^2).
_E = _series(lambda f: np.expm1(f / LOG2_E) / f, 7, -0.5, 0.5)
_L = _series(lambda z: 2 * LOG2_E * np.arctanh(z**0.5) / z**0.5, 5, 0.0, 0.03)


@intrinsic
def _larger(context: Any, one: Any, other: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        number = arguments[0].type
        maximum = builder.module.declare_intrinsic(
            "llvm.maxnum", [number], ir.FunctionType(number, [number] * 2)
        )
        return builder.call(maximum, arguments, fastmath=("nnan", "nsz"))

    return float64(float64, float64), build


# `max` as one instruction: the built-in becomes a branch, or a masked store.
larger = cast(Callable[[float, float], float], _larger)


@intrinsic
def _widest_vectors(context: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        # llvmlite's own `add` takes only the attributes that have no value.
        set.add(builder.function.attributes, '"prefer-vector-width"="512"')
        return context.get_dummy_value()

    return none(), build


# Lets the calling kernel use 512-bit instructions where the processor has them, which LLVM avoids by default.
widest_vectors = cast(Callable[[], None], _widest_vectors)


@inlined
def exp2(x: float) -> float:
    """Return 2^x, for x up to 1000. Below -500 it is taken as -500."""
    x = larger(x, -_LIMIT)
    shifted = x + _ROUNDER
    f = x - (shifted - _ROUNDER)
    f2 = f * f
    even = 1 + f2 * (_E[1] + f2 * (_E[3] + f2 * (_E[5] + f2 * _E[7])))
    odd = _E[0] + f2 * (_E[2] + f2 * (_E[4] + f2 * _E[6]))
    bits = np.float64(even + f * odd).view(np.int64) + (np.float64(shifted).view(np.int64) << 52)
    return np.int64(bits).view(np.float64)


@inlined
def log2(x: float) -> float:
    """Return log2(x) for a positive x."""
    bits = np.float64(x).view(np.int64)
    biased = np.int64(np.uint64(bits + (_ONE_BITS - _ROOT_HALF_BITS)) >> np.uint64(52))
    m = np.int64(bits - (biased << 52) + _ONE_BITS).view(np.float64)
    exponent = np.int64(biased + _ROUNDER_BITS).view(np.float64) - (_ROUNDER + 1023)
    s = (m - 1) / (m + 1)
    z = s * s
    z2 = z * z
    return exponent + s * (_L[0] + z * _L[1] + z2 * (_L[2] + z * _L[3] + z2 * (_L[4] + z * _L[5])))


@inlined
def logistic_of(x: float) -> float:
    """Return 1 / (1 + e^-x)."""
    return 1 / (1 + exp2(-larger(LOG2_E * x, -_LIMIT)))


@kernel
def _logistic_in_place(x: Floats) -> None:
    for n in range(len(x)):
        x[n] = logistic_of(x[n])


def logistic(x: Floats) -> Floats:
    """Return 1 / (1 + e^-x) for an array."""
    result = np.array(x, np.float64, order="C")
    _logistic_in_place(result.reshape(-1))
    return result
