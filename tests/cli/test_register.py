"""`register` finds known transforms, saves them for ITK, and refuses what it cannot fit."""

import os
from pathlib import Path

import numpy as np
import pytest
import SimpleITK as itk

from support.alignment import SPACING, Motion, distances, jacobians, moved, points_of, scanned
from support.arrays import Nrrd, load, numbers
from support.compare import assert_close, files_in
from support.meanings import in_micrometres, stacked, stored_otherwise
from support.programs import (
    FAILURE,
    IS_SANITIZED,
    USAGE,
    apply,
    counted_within,
    gput,
    refusal,
    run,
)
from support.reference_reslice import read_transform
from support.samples import in_space, noise

FIXED = scanned()
INSIDE = points_of(FIXED)[FIXED.data > 300][::23]
FAR = Motion((17, -20, 14), (140, -60, 35))
NEAR = Motion((3, -2, 4), (1.5, -1, 2))
REGISTER = "register --to fixed.nrrd"
FROM_HERE = f"{REGISTER} --initial lps:identity.txt"
BOTH_WAYS = "--save-transform there.{0} --save-inverse back.{0} -o out.nrrd"

searches = pytest.mark.skipif(IS_SANITIZED, reason="other tests take the same paths")


def bend(points):
    return points + 2.5 * np.sin(points[..., [1, 2, 0]] / 11)


def with_other_contrast(scan):
    """With a curve that is not monotonic, shading and noise."""
    values = np.interp(scan.data, [0, 300, 550, 700, 1000], [0, 900, 200, 500, 100])
    shading = np.exp(np.linspace(-0.4, 0.4, values.shape[0]))[:, None, None]
    return scan.with_data(np.float32(values * shading + noise(values.shape, "float32") / 40))


def by_simpleitk(source, like, transform):
    image = itk.ReadImage(source, itk.sitkFloat64)
    result = itk.Resample(image, itk.ReadImage(like), read_transform(transform))
    return itk.GetArrayFromImage(result).T


def assert_found(truth, voxels=0.15, path="there.tfm"):
    assert distances(path, truth, INSIDE).max() < voxels * SPACING


def assert_others_apply_it_alike(suffix):
    result = load("out.nrrd").data
    again = apply(f"reslice -i in.nrrd --like fixed.nrrd --transform there.{suffix}")
    assert again.data.tobytes() == result.tobytes()
    assert_close(result, by_simpleitk("in.nrrd", "fixed.nrrd", f"there.{suffix}"), absolute=0.1)


@pytest.fixture(autouse=True)
def _files(_empty_working_folder):
    FIXED.save("fixed.nrrd")
    np.savetxt("identity.txt", np.eye(4))


def test_far_turned_slab_of_other_contrast():
    with_other_contrast(FAR.scanned(shape=(40, 40, 8), steps=[2, 2, 4])).save("in.nrrd")
    gput(f"{REGISTER} -i in.nrrd {BOTH_WAYS.format('tfm')}")
    assert_found(FAR, voxels=0.6)
    assert_others_apply_it_alike("tfm")
    assert_close(moved("back.tfm", moved("there.tfm", INSIDE)), INSIDE, absolute=1e-9)


@searches
@pytest.mark.parametrize("seed", range(3))
def test_any_order_and_unit_of_storage(seed):
    rng = np.random.default_rng(seed)
    stored = stored_otherwise(FAR.scanned(), rng.permutation(3), [seed], "RAS")
    stored.fields["space units"] = '"mm" "mm" "mm"'
    gput(f"{REGISTER} --save-transform there.tfm", in_micrometres(stored) if seed else stored)
    assert_found(FAR)


@searches
def test_affine_fit_of_a_head_to_a_brain_without_its_skull():
    truth = Motion((10, 15, -20), (30, 0, -9), (0.85, 1.1, 0.95))
    head = truth.scanned(shape=(44, 52, 44))
    radii = np.linalg.norm(truth.back(points_of(head)) / [24, 29, 21], axis=-1)
    scalp = np.float32(900 * (abs(radii - 1.4) < 0.12))
    gput(f"{REGISTER} --model affine --save-transform there.tfm", head.with_data(head.data + scalp))
    assert_found(truth, voxels=0.3)


@pytest.mark.parametrize("suffix", ["nrrd", pytest.param("nii.gz", marks=searches)])
def test_deformation_and_its_inverse(suffix):
    scanned(bend).save("fixed.nrrd")
    NEAR.scanned().save("in.nrrd")
    gput(f"{FROM_HERE} --model deformable -i in.nrrd {BOTH_WAYS.format(suffix)}")
    there, back = f"there.{suffix}", f"back.{suffix}"
    assert distances(there, lambda points: NEAR(bend(points)), INSIDE).mean() < 0.2 * SPACING
    returned = moved(back, moved(there, INSIDE))
    assert np.linalg.norm(returned - INSIDE, axis=-1).mean() < 0.02 * SPACING
    assert_others_apply_it_alike(suffix)


