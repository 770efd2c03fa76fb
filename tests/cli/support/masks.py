"""Seeded masks, and running a command in every way that must give the same bytes."""

import numpy as np
from scipy import ndimage

from support.arrays import decode
from support.kernels import TESTS_DRIVERS
from support.programs import IS_SANITIZED, counted, in_least_memory

# Rows that end within, at and past a word of 64 bits, and stacks past a layer of 32 planes.
SHAPES = [(37, 11, 9), (64, 5, 33), (131, 9, 70), (1, 12, 40), (30, 14, 1), (129, 75), (300,)]


def random_mask(shape, share, seed=0):
    return (np.random.default_rng(seed).random(shape) < share).astype("uint8")


def lumps(shape, seed=0):
    smooth = ndimage.gaussian_filter(np.random.default_rng(seed).standard_normal(shape), 2)
    return (smooth > np.median(smooth)).astype("uint8")


def serpent(shape):
    """One path that runs up and down the last axis, so that slabs meet only its pieces."""
    mask = np.zeros(shape, "uint8")
    mask[::2, ::2] = 1
    mask[1::4, ::2, -1] = mask[3::4, ::2, 0] = 1
    mask[0, 1::4, 0] = mask[-1, 3::4, shape[2] // 2] = 1
    return mask


def everywhere(line, source, other_traversal, one_piece=False):
    """The result, which is the same with ample and with least memory, in both traversals."""
    usual, samples = counted(line, source), source.data.size
    # Thousands of slabs are slow in the sanitized build, so there a large mask takes a few.
    runs = [(4 * samples if IS_SANITIZED and samples > 12_000 else 1, usual, None)]
    if TESTS_DRIVERS:
        other = counted(line, source, env=other_traversal)
        assert other.output == usual.output
        runs.append((min(4 * samples, 96 << 10), other, other_traversal))
    for size, ample, env in runs:
        output, _ = in_least_memory(line, source, size, ample=ample, one_piece=one_piece, env=env)
        assert output == usual.output
    return decode(usual.output)
