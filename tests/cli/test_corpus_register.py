"""`register` on real heads and bodies. GPUT_REGISTER_STARTS sets the starts for each pair."""

import os
from pathlib import Path

import nibabel as nib
import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial.transform import Rotation

from support.alignment import jacobians, moved
from support.programs import FAILURE, IS_SANITIZED, gput, refusal

CORPUS = Path(os.environ.get("GPUT_CORPUS", "")).resolve()
STARTS = int(os.environ.get("GPUT_REGISTER_STARTS", 1))
HEAD = CORPUS / "niivue/T1_head.nii.gz"
ABDOMEN = CORPUS / "totalsegmentator/example_ct_sm.nii.gz"
LUNG = CORPUS / "elastix/3DCT_lung_baseline_small.mha"
TO_LPS = np.diag([-1.0, -1, 1, 1])

pytestmark = pytest.mark.skipif(
    not os.environ.get("GPUT_CORPUS") or IS_SANITIZED, reason="it needs GPUT_CORPUS, and speed"
)


def with_other_contrast(image):
    """Bright fluid and dark white matter, with shading and noise."""
    data = image.get_fdata()
    values = np.interp(
        data / np.percentile(data, 99.5), [0, 0.1, 0.25, 0.55, 0.8], [0, 30, 200, 120, 70]
    )
    shading = np.exp(np.linspace(-0.5, 0.5, len(data)))[:, None, None]
    noisy = abs(values * shading + np.random.default_rng(0).normal(0, 6, data.shape))
    return nib.Nifti1Image(np.float32(noisy), image.affine)


def perturbation(rng, image):
    """In RAS: a turn of up to 30 degrees about the image's centre, and a shift of up to 50 mm."""
    axis, way = (vector / np.linalg.norm(vector) for vector in rng.normal(size=(2, 3)))
    turn = Rotation.from_rotvec(rng.uniform(0, 30) * axis, degrees=True).as_matrix()
    centre = nib.affines.apply_affine(image.affine, np.array(image.shape) / 2)
    return nib.affines.from_matvec(turn, centre - turn @ centre + rng.uniform(0, 50) * way)


@pytest.mark.parametrize("name", ["other contrast", "fmri", "dwi", "ct"])
def test_any_start_ends_within_half_a_voxel_of_the_same_answer(name):
    fixed = nib.load(ABDOMEN if name == "ct" else HEAD)
    if name in ("fmri", "dwi"):
        moving = nib.load(CORPUS / f"niivue/{name}.nii.gz")
    else:
        moving = fixed if name == "ct" else with_other_contrast(fixed)
    data = fixed.get_fdata()
    points = nib.affines.apply_affine(TO_LPS @ fixed.affine, np.argwhere(data > data.mean())[::499])

    def answer(change):
        nib.save(nib.Nifti1Image(np.asarray(moving.dataobj), change @ moving.affine), "in.nii")
        gput(f"register -i in.nii --to {fixed.get_filename()} --save-transform t.tfm -o out.nii")
        undo = TO_LPS @ np.linalg.inv(change) @ TO_LPS
        return nib.affines.apply_affine(undo, moved("t.tfm", points))

    half, rng, usual = (
        min(fixed.header.get_zooms()) / 2,
        np.random.default_rng(0),
        answer(np.eye(4)),
    )
    if name in ("other contrast", "ct"):
        assert np.linalg.norm(usual - points, axis=1).max() < half / 4
    errors = [
        np.linalg.norm(answer(perturbation(rng, moving)) - usual, axis=1).max()
        for _ in range(STARTS)
    ]
    print(f"{name}: {np.sum(np.array(errors) < half)} of {STARTS}, at worst {max(errors):.2f} mm")
    assert np.mean(np.array(errors) < half) >= 0.98


def test_resliced_copy_of_other_contrast_with_filled_corners():
    head = nib.load(HEAD)
    nib.save(with_other_contrast(head), "other.nii")
    turn = Rotation.from_rotvec([24, -12, 9], degrees=True).as_matrix()
    np.savetxt("turn.txt", nib.affines.from_matvec(turn))
    copy = "pad --size 190 -v 0 -i other.nii then reslice --transform lps:turn.txt"
    gput(f"{copy} then register --to {HEAD} --save-transform t.tfm -o out.nii")
    points = 60 * np.eye(3)
    assert np.linalg.norm(moved("t.tfm", points) - points @ turn, axis=1).max() < 0.3


