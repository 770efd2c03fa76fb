"""One job as a user of a Python library would script it.

Usage: peers.py LIBRARY OPERATION INPUT OUTPUT
"""

import os
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import arrays

# Each library has its own.
Image = Any
Operations = dict[str, Callable[[Image], Image]]
SEPIA = np.array([[0.393, 0.769, 0.189], [0.349, 0.686, 0.168], [0.272, 0.534, 0.131]])


def turning(angles: str) -> NDArray[np.float64]:
    """ITK's Euler rotation, from three angles in radians with commas between them."""
    from scipy.spatial.transform import Rotation

    x, y, z = map(float, angles.split(","))
    return np.asarray(Rotation.from_euler("yxz", [y, x, z]).as_matrix())


def timed(operation: Callable[[], Image], wait: Callable[[], None] = lambda: None) -> Image:
    """With WARM set, a first call loads the kernels, and later ones give a median."""
    most_calls = 6 if "WARM" in os.environ else 1
    times: list[float] = []
    wait()
    # In a long call, the time to load kernels does not show.
    while len(times) < most_calls and sum(times) < 5 and sum(times[1:]) < 0.5:
        # So that a call can reuse the last one's memory.
        result = None
        start = time.perf_counter()
        result = operation()
        wait()
        times.append(time.perf_counter() - start)
    print(f"kernel all {1e3 * statistics.median(times[1:] or times):.3f} ms", file=sys.stderr)
    return result


def with_simpleitk(name: str, source: Path, target: Path) -> None:
    import SimpleITK

    itk: Any = SimpleITK
    name, _, sigma = name.partition(":")
    operations: Operations = {
        "max0": lambda image: itk.MaximumProjection(image, 0),
        "max1": lambda image: itk.MaximumProjection(image, 1),
        "max2": lambda image: itk.MaximumProjection(image, 2),
        "quantize": lambda image: itk.Cast(itk.RescaleIntensity(image, 0, 255), itk.sitkUInt8),
        "gauss": lambda image: itk.Cast(
            itk.SmoothingRecursiveGaussian(image, float(sigma)), image.GetPixelID()
        ),
        "box": lambda image: itk.Mean(image, [1, 1, 1]),
        "median": lambda image: itk.Median(image, [1, 1, 1]),
        "dilate": lambda image: itk.BinaryDilate(image, [5, 5, 5], itk.sitkBall),
        "reslice": lambda image: itk.Resample(
            image, itk.AffineTransform(turning(sigma).ravel(), (0, 0, 0))
        ),
    }
    image = itk.ReadImage(str(source))
    if name == "stats":
        write_label_statistics(image, target)
    else:
        itk.WriteImage(timed(lambda: operations[name](image)), str(target))


def write_label_statistics(image: Image, target: Path) -> None:
    import SimpleITK

    itk: Any = SimpleITK
    labels, found = itk.ReadImage(os.environ["LABELS"]), itk.LabelStatisticsImageFilter()
    timed(lambda: found.Execute(image, labels))

    def row(label: int) -> list[float]:
        count = found.GetCount(label)
        # ITK divides by N - 1.
        std = (found.GetVariance(label) * (count - 1) / count) ** 0.5
        return [
            label,
            count,
            found.GetMinimum(label),
            found.GetMaximum(label),
            found.GetMean(label),
            std,
        ]

    rows = [row(label) for label in sorted(found.GetLabels()) if label != 0]
    np.savetxt(target, rows, delimiter=",", header=",".join(arrays.LABEL_COLUMNS), comments="")


def with_pyclesperanto(name: str, source: Path, target: Path) -> None:
    import pyclesperanto

    cle: Any = pyclesperanto
    name, _, sigma = name.partition(":")

    def quantize(image: Image) -> Image:
        low, high = cle.minimum_of_all_pixels(image), cle.maximum_of_all_pixels(image)
        result = cle.create(image.shape, dtype=np.uint8)
        return cle.multiply_image_and_scalar(image - low, result, 256 / (high - low))

    operations: Operations = {
        "max0": cle.maximum_x_projection,
        "max1": cle.maximum_y_projection,
        "max2": cle.maximum_z_projection,
        "quantize": quantize,
        "gauss": lambda image: cle.gaussian_blur(
            image, cle.create_like(image), *3 * [float(sigma)]
        ),
        "box": lambda image: cle.mean_filter(image, None, 1, 1, 1),
        "median": lambda image: cle.median(image, None, 1, 1, 1),
    }
    # It cannot use gput's built-in device, and takes PoCL for the CPU.
    device = os.environ["DEVICE_NAME"]
    cle.select_device("", "cpu") if device.startswith("built-in") else cle.select_device(device)
    cle.wait_for_kernel_to_finish()
    image = cle.push(np.asarray(arrays.read(source)))
    arrays.write(target, cle.pull(timed(lambda: operations[name](image))))


