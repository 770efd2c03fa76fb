"""Seeded properties of filter, and the faults that other tools have."""

import numpy as np
import pytest
from scipy import ndimage

from support import reference_filter
from support.arrays import TYPES, Nrrd, load, save_png
from support.compare import GEOMETRY, assert_close, assert_fields, assert_samples, files_in
from support.kernels import GENERAL
from support.programs import FAILURE, USAGE, apply, counted, gput, in_least_memory, refusal
from support.samples import in_space, noise, with_kinds

BOUNDARIES = ["bleed", "wrap", "mirror", "pad", "weight"]
TYPED_KERNELS = [
    ("uint8", "box:3"),
    ("uint16", "gauss:1.5"),
    ("uint16", "tent:2"),
    ("float32", "cubic:0.3,0.4"),
    ("float32", "weights:0.25,1,0.5"),
    ("int32", "box:3"),
    ("uint16", "median:3"),
    ("uint8", "median:5"),
    ("float32", "median:3"),
    ("float32", "min:3"),
    ("uint16", "max:5"),
]


def assert_filtered(result, data, kernels, boundary="bleed", pad=0):
    """Rank filters are exact; a convolution is rounded once, from its work type."""
    assert result.dtype == data.dtype
    if reference_filter.is_rank(kernels):
        assert_close(result, reference_filter.rank(data, kernels, boundary, pad))
        return
    expected = reference_filter.convolve(data, kernels, boundary, pad)
    work = "float32" if data.itemsize <= 2 or data.dtype == "float32" else "float64"
    tolerance = 8 * np.finfo(work).eps * abs(expected).max()
    if data.dtype.kind != "f":
        expected = expected.clip(np.iinfo(data.dtype).min, np.iinfo(data.dtype).max)
        tolerance += 0.5
    assert_close(result, expected, absolute=tolerance)


def check(data, kernel, boundary="bleed"):
    result = apply(f"filter -k {kernel} -b {boundary}", with_kinds(data)).data
    assert_filtered(result, data, [kernel] * data.ndim, boundary)
    if kernel.startswith("median"):
        line = f"filter -k {kernel} -b {boundary}"
        assert_samples(apply(line, with_kinds(data), env=GENERAL).data, result)


def random_array(rng, dtype):
    """An array, and for each of its axes whether a filter works along it."""
    sizes = [int(rng.choice([1, 2, 3, 7, 16, 17, 33, 70]))]
    sizes += [int(rng.integers(1, 12)) for _ in range(rng.choice([0, 1, 2, 2]))]
    kinds = ["domain"] * len(sizes)
    if rng.random() < 0.3:
        place = rng.choice([0, len(sizes)])
        sizes.insert(place, int(rng.integers(2, 6)))
        kinds.insert(place, "list")
    array = Nrrd(noise(sizes, dtype, rng.integers(1 << 30)), {"kinds": " ".join(kinds)})
    return array, [kind == "domain" for kind in kinds]


@pytest.mark.parametrize("boundary", BOUNDARIES)
@pytest.mark.parametrize(("dtype", "kernel"), TYPED_KERNELS)
def test_random_shapes_match_the_reference(dtype, kernel, boundary):
    rng = np.random.default_rng(list(f"{dtype} {kernel} {boundary}".encode()))
    arrays = [random_array(rng, dtype) for _ in range(6)]
    for index, (array, _) in enumerate(arrays):
        array.save(f"{index}.nrrd")
    pad = 0 if kernel.startswith("weights") else int(rng.integers(200))
    inputs = " ".join(f"{index}.nrrd" for index in range(len(arrays)))
    gput(f"filter -k {kernel} -b {boundary} -v {pad} -i {inputs} -o 'out/{{stem}}.nrrd'")
    if kernel.startswith("median"):
        line = f"filter -k {kernel} -b {boundary} -v {pad} -i {inputs} -o 'bisected/{{stem}}.nrrd'"
        gput(line, env=GENERAL)
        assert files_in("bisected") == files_in("out")
    for index, (array, spatial) in enumerate(arrays):
        kernels = [kernel if is_spatial else "=" for is_spatial in spatial]
        assert_filtered(load(f"out/{index}.nrrd").data, array.data, kernels, boundary, pad)


@pytest.mark.parametrize("seed", range(8))
def test_random_kernels_for_each_axis_match_the_reference_in_slabs(seed):
    rng = np.random.default_rng(seed)
    choices = [
        "=",
        "box:3",
        f"tent:{rng.uniform(1.1, 2):.3f}",
        f"gauss:{rng.uniform(0.4, 1):.2f},2",
    ]
    kernels, boundary = [*rng.choice(choices, 2), rng.choice(choices[1:])], BOUNDARIES[seed % 5]
    array = with_kinds(noise(rng.integers(5, 24, 3), "float32", seed))
    line = f"filter -k {' '.join(kernels)} -b {boundary}"
    in_least_memory(f"{line} -o out.nrrd", array, ample=counted(line, array))
    assert_filtered(load("out.nrrd").data, array.data, kernels, boundary)


