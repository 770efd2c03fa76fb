"""The inputs of the registration benchmark, made from one T1 of a head, and their known answers.

Transforms are ITK's: they take a point of the fixed scan to the moving one, in LPS millimetres.
"""

from pathlib import Path
from typing import Any

import numpy as np
import SimpleITK
from numpy.typing import ArrayLike
from scipy import ndimage
from scipy.spatial.transform import Rotation

from arrays import Array

sitk: Any = SimpleITK
Image = Any
Transform = Any
T1_SIZE = (188, 256, 190)
PD_SIZE, PD_SPACING, PD_TILT_DEGREES = (191, 256, 54), (0.94, 0.94, 2.4), 10
START_DEGREES, START_MM = 20, 20
LATTICE, LATTICE_SIGMA_MM = (7, 9, 7), 2.2
NOISE = 4
# From the T1's grey levels to the PD's. Fluid is bright, and grey matter is brighter than white.
CONTRAST = {0: 0, 20: 15, 50: 200, 110: 170, 170: 120, 255: 190}


def values(image: Image) -> Array:
    return sitk.GetArrayFromImage(image)


def on_grid_of(grid: Image, samples: Array) -> Image:
    image = sitk.GetImageFromArray(samples, isVector=samples.ndim == 4)
    image.CopyInformation(grid)
    return image


def axes_of(image: Image) -> Array:
    return np.reshape(image.GetDirection(), (3, 3))


def centre_of(image: Image) -> Array:
    middle = (np.array(image.GetSize()) - 1) / 2
    return np.array(image.TransformContinuousIndexToPhysicalPoint(middle))


def place(image: Image, axes: Array, centre: Array) -> None:
    image.SetDirection(axes.ravel())
    image.SetOrigin(image.GetOrigin() + centre - centre_of(image))


def new_grid(size: ArrayLike, spacing: ArrayLike, axes: Array, centre: Array) -> Image:
    grid = sitk.Image(np.asarray(size).tolist(), sitk.sitkFloat32)
    grid.SetSpacing(spacing)
    place(grid, axes, centre)
    return grid


def t1_from(source: Path) -> Image:
    """Its field of view on a grid of T1_SIZE, with the brightest tissue near 255."""
    scan = sitk.DICOMOrient(sitk.ReadImage(source, sitk.sitkFloat32), "RAS")
    spacing = np.multiply(scan.GetSize(), scan.GetSpacing()) / T1_SIZE
    grid = new_grid(T1_SIZE, spacing, axes_of(scan), centre_of(scan))
    samples = values(sitk.Resample(scan, grid, sitk.Transform(), sitk.sitkBSpline))
    return on_grid_of(grid, (samples * (240 / np.percentile(samples, 99.9))).clip(0, 255))


def head_in(t1: Image) -> Array:
    """The largest bright object, with the holes in each axial slice filled."""
    labels, _ = ndimage.label(ndimage.gaussian_filter(values(t1), 2) > 30)
    largest = labels == 1 + np.bincount(labels.ravel())[1:].argmax()
    return np.stack([ndimage.binary_fill_holes(plane) for plane in largest])


def scanned(image: Image, random: np.random.Generator) -> Image:
    """In eight bits, with the Rician noise of a magnitude image."""
    samples = values(image)
    real, imaginary = NOISE * random.standard_normal((2, *samples.shape), np.float32)
    return on_grid_of(image, np.hypot(samples + real, imaginary).round().clip(0, 255).astype("u1"))


def pd_from(t1: Image, head: Array) -> Image:
    """A tilted slab of thick slices from the top of the head down, in other contrast, shaded."""
    contrast = np.interp(values(t1), list(CONTRAST), list(CONTRAST.values())).astype(np.float32)
    top = np.flatnonzero(head.any(axis=(1, 2)))[-1]
    middle = [
        T1_SIZE[0] / 2,
        T1_SIZE[1] / 2,
        top - PD_SIZE[2] * PD_SPACING[2] / 2 / t1.GetSpacing()[2],
    ]
    centre = np.array(t1.TransformContinuousIndexToPhysicalPoint(middle))
    axes = axes_of(t1) @ Rotation.from_euler("x", PD_TILT_DEGREES, degrees=True).as_matrix()
    # Each slice is the mean of three thinner ones.
    thin = new_grid(np.multiply(PD_SIZE, (1, 1, 3)), np.divide(PD_SPACING, (1, 1, 3)), axes, centre)
    slab = sitk.BinShrink(sitk.Resample(on_grid_of(t1, contrast), thin), (1, 1, 3))
    z, y, x = np.meshgrid(
        *(np.linspace(-1, 1, n) for n in PD_SIZE[::-1]), indexing="ij", sparse=True
    )
    return on_grid_of(slab, values(slab) * np.exp(0.1 * x - 0.1 * y - 0.15 * z * z))