def with_cupy(name: str, source: Path, target: Path) -> None:
    import cupy
    from cupyx.scipy import ndimage

    name, _, sigma = name.partition(":")

    def quantize(image: Image) -> Image:
        low, high = float(image.min()), float(image.max())
        rule = "level = min(255.0f, (value - low) * scale)"
        kernel = cupy.ElementwiseKernel("T value, float32 low, float32 scale", "uint8 level", rule)
        return kernel(image, low, 256 / (high - low))

    def reslice(image: Image) -> Image:
        matrix, centre = turning(sigma)[::-1, ::-1], (np.array(image.shape) - 1) / 2
        affine = cupy.asarray(np.c_[matrix, centre - matrix @ centre])
        return ndimage.affine_transform(image, affine, order=1)

    operations: Operations = {
        "reslice": reslice,
        "copy": lambda image: image.copy(),
        "sqrt": cupy.sqrt,
        "permute": lambda image: cupy.ascontiguousarray(image.T),
        "flip": lambda image: cupy.ascontiguousarray(image[..., ::-1]),
        "pad": lambda image: cupy.pad(image, 8, "edge"),
        "join": lambda image: cupy.concatenate([image, image], axis=2),
        "max0": lambda image: image.max(axis=2),
        "max1": lambda image: image.max(axis=1),
        "max2": lambda image: image.max(axis=0),
        "quantize": quantize,
        "gauss": lambda image: ndimage.gaussian_filter(
            image, float(sigma), mode="nearest", radius=3 * int(sigma) - 1
        ),
        "box": lambda image: ndimage.uniform_filter(image, 3, mode="nearest"),
        "median": lambda image: ndimage.median_filter(image, 3, mode="nearest"),
        "label": lambda image: ndimage.label(image, np.ones((3, 3, 3)))[0],
        "distance": lambda image: ndimage.distance_transform_edt(
            image == 0, float64_distances=False
        ),
    }
    image = cupy.asarray(arrays.read(source))
    result = timed(lambda: operations[name](image), cupy.cuda.Device().synchronize)
    arrays.write(target, result.get())


def with_scipy(words: str, source: Path, target: Path) -> None:
    """The words are a name, a number and how many axes of channels come first, with colons."""
    from scipy import ndimage

    name, text, channels = words.split(":")
    number, image = float(text), np.array(arrays.read(source))

    def each_axis(value: float, for_channels: float) -> list[float]:
        return [value] * (image.ndim - int(channels)) + [for_channels] * int(channels)

    edge = {"mode": "nearest"}
    operations: Operations = {
        "gauss": lambda image: ndimage.gaussian_filter(
            image, each_axis(number, 0), truncate=3, **edge
        ),
        **{
            f"gauss{axis}": partial(
                ndimage.gaussian_filter1d, sigma=number, axis=2 - axis, truncate=3, **edge
            )
            for axis in range(3)
        },
        "median": lambda image: ndimage.median_filter(image, int(number), **edge),
        "max": lambda image: ndimage.maximum_filter(image, int(number), **edge),
        "zoom": lambda image: ndimage.zoom(image, each_axis(number, 1), grid_mode=True, **edge),
    }
    arrays.write(target, timed(lambda: operations[name](image)))


def with_numpy(name: str, source: Path, target: Path) -> None:
    operations: Operations = {
        "z-score": lambda image: ((image - image.mean()) / image.std()).astype("float32"),
        "top-tenth": lambda image: (image > np.percentile(image, 90)).view("uint8"),
    }
    image = np.array(arrays.read(source))
    arrays.write(target, timed(lambda: operations[name](image)))


def with_vtk(words: str, source: Path, target: Path) -> None:
    name, _, numbers = words.partition(":")
    operations = {"reslice": reslice_with_vtk, "mip": mip_with_vtk, "render": render_with_vtk}
    operations[name](numbers, source, target)


def reslice_with_vtk(angles: str, source: Path, target: Path) -> None:
    import vtk
    from vtk.util import numpy_support

    samples = arrays.read(source)
    grid = vtk.vtkImageData(dimensions=samples.shape[::-1])
    grid.SetOrigin(*(1 - np.array(samples.shape[::-1])) / 2)
    grid.point_data.SetScalars(numpy_support.numpy_to_vtk(samples.ravel(), deep=True))

    def reslice() -> Image:
        slicer = vtk.vtkImageReslice(input_data=grid, transform_input_sampling=False)
        slicer.SetResliceAxesDirectionCosines(turning(angles).T.ravel())
        slicer.SetInterpolationModeToLinear()
        slicer.Update()
        return slicer.output

    made = numpy_support.vtk_to_numpy(timed(reslice).point_data.scalars)
    arrays.write(target, made.reshape(samples.shape))


