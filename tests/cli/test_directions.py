"""Vectors, tensors and diffusion gradients point the same way in the world in every file."""

import os
import shutil
from pathlib import Path

import nibabel
import numpy as np
import pytest
import SimpleITK
from scipy.spatial.transform import Rotation

from support.arrays import load, numbers, vector
from support.compare import assert_close, assert_samples, files_in
from support.diffusion import TO_LPS, fibre_in, voxel_frame
from support.nifti_meaning import FAULTS
from support.programs import FAILURE, gput, in_least_memory, refusal, run
from support.samples import in_space, noise

FIBRE = np.array([2, -3, 6]) / 7
TENSOR = 3e-4 * np.eye(3) + 1.4e-3 * np.outer(FIBRE, FIBRE)
TILT = Rotation.from_rotvec([0.3, -0.2, 0.4]).as_matrix()
TURN = Rotation.from_rotvec([-0.5, 0.2, 0.7]).as_matrix()
UPPER, LOWER = np.triu_indices(3), np.tril_indices(3)
B_VALUES = np.array([0, 1000, 1000, 1000, 1000, 2500, 2500, 2500, 0, 2500])
DIRECTIONS = Rotation.random(10, 1).apply([0, 0, 1]) * (B_VALUES > 0)[:, None]
SIGNAL = 1000 * np.exp(-B_VALUES * np.einsum("ni,ij,nj->n", DIRECTIONS, TENSOR, DIRECTIONS))


def everywhere(components, shape=(7, 6, 5)):
    return np.multiply.outer(components, np.ones(shape)).astype("float32")


def with_frame(array, frame):
    array.fields["measurement frame"] = " ".join(map(vector, frame.T))
    return array


def scan_as_nrrd(kind="list"):
    """FIBRE is in LPS, and the gradients in a frame of their own."""
    array = with_frame(in_space(everywhere(SIGNAL), TILT.T * 2, kind=kind), TURN.T)
    array.key_values = {"modality": "DWMRI", "DWMRI_b-value": "2500"}
    for number, gradient in enumerate(DIRECTIONS * np.sqrt(B_VALUES / 2500)[:, None]):
        array.key_values[f"DWMRI_gradient_{number:04}"] = " ".join(map(str, TURN @ gradient))
    return array


def save_scan_as_nifti(stem, hand=1):
    affine = np.eye(4)
    affine[:3, :3] = TO_LPS @ TILT * [2 * hand, 2, 3]
    affine[:3, 3] = affine[:3, :3] @ [-3, -2.5, -2]
    nibabel.Nifti1Image(np.moveaxis(everywhere(SIGNAL), 0, 3), affine).to_filename(f"{stem}.nii.gz")
    np.savetxt(f"{stem}.bval", B_VALUES[None], "%d")
    # FSL's first axis runs the other way in a right-handed file, and so the same way in both.
    np.savetxt(f"{stem}.bvec", (DIRECTIONS @ TILT * [-1, 1, 1]).T, "%.7f")


def assert_along(found, expected):
    assert abs(found @ expected) > 1 - 1e-7, (found, expected)


@pytest.fixture
def turn():
    """Takes points of the result to points of the input, so the anatomy turns the other way."""
    transform = SimpleITK.AffineTransform(TURN.ravel().tolist(), [0.1, 0.2, 0.3])
    SimpleITK.WriteTransform(transform, "turn.tfm")


@pytest.mark.usefixtures("turn")
@pytest.mark.parametrize("source", ["a.nrrd", "right.nii.gz", "left.nii.gz"])
def test_dipy_finds_the_same_fibre_in_the_world(source):
    scan_as_nrrd().save("a.nrrd")
    save_scan_as_nifti("right")
    save_scan_as_nifti("left", -1)
    assert_along(fibre_in(source), FIBRE)
    volumes = 0 if source == "a.nrrd" else 3
    for line, expected in [
        ("copy", FIBRE),
        ("reorient --to PIL", FIBRE),
        ("reorient --to ASL then flip -a y", FIBRE),
        ("reslice --upright", FIBRE),
        ("reslice --transform turn.tfm", TURN.T @ FIBRE),
        (f"shuffle -a {volumes} -p 3 9 0 2 1 8 7 4 6 5", FIBRE),
        (f"shuffle -a {volumes} -inv -p 3 9 0 2 1 8 7 4 6 5", FIBRE),
    ]:
        for output in ("out.nrrd", "out.nii"):
            assert run(f"copy -i {source} then {line} -o {output}").stderr == ""
            assert_along(fibre_in(output), expected)


