"""`reslice` by SciPy in double precision, with SimpleITK to read the transform."""

import numpy as np
import SimpleITK
from scipy import ndimage

from support.arrays import Nrrd, load
from support.options import floats
from support.other_formats import affine_of
from support.reference_filter import rounded


def read_transform(path):
    if str(path).endswith((".tfm", ".mat")):
        return SimpleITK.ReadTransform(path)
    field = SimpleITK.ReadImage(path, SimpleITK.sitkVectorFloat64)
    return SimpleITK.DisplacementFieldTransform(field)


def reslice(options, array):
    grid = load(options["--like"][0]) if "--like" in options else array
    shape = grid.data.shape[-3:]
    to_world, from_input = (affine_of(each) * [[-1], [-1], [1]] for each in (grid, array))
    points = np.indices(shape).reshape(3, -1).T @ to_world[:, :3].T + to_world[:, 3]
    for path in options.get("--transform", []):
        transform = read_transform(path)
        transform = transform.GetInverse() if "--invert" in options else transform
        points = np.array([transform.TransformPoint(point) for point in points])
    places = np.linalg.solve(from_input[:, :3], (points - from_input[:, 3]).T)
    # A tie goes upward, whichever way it has been rounded.
    nearest = np.floor(places + 0.5 + 1e-9).astype(int)
    is_inside = ((nearest >= 0) & (array.data.shape[-3:] > nearest.T).T).all(axis=0)
    layers = array.data.reshape(-1, *array.data.shape[-3:])
    result = np.full(
        (len(layers), len(points)), floats(options, "--background", [0])[0], layers.dtype
    )
    for layer, made in zip(layers, result, strict=True):
        if options.get("-k") == ["nearest"]:
            made[is_inside] = layer[tuple(nearest[:, is_inside])]
            continue
        blend = ndimage.map_coordinates(layer, places[:, is_inside], float, order=1, mode="nearest")
        made[is_inside] = rounded(blend, layer.dtype)
    return Nrrd(result.reshape(*array.data.shape[:-3], *shape), dict(grid.fields))
