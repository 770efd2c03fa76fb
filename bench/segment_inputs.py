"""The inputs of segment.py: usual ones, the worst for each command, and ten times the usual."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
SIDE = 256
BODY = (113, 379, 458)


def floods(rng: np.random.Generator) -> Iterator[tuple[str, Array]]:
    from scipy import ndimage

    shape = (SIDE,) * 3
    lattice = (np.indices((12,) * 3).reshape(3, -1) + 0.5) * SIDE / 12
    seeds = np.zeros(shape, np.uint16)
    seeds[tuple((lattice + rng.uniform(-1.5, 1.5, lattice.shape)).astype(int))] = range(1, 1729)
    balls = (ndimage.distance_transform_edt(seeds == 0) <= 11.7).astype(np.uint8)
    heights = -ndimage.distance_transform_edt(balls).astype(np.float32)
    for name, array in (("heights", heights), ("seeds", seeds), ("balls", balls)):
        yield name, array
        yield f"{name}10", np.tile(array, (2, 2, 3))[:, :, :640]
    yield "flat", np.zeros_like(heights)
    yield "noise", rng.random(shape, np.float32)
    corners, many = np.zeros_like(seeds), np.zeros(shape, np.uint32)
    corners[0, 0, 0], corners[-1, -1, -1] = 1, 2
    many.flat[rng.choice(many.size, 100_000, replace=False)] = range(1, 100_001)
    yield from (("corners", corners), ("many-seeds", many))
    # One thread of voxels, which winds inward in one plane and outward in the next but one.
    plane, at, step = np.zeros(shape[1:], np.uint8), 0j, 1 + 0j
    for length in [SIDE - 2, *np.arange(SIDE - 2, 0, -2).repeat(2)]:
        line = at + step * np.arange(length + 1)
        plane[line.imag.astype(int), line.real.astype(int)] = 1
        at, step = line[-1], step * 1j
    spiral = np.zeros(shape, np.uint8)
    spiral[::2] = plane
    spiral[1::4, int(at.imag), int(at.real)] = spiral[3::4, 0, 0] = 1
    yield "spiral", spiral


def enlarged(labels: Array, shift: float, rng: np.random.Generator) -> Array:
    """With smooth outlines, and each label moved at random by about `shift` of its own voxels."""
    from scipy import ndimage

    best, result = np.zeros(BODY, np.float32), np.zeros(BODY, np.uint8)
    for label in np.unique(labels):
        share = ndimage.gaussian_filter((labels == label).astype(np.float32), 0.5)
        share = ndimage.shift(share, shift * rng.normal(size=3), order=1, mode="nearest")
        share = ndimage.zoom(share, np.divide(BODY, labels.shape), order=1)
        result[share > best] = label
        best = np.maximum(best, share)
    return result


def label_maps(organs: Path, rng: np.random.Generator) -> Iterator[tuple[str, Array]]:
    import nibabel

    labels = np.asarray(nibabel.load(organs).dataobj).T
    z, y, x = np.indices(BODY, sparse=True)
    for side, shift in (("a", 0), ("b", 1)):
        yield f"organs-{side}", (large := enlarged(labels, shift / 2, rng))
        yield f"organs10-{side}", np.tile(large, (5, 2, 1))
        yield f"noise-{side}", rng.integers(0, 2, BODY, np.uint8)
        blocks = z // 6 * 64 * 84 + y // 6 * 84 + (x + shift) * 2 // 11 + 1
        yield f"blocks-{side}", blocks.astype(np.uint32)


def gyroids() -> Iterator[tuple[str, Array]]:
    angles = np.arange(512, dtype=np.float32) * np.float32(1.2 * np.pi / 512)
    (sz, sy, sx), (cz, cy, cx) = (np.ix_(*[wave(angles + 1)] * 3) for wave in (np.sin, np.cos))
    gyroid = (1000 * (sz * cy + sy * cx + sx * cz)).astype(np.int16)
    # With nothing inside at the edges, VTK closes the surface too.
    gyroid = np.pad(gyroid[1:-1, 1:-1, 1:-1], 1, constant_values=-1000)
    yield from (("gyroid", gyroid), ("gyroid10", np.tile(gyroid, (10, 1, 1))))


def write_inputs(organs: Path, folder: Path) -> None:
    rng = np.random.default_rng(0)
    for family in (floods(rng), label_maps(organs, rng), gyroids()):
        for name, array in family:
            np.save(folder / f"{name}.npy", array)
