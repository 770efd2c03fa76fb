"""Balls, ellipsoids and boxes on a grid, with their measures by formula."""

import numpy as np
from scipy.spatial.transform import Rotation
from scipy.special import elliprg


def solid(kind, halves, spacings, seed=None):
    """A mask of the "ellipsoid" or "box" with these half axes, turned at random by any seed."""
    turn = np.eye(3) if seed is None else Rotation.random(random_state=seed).as_matrix()
    reach = abs(turn.T) @ halves if kind == "box" else np.linalg.norm(turn.T * halves, axis=1)
    # An upright box has its faces half way between voxels.
    shift = 0.5 if seed is None and kind == "box" else 0.3
    counts = np.ceil(reach / spacings).astype(int) + 1
    lines = [
        (np.arange(-n, n + 1) + shift) * step for n, step in zip(counts, spacings, strict=True)
    ]
    x, y, z = np.ix_(*lines)
    parts = [(a * x + b * y + c * z) / half for (a, b, c), half in zip(turn, halves, strict=True)]
    if kind == "box":
        return ((abs(parts[0]) < 1) & (abs(parts[1]) < 1) & (abs(parts[2]) < 1)).astype("uint8")
    return (parts[0] ** 2 + parts[1] ** 2 + parts[2] ** 2 < 1).astype("uint8")


def formulas(kind, halves):
    """Its area, its diameter, and the axes of the ellipsoid with its second moments."""
    a, b, c = halves = np.sort(halves)[::-1].astype(float)
    if kind == "box":
        return 8 * (a * b + b * c + a * c), 2 * np.linalg.norm(halves), 2 * halves * np.sqrt(5 / 3)
    return 4 * np.pi * a * b * c * elliprg(a**-2, b**-2, c**-2), 2 * a, 2 * halves


def touching_balls(count, radius, spacings=(1, 1, 1), seed=0):
    """A lattice of balls that overlap their neighbours, and a label at the centre of each."""
    pitch = 1.8 * radius
    places = np.indices(count).reshape(len(count), -1).T
    jitter = np.random.default_rng(seed).uniform(-0.08, 0.08, places.shape)
    centres = (places + 0.7 + jitter) * pitch
    spacings = np.array(spacings[: len(count)])
    shape = np.ceil((np.array(count) + 0.4) * pitch / spacings).astype(int)
    axes = np.ix_(*(np.arange(size) * step for size, step in zip(shape, spacings, strict=True)))
    mask, seeds = np.zeros(shape, bool), np.zeros(shape, "uint16")
    for number, centre in enumerate(centres, 1):
        mask |= sum((axis - at) ** 2 for axis, at in zip(axes, centre, strict=True)) < radius**2
        seeds[tuple(np.round(centre / spacings).astype(int))] = number
    return mask.astype("uint8"), seeds
