"""`filter`, `resample` and `reslice` work in the world, and know labels from intensities."""

from pathlib import Path

import nibabel
import numpy as np
import pytest
import SimpleITK as itk
from scipy import ndimage
from scipy.spatial.transform import Rotation

from support.arrays import Nrrd, load, numbers
from support.compare import assert_close, assert_fields, assert_samples
from support.programs import FAILURE, USAGE, apply, gput, refusal, run, unu
from support.samples import OBLIQUE, in_space, noise

NAMED = {"Segment0_ID": "a", "Segment0_Name": "liver", "Segment0_LabelValue": "1"}


def label_map(labels=(1, 40, 90), dtype="uint8", keys=NAMED):
    data = np.zeros((24, 22, 20), dtype)
    for number, label in enumerate(labels):
        data[2 + 6 * number : 8 + 6 * number, 3:17, 4 + number : 15] = label
    volume = in_space(data, np.eye(3))
    volume.key_values = dict(keys)
    return volume


def test_filter_blends_labels_only_into_floats():
    message = refusal(FAILURE, "filter -k gauss:1", label_map())
    assert "-t float" in message
    assert "median" in message
    refusal(FAILURE, "filter -k gauss:1", label_map(dtype="float32"))
    assert apply("filter -k gauss:1 -t float", label_map()).key_values == {}
    assert apply("filter -k median:3", label_map()).key_values["Segment0_Name"] == "liver"


def test_one_label_is_smoothed_and_keeps_its_name():
    source = label_map([1])
    result = apply("filter -k box:3", source)
    expected = ndimage.uniform_filter(source.data * 1.0, 3, mode="nearest").round()
    assert_samples(result.data, expected.astype("uint8"))
    assert result.key_values["Segment0_Name"] == "liver"


@pytest.mark.parametrize("weights", ["1,1,1", "-1,3,-1"])
def test_sums_of_a_mask_are_no_mask(weights):
    mask = label_map([1], keys={"gput_values": "mask"})
    assert apply(f"filter -k weights:{weights}", mask).key_values == {}


@pytest.mark.parametrize("keys", [NAMED, {}], ids=["declared", "undeclared"])
@pytest.mark.parametrize(
    "line",
    [
        "resample --spacing 1.3 -verbose 0",
        "resample --spacing 0.7 -off 0.3 0 -0.4 -t float",
        "resample -s 9 30 = -min 1 1 0 -max 20 19.5 0",
        "reslice --spacing 1.3",
        "reslice --spacing 0.7 -t short",
    ],
)
def test_no_label_is_made_up(line, keys):
    result = apply(line, label_map(keys=keys))
    assert set(np.unique(result.data)) == {0, 1, 40, 90}
    assert result.key_values.items() >= (keys or {"gput_values": "labels"}).items()


@pytest.mark.parametrize("command", ["resample", "reslice"])
def test_a_chosen_kernel_blends_and_gives_no_label_map(command):
    result = apply(f"{command} --spacing 1.3 -k linear", label_map())
    assert len(np.unique(result.data)) > 4
    assert result.key_values == {}


@pytest.mark.parametrize("command", ["resample", "reslice"])
def test_a_narrower_type_merges_no_labels(command):
    refusal(FAILURE, f"{command} --spacing 2 -t uchar -o out.nrrd", label_map((300, 400), "int16"))


def test_a_background_makes_a_mask_a_label_map():
    mask = label_map([1], keys={"gput_values": "mask"})
    assert apply("reslice --spacing 2", mask).key_values == {"gput_values": "mask"}
    assert apply("reslice --spacing 2 --background 7", mask).key_values == {"gput_values": "labels"}


@pytest.mark.parametrize(
    "words",
    [
        "-s x1 x1 x1 -off 0.25 -3 40",
        "-s x1 x2 = -off -25 1.5 9 -b wrap",
        "-s x0.5 x1 x1 -off 30 -2 0.5 -b pad -v 7",
        "-s 9 = 4 -min 1 0 -2 -max 7.5 1 3 -b mirror",
    ],
)
def test_placed_samples_are_those_of_unu(words):
    source = in_space(noise((19, 8, 7), "float32"))
    result, expected = apply(f"resample {words}", source), unu(f"resample {words}", source)
    assert_close(result.data, expected.data, absolute=1e-3)
    assert_fields(result, expected, ("space directions", "space origin"))


