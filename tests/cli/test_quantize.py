"""Where quantize departs from unu, and its hardest agreements with it."""

import numpy as np
import pytest

from support.arrays import Nrrd
from support.compare import assert_samples
from support.programs import USAGE, apply, refusal, unu
from support.samples import noise


def codes(options, values, dtype="float32"):
    return apply(f"quantize {options}", Nrrd(np.array(values, dtype))).data.tolist()


@pytest.mark.parametrize("bits", [8, 16, 32])
def test_a_million_samples_equal_unu(bits):
    array = Nrrd(noise((1000, 1000), "float32"))
    line = f"quantize -b {bits} -min 0.3% -max 1%"
    assert_samples(apply(line, array).data, unu(line, array).data)


@pytest.mark.parametrize("limits", ["", "-min 7 -max 60001", "-min -0.5 -max 767.5"])
def test_every_ushort_value_equals_unu(limits):
    array = Nrrd(np.arange(65536, dtype="uint16"))
    line = f"quantize -b 8 {limits}"
    assert_samples(apply(line, array).data, unu(line, array).data)


@pytest.mark.parametrize("span", [0.1, 49, 12345.678, 3e-120, 7e150])
def test_doubles_at_the_edges_of_levels_equal_unu(span):
    edges = np.arange(65537) * span / 65536
    array = Nrrd(np.concatenate([edges, np.nextafter(edges, 0), np.nextafter(edges, np.inf)]))
    line = f"quantize -b 16 -min 0 -max {span}"
    assert_samples(apply(line, array).data, unu(line, array).data)


def test_default_is_eight_bits():
    assert codes("", [0, 1, 2, 4]) == [0, 64, 128, 255]


def test_non_finite_samples_do_not_count_towards_the_range():
    assert codes("", [np.nan, -np.inf, 10, 15, 20, np.inf]) == [0, 0, 0, 128, 255, 255]


def test_non_finite_samples_do_not_count_towards_percentiles():
    finite = noise((500,), "float32")
    expected = unu("quantize -b 8 -min 5% -max 5%", Nrrd(finite)).data.tolist()
    assert codes("-min 5% -max 5%", [*finite, *[np.nan, np.inf] * 200])[:500] == expected


def test_array_without_a_range_is_black():
    assert codes("", [np.nan, np.nan]) == [0, 0]
    assert codes("", [5, 5]) == [0, 0]


def test_reversed_range_does_not_invert():
    assert codes("-min 6 -max 2", [1, 4, 7]) == [0, 0, 255]


def test_gamma_does_not_truncate_to_the_input_type():
    assert codes("-g 2", range(5), "int16") == [0, 128, 181, 221, 255]


def test_gamma_clamps_first():
    assert codes("-min -100 -max 1500 -g 2", [-1000, 2000], "int16") == [0, 255]


def test_negative_gamma_inverts():
    assert codes("-g -2", range(5), "int16") == [255, 128, 74, 34, 0]


@pytest.mark.parametrize(
    "options", ["-b 12", "-b 8x", "-min 1abc", "-hb 2", "-g 0", "--window 40 400 -min 0"]
)
def test_bad_option_is_a_usage_error(options, volume):
    assert refusal(USAGE, f"quantize {options}", volume)
