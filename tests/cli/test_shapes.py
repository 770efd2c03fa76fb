"""`stats --shape` against formulas, SimpleITK and NumPy; `diff --surface` against its package."""

import csv
import json

import numpy as np
import pytest
import SimpleITK
from scipy.spatial.distance import pdist

from support.arrays import Nrrd
from support.masks import lumps, random_mask
from support.meanings import organs, stacked, stored_otherwise
from support.programs import FAILURE, USAGE, advised_run, refusal, report, run, stats
from support.samples import OBLIQUE, in_space, noise, with_kinds
from support.solids import formulas, solid
from support.surfaces import assert_distances_are_the_packages

SHAPE = "--shape --labels -"
AXES = ("major_axis", "middle_axis", "minor_axis")
SPACINGS = [(1, 1, 1), (0.7, 0.7, 1), (0.8, 0.8, 2), (2.5, 0.6, 0.9), (0.6, 0.6, 3)]


def spaced(data, spacings):
    return Nrrd(data, with_kinds(data).fields | {"spacings": " ".join(map(str, spacings))})


def by_itk(labels, spacings):
    image = SimpleITK.GetImageFromArray(labels.T)
    image.SetSpacing(spacings)
    shapes = SimpleITK.LabelShapeStatisticsImageFilter()
    shapes.Execute(image)
    return shapes


def patchwork(shape, seed=0):
    """Labels that touch, with specks and scattered parts."""
    layers = lumps(shape, seed) + 2 * lumps(shape, seed + 1) + 4 * random_mask(shape, 0.02, seed)
    return layers.astype("uint8")


def in_every_way(line, source, other_traversal, status=0):
    """The JSON, which is the same in the least memory and in the other traversal."""
    usual = run(f"{line} --json", source)
    assert usual.returncode == status, usual.stderr
    assert advised_run(f"{line} --json", source).stdout == usual.stdout
    assert run(f"{line} --json", source, env=other_traversal).stdout == usual.stdout
    return json.loads(usual.stdout)


@pytest.mark.parametrize("spacings", SPACINGS)
@pytest.mark.parametrize(
    ("halves", "seed"),
    [((20, 20, 20), None), ((40, 25, 15), None), ((40, 25, 15), 1), ((36, 36, 12), 2)],
)
def test_ellipsoids_are_within_3_percent(halves, seed, spacings):
    mask = solid("ellipsoid", np.array(halves), np.array(spacings), seed)
    [row] = stats(SHAPE, spaced(mask, spacings))
    area, diameter, axes = formulas("ellipsoid", halves)
    found = [row[key] for key in ("surface_area", "diameter", *AXES)]
    assert found == pytest.approx([area, diameter, *axes], rel=0.03)
    ball = (36 * np.pi * (4 / 3 * np.pi * np.prod(halves)) ** 2) ** (1 / 3)
    assert row["sphericity"] == pytest.approx(ball / area, rel=0.03)


@pytest.mark.parametrize("spacings", SPACINGS)
def test_boxes_are_within_3_percent_and_their_areas_as_close_as_itks(spacings):
    halves = np.round(np.array([45, 36, 30]) / spacings) * spacings
    area, diameter, axes = formulas("box", halves)
    errors = []
    for seed in (None, 1, 2):
        mask = solid("box", halves, np.array(spacings), seed)
        [row] = stats(SHAPE, spaced(mask, spacings))
        assert [row[key] for key in ("diameter", *AXES)] == pytest.approx(
            [diameter, *axes], rel=0.03
        )
        theirs = by_itk(mask, spacings).GetPerimeter(1)
        errors.append([abs(row["surface_area"] / area - 1), abs(theirs / area - 1)])
    assert all(ours <= max(0.03, theirs + 1e-9) for ours, theirs in errors), errors


def test_a_thin_tube_in_thick_slices_keeps_its_area():
    x, y, _ = np.indices((12, 12, 60)) * 0.5 - 2.9
    [row] = stats(SHAPE, spaced((x * x + y * y < 4).astype("uint8"), (0.5, 0.5, 5)))
    assert row["surface_area"] == pytest.approx(2 * np.pi * 2 * (300 + 2), rel=0.05)


@pytest.mark.parametrize("shape", [(70, 21, 13), (45, 37), (1, 30, 41)])
def test_any_labels_agree_with_itk_and_numpy(shape, other_traversal):
    labels, values = patchwork(shape), noise(shape, "int8")
    spaced(labels, [1.5] * len(shape)).save("labels.nrrd")
    line = "stats --shape --labels labels.nrrd"
    [entry] = in_every_way(line, spaced(values, [1.5] * len(shape)), other_traversal)["files"]
    flat = labels.squeeze()
    theirs = by_itk(flat, [1.5] * flat.ndim)
    assert [row["label"] for row in entry["rows"]] == list(theirs.GetLabels())
    for row in entry["rows"]:
        points = np.argwhere(flat == row["label"])
        assert row["surface_area"] == pytest.approx(theirs.GetPerimeter(row["label"]), rel=1e-4)
        assert row["sphericity"] == pytest.approx(theirs.GetRoundness(row["label"]), rel=1e-4)
        assert row["touches_edge"] == (theirs.GetNumberOfPixelsOnBorder(row["label"]) > 0)
        assert row["diameter"] == pytest.approx(1.5 * pdist(points).max())
        variances = np.linalg.eigvalsh(np.cov(1.5 * points.T, bias=True))[::-1]
        axes = [row[key] for key in AXES if row[key] is not None]
        assert axes == pytest.approx(np.sqrt(4 * (flat.ndim + 2) * variances))
        own = np.where(labels == row["label"], values, -999).ravel("F")
        peak = np.unravel_index(own.argmax(), shape, "F")
        assert [row[f"peak_{axis}"] for axis in "xyz"[: len(shape)]] == [1.5 * at for at in peak]