def test_reslice_keeps_fractions_in_a_floating_type():
    source = in_space(noise((9, 8, 7), "uint8"), np.eye(3))
    expected = ndimage.zoom(source.data * 1.0, 2, order=1, mode="nearest", grid_mode=True)
    result = apply("reslice --spacing 0.5 -t float", source).data
    assert result.dtype == "float32"
    assert_close(result, expected, absolute=1e-4)


def save_nifti(path, data, steps, origin, unit="mm"):
    affine = nibabel.affines.from_matvec(np.asarray(steps), origin)
    image = nibabel.Nifti1Image(data, affine)
    image.header.set_xyzt_units(unit)
    image.to_filename(path)
    return nibabel.load(path).affine


def sampled(data, to_input, shape):
    """The trilinear samples, and where they lie well inside."""
    options = {"output_shape": shape, "order": 1}
    inside = ndimage.affine_transform(np.ones(data.shape), to_input, **options) > 0.999
    assert inside.mean() > 0.2
    return ndimage.affine_transform(data * 1.0, to_input, **options), inside


def scaled_voxels(affine, shape):
    """FLIRT's coordinates, as FSL's FAQ defines them."""
    matrix = np.diag([*nibabel.affines.voxel_sizes(affine), 1])
    if np.linalg.det(affine) > 0:
        matrix[0] = [-matrix[0, 0], 0, 0, (shape[0] - 1) * matrix[0, 0]]
    return matrix


@pytest.mark.parametrize(
    ("convention", "handedness", "words"),
    [("lps", 1, ""), ("ras", 1, ""), ("fsl", 1, ""), ("fsl", -1, ""), ("fsl", 1, "--invert")],
)
def test_a_named_matrix(convention, handedness, words):
    data, shape = noise((14, 12, 10), "float32"), (11, 13, 9)
    moving = save_nifti("in.nii", data, np.diag([1.5 * handedness, 1.25, 2]), [-9, -7, -8])
    fixed = save_nifti("like.nii", np.zeros(shape, "uint8"), np.diag([-2, 1, 2]), [10, -5, -9])
    turn = Rotation.from_rotvec([0.05, -0.1, 0.15]).as_matrix()
    matrix = nibabel.affines.from_matvec(turn, [1.5, -1, 0.5])
    np.savetxt("m.mat", np.linalg.inv(matrix) if words else matrix)
    flip = np.diag([-1, -1, 1, 1])
    to_input = {
        "lps": np.linalg.inv(moving) @ flip @ matrix @ flip @ fixed,
        "ras": np.linalg.inv(moving) @ matrix @ fixed,
        "fsl": np.linalg.inv(matrix @ scaled_voxels(moving, data.shape))
        @ scaled_voxels(fixed, shape),
    }[convention]
    result = apply(f"reslice -i in.nii --like like.nii --transform {convention}:m.mat {words}")
    expected, inside = sampled(data, to_input, shape)
    assert_close(result.data[inside], expected[inside], absolute=1e-2)


@pytest.mark.usefixtures("volume")
def test_a_matrix_must_be_named():
    np.savetxt("m.mat", np.eye(4))
    itk.WriteTransform(itk.AffineTransform(3), "t.tfm")
    message = refusal(FAILURE, "reslice -i in.nrrd --transform m.mat")
    assert all(prefix in message for prefix in ("lps:", "ras:", "fsl:"))
    assert "--like" in refusal(USAGE, "reslice -i in.nrrd --transform fsl:m.mat")
    assert "LPS" in refusal(FAILURE, "reslice -i in.nrrd --transform ras:t.tfm")
    refusal(USAGE, "reslice -i in.nrrd --transform lps:m.mat -o m.mat -f nrrd")
    assert Path("m.mat").read_text().startswith("1.0")


