"""`dist` against SciPy and unu, and `morph` with a ball against SciPy."""

import numpy as np
import pytest

from support.arrays import Nrrd, dtype_of
from support.compare import assert_fields, assert_samples
from support.masks import SHAPES, everywhere, lumps, random_mask
from support.programs import FAILURE, USAGE, apply, refusal, run, unu
from support.reference_masks import ball, distances, morphed
from support.samples import blobs, in_space, with_kinds

SPACINGS = (0.7, 1.3, 2.5, 0.9)


def spaced(data, spacings):
    source = with_kinds(data)
    source.fields["spacings"] = " ".join(map(str, spacings[: data.ndim]))
    return source


@pytest.mark.parametrize("share", [0.01, 0.4])
@pytest.mark.parametrize("shape", SHAPES)
def test_distances_are_exactly_scipys(shape, share, other_traversal):
    mask = random_mask(shape, share)
    result = everywhere("dist --centers", with_kinds(mask), other_traversal)
    assert_samples(result.data, distances(mask))


@pytest.mark.parametrize(("name", "error"), [("float", 2e-7), ("double", 1e-15)])
@pytest.mark.parametrize("shape", SHAPES)
def test_distances_follow_the_spacings(shape, name, error, other_traversal):
    mask = random_mask(shape, 0.02)
    result = everywhere(f"dist --centers -t {name}", spaced(mask, SPACINGS), other_traversal)
    assert_samples(result.data, distances(mask, SPACINGS, dtype_of(name)), relative=error)


@pytest.mark.parametrize("corner", [0, -1])
def test_a_distance_spans_the_volume(corner, other_traversal):
    mask = np.zeros((70, 50, 100), "uint8")
    mask[corner, corner, corner] = 1
    assert_samples(everywhere("dist --centers", Nrrd(mask), other_traversal).data, distances(mask))


@pytest.mark.parametrize("words", ["", "-inv", "-sgn", "-sgn -inv", "-t double", "-b 0.001"])
@pytest.mark.parametrize("threshold", [0, 900, 9999])
def test_dist_is_unus(words, threshold):
    source = spaced(blobs((23, 17, 12)).astype("int16"), SPACINGS)
    source.fields["content"] = "scan"
    line = f"dist -th {threshold} {words}"
    result, expected = apply(f"unu {line}", source), unu(line, source)
    assert_samples(result.data, expected.data, relative=1e-6, absolute=1e-6)
    assert_fields(result, expected, ("spacings", "kinds", "content"))


def test_as_unu_it_runs_over_four_axes(other_traversal):
    mask = random_mask((9, 7, 6, 5), 0.01)
    result = everywhere("unu dist --centers", with_kinds(mask), other_traversal)
    assert_samples(result.data, distances(mask))


def test_each_channel_has_its_own_distances(other_traversal):
    masks = [random_mask((21, 9, 8), 0.02, seed) for seed in range(2)]
    source = in_space(np.stack(masks), np.diag([1, 2, 3]), kind="list")
    result = everywhere("dist --centers", source, other_traversal)
    assert_samples(result.data, np.stack([distances(mask, (1, 2, 3)) for mask in masks]))
    assert_fields(result, source)


@pytest.mark.parametrize("line", ["dist", "morph dilate -r 2mm"])
def test_a_sheared_grid_is_refused(line):
    mask = random_mask((9, 8, 7), 0.1)
    assert "reslice --upright" in refusal(FAILURE, line, in_space(mask))
    assert run(line, in_space(mask, [[3, 4, 0], [-4, 3, 0], [0, 0, 1]])).stderr == ""


@pytest.mark.parametrize("operation", ["dilate", "erode", "open", "close"])
@pytest.mark.parametrize(
    ("shape", "radius"),
    [((37, 21, 35), "1"), ((70, 19, 13), "2.5"), ((40, 30, 12), "2.6mm"), ((129, 75), "5")],
)
def test_ball_morphology_is_scipys(shape, radius, operation, other_traversal):
    mask = lumps(shape)
    spacings = (SPACINGS if "mm" in radius else (1, 1, 1))[: len(shape)]
    expected = morphed(mask, operation, ball(float(radius.removesuffix("mm")), spacings))
    result = everywhere(f"morph {operation} -r {radius}", spaced(mask, SPACINGS), other_traversal)
    assert_samples(result.data, expected)


@pytest.mark.parametrize("radius", [0, 13, 41.5, 1e30])
def test_a_ball_of_any_radius(radius, other_traversal):
    mask = np.zeros((90, 70, 50), "uint8")
    mask[20, 30, 10] = mask[89, 0, 49] = 7
    result = everywhere(f"morph dilate -r {radius}", Nrrd(mask), other_traversal)
    assert_samples(result.data, (distances(mask) <= radius).astype("uint8"))


@pytest.mark.parametrize("value", [0, 1])
@pytest.mark.parametrize("words", ["dilate -r 2", "erode -r 2", "open -r 9", "close -r 9", "fill"])
def test_an_empty_or_full_mask_stays_so(words, value):
    mask = np.full((9, 8, 7), value, "uint8")
    assert_samples(apply(f"morph {words}", Nrrd(mask)).data, mask)


@pytest.mark.parametrize(
    ("status", "line", "cause"),
    [
        (USAGE, "morph dilate", "-r"),
        (USAGE, "morph fill -r 2", "no radius"),
        (USAGE, "morph grow -r 2", "dilate"),
        (USAGE, "morph open -r -1", "negative"),
        (FAILURE, "morph open -r 2mm", "spacing"),
        (FAILURE, "morph close -r 1e30", "smaller -r"),
        (FAILURE, "dist -t short", "float or double"),
        (FAILURE, "dist -th nan", "threshold"),
    ],
)
def test_refusals_name_the_cause(status, line, cause):
    assert cause in refusal(status, line, Nrrd(random_mask((9, 8, 7), 0.5)))


def test_a_missing_spacing_is_not_guessed():
    source = spaced(random_mask((9, 8, 7), 0.5), (1, "nan", 2))
    assert "axis 1 has no spacing" in refusal(FAILURE, "dist", source)


@pytest.mark.parametrize("share", [0.003, 0.05, 0.6])
@pytest.mark.parametrize("shape", [(3000, 19), (9000, 2)])
def test_long_lines_with_many_sites_are_exactly_scipys(shape, share, other_traversal):
    mask = random_mask(shape, share)
    mask[1000:1700] = 0
    for env in (None, other_traversal):
        assert_samples(apply("dist --centers", Nrrd(mask), env=env).data, distances(mask))


@pytest.mark.parametrize("length", [4096, 9000])
def test_long_lines_have_the_same_bytes_everywhere(length, other_traversal):
    mask = np.zeros((length, 21), "uint8")
    mask[0, 3] = mask[7, 20] = mask[length // 9, 0] = 1
    result = everywhere("dist --centers", spaced(mask, SPACINGS), other_traversal)
    assert_samples(result.data, distances(mask, SPACINGS), relative=2e-7)
