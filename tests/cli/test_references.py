"""The double-precision references agree with Teem wherever Teem can do the same job."""

import math

import numpy as np
import pytest

from support import reference_filter, reference_mip
from support.arrays import Nrrd, load
from support.compare import assert_close, assert_samples
from support.golden import INPUTS, read_cases
from support.programs import unu
from support.samples import noise

MRENDER_CASES = [case for case in read_cases() if case.source == "mrender"]


@pytest.mark.parametrize("boundary", ["bleed", "wrap", "mirror", "pad", "weight"])
@pytest.mark.parametrize("kernel", ["box:3", "box:4", "tent:2.5", "gauss:1.5,3", "cubic:0.3,0.4"])
def test_convolution_equals_unu_resample(kernel, boundary):
    data = noise((11, 3, 6), "float64")
    expected = unu(f"resample -s x1 x1 x1 -k {kernel} -b {boundary} -v 40", Nrrd(data))
    result = reference_filter.convolve(data, [kernel] * 3, boundary, 40)
    if boundary == "weight" and kernel.startswith("gauss"):
        # unu scales each axis by the area of the cut-off Gaussian, which darkens a flat picture.
        result *= math.erf(3 / math.sqrt(2)) ** 3
    assert_close(result, expected.data, absolute=1e-9)


def test_median_equals_unu_cmedian():
    data = noise((9, 8, 7), "uint8")
    data[0, 0, :2] = 0, 255
    expected = unu("cmedian -r 1 -p -b 256", Nrrd(data))
    assert_samples(reference_filter.rank(data, ["median:3"] * 3), expected.data)


@pytest.mark.parametrize(
    ("kernel", "boundary", "expected"),
    [
        ("median:3", "weight", [5, np.nan, np.nan, np.nan, 1, 1]),
        ("min:3", "bleed", [5, 5, np.nan, 2, 1, 1]),
        ("max:3", "pad", [9, 5, np.nan, 2, 2, 9]),
    ],
)
def test_rank_rules_for_nan_and_borders(kernel, boundary, expected):
    data = np.array([5, np.nan, np.nan, np.nan, 2, 1])
    assert_close(reference_filter.rank(data, [kernel], boundary, 9), expected)


@pytest.mark.parametrize("case", MRENDER_CASES, ids=lambda case: case.name)
def test_ray_caster_equals_mrender_goldens(case):
    result = reference_mip.mip(case.command, load(case.input_path))
    assert_samples(result, load(case.expected_path).data, relative=1e-6)
    assert (result > 0).mean() > 0.1


@pytest.mark.parametrize("options", ["-k cubic", "-k nearest", "-m min", "-m mean", "-m sum"])
def test_samplers_and_measures_equal_mrender(options):
    line = f"mip -s 15 12 -fr 30 -40 20 -at 0.3 0 0 -up 0 0 1 -fv 30 -step 0.47 {options}"
    result = reference_mip.mip(f"{line} --background 0", load(INPUTS / "oblique.nrrd"))
    assert_samples(result, reference_mip.mrender(line, INPUTS / "oblique.nrrd"), relative=1e-6)
