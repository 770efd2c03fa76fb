"""Seeded test arrays and their geometry."""

import numpy as np

from support.arrays import Nrrd, vector

OBLIQUE = np.array([[0.8, 0.3, -0.1], [-0.35, 0.9, 0.2], [0.25, -0.2, 1.6]])


def noise(shape, dtype, seed=0):
    """Uniform samples: over the whole range of an integer type, else within ±1000."""
    rng, dtype = np.random.default_rng(seed), np.dtype(dtype)
    if dtype.kind == "f":
        return rng.uniform(-1000, 1000, shape).astype(dtype)
    return rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)


def blobs(shape, seed=0):
    """Three bright blobs over faint noise, between 100 and about 3000."""
    rng = np.random.default_rng(seed)
    points = np.stack(np.indices(shape), axis=-1) / np.array(shape)
    values = rng.uniform(100, 300, shape)
    for height in (2400, 1500, 900):
        distances = np.linalg.norm(points - rng.uniform(0.2, 0.8, len(shape)), axis=-1)
        values += height * np.exp(-((distances / 0.17) ** 2))
    return values


def in_space(data, directions=OBLIQUE, *, origin=None, space="LPS", centering="cell", kind=None):
    """A volume placed in world space, by default centred on zero.

    `kind` is that of an extra first axis.
    """
    directions = np.asarray(directions, dtype=float)
    if origin is None:
        origin = -(np.array(data.shape[-3:]) - 1) / 2 @ directions
    names = {"LPS": "left-posterior-superior", "RAS": "right-anterior-superior"}
    extra = 1 if kind else 0
    fields = {
        "space": names[space],
        "space directions": " ".join(["none"] * extra + [vector(row) for row in directions]),
        "centerings": " ".join(["???"] * extra + [centering] * 3),
        "kinds": " ".join([kind] * extra + ["domain"] * 3),
        "space origin": vector(origin),
    }
    return Nrrd(data, fields)


def with_kinds(data, first="domain"):
    """An array whose kinds leave no doubt about which axis holds channels."""
    return Nrrd(data, {"kinds": " ".join([first] + ["domain"] * (data.ndim - 1))})


def small_volume(seed=0):
    return in_space(blobs((21, 18, 14), seed).astype("uint16"))
