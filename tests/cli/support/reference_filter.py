"""Convolutions and rank filters, written plainly, in double precision."""

import math

import numpy as np

RANK_KERNELS = ("median", "min", "max")


def _cubic(d, b, c):
    inner = (12 - 9 * b - 6 * c) * d**3 + (-18 + 12 * b + 6 * c) * d**2 + 6 - 2 * b
    outer = (-b - 6 * c) * d**3 + (6 * b + 30 * c) * d**2 - (12 * b + 48 * c) * d + 8 * b + 24 * c
    return np.where(d < 1, inner, np.where(d < 2, outer, 0)) / 6


def cubic_weights(distances):
    """Catmull-Rom."""
    return _cubic(abs(distances), 0, 0.5)


def taps(kernel):
    """The response of a convolution kernel to an impulse."""
    name, _, text = kernel.partition(":")
    first, *rest = (float(word) for word in text.split(","))
    if name == "weights":
        return np.array([first, *rest])
    cut = first * (rest[0] if rest else 3)
    radius = math.ceil({"box": first / 2, "tent": first, "gauss": cut, "cubic": 2}[name])
    d = abs(np.arange(-radius, radius + 1.0))
    if name == "box":
        weights = (1 + np.sign(first / 2 - d)) / 2
    elif name == "tent":
        weights = np.maximum(1 - d / first, 0)
    elif name == "gauss":
        weights = np.exp(-0.5 * (d / first) ** 2) * (d < cut)
    else:
        weights = _cubic(d, first, rest[0])
    return weights / weights.sum()


def _shifted(data, axis, offset, boundary, pad):
    """The array with element i + offset at place i of an axis."""
    size = data.shape[axis]
    wanted = np.arange(size) + offset
    if boundary == "wrap":
        return data.take(wanted % size, axis)
    if boundary == "mirror":
        folded = abs(wanted) % (2 * size)
        return data.take(np.where(folded < size, folded, 2 * size - 1 - folded), axis)
    result = data.take(wanted.clip(0, size - 1), axis)
    if boundary != "bleed":
        np.moveaxis(result, axis, 0)[(wanted < 0) | (wanted >= size)] = pad
    return result


def _convolve_axis(values, axis, weights, boundary, pad):
    radius = len(weights) // 2
    terms = [(weight, radius - k) for k, weight in enumerate(weights) if weight != 0]
    return sum(weight * _shifted(values, axis, offset, boundary, pad) for weight, offset in terms)


def convolve(data, kernels, boundary="bleed", pad=0):
    """The unrounded result of one kernel, or "=", for each axis."""
    values = data.astype(float)
    for axis, kernel in enumerate(kernels):
        if kernel == "=":
            continue
        weights = taps(kernel)
        if boundary == "weight":
            inside = _convolve_axis(np.ones_like(values), axis, weights, "pad", 0)
            values = _convolve_axis(values, axis, weights, "pad", 0) * weights.sum() / inside
        else:
            values = _convolve_axis(values, axis, weights, boundary, pad)
    return values


def _windows(data, widths, boundary, pad):
    """Every sample's neighbours along a new last axis."""
    layers = [data]
    for axis, width in enumerate(widths):
        offsets = range(-(width // 2), width // 2 + 1)
        layers = [_shifted(layer, axis, k, boundary, pad) for layer in layers for k in offsets]
    return np.stack(layers, axis=-1)


def rank(data, kernels, boundary="bleed", pad=0):
    """A rank filter of one kind, in the type of the data."""
    (name,) = {kernel.partition(":")[0] for kernel in kernels if kernel != "="}
    widths = [1 if kernel == "=" else int(kernel.partition(":")[2]) for kernel in kernels]
    windows = _windows(data, widths, boundary, pad)
    counted = np.ones(windows.shape, bool)
    if boundary == "weight":
        counted = _windows(np.ones(data.shape, bool), widths, "pad", False)
    counted &= ~np.isnan(windows)
    # Counted samples sort first.
    ordered = np.take_along_axis(windows, np.lexsort((windows, ~counted), axis=-1), axis=-1)
    last = counted.sum(axis=-1, keepdims=True) - 1
    place = {"min": 0 * last, "median": last // 2, "max": last}[name]
    result = np.take_along_axis(ordered, place, axis=-1)[..., 0]
    if data.dtype.kind == "f":
        result[np.isnan(data) if name == "median" else last[..., 0] < 0] = np.nan
    return result


def rounded(values, dtype):
    """Doubles stored as gput stores a computed sample: to nearest, then clamped."""
    if np.dtype(dtype).kind == "f":
        return values.astype(dtype)
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    whole = [min(max(math.floor(value + 0.5), low), high) for value in values.ravel().tolist()]
    return np.array(whole, dtype).reshape(values.shape)


def is_rank(kernels):
    return any(kernel.startswith(RANK_KERNELS) for kernel in kernels)


def filtered(data, kernels, boundary="bleed", pad=0, dtype=None):
    if is_rank(kernels):
        return rank(data, kernels, boundary, pad)
    return rounded(convolve(data, kernels, boundary, pad), dtype or data.dtype)
