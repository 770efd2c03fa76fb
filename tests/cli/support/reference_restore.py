"""Non-local means, Richardson-Lucy and Frangi's filter, plainly and in double precision.

Axes are in NRRD's order. NaN is missing.
"""

import itertools

import numpy as np
from scipy import ndimage, signal


def _nearest_offsets(shape, spacings, count):
    spans = [range(-min(7, size - 1), min(7, size - 1) + 1) for size in shape]
    offsets = np.array([offset for offset in itertools.product(*spans) if any(offset)])
    distances = np.linalg.norm(offsets * spacings, axis=1)
    return offsets[distances <= np.sort(distances)[:count][-1] * 1.0001]


def denoised(volume, sigma, spacings=(1, 1, 1), strength=1, rician=False):
    """For a volume whose thickest axis is the last."""
    is_planar = volume.shape[2] < 3 or spacings[2] >= 2 * max(spacings[:2])
    patch, width, least = ((5, 5, 1), 2, 0.5) if is_planar else ((3, 3, 3), 2.5, 0.3)
    values = np.where(np.isfinite(volume), volume, np.nan).astype(float)
    margin = 11
    padded = np.pad(values, margin, "edge")
    sums, counts = (
        ndimage.correlate(part, np.ones(patch))
        for part in (np.nan_to_num(padded), 1.0 * np.isfinite(padded))
    )
    guide = np.where(np.isnan(padded), sums / np.maximum(counts, 1), padded)
    terms = np.pad(values**2 if rician else values, margin, constant_values=np.nan)
    inside = (slice(margin, -margin),) * 3
    total, weights, own = 0, 0, np.full(volume.shape, least)
    for offset in _nearest_offsets(volume.shape, np.array(spacings), 120 if is_planar else 56):
        other, term = (np.roll(part, -offset, (0, 1, 2)) for part in (guide, terms))
        distance = ndimage.uniform_filter((guide - other) ** 2, patch)[inside]
        excess = (distance / (2 * sigma**2) - 0.7) / (width * strength**2)
        weight = np.clip(1 - excess, 0, 1) ** 4 * np.isfinite(term[inside])
        total += weight * np.nan_to_num(term[inside])
        weights += weight
        own = np.maximum(own, weight)
    mean = (total + own * terms[inside]) / (weights + own)
    mean = np.sqrt(np.maximum(mean - 2 * sigma**2, 0)) if rician else mean
    return np.where(np.isfinite(volume), mean, volume)


def gaussian_psf(sigmas):
    point = np.zeros([2 * int(4 * sigma + 0.5) + 1 for sigma in sigmas])
    point[tuple(size // 2 for size in point.shape)] = 1
    return ndimage.gaussian_filter(point, sigmas, mode="constant")


def deconvolved(image, psf, rounds=20, convolve=signal.fftconvolve):
    """The estimate covers all that the PSF sees, and each correction is over its coverage."""
    psf, is_known = psf / psf.sum(), np.isfinite(image)
    offset = min(0.0, image[is_known].min())
    data = np.where(is_known, image.astype(float) - offset, 0)

    def spread(samples):
        return convolve(samples, np.flip(psf), "full")

    coverage = spread(1.0 * is_known)
    estimate = np.maximum(spread(data) / np.maximum(coverage, 1e-5), 0)
    for _ in range(rounds - 1):
        blurred = np.maximum(convolve(estimate, psf, "valid"), 1e-9 * data.max())
        correction = spread(is_known * (data / blurred - 1)) / np.maximum(coverage, 1 / 256)
        estimate *= np.maximum(1 + correction, 0)
    inside = [
        slice((w - 1) // 2, (w - 1) // 2 + n) for w, n in zip(psf.shape, image.shape, strict=True)
    ]
    return np.where(is_known, estimate[tuple(inside)] + offset, np.nan)


def hessian(image, sigmas):
    """Differences of fourth order, of the mirrored and smoothed image, times the scale squared."""
    is_known = np.isfinite(image)
    sums, weights = (
        ndimage.gaussian_filter(part.astype(float), sigmas)
        for part in (np.where(is_known, image, 0), is_known)
    )
    smooth = np.pad(sums / weights, 2, "symmetric")
    first, second = np.array([[1, -8, 0, 8, -1], [-1, 16, -30, 16, -1]]) / 12
    entries = np.empty((*image.shape, image.ndim, image.ndim))
    for i, j in np.ndindex(image.ndim, image.ndim):
        entry = ndimage.correlate1d(smooth, second if i == j else first, i)
        entry = entry if i == j else ndimage.correlate1d(entry, first, j)
        entries[..., i, j] = entry[(slice(2, -2),) * image.ndim] * sigmas[i] * sigmas[j]
    return entries


def vesselness(image, scales, spacings=1, dark=False, contrast=None, hessian=hessian):
    spacings = np.broadcast_to(spacings, image.ndim)
    found = [np.linalg.eigvalsh(hessian(image, scale / spacings)) for scale in scales]
    norms = [np.linalg.norm(values, axis=-1) for values in found]
    contrast = contrast or max(norm[np.isfinite(image)].max() for norm in norms) / 2
    best = np.zeros(image.shape)
    for values, norm in zip(found, norms, strict=True):
        values = np.take_along_axis(values if dark else -values, abs(values).argsort(), -1)
        along, across = values[..., 0], np.maximum(values[..., 1:], 1e-100)
        plate = across[..., 0] / across[..., 1] if image.ndim == 3 else np.inf
        blob = along / across.prod(-1) ** (1 / (image.ndim - 1))
        score = (1 - np.exp(-2 * plate**2)) * np.exp(-2 * blob**2)
        best = np.maximum(best, score * (1 - np.exp(-((norm / contrast) ** 2) / 2)))
    return np.where(np.isfinite(image), best, np.nan)
