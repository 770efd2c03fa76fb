"""`diff --surface` by the surface-distance package."""

import warnings

import numpy as np
import pytest
import surface_distance as package


def assert_distances_are_the_packages(rows, a, b, spacings, tolerance):
    assert [row["label"] for row in rows] == sorted({*a.flat, *b.flat} - {0})
    for row in rows:
        masks = a == row["label"], b == row["label"]
        found = [row[key] for key in ("hausdorff", "hd95", "assd", "surface_dice")]
        if not (masks[0].any() and masks[1].any()):
            assert found == [None, None, None, 0]
            continue
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)
            surfels = package.compute_surface_distances(*masks, spacings)
        areas = [surfels[f"surfel_areas_{side}"].sum() for side in ("gt", "pred")]
        expected = [
            package.compute_robust_hausdorff(surfels, 100),
            package.compute_robust_hausdorff(surfels, 95),
            np.average(package.compute_average_surface_distance(surfels), weights=areas),
            package.compute_surface_dice_at_tolerance(surfels, tolerance),
        ]
        assert found == pytest.approx(expected, rel=1e-7), row["label"]