def test_a_voxel_a_label_with_no_finite_value_and_no_label_at_all():
    labels = np.zeros((9, 8, 7), "int64")
    assert stats(SHAPE, Nrrd(labels)) == []
    labels[3, 4, 5] = -(2**40)
    Nrrd(labels).save("labels.nrrd")
    [row] = stats("--shape --labels labels.nrrd", Nrrd(np.full(labels.shape, np.nan)))
    assert [row[key] for key in ("diameter", *AXES, "touches_edge", "peak_x")] == [0] * 5 + [None]
    assert row["surface_area"] == pytest.approx(
        by_itk((labels != 0).astype("u1"), (1, 1, 1)).GetPerimeter(1), rel=1e-4
    )


def test_shapes_follow_the_mask_and_not_the_order_of_storage():
    measures = ("surface_area", "diameter", *AXES, "touches_edge")
    expected = [[row[key] for key in measures] for row in stats(SHAPE, organs())]
    stored = stored_otherwise(organs(), (2, 0, 1), [0], "RAS")
    assert np.allclose([[row[key] for key in measures] for row in stats(SHAPE, stored)], expected)
    half = organs().with_data((np.indices(organs().data.shape)[2] < 4).astype("uint8"))
    half.save("half.nrrd")
    cut = stats(SHAPE, organs().with_data(organs().data * half.data))
    assert stats(f"{SHAPE} --mask half.nrrd", organs()) == cut


@pytest.mark.parametrize(
    ("shape", "spacings"),
    [((70, 21, 13), (1, 1, 1)), ((33, 30, 14), (0.7, 1.1, 2.9)), ((45, 37), (1.25, 0.5))],
)
def test_surface_distances_are_the_packages(shape, spacings, other_traversal):
    a, b = patchwork(shape), patchwork(shape, 5).astype("int32")
    a[:3, :3], b[-2:, -2:] = 9, -7
    spaced(b, spacings).save("b.nrrd")
    line = "diff - b.nrrd --labels --surface 2mm"
    rows = in_every_way(line, spaced(a, spacings), other_traversal, status=1)["labels"]
    assert_distances_are_the_packages(rows, a, b, spacings, 2)


def test_noise_has_every_case_of_a_cell():
    a, b, spacings = (
        random_mask((20, 20, 20), 0.5),
        random_mask((20, 20, 20), 0.03),
        (0.7, 1.1, 2.9),
    )
    spaced(b, spacings).save("b.nrrd")
    rows = report("diff - b.nrrd --surface 1mm", spaced(a, spacings), status=1)["labels"]
    assert_distances_are_the_packages(rows, a, b, spacings, 1)


def test_layers_flipped_grids_and_csv():
    moved = organs().with_data(np.roll(organs().data, 1, 2))
    stored_otherwise(moved, (1, 2, 0), [2], "RAS").save("b.nrrd")
    rows = report("diff - b.nrrd --surface 2mm", organs(), status=1)["labels"]
    assert_distances_are_the_packages(rows, organs().data, moved.data, (1, 1.5, 2), 2)
    stacked([organs(), moved], "list", 0).save("layers.nrrd")
    both = run("diff - layers.nrrd --surface 2000um --csv", stacked([organs()] * 2, "list", 0))
    table = list(csv.DictReader(both.stdout.decode().splitlines()))
    assert [float(row["assd"]) for row in table] == pytest.approx(
        [0] * 3 + [row["assd"] for row in rows]
    )
    assert {row["unit"] for row in table} == {"mm"}


def test_a_missed_label_is_infinitely_far_in_csv():
    organs().with_data(organs().data * (organs().data != 7)).save("b.nrrd")
    table = csv.DictReader(
        run("diff - b.nrrd --surface 2mm --csv", organs()).stdout.decode().splitlines()
    )
    keys = ("hausdorff", "hd95", "assd", "surface_dice")
    found = [[float(row[key]) for key in keys] for row in table]
    assert found == [[0, 0, 0, 1], [np.inf, np.inf, np.inf, 0], [0, 0, 0, 1]]


def test_a_spacing_that_was_a_float_keeps_a_whole_voxel_within_the_tolerance():
    a, spacings = np.zeros((12, 9, 8), "uint8"), [float(np.float32(0.8))] * 3
    a[2:7, 2:6, 2:6] = 1
    spaced(np.roll(a, 1, 0), spacings).save("b.nrrd")
    for tolerance in ("0.8mm", "1"):
        [row] = report(f"diff - b.nrrd --surface {tolerance}", spaced(a, spacings), status=1)[
            "labels"
        ]
        assert row["surface_dice"] == 1


def test_what_cannot_be_measured_is_refused():
    sheared = in_space(organs().data, OBLIQUE + np.eye(3)[::-1])
    assert "reslice --upright" in refusal(FAILURE, f"stats {SHAPE}", sheared)
    assert "spacing" in refusal(FAILURE, f"stats {SHAPE}", spaced(organs().data, (1, 1, "nan")))
    assert "two or three axes" in refusal(FAILURE, f"stats {SHAPE}", Nrrd(np.ones(9, "uint8")))
    assert "--labels" in refusal(USAGE, "stats --shape", organs())
    assert "as 2mm" in refusal(2, "diff - - --surface 2", organs())
