"""The shading that `debias` fits, by the same method with dense matrices."""

import functools
import itertools
import math

import numpy as np
from scipy import linalg, ndimage

# The factor on the thin-plate energy, and the width of the Parzen window.
_STAGES = ((400, 0.027), (100, 0.025), (30, 0.023), (10, 0.021), (3, 0.02), (1, 0.01))


def _lattice(shape, spacings):
    """The voxels of each axis that are sampled. Ties in thinning go to x, then y."""
    steps = [1, 1, 1]
    while True:
        voxels = [np.arange((n - 1) % s // 2, n, s) for n, s in zip(shape, steps, strict=True)]
        if math.prod(map(len, voxels)) <= 100000:
            return voxels, np.array(steps)
        lengths = steps * spacings * [1.0002, 1.0001, 1]
        gaps = [(len(own) <= 8, length) for own, length in zip(voxels, lengths, strict=True)]
        steps[gaps.index(min(gaps))] += 1


def _ramp(x, low, high):
    t = np.clip((x - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


def _soft_clamp(x, low, high, margin):
    inside = np.clip(x, low, high)
    return inside + margin * np.tanh((x - inside) / margin)


def _tissue_level(values):
    cap = np.sort(values)[-2 - len(values) // 200]
    values = np.minimum(values / cap, 1)
    level = values @ values / values.sum()
    for _ in range(8):
        level = values[values > level / 2].mean()
    return level * cap


def _basis(places, spans):
    """The cubic B-splines at `places`, which are in spans from the middle of the knots."""
    if spans == 0:
        return np.ones((len(places), 1))
    places = _soft_clamp(places + spans / 2, 0, spans, 0.5)
    first = np.clip(np.floor(places), 0, spans - 1).astype(int)
    t = places - first
    basis = np.zeros((len(places), spans + 3))
    for i, piece in enumerate([(-1, 3, -3, 1), (3, -6, 0, 4), (-3, 3, 3, 1), (1, 0, 0, 0)]):
        basis[np.arange(len(places)), first + i] = np.polyval(piece, t) / 6
    return basis


def _roughness(counts, order):
    total = 0
    for axes in itertools.product(range(3), repeat=order):
        parts = [np.diff(np.eye(n), axes.count(a), axis=0) for a, n in enumerate(counts)]
        total = total + functools.reduce(np.kron, [part.T @ part for part in parts])
    return total


def _contrast_groups(logs, used):
    logs = np.where(used, logs, -3)
    padded = np.pad(logs, 1, mode="edge")
    neighbours = [np.roll(padded, by, a)[1:-1, 1:-1, 1:-1] for a in range(3) for by in (-1, 1)]
    contrasts = sum((other - logs) ** 2 for other in neighbours)[used]
    count = min(max(len(contrasts) // 500, 1), 32)
    bounds = np.sort(contrasts)[len(contrasts) * np.arange(1, count) // count]
    return np.searchsorted(bounds * (1 + 1e-5) + 1e-10, contrasts), count


def _entropy_slopes(values, weights, groups, count, bandwidth):
    per_unit = 2 / bandwidth
    bins, parts = np.divmod((np.clip(values, -3, 3) + 3) * per_unit, 1)
    bins = bins.astype(int) + 11
    density = np.zeros((count, int(6 * per_unit) + 22))
    np.add.at(density, (groups, bins), weights * (1 - parts) * per_unit * count)
    np.add.at(density, (groups, bins + 1), weights * parts * per_unit * count)
    costs = -np.log(0.01 + ndimage.gaussian_filter1d(density, 2))
    costs = ndimage.gaussian_filter1d(costs, 2)

    def sampled(stencil):
        table = ndimage.correlate1d(costs, stencil)
        return (1 - parts) * table[groups, bins] + parts * table[groups, bins + 1]

    curvatures = np.maximum(sampled([1, -2, 1]), 0) * per_unit**2 + 1
    return weights * sampled([-0.5, 0, 0.5]) * per_unit, weights * curvatures


def bias_field(volume_zyx, spacings_xyz, mask=None):
    """The field at every voxel, up to a factor. It is 1 if there is too little to fit."""
    shape, spacings = volume_zyx.shape, np.array(spacings_xyz[::-1], float)
    voxels, steps = _lattice(shape, spacings)
    values = volume_zyx[np.ix_(*voxels)].astype(float)
    used = np.isfinite(values) & (values > 0)
    if mask is not None:
        used &= mask[np.ix_(*voxels)] != 0
    if used.sum() < 8:
        return np.ones(shape)
    logs = np.log(np.where(used, values, 1) / _tissue_level(values[used]))
    used &= (logs > (-2.3 if mask is None else -3)) & (logs < 3)
    raw = logs[used]
    if len(raw) < 8 or len(np.unique(raw)) <= 6:
        return np.ones(shape)
    groups, group_count = _contrast_groups(logs, used)

    points = np.stack([own[i] for own, i in zip(voxels, np.nonzero(used), strict=True)], axis=1)
    centres = (points.min(0) + points.max(0)) / 2
    sides = np.ptp(points, axis=0) * spacings
    scales = (sides > 0) * spacings * 6 / sides.max()
    spans = np.ceil(sides * 6 / sides.max() - 1e-6).astype(int)
    bases = [_basis((np.arange(shape[a]) - centres[a]) * scales[a], spans[a]) for a in range(3)]
    counts = [basis.shape[1] for basis in bases]
    design = np.einsum("ni,nj,nk->nijk", *(bases[a][points[:, a]] for a in range(3)))
    design = design.reshape(len(raw), -1)
    diagonal = np.linalg.norm(np.array(values.shape) * steps * scales)

    coefficients, field = np.zeros(design.shape[1]), np.zeros(len(raw))
    relaxation = 1
    for number, (stiffness, window) in enumerate([*_STAGES, _STAGES[-1]]):
        if number == len(_STAGES) and relaxation == 1:
            break
        weights = np.ones(len(raw))
        if mask is None:
            weights = _ramp(raw, -2.3, -1.4) * _ramp(raw - field, -2, -1.2)
        total = weights.sum()
        weights /= total
        radius = math.sqrt(max(weights @ (points - weights @ points) ** 2 @ scales**2, 0.25))
        unit = np.clip(0.15 * diagonal, radius, 10 * radius)
        penalty = 2e-4 * unit**2 * _roughness(counts, 1)
        bending, volume = unit**4 * _roughness(counts, 2), radius ** np.count_nonzero(spans)
        penalty = (penalty + 1.2e-3 * stiffness * bending) * (1 + 300 / total) / volume
        penalty *= relaxation if number == len(_STAGES) else 1
        bandwidth = window * max(1, (10000 / total) ** 0.2)
        velocity, hessian = 0, None
        for _ in range(7):
            slopes, bends = _entropy_slopes(raw - field, weights, groups, group_count, bandwidth)
            hessian = hessian or linalg.cho_factor(design.T * bends @ design + penalty)
            descent = slopes @ design - penalty @ coefficients
            step = linalg.cho_solve(hessian, descent)
            if descent @ step <= 1e-14:
                break
            curvature = bends @ (design @ step) ** 2 + step @ penalty @ step
            velocity = 0.6 * velocity + 1.4 * descent @ step / curvature * step
            coefficients += velocity
            coefficients -= weights @ (design @ coefficients)
            field = design @ coefficients
        relaxation = max(0.05, (60 / max(60, coefficients @ bending @ coefficients / volume)) ** 2)

    inside = field * weights / weights.max()
    whole = np.einsum("ijk,zi,yj,xk->zyx", coefficients.reshape(counts), *bases, optimize=True)
    return np.exp(_soft_clamp(whole, min(inside.min(), 0), max(inside.max(), 0), 0.25))
