"""`vesselness` against Frangi's formula in double precision and in scikit-image, and on tubes."""

import numpy as np
import pytest
from scipy import ndimage
from skimage import filters

from support import reference_restore as reference
from support.arrays import Nrrd
from support.compare import assert_close
from support.masks import everywhere, lumps
from support.programs import FAILURE, USAGE, apply, refusal
from support.samples import OBLIQUE, in_space


def strands(shape, sigma=1.5):
    return 1000 * ndimage.gaussian_filter(np.random.default_rng(0).normal(size=shape), sigma)


@pytest.mark.parametrize(
    ("shape", "spacings", "dark"),
    [
        ((37, 18, 13), (1, 1.2, 2.5), False),
        ((9, 40, 16), (1, 1, 1), True),
        ((50, 39, 1), (1, 2, 1), False),
    ],
)
def test_it_follows_the_rule_beside_nan(shape, spacings, dark, other_traversal):
    data = strands(shape).astype("float32")
    data.flat[::53], data.flat[::211] = np.nan, -np.inf
    line = "vesselness --scales 1.5mm 2.5mm" + " --dark" * dark
    source = in_space(data, np.diag(spacings))
    result = everywhere(line, source, other_traversal).data.squeeze()
    expected = reference.vesselness(data.squeeze(), [1.5, 2.5], spacings[: result.ndim], dark)
    # The score jumps where two eigenvalues of opposite signs are equal in size.
    assert_close(result, expected, absolute=1e-3, outliers=1)


@pytest.mark.parametrize("shape", [(44, 44, 44), (90, 80)])
def test_it_is_scikit_images_formula(shape):
    """scikit-image leaves out the square of the scale, so its gamma is smaller by that."""
    data, inside = strands(shape, 2), (slice(9, -9),) * len(shape)
    theirs = filters.frangi(data, [2], gamma=10 / 4, black_ridges=False)[inside]
    ours = apply("vesselness --scales 2 --contrast 10", Nrrd(data)).data[inside]
    assert theirs.max() > 0.5
    assert_close(ours, theirs, absolute=0.01, outliers=theirs.size // 100)


@pytest.mark.parametrize("spacings", [(1, 1, 1), (0.7, 0.7, 2), (3, 0.8, 1)])
def test_a_tube_scores_the_same_at_any_angle_and_on_thick_slices(spacings):
    radii = np.round(18 / np.array(spacings)).astype(int)
    points = (np.stack(np.indices(2 * radii + 1), -1) - radii) * spacings
    # On the axis of a Gaussian tube, both curvatures are a quarter of its height at its own scale.
    exact = (1 - np.exp(-2)) * (1 - np.exp(-2 * 25**2 / (2 * 30**2)))
    for direction in ([1, 0, 0], [0, 0, 1], [1, 1, 0], [1, 1, 1], [1, -2, 4]):
        off_axis = np.cross(points, direction / np.linalg.norm(direction))
        tube = 100 * np.exp(-(off_axis**2).sum(-1) / (2 * 2.5**2))
        line = "vesselness --scales 2.5mm --contrast 30"
        score = apply(line, in_space(tube, np.diag(spacings))).data[tuple(radii)]
        assert score == pytest.approx(exact, rel=0.05 if max(spacings) < 3 else 0.1)


def test_the_score_does_not_depend_on_the_unit_of_the_values():
    data = strands((24, 20, 18)).astype("float32")
    usual = apply("vesselness --scales 1.5", Nrrd(data)).data
    for factor in (2.0**-100, 2.0**100):
        assert_close(
            apply("vesselness --scales 1.5", Nrrd(data * factor)).data, usual, absolute=1e-6
        )


def test_a_constant_image_scores_nothing_even_with_holes():
    data = np.full((24, 20, 18), 1234.5, "float32")
    assert not apply("vesselness --scales 1 3", Nrrd(data)).data.any()
    data[lumps(data.shape) > 0] = np.nan
    assert_close(apply("vesselness --scales 1 3", Nrrd(data)).data, 0 * data)


@pytest.mark.parametrize(
    ("options", "directions", "status", "message"),
    [
        ("--scales 0.01mm 2mm", np.eye(3), FAILURE, "too fine"),
        ("--scales 0", np.eye(3), FAILURE, "too fine"),
        ("--scales 1m", np.eye(3), FAILURE, "over half the image"),
        ("--scales 2", OBLIQUE, FAILURE, "right angles"),
        ("--scales 2 -t uchar", np.eye(3), USAGE, "float or double"),
        ("", np.eye(3), USAGE, "--scales"),
    ],
)
def test_bad_scales_and_grids_are_refused(options, directions, status, message):
    source = in_space(strands((12, 12, 12)), directions)
    assert message in refusal(status, f"vesselness {options}", source)