@pytest.mark.parametrize("fill", [0, pytest.param(650, marks=searches)])
def test_fill_beyond_a_resliced_slab_is_no_edge(fill):
    tilt = Motion((14, -9, 5))
    is_in_slab = abs(tilt(points_of(FIXED))[..., 2]) < 9
    FIXED.with_data(np.where(is_in_slab, FIXED.data, np.float32(fill))).save("fixed.nrrd")
    NEAR.scanned().save("in.nrrd")
    line = f"{FROM_HERE} --model deformable -i in.nrrd --save-transform there.nrrd -o out.nrrd"
    counted_within(line)
    points = points_of(FIXED)[is_in_slab & (FIXED.data > 300)]
    errors = distances("there.nrrd", NEAR, points)
    assert errors.max() < 0.5 * SPACING


@searches
def test_faces_of_a_box_are_not_taken_for_fill():
    """Its inside is blank but for one spot, so only the faces give its size."""

    def box(points):
        is_inside = (abs(points) < [20, 24, 16]).all(-1)
        return np.float32(is_inside * (1 + np.exp(-((points - 6) ** 2).sum(-1) / 18)))

    truth = Motion(scales=(1.2, 1, 1))
    FIXED.with_data(box(points_of(FIXED))).save("fixed.nrrd")
    moving = FIXED.with_data(box(truth.back(points_of(FIXED))))
    gput(f"{FROM_HERE} --model affine --save-transform there.tfm", moving)
    assert distances("there.tfm", truth, np.diag([20.0, 24, 16])).max() < 0.25 * SPACING


@searches
def test_unrelated_textures_do_not_fold_the_field():
    rough = noise(FIXED.data.shape, "float32") / 4
    other = scanned(bend, seed=5)
    line = f"{FROM_HERE} --model deformable {BOTH_WAYS.format('nrrd')}"
    gput(line, other.with_data(other.data + rough))
    assert 0 < jacobians("there.nrrd").min() < 0.7
    assert jacobians("back.nrrd").min() > 0


@pytest.mark.parametrize(("model", "suffix"), [("rigid", "tfm"), ("deformable", "nrrd")])
def test_pictures_with_no_orientation(model, suffix):
    truth = Motion((0, 0, 25), (3, -4, 0))
    for name, to_body in (("fixed", Motion()), ("in", truth.back)):
        Nrrd(scanned(to_body, (81, 81, 1), [1, 1, 1]).data[..., 0]).save(f"{name}.nrrd")
    gput(f"{REGISTER} --model {model} -i in.nrrd {BOTH_WAYS.format(suffix)}")
    flat = INSIDE[abs(INSIDE[:, 2]) < 2] * [1, 1, 0]
    found = moved(f"there.{suffix}", flat[:, :2] + 40) - 40
    assert np.linalg.norm(found - truth(flat)[:, :2], axis=-1).mean() < 0.25
    assert_others_apply_it_alike(suffix)


def test_each_volume_of_a_diffusion_scan_moves_with_its_gradient():
    motions = [Motion(), NEAR, Motion((0, 0, 9))]
    series = stacked([scanned(motion.back) for motion in motions], "list", 3)
    series.key_values |= {"modality": "DWMRI", "DWMRI_b-value": "1000"}
    series.key_values |= {f"DWMRI_gradient_{n:04}": f"{min(n, 1)} 0 0" for n in range(3)}
    result = apply("register --to - --save-transform t{frame}.tfm", series)
    assert abs(result.data - FIXED.data[..., None]).mean((0, 1, 2)).max() < 10
    assert np.array_equal(result.data[..., 0], FIXED.data)
    for n, motion in enumerate(motions):
        assert_found(motion, path=f"t{n}.tfm")
        gradient = numbers(result.key_values[f"DWMRI_gradient_{n:04}"])
        assert_close(gradient, motion.matrix.T @ [min(n, 1), 0, 0], absolute=0.01)


def test_channels_move_together():
    scan = NEAR.scanned()
    stains = stacked([scan, scan.with_data(0 * scan.data)], "list", 0)
    result = apply(f"{FROM_HERE} --save-transform there.tfm", stains)
    assert_found(NEAR)
    assert abs(result.data[0] - FIXED.data).mean() < 10
    assert not result.data[1].any()


@pytest.mark.parametrize("left_out_by", ["mask", "nan"])
def test_what_is_left_out_has_no_say(left_out_by):
    """The larger part of the body stays still, and the rest moves."""
    moves = points_of(FIXED)[..., 0] > 4
    moving = scanned(lambda at: np.where(at[..., :1] > 2, NEAR.back(at), at))
    stored_otherwise(FIXED.with_data(moves.astype("uint8")), (1, 0, 2), [0]).save("mask.nrrd")
    if left_out_by == "nan":
        FIXED.with_data(np.where(moves, FIXED.data, np.float32("nan"))).save("fixed.nrrd")
    option = "--mask mask.nrrd" if left_out_by == "mask" else ""
    gput(f"{FROM_HERE} {option} --save-transform there.tfm", moving)
    assert_found(NEAR, voxels=0.5)


