"""The inputs of restore.py, and the truths that they were made from. Axes are in NumPy's order."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy import fft, ndimage

from arrays import Array, header

NOISE = 12
SHADING = 0.18
CELLS = (128, 512, 512)
STACK_PERIOD = 467


def cells(shape: tuple[int, ...]) -> Array:
    """Spots and patches on a faint ground. It is periodic."""
    rng = np.random.default_rng(1)
    spots = np.where(rng.random(shape, "float32") < 2e-4, np.float32(60_000), np.float32(0))
    coarse = rng.normal(size=[size // 4 for size in shape]).astype("float32")
    patches = ndimage.gaussian_filter(coarse, 2, mode="wrap") > 0.06
    for axis in range(3):
        patches = patches.repeat(4, axis)
    return np.asarray(
        ndimage.gaussian_filter(spots + np.float32(300) * patches, 1, mode="wrap") + 20
    )


def psf_of(kind: str) -> Array:
    """31³: a Gaussian, or a widefield one whose light spreads in a cone."""
    z, y, x = np.mgrid[-15:16, -15:16, -15:16]
    if kind == "gauss":
        psf = np.exp(-(x**2 + y**2) / 8 - z**2 / 32)
    else:
        variance = 2.25 * (1 + (z / 3) ** 2)
        psf = np.exp(-(x**2 + y**2) / (2 * variance)) / variance * np.exp(-(z**2) / 200)
    return np.asarray(psf / psf.sum(), "float32")


def response_of(psf: Array, shape: tuple[int, ...]) -> Array:
    corner = np.zeros(shape, "float32")
    corner[:31, :31, :31] = psf
    return np.asarray(fft.rfftn(np.roll(corner, -15, (0, 1, 2)), workers=-1))


def photographed(kind: str, shape: tuple[int, ...]) -> Array:
    light = fft.irfftn(fft.rfftn(cells(shape), workers=-1) * response_of(psf_of(kind), shape))
    return np.random.default_rng(2).poisson(light).astype("uint16")


def shading_of(template: Array) -> Array:
    """The logarithm of a smooth field."""
    coarse = np.random.default_rng(3).normal(size=(3, 3, 3))
    field = ndimage.zoom(coarse, np.divide(template.shape, 3), order=2, mode="nearest")
    return np.asarray(field * SHADING / field[template > 0].std())


def write_stack(path: Path, period: Array, planes: int) -> None:
    with path.open("wb") as file:
        file.write(header("uint16", (planes, 2048, 2048)))
        for z in range(planes):
            tile = period[z % len(period), :STACK_PERIOD, :STACK_PERIOD]
            file.write(np.tile(tile, (5, 5))[:2048, :2048].tobytes())


def provide(name: str, template_file: Path) -> Path:
    """Writes an input in the current folder, unless it is there."""

    def load(other: str) -> Array:
        return np.asarray(np.load(provide(other, template_file)))

    def read_template() -> Array:
        import nibabel

        return np.ascontiguousarray(nibabel.Nifti1Image.from_filename(template_file).get_fdata().T)

    rng = np.random.default_rng(4)
    makers: dict[str, Callable[[], Array]] = {
        "template": read_template,
        "noisy": lambda: rng.normal(load("template"), NOISE),
        "shading": lambda: shading_of(load("template")),
        "shaded": lambda: load("template") * np.exp(load("shading")),
        "cells": lambda: cells(CELLS),
        "gauss": lambda: psf_of("gauss"),
        "cone": lambda: psf_of("cone"),
        "gauss-blurred": lambda: photographed("gauss", CELLS),
        "cone-blurred": lambda: photographed("cone", CELLS),
        "head-sized": lambda: rng.normal(cells((192, 256, 188))[:190], NOISE),
        "256": lambda: rng.normal(cells((256, 256, 256)), NOISE),
        "512": lambda: np.tile(load("gauss-blurred"), (4, 1, 1)),
    }
    path = Path(name + (".nrrd" if name.startswith("stack") else ".npy"))
    unfinished = Path(f"unfinished-{path}")
    if path.exists():
        return path
    if name.startswith("stack"):
        write_stack(unfinished, load("gauss-blurred"), int(name.removeprefix("stack")))
    else:
        array = makers[name]()
        np.save(unfinished, array.astype("float32") if array.dtype == float else array)
    return unfinished.rename(path)