@pytest.mark.parametrize("kernel", ["box:3", "median:5"])
@pytest.mark.parametrize("form", ["bare.nrrd", "kinds.nrrd", "picture.png"])
def test_colour_channels_are_not_mixed(form, kernel):
    data = np.broadcast_to(np.array([250, 0, 90, 17], "uint8")[:, None, None], (4, 9, 8))
    Nrrd(data).save("bare.nrrd")
    with_kinds(data, "RGBA-color").save("kinds.nrrd")
    save_png("picture.png", data)
    assert_samples(apply(f"filter -k {kernel} -i {form}").data, data)


@pytest.mark.parametrize(
    ("choice", "kernels"), [("none", ["box:3"] * 3), ("2", ["box:3", "box:3", "="])]
)
def test_channel_axis_can_be_overridden(choice, kernels):
    data = noise((3, 9, 5), "uint8")
    assert_filtered(apply(f"filter --channel-axis {choice}", Nrrd(data)).data, data, kernels)


def test_series_is_filtered_volume_by_volume():
    data = noise((9, 6, 5, 3), "uint16")
    assert_filtered(apply("filter", Nrrd(data)).data, data, ["box:3"] * 3 + ["="])


@pytest.mark.parametrize("corner", [(0, 0), (0, -1), (-1, 0), (-1, -1)])
def test_borders_are_filtered_and_count_for_their_neighbours(corner):
    data = np.zeros((6, 5), "uint8")
    data[corner] = 225
    result = apply("filter", Nrrd(data)).data
    assert result[corner] == 100
    assert sorted(result[result > 0]) == [25, 50, 50, 100]
    assert not apply("filter -k median:3", Nrrd(data)).data.any()


@pytest.mark.parametrize("boundary", ["bleed", "weight"])
@pytest.mark.parametrize(
    ("dtype", "kernel"), [("uint8", "box:3"), ("uint16", "gauss:1.5"), ("uint32", "box:3")]
)
def test_flat_picture_stays_as_bright(dtype, kernel, boundary):
    for value in (1, np.iinfo(dtype).max):
        data = np.full((19, 11), value, dtype)
        assert_samples(apply(f"filter -k {kernel} -b {boundary}", Nrrd(data)).data, data)


@pytest.mark.parametrize(("dtype", "base"), [("uint32", 2**32 - 300), ("int32", -(2**31))])
def test_32_bit_integers_keep_their_low_bits(dtype, base):
    check((base + noise((19, 7, 5), "uint8").astype(int)).astype(dtype), "box:3")


def test_median_does_not_bin_values_around_a_hot_pixel():
    data = noise((23, 19), "uint16") // 128
    data[11, 9] = 65535
    check(data, "median:3")


@pytest.mark.parametrize("dtype", TYPES)
def test_median_is_exact_for_every_type(dtype):
    check(noise((19, 5, 4), dtype), "median:3")


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32"])
@pytest.mark.parametrize(
    "widths", [(7, 7, 1), (9, 9, 1), (11, 11, 1), (5, 5, 3), (1, 1, 3), (1, 1, 5)]
)
def test_likely_median_windows_are_exact(widths, dtype):
    data = noise((37, 14, 7), dtype)
    kernels = " ".join(f"median:{width}" if width > 1 else "=" for width in widths)
    expected = ndimage.median_filter(data, widths, mode="nearest")
    assert_samples(apply(f"filter -k {kernels}", with_kinds(data)).data, expected)


@pytest.mark.parametrize(("shape", "kernel"), [((33, 21), "median:15"), ((17, 7, 6), "median:5")])
def test_wide_median_is_exact(shape, kernel):
    check(noise(shape, "uint16"), kernel)


@pytest.mark.parametrize("kernels", ["max:9 max:17", "min:65 min:3", "= max:75"])
def test_wide_minimum_and_maximum_are_exact(kernels):
    data = noise((90, 80), "int16")
    assert_filtered(apply(f"filter -k {kernels}", Nrrd(data)).data, data, kernels.split())


@pytest.mark.parametrize("axis", [0, 1])
def test_long_kernel_is_not_cut_short(axis):
    weights = np.arange(1, 302, dtype="float32")
    data = np.zeros((401, 5), "float32")
    data[200] = 1
    kernels = ["=", "="]
    kernels[axis] = "weights:" + ",".join(map(str, weights))
    result = apply(f"filter -k {' '.join(kernels)}", Nrrd(data.swapaxes(0, axis))).data
    assert_samples(result.swapaxes(0, axis)[:, 2], np.pad(weights, 50))


