"""Phantoms with a known transform, and how far a saved transform is from that."""

import numpy as np
import SimpleITK as itk
from scipy import ndimage
from scipy.spatial.transform import Rotation

from support.meanings import grid_of
from support.reference_reslice import read_transform
from support.samples import in_space

SIZE, SPACING = 36, 2.0


def body(points, seed=0):
    """A textured ellipsoid, with a bump that breaks its symmetry, at any points in the world."""
    rough = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=(40,) * 3), 1.6)
    texture = ndimage.map_coordinates(rough / rough.std(), np.moveaxis(points / 2 + 20, -1, 0))
    depth = np.maximum(
        1 - np.linalg.norm(points / [24, 29, 21], axis=-1),
        0.5 - np.linalg.norm(points - [9, -22, -12], axis=-1) / 18,
    )
    return np.clip(12 * depth, 0, 1) * (600 + 150 * np.tanh(texture) + 60 * texture)


def points_of(array):
    steps, origin = grid_of(array)
    return np.moveaxis(np.indices(array.data.shape[-3:]), 0, -1) @ steps + origin


def scanned(to_body=lambda points: points, shape=(SIZE,) * 3, steps=None, origin=None, seed=0):
    """A scan whose points show the body at to_body(points)."""
    grid = in_space(np.zeros(shape), np.diag(steps or [SPACING] * 3), origin=origin)
    return grid.with_data(body(to_body(points_of(grid)), seed).astype("float32"))


class Motion:
    """An affine map from the fixed scan's points to the moving scan's."""

    def __init__(self, degrees=(0, 0, 0), shift=(0, 0, 0), scales=(1, 1, 1)):
        self.matrix = Rotation.from_rotvec(degrees, degrees=True).as_matrix() * scales
        self.shift = np.array(shift, float)

    def __call__(self, points):
        return points @ self.matrix.T + self.shift

    def back(self, points):
        return (points - self.shift) @ np.linalg.inv(self.matrix).T

    def scanned(self, **options):
        """A scan of the moved body, on a grid that is centred on it."""
        shape, steps = options.get("shape", (SIZE,) * 3), options.get("steps", [SPACING] * 3)
        return scanned(self.back, origin=self.shift - (np.array(shape) - 1) / 2 * steps, **options)


def moved(path, points):
    """Where SimpleITK says that a saved transform takes these points."""
    transform = read_transform(path)
    return np.array([transform.TransformPoint(point) for point in points.tolist()])


def distances(path, truth, points):
    return np.linalg.norm(moved(path, points) - truth(points), axis=-1)


def jacobians(path):
    """The determinants of a field, by central differences."""
    field = itk.ReadImage(path, itk.sitkVectorFloat32)
    steps = np.reshape(field.GetDirection(), (3, 3)) * field.GetSpacing()
    x, y, z = (
        np.gradient(itk.GetArrayViewFromImage(field), axis=2 - axis) + np.float32(steps[:, axis])
        for axis in range(3)
    )
    return np.sum(x * np.cross(y, z), -1) / np.linalg.det(steps)
