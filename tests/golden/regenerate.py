"""Rewrite inputs/ and expected/ from cases.tsv. gput is never run."""

import os
import shutil
import sys
from pathlib import Path

import numpy as np
from scipy import ndimage

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))

from support import (
    golden,
    reference_debias,
    reference_filter,
    reference_masks,
    reference_mip,
    reference_pictures,
    reference_pointwise,
    reference_reslice,
    reference_restore,
    reference_watershed,
)
from support.arrays import TYPES, Nrrd, dtype_of, load, numbers, save_png, type_name
from support.masks import lumps, random_mask
from support.options import floats, options_of
from support.programs import ROOT, unu
from support.samples import blobs, in_space, noise, small_volume

AXIAL = np.diag([0.7, 0.9, 1.6])
PERMUTED = [[0, -0.9, 0], [0, 0, 1.1], [-1.3, 0, 0]]


def picture(data, kind):
    return Nrrd(data, {"centerings": "??? cell cell", "kinds": f"{kind} domain domain"})


def with_holes(data):
    holes = data.copy()
    holes[3::7, 2::5, 1::4] = np.nan
    holes[5::9, 4::7, 3::6] = np.inf
    return holes


def inputs():
    values = blobs((21, 18, 14))
    specks = np.zeros(values.shape, "uint8")
    specks[2, 9, 6] = specks[19, 4, 7] = specks[5, 12, 3] = 1
    # Rows of 35 span two of the widest vectors and leave a remainder.
    arrays = {type_name(t): in_space(noise((35, 4, 5), t, 1), AXIAL) for t in TYPES}
    arrays |= {
        f"rgba-{t}": picture(noise((4, 19, 7), t, 2), "RGBA-color")
        for t in ("uint8", "uint16", "uint32")
    }
    return arrays | {
        "oblique": small_volume(),
        "axial": in_space(values.astype("uint16"), AXIAL, origin=(-120, -80, -400)),
        "node": in_space(values.astype("uint16"), centering="node"),
        "permuted": in_space(values.astype("uint16"), PERMUTED, space="RAS"),
        "ct": in_space((values - 1100).astype("int16"), AXIAL),
        "holes": in_space(with_holes(values.astype("float32"))),
        "two-channel": in_space(noise((2, 12, 11, 8), "uint16", 3) // 32, 1.5 * AXIAL, kind="list"),
        "mask": in_space(lumps((70, 13, 35)) ^ random_mask((70, 13, 35), 0.05), AXIAL),
        "seeds": in_space(np.maximum(noise((70, 13, 35), "uint8"), 252) - 252, AXIAL),
        "specks": in_space(specks),
        "field": in_space(
            noise((3, 5, 4, 4), "int8", 10) / np.float32(50), 4.13 * AXIAL, kind="vector"
        ),
        "colours": Nrrd(noise((3, 9), "uint8", 8)),
        "patch": Nrrd(noise((17, 4, 9), "uint16", 9)),
        "other-float": in_space(noise((35, 4, 5), "float32", 4), AXIAL),
        "rgb-float": picture(abs(noise((3, 19, 7), "float32", 5)) / 1000, "RGB-color"),
    }


def write_inputs():
    for name, array in inputs().items():
        array.save(f"{name}.nrrd")
    save_png("rgb.png", noise((3, 19, 7), "uint8", 6))
    save_png("grey.png", noise((19, 7), "uint8", 7))
    shutil.copy(ROOT / "data/turn.tfm", ".")


def reference_filter_result(options, array):
    spatial = [kind == "domain" for kind in array.fields["kinds"].split()]
    kernels = options["-k"]
    if len(kernels) == 1:
        kernels = [kernels[0] if is_spatial else "=" for is_spatial in spatial]
    dtype = dtype_of(options["-t"][0]) if "-t" in options else None
    boundary, pad = options.get("-b", ["bleed"])[0], floats(options, "-v", [0])[0]
    return array.with_data(reference_filter.filtered(array.data, kernels, boundary, pad, dtype))


def restored(command, options, array):
    data = array.data
    spacings = np.linalg.norm(numbers(array.fields["space directions"]).reshape(3, 3), axis=1)
    if command == "denoise":
        result = reference_restore.denoised(data, *floats(options, "--sigma"), spacings)
        return reference_filter.rounded(result, data.dtype)
    if command == "debias":
        result = data / reference_debias.bias_field(data.T, spacings).T
        result *= data.mean() / result.mean()
    elif command == "deconvolve":
        sigma = float(options["--psf"][0].removeprefix("gauss:"))
        result = reference_restore.deconvolved(data, reference_restore.gaussian_psf([sigma] * 3))
    else:
        scales = [float(scale.removesuffix("mm")) for scale in options["--scales"]]
        result = reference_restore.vesselness(data, scales, spacings)
    return result.astype("float32")


def reference_result(line, array):
    command, options = line.split()[0], options_of(line)
    if command == "filter":
        return reference_filter_result(options, array)
    if command in ("denoise", "debias", "deconvolve", "vesselness"):
        return array.with_data(restored(command, options, array))
    if "--depth" in options:
        return Nrrd(reference_pictures.depth(line, array))
    if command in ("render", "color", "view"):
        return Nrrd(getattr(reference_pictures, command)(line, array))
    if command == "mip":
        return Nrrd(reference_mip.mip(line, array))
    if command == "reslice":
        return reference_reslice.reslice(options, array)
    if command == "watershed":
        seeds = load(options["--seeds"][0])
        return seeds.with_data(
            reference_watershed.watershed(array.data, seeds.data, None, AXIAL.diagonal())
        )
    if command == "sepia":
        toned = reference_pointwise.sepia(array.data, *floats(options, "--amount", []))
        return Nrrd(reference_filter.rounded(toned, array.data.dtype))
    assert command == "quantize"
    settings = [*floats(options, "-min"), *floats(options, "-max"), *floats(options, "-g", [])]
    return array.with_data(reference_pointwise.quantize(array.data, *settings))


def scipy_result(line, mask):
    words, options = line.split(), options_of(line)
    if words[0] == "label":
        labels = reference_masks.labelled(mask, int(options["-c"][0]))
        return reference_masks.selected(labels, floats(options, "--min-size", [0])[0])
    if words[1] == "fill":
        return ndimage.binary_fill_holes(mask).astype("uint8")
    ball = reference_masks.ball(float(options["-r"][0].removesuffix("mm")), AXIAL.diagonal())
    return reference_masks.morphed(mask, words[1], ball)


def expectation(case):
    origin, _, other_line = case.source.partition(" ")
    if origin == "unu":
        return unu(other_line or case.command, case.input_path.read_bytes())
    if origin == "mrender":
        return Nrrd(reference_mip.mrender(case.command, case.input))
    if origin == "scipy":
        array = load(case.input)
        return array.with_data(scipy_result(case.command, array.data))
    assert origin == "reference"
    return reference_result(case.command, load(case.input))


def main():
    for folder in (golden.INPUTS, golden.FOLDER / "expected"):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
    os.chdir(golden.INPUTS)
    write_inputs()
    for case in golden.read_cases():
        result = expectation(case)
        result.comments = [f"From: {case.source}"]
        result.save(case.expected_path)


if __name__ == "__main__":
    main()