@pytest.mark.parametrize(
    ("template", "model", "as_greedy"),
    [("ICBM2009asym", "affine", 0.746), ("CIT168_T1w_brain", "deformable", 0.900)],
)
def test_head_fits_a_template_without_a_skull_as_well_as_in_greedy(template, model, as_greedy):
    """By the correlation within the template's brain."""
    path = CORPUS / f"niivue/{template}.nii.gz"
    gput(f"register -i {HEAD} --to {path} --model {model} -o out.nii")
    brain, result = (nib.load(name).get_fdata() for name in (path, "out.nii"))
    assert np.corrcoef(brain[brain > 0], result[brain > 0])[0, 1] >= as_greedy


def test_atlas_stays_inside_the_skull_and_folds_neither_way():
    atlas = CORPUS / "niivue/CIT168_T1w_brain.nii.gz"
    saves = "--save-transform there.nii --save-inverse back.nii"
    gput(f"register -i {atlas} --to {HEAD} --model deformable {saves} -o out.nii")
    head = np.pad(nib.load(HEAD).get_fdata() > 20, 6, "edge")
    solid = ndimage.binary_fill_holes(ndimage.binary_closing(head, iterations=5))
    depth = ndimage.distance_transform_edt(solid)[6:-6, 6:-6, 6:-6]
    assert depth[nib.load("out.nii").get_fdata() > 50].min() > 2
    assert min(jacobians("there.nii").min(), jacobians("back.nii").min()) > 0


def test_abdomen_does_not_fit_a_head():
    assert "the fit failed" in refusal(FAILURE, f"register -i {ABDOMEN} --to {HEAD}")


@pytest.mark.parametrize("model", ["rigid", "affine"])
def test_brain_does_not_fit_a_lung(model):
    line = f"register --model {model} -i {CORPUS}/niivue/ICBM2009asym.nii.gz --to {LUNG}"
    assert "quite different poses" in refusal(FAILURE, line)


def test_core_that_was_cut_out_is_not_blown_up():
    path = CORPUS / "niivue/ICBM2009asym.nii.gz"
    brain = nib.load(path)
    is_core = ndimage.distance_transform_edt(np.pad(brain.get_fdata(), 1))[1:-1, 1:-1, 1:-1] > 15
    nib.save(nib.Nifti1Image(np.float32(brain.get_fdata() * is_core), brain.affine), "core.nii")
    gput(f"register --model affine -i core.nii --to {path} --save-transform t.tfm -o out.nii")
    points = 50 * np.eye(3)
    assert np.linalg.norm(moved("t.tfm", points) - points, axis=1).max() < 0.25


@pytest.mark.parametrize("fill", [0, -1024])
def test_ct_is_not_deformed_to_fit_its_own_resliced_copy(fill):
    ct = nib.load(ABDOMEN)
    centre = nib.affines.apply_affine(TO_LPS @ ct.affine, np.array(ct.shape) / 2)
    turn = Rotation.from_rotvec([10, -6, 14], degrees=True).as_matrix()
    truth = nib.affines.from_matvec(turn, centre - turn @ centre)
    np.savetxt("turn.txt", truth)
    copy = f"reslice -i {ABDOMEN} --like {ABDOMEN} --transform lps:turn.txt --background {fill}"
    gput(f"{copy} -o copy.nii")
    saves = "--save-transform t.nii -o out.nii"
    gput(f"register --model deformable -i {ABDOMEN} --to copy.nii {saves}")
    data = nib.load("copy.nii").get_fdata()
    inside = np.argwhere((data > -500) & (data != fill))[::19]
    points = nib.affines.apply_affine(TO_LPS @ ct.affine, inside)
    errors = moved("t.nii", points) - nib.affines.apply_affine(truth, points)
    voxels = np.linalg.norm(errors, axis=1) / min(ct.header.get_zooms())
    assert voxels.mean() < 0.1
    # Smooth skin can slide along itself unseen.
    assert np.percentile(voxels, 99) < 2


def test_start_that_is_upside_down_is_an_error():
    np.savetxt("start.txt", np.diag([-1, -1, 1, 1]))
    line = f"register -i {HEAD} --to {HEAD} --initial lps:start.txt"
    assert "much better without it" in refusal(FAILURE, line)