@pytest.mark.usefixtures("turn")
def test_volumes_that_were_turned_apart_are_joined_in_one_frame():
    save_scan_as_nifti("a")
    gput("reslice --transform turn.tfm -i a.nii.gz -o b.nrrd")
    gput("join -a 3 -i a.nii.gz b.nrrd -o both.nii")
    assert_along(fibre_in("both.nii", slice(0, 10)), FIBRE)
    assert_along(fibre_in("both.nii", slice(10, 20)), TURN.T @ FIBRE)
    gput("dice -a 3 -f nifti -i a.nii.gz -o v")
    gput(f"join -a 3 -i {' '.join(f'v{n}.nii' for n in range(10))} -o again.nii")
    assert_along(fibre_in("again.nii"), FIBRE)


def test_copy_is_the_same_to_diff_until_a_volume_is_replaced():
    save_scan_as_nifti("a")
    np.savetxt("a.bvec", np.loadtxt("a.bvec"), "%.5f")
    gput("copy -i a.nii.gz -o b.nii")
    gput("diff a.nii.gz b.nii")
    gput("crop -min 0 0 0 5 -max M M M 6 -i a.nii.gz -o two.nrrd")
    gput("inset -min 0 0 0 1 -s two.nrrd -i a.nii.gz -o b.nii")
    assert_close(np.loadtxt("b.bval"), B_VALUES[[0, 5, 6, *range(3, 10)]])
    assert_along(fibre_in("b.nii"), FIBRE)
    assert b"key DWMRI_gradient_0001" in run("diff a.nii.gz b.nii").stdout


def test_gradients_stay_with_the_voxels_when_the_header_is_corrected_or_has_no_orientation():
    save_scan_as_nifti("a", -1)
    stated = np.loadtxt("a.bvec")
    gput("geometry --axes LAS -i a.nii.gz -o las.nii")
    assert_close(np.loadtxt("las.bvec"), stated, absolute=1e-6)
    nibabel.Nifti1Image(nibabel.load("a.nii.gz").get_fdata(), None).to_filename("a.nii.gz")
    gput("flip -a 1 -i a.nii.gz then permute -p 2 0 1 3 -o turned.nii")
    assert_close(np.loadtxt("turned.bvec"), (stated * [[1], [-1], [1]])[[2, 0, 1]], absolute=1e-6)


def test_b_matrices_and_the_vector_axis_of_itk():
    array = scan_as_nrrd("vector")
    for number in range(10):
        gradient = numbers(array.key_values.pop(f"DWMRI_gradient_{number:04}"))
        matrix = np.outer(gradient, gradient)[UPPER]
        array.key_values[f"DWMRI_B-matrix_{number:04}"] = " ".join(map(str, matrix))
    gput("copy -o a.nii", array)
    assert nibabel.load("a.nii").shape == (7, 6, 5, 10)
    assert_close(np.loadtxt("a.bval"), B_VALUES, absolute=1e-3)
    assert_along(fibre_in("a.nii"), FIBRE)


def test_gradients_of_a_right_handed_scan_have_their_first_row_negated():
    gput(f"copy -i {FAULTS}/dwi.nrrd -o dwi.nii.gz")
    assert Path("dwi.bval").read_text() == "0 1000 1000 1000\n"
    assert Path("dwi.bvec").read_text() == "0 -1 0 0\n0 0 1 0\n0 0 0 1\n"