@pytest.mark.parametrize("start", [pytest.param("", marks=searches), "--initial lps:start.txt"])
def test_scan_that_is_upside_down(start):
    """A rigid fit drops the start's scale."""
    truth = Motion((0, 175, 0), (3, 0, 1))
    np.savetxt("start.txt", np.diag([-1.1, 1.1, -1.1, 1]))
    gput(f"{REGISTER} {start} --save-transform there.tfm", truth.scanned())
    assert_found(truth)


@searches
def test_a_few_beads_in_noise():
    rng, points = np.random.default_rng(0), points_of(scanned(shape=(64, 64, 64), steps=[1, 1, 1]))
    beads = rng.uniform(-22, 22, (6, 3))
    for name, motion in (("fixed", Motion()), ("in", NEAR)):
        glow = sum(np.exp(-np.sum((points - at) ** 2, -1) / 2) for at in motion(beads))
        in_space(np.float32(rng.poisson(100 + 900 * glow)), np.eye(3)).save(f"{name}.nrrd")
    gput(f"{REGISTER} -i in.nrrd --save-transform there.tfm")
    assert distances("there.tfm", NEAR, beads).max() < 0.5


def test_labels_are_not_blended():
    for name, scan in (("fixed", FIXED), ("in", NEAR.scanned())):
        scan.with_data(np.uint8([0, 9, 200])[np.digitize(scan.data, [300, 600])]).save(
            f"{name}.nrrd"
        )
    assert set(np.unique(apply(f"{FROM_HERE} -i in.nrrd").data)) == {0, 9, 200}


@searches
def test_same_bytes_on_any_cores_device_and_memory(other_traversal):
    with_other_contrast(FAR.scanned()).save("in.nrrd", "gzip")

    def line(folder):
        Path(folder).mkdir()
        saves = f"--save-transform {folder}/there.nii --save-inverse {folder}/back.nii"
        return f"{REGISTER} --model deformable -i in.nrrd {saves} -o {folder}/out.nrrd"

    gput(line("usual"))
    gput(line("alone"), under=["taskset", "-c", str(min(os.sched_getaffinity(0)))])
    gput(line("other"), env=other_traversal)
    counted_within(line("tight"))
    for folder in ("alone", "other", "tight"):
        assert files_in(folder) == files_in("usual"), folder


def test_too_little_memory_is_refused_before_any_kernel():
    result = run(f"{REGISTER} --model deformable --memory 1M --timing -i fixed.nrrd")
    assert result.returncode == FAILURE
    assert "use --memory" in result.stderr
    assert "kernel " not in result.stderr


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (np.full((9, 9, 9), 7), "", "the input is 7 everywhere"),
        (np.full((9, 9, 9), np.nan), "", "the input is empty or all NaN"),
        (FIXED.data, "--mask empty.nrrd", "the masked part of the fixed image is empty"),
        (FIXED.data, "--mask speck.nrrd", "the mask is too small"),
        (FIXED.data, "--initial lps:far.txt", "do not overlap"),
        (noise((30, 30, 30), "float32"), "", "the fit failed"),
        (FIXED.data[:, :, 18:19], "", "a slice and the other a volume"),
        (FIXED.data[:, :1, :1], "", "must be a 2-D image or a volume"),
    ],
)
def test_what_cannot_be_aligned_is_an_error_and_writes_nothing(data, options, message):
    FIXED.with_data(np.zeros(FIXED.data.shape, "uint8")).save("empty.nrrd")
    FIXED.with_data(np.uint8(abs(points_of(FIXED)).max(-1) < 4)).save("speck.nrrd")
    np.savetxt("far.txt", np.eye(4) + 500 * np.eye(4, k=3))
    scan = in_space(np.float32(data), SPACING * np.eye(3))
    assert message in refusal(FAILURE, f"{REGISTER} {options} {BOTH_WAYS.format('tfm')}", scan)
    assert not [*Path().glob("*.tfm"), *Path().glob("out.*")]


def test_series_needs_a_name_for_each_transform():
    line = f"{REGISTER} --save-transform t.tfm"
    assert "{frame}" in refusal(FAILURE, line, stacked([FIXED] * 2, "time", 3))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--save-transform t.nii.gz", ".tfm"),
        ("--save-inverse t.mat", ".tfm"),
        ("--model deformable --save-transform t.tfm", ".nii.gz"),
        ("--initial warp.nii.gz", "linear"),
    ],
)
def test_file_that_does_not_suit_the_model_is_a_usage_error(options, message):
    assert message in refusal(USAGE, f"{REGISTER} {options}")