@pytest.mark.parametrize("shape", [(257, 67), (1031,), (67, 35, 19)])
@pytest.mark.parametrize("kernel", ["gauss:1.5", "median:3"])
def test_sizes_need_not_be_multiples_of_a_work_group(shape, kernel, other_traversal):
    array = with_kinds(noise(shape, "uint16"))
    result = apply(f"filter -k {kernel}", array).data
    assert_filtered(result, array.data, [kernel] * len(shape))
    for env in (other_traversal, other_traversal | GENERAL):
        assert_samples(apply(f"filter -k {kernel}", array, env=env).data, result)


@pytest.mark.parametrize(
    ("shape", "kinds", "options"),
    [
        ((67, 35, 90), "domain domain domain", "-k gauss:1.5 -b wrap"),
        ((67, 35, 90), "domain domain domain", "-k gauss:1.5 -b mirror"),
        ((67, 35, 40, 3), "domain domain domain time", "-k gauss:1.5"),
        ((3, 50, 35, 30), "RGB-color domain domain domain", "-k weights:1,0.5,0.25 -b pad -v 900"),
    ],
)
def test_traversals_agree_over_many_tiles_and_slabs(shape, kinds, options, other_traversal):
    array = Nrrd(noise(shape, "uint16"), {"kinds": kinds})
    expected = gput(f"filter {options}", array)
    assert gput(f"filter {options}", array, env=other_traversal) == expected
    assert in_least_memory(f"filter {options}", array, "1500K", env=other_traversal)[0] == expected


@pytest.mark.parametrize("boundary", BOUNDARIES)
@pytest.mark.parametrize("kernel", ["gauss:1.5", "max:5"])
def test_axis_may_be_shorter_than_the_kernel(kernel, boundary):
    check(noise((3, 1, 2), "uint16"), kernel, boundary)


def test_integer_results_round_half_up_and_clamp():
    data = np.array([-5, -3, -1, 1, 3, 30000, -30000], "int16")
    result = apply("filter -k weights:0,1.5,0", Nrrd(data)).data
    assert result.tolist() == [-7, -4, -1, 2, 5, 32767, -32768]


def test_output_type_can_keep_the_fraction():
    data = noise((19, 7), "uint16")
    expected = reference_filter.filtered(data, ["box:3"] * 2, dtype="float32")
    assert_samples(apply("filter -t float", Nrrd(data)).data, expected, relative=1e-6)


def test_nan_spreads_through_the_taps_of_a_convolution_if_asked():
    data = np.ones((15, 13), "float32")
    data[7, 6] = np.nan
    result = apply("filter -ne noop", Nrrd(data)).data
    assert np.isnan(result[6:9, 5:8]).all()
    result[5:10, 4:9] = 1
    assert_close(result, np.ones(data.shape), absolute=1e-6)


@pytest.mark.parametrize("kernel", ["median:3", "min:3", "max:3"])
@pytest.mark.parametrize("boundary", ["bleed", "weight"])
def test_rank_filters_have_a_rule_for_nan(kernel, boundary):
    data = noise((19, 9, 6), "float32")
    data[abs(data) < 300], data[data > 900], data[data < -900] = np.nan, np.inf, -np.inf
    data[4:9, 2:7] = np.nan
    check(data, kernel, boundary)


@pytest.mark.parametrize("geometry", ["directions", "spacings"])
def test_world_units_become_voxels_on_each_axis(geometry):
    data = noise((19, 9, 8), "float32")
    array = in_space(data, [[0, 1, 0], [-1.2, 0, 1.6], [1.2, 0, 0.9]])
    if geometry == "spacings":
        array = Nrrd(data, {"spacings": "1 2 1.5"})
    result = apply("filter -k gauss:0.9mm", array)
    assert_filtered(result.data, data, ["gauss:0.9", "gauss:0.45", "gauss:0.6"])
    assert_fields(result, array, GEOMETRY)


@pytest.mark.parametrize(
    ("kernels", "word"),
    [
        ("median:4", "odd"),
        ("max:2", "odd"),
        ("weights:1,2", "odd"),
        ("gauss:-1", "sigma"),
        ("gauss:nan", "gauss"),
        ("box:0", "box"),
        ("box:3x", "3x"),
        ("cubic:1", "cubic"),
        ("median:3 box:3 =", "median"),
    ],
)
def test_bad_kernel_is_a_usage_error(kernels, word, volume):
    assert word in refusal(USAGE, f"filter -k {kernels}", volume).lower()


@pytest.mark.parametrize(
    ("options", "word"),
    [("-k gauss:1.5mm", "spacing"), ("-k box:3 box:3", "ax"), ("--channel-axis 3", "axis")],
)
def test_option_that_does_not_fit_the_file_is_a_failure(options, word):
    assert word in refusal(FAILURE, f"filter {options}", Nrrd(noise((6, 5, 5), "uint8")))
