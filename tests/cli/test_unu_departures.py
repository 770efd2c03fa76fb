"""What copy, project, resample, crop and slice do where unu is wrong or has nothing to say."""

import numpy as np
import pytest

from support.arrays import Nrrd, numbers
from support.compare import assert_close, assert_samples
from support.programs import FAILURE, USAGE, apply, gput, refusal, unu
from support.samples import in_space, noise


def test_copy_keeps_every_bit_of_floats():
    bits = np.array([0x7FC00123, 0xFFA00001, 0x80000000, 1, 0x7F800000], "uint32")
    assert_samples(apply("copy", Nrrd(bits.view("float32"))).data.view("uint32"), bits)


@pytest.mark.parametrize("order", ["little", "big"])
@pytest.mark.parametrize("form", ["nrrd -e ascii", "text", "png"])
def test_byte_order_does_not_scramble_a_format_without_one(form, order):
    data = np.array([[1, 2, 3], [400, 500, 600]], "uint16")
    saved = gput(f"save -f {form} -en {order}", Nrrd(data))
    assert_samples(unu("convert -t ushort", saved).data, data)


def test_copy_of_nan_to_an_integer_type_is_refused():
    array = Nrrd(np.array([1, np.nan], "float32"))
    assert refusal(FAILURE, "copy -t uchar -o out.nrrd", array)


@pytest.mark.parametrize(
    ("line", "function"),
    [
        ("crop -min 1 0 2 -max 3 M M", lambda data: data[1:4, :, 2:]),
        ("slice -a 1 -p 2", lambda data: data[:, 2]),
        ("project -a 2 -m max", lambda data: data.max(axis=2)),
        ("project -a 0 -m min", lambda data: data.min(axis=0)),
    ],
)
def test_64_bit_integers_are_exact(line, function):
    data = noise((9, 5, 4), "uint8") + np.full((9, 5, 4), 2**64 - 256, "uint64")
    assert_samples(apply(line, Nrrd(data)).data, function(data))


@pytest.mark.parametrize(
    ("measure", "finite_result"), [("max", 5), ("min", -1), ("mean", 2), ("sum", 4)]
)
def test_project_skips_non_finite_samples(measure, finite_result):
    data = np.array([[5, np.nan, -1, np.inf], [np.nan, -np.inf, np.nan, np.inf]], "float32")
    assert_close(apply(f"project -a 1 -m {measure}", Nrrd(data)).data, [finite_result, np.nan])


def test_resample_rounds_large_integers_without_overflow():
    data = np.full((8, 6), 2**32 - 5, "uint32")
    assert_samples(apply("resample -s x0.5 =", Nrrd(data)).data, data[:4])


def test_resample_to_a_spacing_gives_isotropic_voxels():
    array = in_space(noise((20, 12, 6), "uint16"), np.diag([0.5, 1, 2.5]))
    result = apply("resample --spacing 1", array)
    assert_close(numbers(result.fields["space directions"]), np.eye(3).ravel(), absolute=1e-12)
    assert_samples(result.data, unu("resample -s 10 12 15", array).data, absolute=1)


@pytest.mark.parametrize(
    "line",
    [
        "project -a 3 -m max",
        "slice -a 3 -p 0",
        "slice -a 0 -p 6",
        "crop -min 0 0 -max M M",
        "crop -min 0 0 0 -max 6 M M",
        "crop -min M 0 0 -max M-1 M M",
        "resample -s x2 x2",
        "resample --spacing 1",
    ],
)
def test_option_that_does_not_fit_the_file_is_a_failure(line):
    Nrrd(noise((6, 5, 5), "uint16")).save("small.nrrd")
    assert "small.nrrd" in refusal(FAILURE, f"{line} -i small.nrrd")


@pytest.mark.parametrize(
    "line",
    [
        "copy -t quad",
        "project -m max",
        "project -a 0 -m biggest",
        "slice -a 0",
        "crop -min 0 0 0 -max M/2 M M",
        "resample",
        "resample -s x0 = =",
        "resample -s = = y2",
        "resample --spacing -1",
    ],
)
def test_bad_option_is_a_usage_error(line, volume):
    assert refusal(USAGE, line, volume)


@pytest.mark.parametrize("spacing", [1, 0.7])
def test_resample_writes_the_very_spacing_that_was_asked_for(spacing):
    steps, data = [-3.04687595367432, 0.9375, 9.9999999999999964], noise((23, 31, 7), "uint16")
    line = f"resample --spacing {spacing}"
    result = apply(line, in_space(data, np.diag(steps)))
    assert_close(numbers(result.fields["space directions"])[::4], [-spacing, spacing, spacing])
    result = apply(line, Nrrd(data, {"spacings": " ".join(map(str, steps))}))
    assert_close(numbers(result.fields["spacings"]), [-spacing, spacing, spacing])


def test_hann_has_the_value_1_at_its_centre():
    impulse = Nrrd(np.eye(9)[4])
    assert_close(apply("resample -s x1 -k hann:3 -nrn", impulse).data, impulse.data, absolute=1e-15)


def test_padding_without_normalising_is_filtered_along_every_axis():
    zeros, line = Nrrd(np.zeros((2, 7))), "resample -k tent -nrn -b pad -v 100"
    # The first axis reads a sixth from outside, and the weights of the second add up to 48/49.
    assert_close(apply(f"{line} -s 3 4", zeros).data[0, 1], 100 / 6 * 48 / 49, relative=1e-12)
