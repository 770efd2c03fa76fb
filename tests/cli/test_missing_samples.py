"""NaN stays where it is the nearest sample, and elsewhere the finite samples share its weight."""

import numpy as np
import pytest
from scipy import ndimage

from support.arrays import Nrrd, decode
from support.compare import assert_close, assert_samples
from support.programs import apply, gput, in_least_memory
from support.samples import in_space, noise


def masked_map(shape=(37, 35, 9), dtype="float32"):
    """NaN round a ball and here and there within it, in the first planes only."""
    data = noise(shape, dtype)
    points = np.stack(np.indices(shape), axis=-1) / shape
    is_missing = (np.linalg.norm(points - 0.5, axis=-1) > 0.6) | (noise(shape, dtype, 1) > 700)
    data[is_missing & (points[..., -1] < 0.4)] = np.nan
    data[(5,) * len(shape)] = -np.inf
    return data


def upright(data):
    return in_space(data, np.eye(3))


def tent(distance):
    return np.maximum(0, 1 - abs(distance))


def catmull_rom(distance):
    d = abs(distance)
    outer = np.where(d < 2, -0.5 * d**3 + 2.5 * d**2 - 4 * d + 2, 0)
    return np.where(d < 1, 1.5 * d**3 - 2.5 * d**2 + 1, outer)


def gaussian(distance):
    return np.where(abs(distance) < 3, np.exp(-(distance**2) / 2), 0)


def normalised_convolution(data, positions, curve, *, width=1, least_share=0):
    """At a list of positions for each axis. The edge repeats."""
    is_finite = np.isfinite(data)
    sums, shares, nearest = np.where(is_finite, data, 0).astype(float), is_finite * 1.0, data
    for axis, (size, along) in enumerate(zip(data.shape, positions, strict=True)):
        taps = np.arange(-20, size + 20)
        weights = curve((along[:, None] - taps) / width)
        matrix = weights / weights.sum(1, keepdims=True) @ np.eye(size)[taps.clip(0, size - 1)]
        sums, shares = (
            np.moveaxis(np.tensordot(matrix, a, (1, axis)), 0, axis) for a in (sums, shares)
        )
        nearest = nearest.take(np.round(along).astype(int).clip(0, size - 1), axis)
    with np.errstate(all="ignore"):
        mended = np.where(shares > least_share, sums / shares, sums + (1 - shares) * nearest)
    return np.where(np.isfinite(nearest), mended, nearest)


def centres(size, made):
    return (np.arange(made) + 0.5) * size / made - 0.5


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_smoothing_loses_no_sample(dtype):
    data = masked_map(dtype=dtype)
    expected = normalised_convolution(data, [np.arange(size) for size in data.shape], gaussian)
    result = apply("filter -k gaussian:1", upright(data)).data
    assert_close(result, expected, absolute=1e-3)

    spread = apply("filter -k gauss:1 -ne noop", upright(data)).data
    is_unreached = np.isfinite(spread)
    assert 0 < is_unreached.sum() < np.isfinite(data).sum()
    assert_samples(result[is_unreached], spread[is_unreached])


def test_an_integer_result_is_renormalised_too():
    data = masked_map()
    expected = normalised_convolution(data, [np.arange(size) for size in data.shape], gaussian)
    result = apply("filter -k gauss:1 -t short", upright(data)).data
    assert_close(result, np.nan_to_num(expected, neginf=-32768), absolute=0.501)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("-k weights:1,2,1", [5 * 4 / 4, 5 * 4 / 3, np.nan, 32, 32]),
        ("-k weights:1,0,-1", [1, 1, np.nan, 0, 0]),
        ("-k box:3 -b pad -v 6", [3, 1.5, np.nan, 8, 22 / 3]),
        ("-k box:3 -b weight", [1.5, 1.5, np.nan, 8, 8]),
        ("-k box:3 -b wrap", [11 / 3, 1.5, np.nan, 8, 17 / 3]),
    ],
)
def test_gain_derivatives_and_boundaries(words, expected):
    line = Nrrd(np.array([1, 2, np.nan, 8, 8], "float32"))
    assert_close(apply(f"filter {words}", line).data, np.array(expected), absolute=1e-5)


@pytest.mark.parametrize(
    ("kernel", "curve", "least_share"), [("linear", tent, 0), ("cubic:0,0.5", catmull_rom, 0.25)]
)
@pytest.mark.parametrize("factor", [3, 1 / 3])
def test_resampling(kernel, curve, least_share, factor):
    data = masked_map((18, 15, 12))
    positions = [centres(size, round(size * factor)) for size in data.shape]
    expected = normalised_convolution(
        data, positions, curve, width=max(1, 1 / factor), least_share=least_share
    )
    result = apply(f"resample --spacing {1 / factor} -k {kernel}", upright(data))
    assert_close(result.data, expected, absolute=1e-3)


@pytest.mark.parametrize(
    ("kernel", "curve", "least_share"), [("linear", tent, 0), ("cubic", catmull_rom, 0.25)]
)
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_reslicing(kernel, curve, least_share, dtype):
    data = masked_map((18, 15, 12), dtype)
    positions = [centres(size, 3 * size) for size in data.shape]
    expected = normalised_convolution(data, positions, curve, least_share=least_share)
    result = apply(f"reslice --spacing {1 / 3} -k {kernel}", upright(data))
    assert_close(result.data, expected, absolute=5e-3)


@pytest.mark.parametrize("specialises", ["0", "1"])
def test_the_median_is_that_of_the_other_samples(specialises):
    def lower_median(window):
        numbers = np.sort(window[~np.isnan(window)])
        return np.nan if np.isnan(window[13]) else numbers[(len(numbers) - 1) // 2]

    data = masked_map()
    result = apply("filter -k median:3", upright(data), env={"GPUT_SPECIALIZE": specialises})
    assert_samples(result.data, ndimage.generic_filter(data, lower_median, 3, mode="nearest"))


@pytest.mark.parametrize(
    "line",
    [
        "filter -k gauss:1",
        "filter -k gauss:2 = box:3 -b mirror",
        "filter -k median:3",
        "resample -s x0.6 x1.3 x2 -b wrap",
        "reslice --spacing 0.8 -k cubic",
    ],
)
def test_tiles_and_traversals_give_the_same_bytes(line, other_traversal):
    source = upright(masked_map((37, 35, 24)))
    content = gput(line, source)
    assert 0 < np.isnan(decode(content).data).mean() < 0.2
    assert gput(line, source, env=other_traversal) == content
    assert in_least_memory(line, source, size="200K")[0] == content