def misplace(image: Image, random: np.random.Generator) -> Transform:
    """Turns and shifts it in the world, and returns that motion."""
    axis, shift = (each / np.linalg.norm(each) for each in random.standard_normal((2, 3)))
    turn = Rotation.from_rotvec(START_DEGREES * axis, degrees=True).as_matrix()
    centre = centre_of(image)
    place(image, turn @ axes_of(image), centre + START_MM * shift)
    return sitk.AffineTransform(turn.ravel(), START_MM * shift, centre)


def smooth_field(grid: Image, random: np.random.Generator) -> Image:
    """The cubic spline through random displacements on a lattice that spans the grid."""
    field = random.normal(0, LATTICE_SIGMA_MM, (*LATTICE[::-1], 3))
    for axis, (knots, size) in enumerate(zip(LATTICE[::-1], grid.GetSize()[::-1], strict=True)):
        weights = ndimage.zoom(np.eye(knots), (size / knots, 1), mode="nearest")
        field = np.moveaxis(np.tensordot(weights, field, (1, axis)), 0, axis)
    return on_grid_of(grid, field.astype(np.float32))


def write_inputs(source: Path, folder: Path) -> None:
    random = np.random.default_rng(1)
    t1 = t1_from(source)
    head = head_in(t1)
    pd = scanned(pd_from(t1, head), random)
    sitk.WriteTransform(misplace(pd, random), folder / "truth.tfm")
    sitk.WriteImage(smooth_field(t1, random), folder / "truth.nii")
    warp = read_transform(folder / "truth.nii")
    sitk.WriteImage(pd, folder / "pd.nrrd")
    sitk.WriteImage(scanned(t1, random), folder / "t1.nrrd")
    sitk.WriteImage(
        scanned(sitk.Resample(t1, warp, sitk.sitkBSpline), random), folder / "warped.nrrd"
    )
    mask = on_grid_of(t1, head.astype(np.uint8))
    sitk.WriteImage(mask, folder / "head.nrrd")
    sitk.WriteImage(
        sitk.Resample(mask, warp, sitk.sitkNearestNeighbor), folder / "warped-head.nrrd"
    )


def read_transform(path: Path) -> Transform:
    if path.suffix in (".tfm", ".mat"):
        return sitk.ReadTransform(path)
    return sitk.DisplacementFieldTransform(sitk.ReadImage(path, sitk.sitkVectorFloat64))


def field_of(transform: Transform, grid: Image) -> Image:
    converter = sitk.TransformToDisplacementFieldFilter()
    converter.SetReferenceImage(grid)
    converter.SetOutputPixelType(sitk.sitkVectorFloat32)
    return converter.Execute(transform)


def least_jacobian(field: Image) -> float:
    """By central differences. ITK's filter for this ignores the directions of the grid."""
    in_voxels = values(field) @ (axes_of(field) / field.GetSpacing()).astype(np.float32)
    x, y, z = (np.gradient(in_voxels, axis=2 - n) + np.eye(3, dtype="f4")[n] for n in range(3))
    return float(np.einsum("...i,...i", x, np.cross(y, z)).min())


def fixed_head(truth: Path) -> Image:
    """The mask of the head in the fixed scan, which for a field is the warped one."""
    return sitk.ReadImage(
        truth.with_name("head.nrrd" if truth.suffix == ".tfm" else "warped-head.nrrd")
    )


def transform_error(found: Path, truth: Path) -> str:
    head = fixed_head(truth)
    ours, right = (field_of(read_transform(path), head) for path in (found, truth))
    distances = np.linalg.norm((values(ours) - values(right))[values(head) > 0], axis=-1)
    error = f"mean error {distances.mean():.3f} mm"
    return (
        error if found.suffix == ".tfm" else f"{error}; least Jacobian {least_jacobian(ours):.2f}"
    )


def sample_error(found: Path, truth: Path) -> str:
    """Against the unrounded linear interpolation of the T1 through the field."""
    t1 = sitk.ReadImage(truth.with_name("t1.nrrd"), sitk.sitkFloat32)
    right = values(sitk.Resample(t1, read_transform(truth)))
    head = values(fixed_head(truth)) > 0
    return f"mean error {abs(values(sitk.ReadImage(found)) - right)[head].mean():.2f} grey levels"
