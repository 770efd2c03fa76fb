"""Every way through a convolution gives the reference's values, and the same bytes."""

import numpy as np
import pytest

from support import reference_filter
from support.arrays import load
from support.compare import assert_close, assert_samples, files_in
from support.kernels import TESTS_DRIVERS
from support.programs import apply, gput, in_least_memory, unu
from support.samples import noise, with_kinds

BOUNDARIES = ["bleed", "wrap", "mirror", "pad", "weight"]
# Rows of less than a block, of several patches, and thin or long on each axis.
SHAPES = [
    (70, 40, 20),
    (3, 130, 110),
    (9, 5, 300),
    (1500, 70, 2),
    (130, 600, 1),
    (1, 1, 2500),
    (2500, 1, 1),
    (20, 3, 2),
]
LOPSIDED = "weights:0,0,0,0,0.5,0.25,0.25"


def save_all(dtype, shapes=SHAPES):
    arrays = [noise(shape, dtype, seed) for seed, shape in enumerate(shapes)]
    for number, data in enumerate(arrays):
        with_kinds(data).save(f"{number}.nrrd")
    return arrays, " ".join(f"{number}.nrrd" for number in range(len(arrays)))


def run_both_ways(line, names, other_traversal):
    gput(f"{line} -i {names} -o 'one/{{stem}}.nrrd'")
    gput(f"{line} -i {names} -o 'other/{{stem}}.nrrd'", env=other_traversal)
    assert files_in("one") == files_in("other")


@pytest.mark.parametrize("boundary", BOUNDARIES)
@pytest.mark.parametrize(
    ("dtype", "kernels"),
    [
        ("uint16", "gauss:1.5 gauss:1.5 gauss:1.5"),
        ("float32", "gauss:20 gauss:20 gauss:4"),
        ("float64", "gauss:4 = gauss:20"),
        ("int8", "= tent:3 box:3"),
        ("int32", f"{LOPSIDED} box:3 ="),
    ],
)
def test_filter_of_any_width_and_shape(dtype, kernels, boundary, other_traversal):
    if LOPSIDED in kernels and boundary == "weight":
        kernels = kernels.replace(LOPSIDED, "box:7")
    arrays, names = save_all(dtype)
    run_both_ways(f"filter -k {kernels} -b {boundary} -v 90", names, other_traversal)
    for number, data in enumerate(arrays):
        expected = reference_filter.convolve(data, kernels.split(), boundary, 90)
        tolerance = 1e-9 if dtype == "float64" else 0.001 if dtype == "float32" else 0.55
        assert_close(load(f"one/{number}.nrrd").data, expected, absolute=tolerance)


@pytest.mark.parametrize("boundary", BOUNDARIES)
@pytest.mark.parametrize(
    ("dtype", "sizes"),
    [
        ("uint8", "x0.5 x0.5 x0.5"),
        ("float32", "2 3 4"),
        ("uint16", "= x1.7 9"),
        ("int64", "x2 = ="),
    ],
)
def test_resample_by_any_factor(dtype, sizes, boundary, other_traversal):
    arrays, names = save_all(dtype, [shape for shape in SHAPES if min(shape) > 1])
    line = f"resample -s {sizes} -b {boundary} -k tent"
    run_both_ways(line, names, other_traversal)
    for number in range(len(arrays)):
        expected = unu(f"{line} -t double -i {number}.nrrd").data
        tolerance = {"float32": 1e-4, "int64": 1e5}.get(dtype, 0.55)
        assert_close(load(f"one/{number}.nrrd").data, expected, absolute=tolerance)


@pytest.mark.parametrize("axis", [0, 1])
def test_thousands_of_taps(axis, other_traversal):
    data = noise((900, 70), "float32")
    kernels = ["gauss:1500", "="]
    expected = reference_filter.convolve(data, kernels, "mirror")
    line = f"filter -b mirror -k {' '.join(kernels[:: 1 - 2 * axis])}"
    result = apply(line, with_kinds(data.swapaxes(0, axis))).data
    assert_close(result.swapaxes(0, axis), expected, absolute=0.001)
    assert_samples(
        apply(line, with_kinds(data.swapaxes(0, axis)), env=other_traversal).data, result
    )


@pytest.mark.parametrize(
    ("dtype", "options"),
    [("uint16", "-k gauss:2 -b wrap"), ("float32", "-k box:3"), ("uint8", "-k gauss:1 -b mirror")],
)
@pytest.mark.skipif(not TESTS_DRIVERS, reason="only a driver marches")
def test_marching_changes_no_byte(dtype, options):
    array, env = with_kinds(noise((67, 35, 60), dtype)), {"GPUT_TRAVERSAL": "gpu"}
    assert in_least_memory(f"filter {options}", array, "600K", env=env)[0] == gput(
        f"filter {options}", array
    )


@pytest.mark.parametrize("boundary", BOUNDARIES)
@pytest.mark.parametrize(("shape", "sizes"), [((40000,), "x0.5"), ((2, 9000), "= x1.3")])
def test_resample_of_few_long_lines(shape, sizes, boundary, other_traversal):
    array, line = with_kinds(noise(shape, "float32")), f"resample -s {sizes} -b {boundary}"
    result = apply(line, array).data
    assert_samples(result, unu(line, array).data, absolute=1e-4)
    assert_samples(apply(line, array, env=other_traversal).data, result)


def test_channels_of_any_number(other_traversal):
    for channels in (2, 5, 17, 40, 100):
        data = noise((channels, 33, 21), "uint16")
        array = with_kinds(data, "list")
        result = apply("filter -k gauss:1.5", array).data
        expected = reference_filter.convolve(data, ["=", "gauss:1.5", "gauss:1.5"])
        assert_close(result, expected, absolute=0.55)
        line = "resample -s = 70 9"
        assert_samples(apply(line, array).data, unu(line, array).data, absolute=1)
        assert np.array_equal(apply(line, array, env=other_traversal).data, apply(line, array).data)