def test_a_transform_is_in_millimetres():
    save_nifti("in.nii", noise((14, 12, 10), "float32"), 50 * np.eye(3), [-300, 0, 90], "micron")
    transform = itk.Euler3DTransform((0.1, -0.2, 0.3), 0.1, 0, 0.2, (0.1, -0.04, 0.02))
    itk.WriteTransform(transform, "t.tfm")
    expected = itk.GetArrayFromImage(itk.Resample(itk.ReadImage("in.nii"), transform)).T
    assert_close(apply("reslice -i in.nii --transform t.tfm").data, expected, absolute=0.02)


def test_a_space_with_no_name_is_lps():
    named = in_space(noise((9, 8, 7), "uint8")).save("named.nrrd")
    unnamed = named.with_data(named.data)
    del unnamed.fields["space"]
    unnamed.fields = {"space dimension": "3"} | unnamed.fields
    in_space(named.data, OBLIQUE * [-1, -1, 1], space="RAS").save("ras.nrrd")
    assert_samples(apply("reslice --like ras.nrrd", unnamed).data, named.data)


def stored_otherwise(scan, rng):
    """In another order, flipped, in RAS and in micrometres; and how to undo the first two."""
    order, signs = rng.permutation(3), rng.choice([-1, 1], 3)
    flipped = tuple(np.flatnonzero(signs < 0))
    steps = numbers(scan.fields["space directions"]).reshape(3, 3)[order] * signs[:, None]
    data = np.flip(scan.data.transpose(order), flipped)
    other = in_space(data, np.float32(steps * [-1000, -1000, 1000]), space="RAS")
    other.fields["space units"] = '"um" "um" "um"'
    return other, lambda result: np.flip(result, flipped).transpose(np.argsort(order))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    "line",
    [
        "filter -k gauss:1.6mm",
        "filter -k box:4.8mm",
        "filter -k median:2400um",
        "resample --spacing 1.6mm",
        "reslice --spacing 700um --transform t.tfm",
    ],
)
def test_storage_does_not_change_the_result_in_the_world(line, seed):
    rng = np.random.default_rng([seed, len(line)])
    steps = np.diag([0.8, 1.2, 2.4]) @ Rotation.from_rotvec(rng.normal(size=3)).as_matrix()
    scan = in_space(noise((15, 11, 9), "float32", seed), steps)
    other, restore = stored_otherwise(scan, rng)
    itk.WriteTransform(itk.Euler3DTransform((1, 2, 3), 0.1, 0.2, -0.1, (1, -2, 0.5)), "t.tfm")
    assert_close(restore(apply(line, other).data), apply(line, scan).data, absolute=0.02)


@pytest.mark.parametrize("line", ["filter", "resample --spacing 2", "reslice --spacing 2"])
def test_a_guess_of_channels_is_told(line):
    planes = Nrrd(noise((3, 8, 8), "float32"), {"spacings": "nan 1 1"})
    assert "--channel-axis" in run(line, planes).stderr


def test_one_spacing_is_one_length_on_axes_with_different_units():
    fields = {"spacings": "200 200 1", "units": '"nm" "nm" "um"'}
    stack = Nrrd(noise((10, 10, 6), "uint8"), fields)
    for command in ("resample", "reslice"):
        assert apply(f"{command} --spacing 500", stack).data.shape == (4, 4, 12)


@pytest.mark.parametrize(
    "line", ["filter -k gauss:1mm", "resample --spacing 1.3", "reslice --upright"]
)
def test_a_series_gives_what_its_volumes_give(line):
    data = noise((9, 8, 7, 3), "float32")
    data[3:5, 4, 2:4, 1] = np.nan
    save_nifti("series.nii", data, OBLIQUE.T, [1, 2, 3])
    save_nifti("volume.nii", data[..., 1], OBLIQUE.T, [1, 2, 3])
    gput(f"{line} -i series.nii -o series.nrrd")
    assert_samples(load("series.nrrd").data[..., 1], apply(f"{line} -i volume.nii").data)
