"""One job of restore.py in a library. It times the call, and saves the result.

Usage: restore_peers.py FUNCTION OUTPUT INPUT...
"""

import itertools
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np
from scipy import fft

from arrays import Array
from peers import Image, timed
from restore_inputs import NOISE, response_of

SCALES = (1, 2, 3)
ROUNDS = 20


def nlmeans_in_dipy(noisy: Array, method: str) -> Array:
    from dipy.denoise.nlmeans import nlmeans

    options = {"patch_radius": 1, "block_radius": 2, "rician": False, "num_threads": -1}
    return np.asarray(timed(lambda: nlmeans(noisy, NOISE, method=method, **options)))


def dipy_classic(noisy: Array) -> Array:
    return nlmeans_in_dipy(noisy, "classic")


def dipy_blockwise(noisy: Array) -> Array:
    return nlmeans_in_dipy(noisy, "blockwise")


def n4(shaded: Array) -> Array:
    import SimpleITK

    itk: Any = SimpleITK
    image = itk.GetImageFromArray(shaded)

    def correct() -> Image:
        small, fit = itk.Shrink(image, [4] * 3), itk.N4BiasFieldCorrectionImageFilter()
        fit.Execute(small, small > 0)
        return image / itk.Exp(fit.GetLogBiasFieldAsImage(image))

    return np.asarray(itk.GetArrayFromImage(timed(correct)))


def richardson_lucy(data: Image, response: Image, transforms: ModuleType) -> Image:
    """Circular, with no padding, which is the least work and exact for these periodic inputs."""
    estimate, mirrored = data * 0 + 1, response.conj()
    for _ in range(ROUNDS):
        blurred = transforms.irfftn(transforms.rfftn(estimate) * response)
        estimate *= transforms.irfftn(transforms.rfftn(data / blurred) * mirrored)
    return estimate


def scipy_fft(blurred: Array, psf: Array) -> Array:
    data, response = blurred.astype("float32"), response_of(psf, blurred.shape)
    with fft.set_workers(-1):
        return np.asarray(timed(lambda: richardson_lucy(data, response, fft)))


def scipy_fft_padded(blurred: Array, psf: Array) -> Array:
    """Mirrored by the PSF's radius and up to a fast size, so that the edges do not wrap round."""
    shape = tuple(fft.next_fast_len(size + 30, real=True) for size in blurred.shape)
    margins = [(15, big - size - 15) for big, size in zip(shape, blurred.shape, strict=True)]
    result = scipy_fft(np.pad(blurred, margins, "symmetric"), psf)
    return result[tuple(slice(15, 15 + size) for size in blurred.shape)]


def objectness(volume: Array) -> Array:
    import SimpleITK

    itk: Any = SimpleITK
    image = itk.GetImageFromArray(volume)

    def greatest() -> Image:
        best = image * 0
        for scale in SCALES:
            smooth = itk.SmoothingRecursiveGaussian(image, scale) * scale**2
            best = itk.Maximum(best, itk.ObjectnessMeasure(smooth, 0.5, 0.5, 50, False, 1, True))
        return best

    return np.asarray(itk.GetArrayFromImage(timed(greatest)))


def on_gpu(operation: Callable[..., Image], *arrays: Array) -> Array:
    import cupy

    given = [cupy.asarray(array) for array in arrays]
    # CuPy compiles for longer than `timed` allows a first call.
    operation(*given)
    return np.asarray(timed(lambda: operation(*given), cupy.cuda.Device().synchronize).get())


def cupy_nlmeans(noisy: Array) -> Array:
    import cupy
    from cupyx.scipy import ndimage

    def denoise(volume: Image) -> Image:
        sums, weights = cupy.zeros_like(volume), cupy.zeros_like(volume)
        for offset in itertools.product(range(-2, 3), repeat=3):
            other = cupy.roll(volume, offset, (0, 1, 2))
            weight = cupy.exp(ndimage.uniform_filter((volume - other) ** 2, 3) * (-0.7 / NOISE**2))
            sums += weight * other
            weights += weight
        return sums / weights

    return on_gpu(denoise, noisy)


def cupy_fft(blurred: Array, psf: Array) -> Array:
    import cupy

    arrays = blurred.astype("float32"), response_of(psf, blurred.shape)
    return on_gpu(lambda data, response: richardson_lucy(data, response, cupy.fft), *arrays)


def cupy_hessian(volume: Array) -> Array:
    from cupyx.scipy import ndimage

    orders = [order for order in itertools.product(range(3), repeat=3) if sum(order) == 2]
    return on_gpu(
        lambda data: [ndimage.gaussian_filter(data, 2, order) for order in orders].pop(),
        volume.astype("float32"),
    )


if __name__ == "__main__":
    np.save(sys.argv[2], globals()[sys.argv[1]](*map(np.load, sys.argv[3:])))
