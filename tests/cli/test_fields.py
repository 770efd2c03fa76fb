"""`reslice` applies displacement fields as SimpleITK does, and turns directions by them."""

import os
from pathlib import Path

import nibabel
import numpy as np
import pytest
import SimpleITK as itk
from scipy import linalg, ndimage
from scipy.spatial.transform import Rotation

from support import dicom
from support.alignment import points_of
from support.arrays import TYPES, decode, load, numbers, save_png
from support.compare import assert_close, assert_samples
from support.meanings import grid_of, in_micrometres, organs, stacked
from support.programs import FAILURE, ROOT, USAGE, apply, gput, in_least_memory, refusal, run
from support.reference_reslice import read_transform
from support.samples import OBLIQUE, blobs, in_space, noise
from support.segments import assert_extents_cover

CORPUS = Path(os.environ.get("GPUT_CORPUS", "")).resolve()
TURN = ROOT / "data/turn.tfm"
SCAN = in_space(blobs((37, 15, 12)).astype("float32"))
ROTATION = Rotation.from_rotvec([0.2, -0.3, 0.4]).as_matrix()


def bends(shape, size=2.0, seed=0):
    """Smooth vectors, with the components first."""
    rough = np.random.default_rng(seed).normal(size=(len(shape), *shape))
    smooth = ndimage.gaussian_filter(rough, (0,) + (1.5,) * len(shape))
    return (size * smooth / abs(smooth).max()).astype("float32")


def field_on(scan, vectors):
    return in_space(vectors, grid_of(scan)[0], origin=grid_of(scan)[1], kind="vector")


def linear_field(scan, matrix):
    vectors = points_of(scan) @ (matrix - np.eye(3)).T
    return field_on(scan, np.moveaxis(vectors, -1, 0).astype("float32"))


def by_simpleitk(source, transforms, interpolator=itk.sitkLinear, like=None):
    image = itk.ReadImage(source, itk.sitkFloat64)
    # The last of a composite acts first.
    steps = [read_transform(t) if isinstance(t, str | Path) else t for t in reversed(transforms)]
    reference = itk.ReadImage(like or source)
    moved = itk.Resample(image, reference, itk.CompositeTransform(steps), interpolator)
    return itk.GetArrayFromImage(moved).T


@pytest.fixture(autouse=True)
def _files(_empty_working_folder):
    """near.nrrd lies on the scan's grid, and coarse.nrrd covers only part of it."""
    SCAN.save("in.nrrd")
    field_on(SCAN, bends(SCAN.data.shape)).save("near.nrrd")
    in_space(bends((7, 5, 4), seed=1).astype(float), 3.1 * ROTATION, kind="vector").save(
        "coarse.nrrd"
    )


@pytest.mark.parametrize("suffix", ["nrrd", "nii.gz", "mha"])
@pytest.mark.parametrize("name", ["near", "coarse"])
def test_field_of_any_format_and_grid_is_simpleitks(name, suffix, traversals):
    itk.WriteImage(itk.ReadImage(f"{name}.nrrd"), path := f"w.{suffix}")
    line = f"reslice -i in.nrrd --transform {path}"
    result = run(line)
    assert result.stderr == ""
    expected = by_simpleitk("in.nrrd", [path])
    assert abs(expected - SCAN.data).mean() > 5
    assert_close(decode(result.stdout).data, expected, absolute=0.01)
    for env in traversals:
        assert in_least_memory(line, env=env)[0] == result.stdout


def test_field_on_the_grid_gives_the_same_bytes_however_it_is_stored():
    gput("save -i near.nrrd -o near.nii")
    gput("permute -p 1 2 3 0 -i near.nrrd then convert -t double -o last.nrrd")
    Path("unnamed").write_bytes(Path("near.nrrd").read_bytes())
    line = "reslice -i in.nrrd --transform"
    expected = gput(f"{line} near.nrrd")
    for word in ("near.nii", "last.nrrd", "field:unnamed", "field:-"):
        assert gput(f"{line} {word}", load("near.nrrd")) == expected, word


@pytest.mark.parametrize(
    "words",
    [
        ["near.nrrd", TURN],
        [f"inverse:{TURN}", "near.nrrd"],
        ["near.nrrd", TURN, "coarse.nrrd", TURN, "near.nrrd"],
    ],
)
def test_list_is_in_the_order_of_ants(words, traversals):
    inverse = itk.ReadTransform(TURN).GetInverse()
    expected = by_simpleitk("in.nrrd", [inverse if "inverse:" in str(w) else w for w in words])
    line = f"reslice -i in.nrrd --transform {' '.join(map(str, words))}"
    assert_close(apply(line).data, expected, absolute=0.01)
    for env in traversals:
        assert in_least_memory(line, env=env)[0] == gput(line)


