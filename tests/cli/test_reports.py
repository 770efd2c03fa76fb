"""Cases from the field, numbers 46 to 65 in tests/fixtures/reports, each with its right result."""

import shutil

import nibabel
import numpy as np
import pytest
import SimpleITK
from scipy import ndimage

from support.arrays import load
from support.compare import assert_close
from support.nifti_meaning import REPORTS, label_table_of
from support.programs import FAILURE, apply, gput, refusal, report, stats

TABLE_46 = {1: (420, 146), 2: (360, 192.5), 5: (48, 319.5)}


@pytest.fixture(autouse=True)
def _reports(_empty_working_folder):
    shutil.copytree(REPORTS, ".", dirs_exist_ok=True)


def rows_after(line):
    return stats("--labels -", gput(line))


def centroid_of(row):
    return [row[f"centroid_{coordinate}"] for coordinate in "xyz"]


def counts_after(line):
    labels, counts = np.unique(apply(line).data, return_counts=True)
    return dict(zip(labels[1:], counts[1:], strict=True))


def table_of(line):
    return {row["label"]: (row["count"], row["mean"]) for row in stats(line)}


def test_46_scaled_labels():
    assert table_of("-i 46-scan.nii.gz --labels 46-scaled-labels.nii.gz") == TABLE_46
    assert "46-scaled-bytes" in refusal(
        FAILURE, "stats -i 46-scan.nii.gz --labels 46-scaled-bytes.nii.gz"
    )
    gput("copy -t uchar -i 46-scaled-bytes.nii.gz -o rounded.nii")
    assert table_of("-i 46-scan.nii.gz --labels rounded.nii") == {
        1: TABLE_46[1],
        2: TABLE_46[2],
        7: TABLE_46[5],
    }


def test_47_matrix_of_flirt():
    line = "reslice --like 47-moving.nii.gz -k nearest -i 47-moving.nii.gz --transform"
    assert "fsl:FILE" in refusal(FAILURE, f"{line} 47-flirt.mat")
    [row] = rows_after(f"{line} fsl:47-flirt.mat")
    assert centroid_of(row) == [-6.75, 0.75, -7.5]


def test_48_binary_transform_of_ants():
    [row] = rows_after("reslice --transform 48-affine.mat -k nearest -i 47-moving.nii.gz")
    assert (row["count"], centroid_of(row)) == (32, [-5.25, -0.75, -7.5])


def test_49_labels_that_touch():
    assert counts_after("morph dilate -r 1 -i 49-organs.nii.gz") == {1: 704, 2: 612, 5: 128}
    assert counts_after("morph erode -r 1 -i 49-organs.nii.gz") == {1: 160, 2: 128, 5: 4}
    depths = stats("--labels 49-organs.nii.gz", gput("dist -inv --centers -i 49-organs.nii.gz"))
    assert [row["max"] for row in depths] == [6, 4.5, 3]


def test_50_largest_part_of_each_label():
    assert counts_after("label --each --largest 1 -i 50-prediction.nii.gz") == {
        1: 420,
        2: 360,
        5: 48,
    }


def test_51_closing_near_the_edge():
    assert counts_after("morph close -r 3 -i 51-near-edge.nii.gz") == {1: 512}


@pytest.mark.parametrize("name", ["round", "scanner"])
def test_52_radius_of_one_slice(name):
    assert counts_after(f"morph dilate -r 2.4mm -i 52-{name}.nii.gz") == {1: 31}


@pytest.mark.parametrize("mask", ["mask", "mask-x1"])
def test_53_mask_of_a_series(mask):
    masked = apply(f"calc 'x * m' m=53-{mask}.nii.gz -i 53-series.nii.gz").data
    assert list(masked.sum(axis=(0, 1, 2))) == [145956, 154236, 162516, 170796, 179076]


def test_54_joined_volumes_keep_their_grid():
    gput("join -a 3 -i 54-vol0.nii.gz 54-vol1.nii.gz 54-vol2.nii.gz -o x.nii.gz")
    expected = nibabel.affines.from_matvec(np.diag([1.5, 1.5, 3]), [-18, -15, -18])
    assert_close(nibabel.load("x.nii.gz").affine, expected)
    gput("join -a 3 -i 53-series.nii.gz 53-series.nii.gz -o x.nii.gz")
    assert nibabel.load("x.nii.gz").header.get_zooms()[3] == 2.5


def test_55_label_table():
    gput("resample --spacing 1 -i 55-named.nii.gz -o x.nii.gz")
    result, table = nibabel.load("x.nii.gz"), label_table_of(nibabel.load("55-named.nii.gz").header)
    assert list(np.unique(result.dataobj)) == [0, 5, 52, 90]
    assert label_table_of(result.header) == table
    assert [row["name"] for row in stats("-i x.nii.gz --labels -")] == [
        table[n][0] for n in (5, 52, 90)
    ]


def test_56_t_map_is_no_label_map():
    gput("view -i 46-scan.nii.gz --overlay 56-tmap.nii.gz --threshold 3 --slices 8 --bare -o x.png")
    red, _, blue = load("x.png").data
    assert ((red == 255) & (blue == 0)).any()
    assert ((red == 0) & (blue == 255)).any()


def test_57_sparse_spots():
    gput("view -i 57-spots.tif --bare -o x.png")
    axial = load("x.png").data[0, :512]
    spots, count = ndimage.label(axial > 4)
    assert count == 4
    assert len(set(ndimage.maximum(axial, spots, [1, 2, 3, 4]))) == 4


def test_62_nearly_square():
    gput("calc 'x > 120' -i 62-nearly-square.nii.gz -o x.nii.gz")
    before, after = map(SimpleITK.ReadImage, ("62-nearly-square.nii.gz", "x.nii.gz"))
    assert after.IsSameImageGeometryAs(before)


def test_63_mask_on_a_flipped_grid_or_on_none():
    assert table_of("-i 46-scan.nii.gz --labels 63-rows-reversed.nii.gz") == TABLE_46
    assert "geometry --like" in refusal(
        FAILURE, "stats -i 46-scan.nii.gz --labels 63-identity.nii.gz"
    )
    gput("geometry --like 46-scan.nii.gz -i 63-identity.nii.gz -o mended.nii")
    assert table_of("-i 46-scan.nii.gz --labels mended.nii") == TABLE_46


def test_64_distances():
    distances = apply("dist --centers -i 64-two-points.nii.gz").data
    assert_close(np.array([distances.max(), distances.mean()]), [17.6, 8.81339], absolute=1e-4)


def test_65_dice():
    entry = report("diff 65-guess.nii.gz 46-truth.nii.gz --labels", status=FAILURE)
    found = {row["label"]: round(row["dice"], 6) for row in entry["labels"]}
    assert found == {1: 0.714286, 2: 0.666667, 5: 0, 9: 0}