def cast_with_vtk(
    samples: Image,
    eye: tuple[int, int, int],
    reach: float,
    set_look: Callable[[Image, Image], None],
) -> NDArray[np.uint8]:
    """A frame of the CPU ray caster, in half-voxel steps. It shows `reach` to either side."""
    os.environ["VTK_DEFAULT_OPENGL_WINDOW"] = "vtkOSOpenGLRenderWindow"
    import vtk
    from vtk.util import numpy_support

    side = 640
    grid = vtk.vtkImageData(dimensions=samples.shape[::-1])
    grid.SetOrigin(*(1 - np.array(samples.shape[::-1])) / 2)
    grid.point_data.SetScalars(numpy_support.numpy_to_vtk(samples.ravel(), deep=True))
    mapper = vtk.vtkFixedPointVolumeRayCastMapper(
        input_data=grid, sample_distance=0.5, auto_adjust_sample_distances=False
    )
    volume = vtk.vtkVolume(mapper=mapper)
    volume.property.SetInterpolationTypeToLinear()
    set_look(mapper, volume.property)
    renderer = vtk.vtkRenderer()
    renderer.AddVolume(volume)
    lamp = vtk.vtkLight(ambient_color=(1, 1, 1))
    lamp.SetLightTypeToHeadlight()
    renderer.AddLight(lamp)
    camera = renderer.active_camera
    camera.position, camera.focal_point, camera.view_up = eye, (0, 0, 0), (0, 0, 1)
    camera.parallel_projection, camera.parallel_scale = True, reach
    renderer.ResetCameraClippingRange()
    window = vtk.vtkRenderWindow(size=(side, side), off_screen_rendering=True)
    window.AddRenderer(renderer)
    timed(window.Render)
    pixels = vtk.vtkUnsignedCharArray()
    window.GetPixelData(0, 0, side - 1, side - 1, 1, pixels, 0)
    return np.array(numpy_support.vtk_to_numpy(pixels).reshape(side, side, 3)[::-1])


def mip_with_vtk(_: str, source: Path, target: Path) -> None:
    """The whole of a cube, from the front."""
    samples, top = arrays.read(source), 2400

    def set_look(mapper: Image, look: Image) -> None:
        mapper.SetBlendModeToMaximumIntensity()
        look.GetScalarOpacity().RemoveAllPoints()
        look.GetScalarOpacity().AddSegment(0, 0, top, 1)

    picture = cast_with_vtk(samples, (0, -1000, 0), len(samples) / 2, set_look)
    arrays.write(target, picture[..., 0] * np.float32(top / 255))


def render_with_vtk(reach: str, source: Path, target: Path) -> None:
    """White bones, lit from the eye."""

    def set_look(_: Image, look: Image) -> None:
        look.GetScalarOpacity().RemoveAllPoints()
        look.GetScalarOpacity().AddSegment(1300, 0, 2400, 0.3)
        look.GetGrayTransferFunction().RemoveAllPoints()
        look.GetGrayTransferFunction().AddSegment(1300, 1, 2400, 1)
        look.shade, look.ambient, look.diffuse, look.specular = True, 0.45, 0.5, 0.15

    picture = cast_with_vtk(arrays.read(source), (900, -1200, 600), float(reach), set_look)
    arrays.write(target, picture)


def with_opencv(name: str, source: Path, target: Path) -> None:
    import cv2

    operations: Operations = {"sepia": lambda bgr: cv2.transform(bgr, SEPIA[::-1, ::-1])}
    picture = arrays.read(source)
    cv2.imwrite(str(target), timed(lambda: operations[name](picture)))


def with_cc3d(_: str, source: Path, target: Path) -> None:
    import cc3d

    mask = np.array(arrays.read(source))
    arrays.write(target, timed(lambda: cc3d.connected_components(mask, connectivity=26)))


def with_edt(_: str, source: Path, target: Path) -> None:
    import edt

    outside = arrays.read(source) == 0
    arrays.write(target, timed(lambda: edt.edt(outside, parallel=os.cpu_count())))


def with_tifffile(_: str, source: Path, target: Path) -> None:
    """Left to itself, it takes only half of the cores."""
    import tifffile

    arrays.write(target, timed(lambda: tifffile.imread(source, maxworkers=os.cpu_count())))


LIBRARIES = {
    "SimpleITK": with_simpleitk,
    "pyclesperanto": with_pyclesperanto,
    "cupy": with_cupy,
    "cv2": with_opencv,
    "scipy": with_scipy,
    "numpy": with_numpy,
    "cc3d": with_cc3d,
    "edt": with_edt,
    "tifffile": with_tifffile,
    "vtk": with_vtk,
}

if __name__ == "__main__":
    LIBRARIES[sys.argv[1]](sys.argv[2], Path(sys.argv[3]), Path(sys.argv[4]))