@pytest.mark.parametrize("dtype", TYPES)
def test_every_type_on_another_grid(dtype):
    SCAN.with_data(noise(SCAN.data.shape, "uint8").astype(dtype) // 2 % 99).save("in.nrrd")
    in_space(np.zeros((20, 19, 9), "uint8"), 1.2 * ROTATION.T, space="RAS").save("like.nrrd")
    for kernel, theirs in (("linear", itk.sitkLinear), ("nearest", itk.sitkNearestNeighbor)):
        moved = apply(f"reslice -i in.nrrd --like like.nrrd --transform coarse.nrrd -k {kernel}")
        assert moved.data.dtype == dtype
        expected = by_simpleitk("in.nrrd", ["coarse.nrrd"], theirs, "like.nrrd")
        assert_close(
            moved.data, expected, absolute=0.501 if moved.data.dtype.kind != "f" else 0.001
        )


def test_cubic_is_exact_for_a_quadratic():
    def quadratic(points):
        return (points**2).sum(axis=-1) + points[..., 0] * points[..., 1]

    SCAN.with_data(quadratic(points_of(SCAN))).save("in.nrrd")
    field = field_on(SCAN, bends(SCAN.data.shape, 0.6)).save("w.nrrd")
    expected = quadratic(points_of(SCAN) + np.moveaxis(field.data, 0, -1))
    inner = (slice(3, -3),) * 3
    moved = apply("reslice -i in.nrrd --transform w.nrrd -k cubic").data
    assert_close(moved[inner], expected[inner], absolute=1e-4)


@pytest.mark.parametrize("suffix", ["nrrd", "nii"])
def test_picture_takes_a_field_of_two_components(suffix):
    save_png("in.png", noise((33, 21), "uint8"))
    field = itk.GetImageFromArray(bends((12, 8)).T, isVector=True)
    field.SetSpacing((2.5, 3))
    itk.WriteImage(field, path := f"w.{suffix}")
    moved = apply(f"reslice -i in.png --transform {path} {path} -t float").data
    assert_close(moved, by_simpleitk("in.png", [path, path]), absolute=0.01)
    # NIfTI's own displacements are in RAS.
    vectors = -itk.GetArrayFromImage(field).swapaxes(0, 1)[:, :, None, None]
    in_ras = nibabel.Nifti1Image(vectors, np.diag([-2.5, -3, 1, 1]))
    in_ras.header.set_intent(1006)
    nibabel.save(in_ras, "ras.nii")
    assert_samples(apply("reslice -i in.png --transform ras.nii ras.nii -t float").data, moved)


def test_channels_frames_and_the_inputs_of_a_batch_each_move_alike():
    volumes = [SCAN.with_data(SCAN.data * factor) for factor in (1, 2, 4)]
    expected = by_simpleitk("in.nrrd", ["coarse.nrrd"])[..., None] * [1, 2, 4]
    stacked(volumes, "time", 3).save("series.nrrd")
    stacked(volumes, "vector", 0).save("stains.nrrd")
    for stem in ("series", "stains"):
        Path(f"{stem}-warp.nrrd").write_bytes(Path("coarse.nrrd").read_bytes())
    line = "reslice --transform '{stem}-warp.nrrd' -i series.nrrd stains.nrrd -o 'out/{stem}.nrrd'"
    assert "axinfo -a 0 -k 3-vector" in run(line).stderr
    assert_close(load("out/series.nrrd").data, expected, absolute=0.04)
    assert_close(load("out/stains.nrrd").data, np.moveaxis(expected, -1, 0), absolute=0.04)
    line = "reslice --transform coarse.nrrd -i series.nrrd"
    assert in_least_memory(line)[0] == gput(line)


def test_large_scan_is_read_only_as_far_as_the_field_reaches():
    scan = in_space(noise((64, 64, 160), "float32"), np.eye(3)).save("in.nrrd")
    in_space(bends((5, 5, 9), 3), 20 * np.eye(3), kind="vector").save("w.nrrd")
    line = "reslice -i in.nrrd --transform w.nrrd"
    assert gput(f"{line} --memory {scan.data.nbytes // 2}") == gput(line)
    scale = abs(scan.data).max()
    assert_close(apply(line).data, by_simpleitk("in.nrrd", ["w.nrrd"]), absolute=1e-4 * scale)


def test_uneven_slices_lie_at_their_true_places():
    at = [0, 1, 3, 3.5, 6]
    data = np.broadcast_to(100 * np.array(at), (19, 6, 5)).astype("uint16")
    dicom.save("d", dicom.slices(data, np.eye(3), at))
    like = in_space(np.zeros((9, 3, 9), "uint8"), 0.5 * np.eye(3), origin=dicom.ORIGIN + 1)
    field = field_on(like.save("like.nrrd"), bends((9, 3, 9), 0.9)).save("w.nrrd")
    heights = points_of(like)[..., 2] + field.data[2] - dicom.ORIGIN[2]
    moved = apply("reslice -i d --like like.nrrd --transform w.nrrd -t float")
    assert_close(moved.data, 100 * heights, absolute=0.01)


def test_units_and_frames_of_a_field():
    expected = by_simpleitk("in.nrrd", ["near.nrrd"])
    near = load("near.nrrd")
    steps, origin = grid_of(SCAN)
    flip = np.array([-1, -1, 1], "float32")
    # ITK takes a NRRD's vectors in LPS, whatever its space.
    ras = in_space(near.data, steps * flip, origin=origin * flip, space="RAS", kind="vector")
    ras.save("ras.nrrd")
    assert_close(by_simpleitk("in.nrrd", ["ras.nrrd"]), expected, absolute=0.01)
    framed = ras.with_data((near.data.T * flip).T)
    framed.fields["measurement frame"] = "(1,0,0) (0,1,0) (0,0,1)"
    framed.save("framed.nrrd")
    affine = np.vstack([np.column_stack([(steps * flip).T, origin * flip]), [0, 0, 0, 1]])
    nifti = nibabel.Nifti1Image(np.moveaxis(framed.data, 0, -1)[:, :, :, None], affine)
    nifti.header.set_intent(1006)
    nibabel.save(nifti, "1006.nii")
    small = in_space(1000 * near.data, 1000 * steps, origin=1000 * origin, kind="vector")
    small.fields["space units"] = '"um" "um" "um"'
    small.save("um.nrrd")
    for path in ("ras.nrrd", "framed.nrrd", "1006.nii", "um.nrrd"):
        assert_close(apply(f"reslice --transform {path}", SCAN).data, expected, absolute=0.01)
    moved = apply("reslice --transform near.nrrd", in_micrometres(SCAN))
    assert_close(moved.data, expected, absolute=0.01)


def test_displacement_that_is_not_finite_or_is_huge_gives_the_background(traversals):
    field = load("near.nrrd")
    field.data = field.data.copy()
    expected = apply("reslice -i in.nrrd --transform near.nrrd --background -7").data.copy()
    for x, value in enumerate([np.nan, np.inf, -np.inf, 3e38, -1e12]):
        field.data[x % 3, 5 + x, 7, 6] = value
        expected[5 + x, 7, 6] = -7
    field.save("w.nrrd")
    for env in traversals:
        moved = apply("reslice -i in.nrrd --transform w.nrrd --background -7", env=env)
        assert_samples(moved.data, expected)


def test_labels_are_not_blended_and_their_extents_hold_them():
    labels = organs()
    for number, extent in enumerate(["1 7 1 5 1 5", "1 7 1 5 1 5", "1 11 1 9 1 7"]):
        labels.key_values[f"Segment{number}_Extent"] = extent
    field_on(labels.save("in.nrrd"), bends(labels.data.shape, 3)).save("w.nrrd")
    moved = apply("reslice -i in.nrrd --transform w.nrrd")
    assert_close(moved.data, by_simpleitk("in.nrrd", ["w.nrrd"], itk.sitkNearestNeighbor))
    assert_extents_cover(moved, slack=12)


def matrices_of(array):
    """Vectors as columns, or tensors, in LPS."""
    frame = numbers(array.fields.get("measurement frame", "1 0 0 0 1 0 0 0 1")).reshape(3, 3).T
    entries = np.moveaxis(array.data, 0, -1).astype(float)
    if len(array.data) == 3:
        return frame @ entries[..., None]
    order = [-6, -5, -4, -5, -3, -2, -4, -2, -1] if len(array.data) < 9 else range(9)
    return frame @ entries[..., order].reshape(*entries.shape[:3], 3, 3) @ frame.T


@pytest.mark.parametrize(
    ("kind", "count", "dtype"),
    [
        ("3-vector", 3, "float32"),
        ("3D-masked-symmetric-matrix", 7, "float32"),
        ("3D-matrix", 9, "float64"),
    ],
)
def test_directions_turn_by_the_local_rotation(kind, count, dtype, traversals):
    shape = (19, 9, 8)
    value = np.arange(1, count + 1, dtype=dtype)
    source = in_space(np.tile(value[:, None, None, None], (1, 9, 9, 9)), 20 * np.eye(3), kind=kind)
    source.fields["measurement frame"] = "(0,1,0) (0,0,1) (1,0,0)"
    source.save("in.nrrd")
    like = in_space(np.zeros(shape, "uint8"))
    field = field_on(like.save("like.nrrd"), bends(shape)).save("w.nrrd")
    slopes = np.stack(np.gradient(field.data.astype(float), axis=(1, 2, 3)), -1)
    jacobians = np.eye(3) + np.moveaxis(slopes, 0, -2) @ np.linalg.inv(OBLIQUE.T)
    linear = itk.AffineTransform((ROTATION * [1.3, 1, 0.8]).ravel(), (0, 0, 0))
    itk.WriteTransform(linear, "t.tfm")
    left, _, right = np.linalg.svd(np.reshape(linear.GetMatrix(), (3, 3)) @ jacobians)
    turns = left @ right
    expected = turns.swapaxes(-1, -2) @ matrices_of(source)[0, 0, 0]
    line = "reslice -i in.nrrd --like like.nrrd --transform w.nrrd t.tfm"
    moved = apply(line)
    assert_close(matrices_of(moved), expected if count == 3 else expected @ turns, absolute=1e-4)
    assert count != 7 or (moved.data[0] == 1).all()
    for env in traversals:
        assert in_least_memory(line, env=env)[0] == gput(line)


def test_gradients_follow_the_rotation_that_fits_best():
    scan = stacked([SCAN] * 2, "list", 3)
    scan.key_values = {"modality": "DWMRI", "DWMRI_b-value": "1000"}
    scan.key_values |= {"DWMRI_gradient_0000": "0 0 0", "DWMRI_gradient_0001": "0.6 0.8 0"}
    matrix = ROTATION @ [[1.2, 0.1, 0], [0.1, 0.9, 0], [0, 0, 1]]
    linear_field(SCAN, matrix).save("w.nrrd")
    result = run("reslice --transform w.nrrd", scan)
    assert "one that fits the field best" in result.stderr
    moved = decode(result.stdout)
    assert moved.key_values == scan.key_values
    frame = numbers(moved.fields["measurement frame"]).reshape(3, 3).T
    assert_close(frame, linalg.polar(matrix)[0].T, absolute=1e-5)


def test_what_is_no_field_or_cannot_be_done_is_refused_by_name():
    vectors = np.zeros((4, 4, 4, 1, 3), "float32")
    for name, data, intent in [
        ("fsl", vectors[:, :, :, 0], (2006,)),
        ("spm", vectors, (0,)),
        ("niftyreg", vectors, (1007, (), "NREG_TRANS")),
        ("two", vectors[..., :2], (1007,)),
        ("bytes", vectors.astype("uint8"), (1007,)),
    ]:
        image = nibabel.Nifti1Image(data, np.eye(4))
        image.header.set_intent(*intent)
        nibabel.save(image, f"{name}.nii")
    for status, words, cause in [
        (FAILURE, "fsl.nii", "FSL"),
        (FAILURE, "spm.nii", "intent is 0"),
        (FAILURE, "niftyreg.nii", "NiftyReg"),
        (FAILURE, "two.nii", "2 components, not 3"),
        (FAILURE, "bytes.nii", "not float"),
        (FAILURE, "near.nrrd in.nrrd", "in.nrrd is not a displacement field"),
        (USAGE, "inverse:near.nrrd", "register --save-inverse"),
        (USAGE, f"{TURN} near.nrrd --invert", "register --save-inverse"),
        (USAGE, "fsl:near.nrrd", "for matrices"),
        (USAGE, "near.nrrd -o near.nrrd", "would replace near.nrrd"),
    ]:
        assert cause in refusal(status, f"reslice -i in.nrrd --transform {words}")
    in_space(bends((3, 3, 3)), origin=(900, 0, 0), kind="vector").save("far.nrrd")
    assert "misses the field" in run("reslice -i in.nrrd --transform far.nrrd").stderr


@pytest.mark.skipif(not os.environ.get("GPUT_CORPUS"), reason="GPUT_CORPUS is not set")
def test_field_from_slicer():
    path = CORPUS / "slicer/deform2x2x2_ras.nrrd"
    in_space(SCAN.data, 7 * OBLIQUE).save("in.nrrd")
    moved = apply(f"reslice -i in.nrrd --transform {path}")
    assert_close(moved.data, by_simpleitk("in.nrrd", [path]), absolute=0.01)
