"""One job as a user of a Python library would script it.

Usage: peers.py LIBRARY OPERATION INPUT OUTPUT
"""

import os
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import arrays

# Each library has its own.
Image = Any
Operations = dict[str, Callable[[Image], Image]]
SEPIA = np.array([[0.393, 0.769, 0.189], [0.349, 0.686, 0.168], [0.272, 0.534, 0.131]])


def timed(operation: Callable[[], Image], wait: Callable[[], None] = lambda: None) -> Image:
    """With WARM set, a first call loads the kernels, and later ones give a median."""
    most_calls = 6 if "WARM" in os.environ else 1
    times: list[float] = []
    wait()
    # In a long call, the time to load kernels does not show.
    while len(times) < most_calls and sum(times) < 5 and sum(times[1:]) < 0.5:
        start = time.perf_counter()
        result = operation()
        wait()
        times.append(time.perf_counter() - start)
    print(f"kernel all {1e3 * statistics.median(times[1:] or times):.3f} ms", file=sys.stderr)
    return result


def with_simpleitk(name: str, source: Path, target: Path) -> None:
    import SimpleITK

    itk: Any = SimpleITK
    operations: Operations = {
        "max0": lambda image: itk.MaximumProjection(image, 0),
        "max1": lambda image: itk.MaximumProjection(image, 1),
        "max2": lambda image: itk.MaximumProjection(image, 2),
        "quantize": lambda image: itk.Cast(itk.RescaleIntensity(image, 0, 255), itk.sitkUInt8),
        "gauss": lambda image: itk.Cast(
            itk.SmoothingRecursiveGaussian(image, 2), image.GetPixelID()
        ),
        "box": lambda image: itk.Mean(image, [1, 1, 1]),
        "median": lambda image: itk.Median(image, [1, 1, 1]),
    }
    image = itk.ReadImage(str(source))
    itk.WriteImage(timed(lambda: operations[name](image)), str(target))


def with_pyclesperanto(name: str, source: Path, target: Path) -> None:
    import pyclesperanto

    cle: Any = pyclesperanto

    def quantize(image: Image) -> Image:
        low, high = cle.minimum_of_all_pixels(image), cle.maximum_of_all_pixels(image)
        result = cle.create(image.shape, dtype=np.uint8)
        return cle.multiply_image_and_scalar(image - low, result, 256 / (high - low))

    operations: Operations = {
        "max0": cle.maximum_x_projection,
        "max1": cle.maximum_y_projection,
        "max2": cle.maximum_z_projection,
        "quantize": quantize,
        "gauss": lambda image: cle.gaussian_blur(image, cle.create_like(image), 2, 2, 2),
        "box": lambda image: cle.mean_filter(image, None, 1, 1, 1),
        "median": lambda image: cle.median(image, None, 1, 1, 1),
    }
    cle.select_device(os.environ["DEVICE_NAME"])
    cle.wait_for_kernel_to_finish()
    image = cle.push(np.asarray(arrays.read(source)))
    arrays.write(target, cle.pull(timed(lambda: operations[name](image))))


def with_cupy(name: str, source: Path, target: Path) -> None:
    import cupy
    from cupyx.scipy import ndimage

    def quantize(image: Image) -> Image:
        low, high = float(image.min()), float(image.max())
        rule = "level = min(255.0f, (value - low) * scale)"
        kernel = cupy.ElementwiseKernel("T value, float32 low, float32 scale", "uint8 level", rule)
        return kernel(image, low, 256 / (high - low))

    operations: Operations = {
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
        "gauss": lambda image: ndimage.gaussian_filter(image, 2, mode="nearest", truncate=2.5),
        "box": lambda image: ndimage.uniform_filter(image, 3, mode="nearest"),
        "median": lambda image: ndimage.median_filter(image, 3, mode="nearest"),
    }
    image = cupy.asarray(arrays.read(source))
    result = timed(lambda: operations[name](image), cupy.cuda.Device().synchronize)
    arrays.write(target, result.get())


def with_opencv(name: str, source: Path, target: Path) -> None:
    import cv2

    operations: Operations = {"sepia": lambda bgr: cv2.transform(bgr, SEPIA[::-1, ::-1])}
    picture = arrays.read(source)
    cv2.imwrite(str(target), timed(lambda: operations[name](picture)))


LIBRARIES = {
    "SimpleITK": with_simpleitk,
    "pyclesperanto": with_pyclesperanto,
    "cupy": with_cupy,
    "cv2": with_opencv,
}

if __name__ == "__main__":
    LIBRARIES[sys.argv[1]](sys.argv[2], Path(sys.argv[3]), Path(sys.argv[4]))