@pytest.mark.parametrize(
    ("b_values", "directions"),
    [
        ("5 1000 1000 2000", "0 1 0 0\n0 0 0 0.6\n0 0 0 0.8"),
        ("\ufeff5\r\n1e3\r\n1000.0\r\n2000\r\n", "nan nan nan\r\n1\t0\t0\r\n0 0 0 \r\n\r\n0,.6,.8"),
    ],
)
def test_trace_image_keeps_its_b_value_however_the_files_are_laid_out(b_values, directions):
    nibabel.Nifti1Image(noise((3, 3, 3, 4), "uint8"), np.eye(4)).to_filename("data.nii.gz")
    Path("bvals").write_text(b_values)
    Path("bvecs").write_text(directions)
    gput("flip -a 3 -o b.nii", gput("copy -i data.nii.gz"))
    assert Path("b.bval").read_text() == "2000 1000 1000 5\n"
    assert Path("b.bvec").read_text() == "0 0 1 0\n0.6 0 0 0\n0.8 0 0 0\n"


def test_damaged_gradient_files_are_refused_and_foreign_ones_ignored():
    nibabel.Nifti1Image(noise((3, 3, 3, 2), "uint8"), np.eye(4)).to_filename("a.nii")
    Path("a.bval").write_text("0 1000")
    for directions, cause in [
        ("0 0,6\n0 0,8\n0 0", "a.bvec: line 1 has both blanks and commas"),
        ("0 1\n0 0\n0", "a.bvec: line 3 has 1 number"),
        ("0 1\n0 x\n0 0", 'a.bvec: line 2: "x"'),
        ("0 nan\n0 1\n0 0", "volume 1 is not finite"),
        ("1\n0\n0", "2 b-values, but a.bvec has 1 direction"),
    ]:
        Path("a.bvec").write_text(directions)
        assert cause in refusal(FAILURE, "copy -i a.nii")
    Path("a.bval").write_text("1000")
    result = run("copy -i a.nii")
    assert (b"DWMRI" in result.stdout, "ignored a.bval" in result.stderr) == (False, True)


def test_gradients_of_another_file_are_never_replaced():
    save_scan_as_nifti("a")
    before = files_in()
    assert "would replace those of a.nii.gz" in refusal(FAILURE, "flip -a 1 -i a.nii.gz -o a.nii")
    assert files_in() == before
    gput("copy -i a.nii.gz -o a.nii")
    assert files_in().items() > before.items()
    os.remove("a.nii")
    gput("flip -a 1 -i a.nii.gz -o a.nii.gz")
    assert_along(fibre_in("a.nii.gz"), FIBRE)
    assert "gradients are lost" in run("copy -i a.nii.gz -f nifti").stderr
    gput("slice -a 3 -p 0 -i a.nii.gz then calc 'x > 0' -o mask.nii")
    assert not Path("mask.bval").exists()


def test_older_gradients_never_pass_for_those_of_a_result():
    save_scan_as_nifti("a")
    before = files_in()
    series = in_space(everywhere(SIGNAL), np.eye(3), kind="time")
    assert "would pass for its own" in refusal(FAILURE, "copy -o a.nii.gz", series)
    assert files_in() == before


def tensor_in_lps(path):
    if path.endswith(".nrrd"):
        array = load(path)
        assert "3D-symmetric-matrix" in array.fields["kinds"]
        data = np.moveaxis(
            array.data, array.fields["kinds"].split().index("3D-symmetric-matrix"), 3
        )
        frame = numbers(array.fields.get("measurement frame", "1 0 0 0 1 0 0 0 1")).reshape(3, 3).T
        frame, places = (TO_LPS if "right" in array.fields["space"] else np.eye(3)) @ frame, UPPER
    else:
        image = nibabel.load(path)
        assert image.header.get_intent()[:2] == ("symmetric matrix", (3,))
        data, frame, places = image.get_fdata()[:, :, :, 0], voxel_frame(image.affine), LOWER
    tensor = np.zeros((3, 3))
    tensor[places] = tensor.T[places] = data[tuple(np.array(data.shape[:3]) // 2)]
    return frame @ tensor @ frame.T


def test_tensors_are_stored_as_nifti1_h_says():
    gput(f"copy -i {FAULTS}/tensor.nrrd -o a.nii")
    image, stated = nibabel.load("a.nii"), load(FAULTS / "tensor.nrrd").data
    assert image.header.get_intent()[:2] == ("symmetric matrix", (3,))
    assert_close(image.get_fdata()[:, :, :, 0], np.moveaxis(stated[[0, 1, 3, 2, 4, 5]], 0, 3))
    gput(f"copy -i {FAULTS}/tensor1005.nii -o a.nrrd")
    assert list(load("a.nrrd").data[1, 2, 3]) == [11, 12, 13, 22, 23, 33]


@pytest.mark.usefixtures("turn")
def test_tensors_turn_with_the_volume():
    stated = everywhere((TURN @ TENSOR @ TURN.T)[UPPER])
    with_frame(in_space(stated, TILT.T, kind="3D-symmetric-matrix"), TURN.T).save("a.nrrd")
    gput("copy -i a.nrrd -o a.nii.gz")
    for source in ("a.nrrd", "a.nii.gz"):
        for line, expected in [
            ("copy", TENSOR),
            ("reorient --to PIL", TENSOR),
            ("reslice --transform turn.tfm", TURN.T @ TENSOR @ TURN),
        ]:
            for output in ("out.nrrd", "out.nii"):
                gput(f"{line} -i {source} -o {output}")
                assert_close(tensor_in_lps(output), expected, absolute=2e-9)


def test_tensors_of_no_confidence_become_zero_in_any_memory():
    data = noise((7, 30, 20, 10), "float32")
    data[0] = noise(data.shape[1:], "uint8") / 255
    in_space(data, np.eye(3), kind="3D-masked-symmetric-matrix").save("a.nrrd", "gzip")
    assert "confidence" in run("copy -i a.nrrd -o a.nii.gz").stderr
    expected = np.moveaxis(np.where(data[0] >= 0.5, data[1:], 0), 0, 3)
    assert_close(
        nibabel.load("a.nii.gz").get_fdata()[:, :, :, 0], expected[..., [0, 1, 3, 2, 4, 5]]
    )
    assert in_least_memory("copy -i a.nii.gz")[0] == gput("copy -i a.nii.gz")


def field_in_itk(path):
    field = SimpleITK.ReadImage(str(path), SimpleITK.sitkVectorFloat64)
    transform = SimpleITK.DisplacementFieldTransform(field)
    return np.array([transform.TransformPoint(point) for point in [(0, 0, 0), (1, -2, 0.5)]])


@pytest.mark.parametrize("name", ["disp1006.nii", "vec1007.nii"])
def test_field_is_the_same_transform_to_itk_from_either_format(name):
    shutil.copy(FAULTS / name, "a.nii")
    SimpleITK.WriteImage(SimpleITK.ReadImage("a.nii"), "itk.nrrd")
    expected = field_in_itk("a.nii")
    for line in (
        "a.nii -o b.nrrd",
        "b.nrrd -o c.nii",
        "itk.nrrd -o d.nii",
        "a.nii then flip -a 0 -o e.nii",
    ):
        gput(f"copy -i {line}")
        assert_close(field_in_itk(line.split()[-1]), expected, absolute=1e-6)


@pytest.mark.usefixtures("turn")
def test_displacements_turn_but_channels_are_never_mixed():
    gput(f"reslice --transform turn.tfm -i {FAULTS}/disp1006.nii -o a.nii")
    assert_close(
        np.array(SimpleITK.ReadImage("a.nii")[3, 3, 3]), TURN.T @ [-1, -2, 3], absolute=1e-6
    )

    # ITK stores three modalities as it does a vector.
    turned = f"reslice --transform turn.tfm -i {FAULTS}/vec1007.nii"
    gput(f"{turned} -o b.nii")
    assert SimpleITK.ReadImage("b.nii")[3, 3, 3] == (1, 2, 3)
    gput("copy -i b.nii -o b.nrrd")
    frame = numbers(load("b.nrrd").fields["measurement frame"]).reshape(3, 3).T
    assert_close(TO_LPS @ frame, TURN.T, absolute=1e-9)

    array = with_frame(in_space(everywhere([1, 2, 3]), np.eye(3), kind="3-vector"), TURN)
    gput("copy -o c.nii", array)
    assert_samples(
        np.float32(SimpleITK.ReadImage("c.nii")[3, 3, 3]),
        np.float32(TURN @ [1, 2, 3]),
        absolute=1e-6,
    )
