"""What `join` keeps of the grids, labels and gradients of its arrays."""

from pathlib import Path

import nibabel
import numpy as np
import pytest
import tifffile

from support.arrays import Nrrd, decode, numbers, save_png
from support.compare import assert_close, assert_samples
from support.programs import FAILURE, apply, gput, output_of, refusal, run
from support.samples import in_space, noise

AFFINE = nibabel.affines.from_matvec(np.diag([1.5, 1.5, 3]), [-18, -15, -18])


def names_in(folder):
    return " ".join(sorted(map(str, Path(folder).iterdir())))


def save_scan(path, data, affine=AFFINE):
    nibabel.Nifti1Image(data, affine).to_filename(path)


def named(data, name, origin=(0, 0, 0)):
    array = in_space(data, np.eye(3), origin=origin)
    keys = {"ID": "Segment_1", "Name": name, "LabelValue": "1", "Layer": "0"}
    array.key_values = {f"Segment0_{key}": value for key, value in keys.items()}
    return array


@pytest.mark.parametrize(("axis", "dtype"), [(0, "uint8"), (1, "float32"), (2, "uint16")])
def test_dice_then_join_is_the_identity(axis, dtype):
    steps = [[0.7, 0.1, 0], [-0.1, 0.9, 0.2], [0, -0.3, 2.1]]
    array = in_space(noise((3, 12, 5), dtype), steps, origin=[-101.3, 7.77, 0.1], space="RAS")
    gput(f"dice -a {axis} -o sl/", array)
    result = run(f"join -a {axis} -incr -i {names_in('sl')}")
    joined = decode(output_of(result))
    assert result.stderr == ""
    assert_samples(joined.data, array.data)
    for name in ("space directions", "space origin"):
        assert_close(numbers(joined.fields[name]), numbers(array.fields[name]))
    for name in ("space", "kinds", "centerings"):
        assert joined.fields[name] == array.fields[name]


def test_thin_volumes_are_stacked_by_their_origins():
    image = nibabel.Nifti1Image(noise((7, 6, 9), "int16"), AFFINE)
    image.to_filename("a.nii")
    gput("dice -a 2 -f nifti -i a.nii -o sl/")
    gput(f"join -a 2 -i {names_in('sl')} -o b.nii")
    assert_close(nibabel.load("b.nii").affine, AFFINE)


def test_volumes_become_a_series_however_each_is_stored():
    data = noise((7, 6, 5, 3), "int16")
    save_scan("0.nii", data[..., 0])
    for number, turn in ((1, [[0, -1], [1, 1], [2, 1]]), (2, [[2, 1], [0, -1], [1, -1]])):
        image = nibabel.Nifti1Image(data[..., number], AFFINE)
        image.as_reoriented(turn).to_filename(f"{number}.nii")
    gput("join -a 3 -i 0.nii 1.nii 2.nii -o all.nii")
    joined = nibabel.load("all.nii")
    assert_samples(np.asanyarray(joined.dataobj), data)
    assert_close(joined.affine, AFFINE)
    assert apply("join -a 3 -i 0.nii 0.nii").fields["kinds"] == "domain domain domain list"


@pytest.mark.parametrize(("second", "expected"), [(2.5, 2.5), (2, 1)])
def test_runs_keep_the_repetition_time_that_they_share(second, expected):
    for name, step in (("a.nii", 2.5), ("b.nii", second)):
        image = nibabel.Nifti1Image(noise((7, 6, 5, 2), "int16"), AFFINE)
        image.header.set_zooms((1.5, 1.5, 3, step))
        image.header.set_xyzt_units("mm", "sec")
        image.to_filename(name)
    gput("join -a 3 -i a.nii b.nii -o c.nii")
    header = nibabel.load("c.nii").header
    assert header.get_zooms() == (1.5, 1.5, 3, expected)
    assert (header.get_xyzt_units()[1] == "sec") == (second == 2.5)


def test_slabs_keep_the_space_only_where_they_abut():
    whole = nibabel.Nifti1Image(noise((7, 6, 9), "int16"), AFFINE)
    whole.slicer[..., :4].to_filename("low.nii")
    whole.slicer[..., 4:].to_filename("high.nii")
    gput("join -a 2 -i low.nii high.nii -o a.nii")
    assert_close(nibabel.load("a.nii").affine, AFFINE)
    assert "no orientation" in run("join -a 2 -i high.nii low.nii -o b.nii").stderr
    header = nibabel.load("b.nii").header
    assert (header["sform_code"], header["qform_code"], header.get_zooms()) == (0, 0, (1.5, 1.5, 3))


def test_extents_that_abut_become_one():
    for name, start in (("a", 0), ("b", 4)):
        fields = {"axis mins": f"{start} 1", "axis maxs": f"{start + 4} 2"}
        Nrrd(noise((8, 5), "uint8"), fields).save(f"{name}.nrrd")
    fields = apply("join -a 0 -i a.nrrd b.nrrd").fields
    assert (fields["axis mins"], fields["axis maxs"]) == ("0 1", "8 2")
    fields = apply("join -a 0 -i b.nrrd a.nrrd").fields
    assert (fields["axis mins"], fields["spacings"]) == ("nan 1", "0.5 nan")


def test_gradients_are_joined_with_their_b_values():
    for name, b_value, gradient in (("a", 1000, "1 0 0"), ("b", 4000, "0 1 0")):
        array = in_space(noise((2, 7, 6, 5), "int16"), kind="list")
        array.key_values = {"modality": "DWMRI", "DWMRI_b-value": b_value}
        array.key_values |= {"DWMRI_gradient_0000": "0 0 0", "DWMRI_gradient_0001": gradient}
        array.save(f"{name}.nrrd")
    keys = apply("join -a 0 -i a.nrrd b.nrrd").key_values
    gradients = np.array([numbers(keys[f"DWMRI_gradient_{n:04}"]) for n in range(4)])
    assert_close(float(keys["DWMRI_b-value"]) * (gradients**2).sum(axis=1), [0, 1000, 0, 4000])
    assert list(gradients.argmax(axis=1)) == [0, 0, 0, 1]


def test_labels_keep_their_names_or_are_refused():
    ones = np.ones((4, 3, 2), "uint8")
    named(ones, "liver").save("liver.nrrd")
    named(ones, "tumour").save("tumour.nrrd")
    assert "tumour" in refusal(FAILURE, "join -a 2 -i liver.nrrd tumour.nrrd")
    keys = apply("join -a 0 -incr -i liver.nrrd tumour.nrrd").key_values
    layers = [(keys[f"Segment{n}_Name"], keys[f"Segment{n}_Layer"]) for n in range(2)]
    assert layers == [("liver", "0"), ("tumour", "1")]
    assert keys["Segment0_ID"] != keys["Segment1_ID"]
    gput("dice -a 2 -i liver.nrrd -o sl/")
    assert apply(f"join -a 2 -i {names_in('sl')}").key_values["Segment0_Name"] == "liver"


@pytest.mark.parametrize(
    ("marks", "expected"), [(["mask", "mask"], "mask"), (["mask", "labels"], "labels")]
)
def test_marks_are_joined(marks, expected):
    for number, mark in enumerate(marks):
        Nrrd(np.ones((5, 3, 2), "uint8"), {}, {"gput_values": mark}).save(f"{number}.nrrd")
    assert apply("join -a 3 -i 0.nrrd 1.nrrd").key_values == {"gput_values": expected}


@pytest.mark.parametrize(
    ("line", "given", "expected"),
    [
        ("join", [1, 10, 2], [1, 2, 10]),
        ("join", [10, 1, 2], [1, 2, 10]),
        ("join", [10, 2, 1], [10, 2, 1]),
        ("unu join", [1, 10, 2], [1, 10, 2]),
    ],
)
def test_names_sorted_by_a_shell_are_taken_by_number(line, given, expected):
    for number in given:
        Nrrd(np.uint8([number])).save(f"s{number}.nrrd")
    result = run(f"{line} -a 0 -i {' '.join(f's{number}.nrrd' for number in given)}")
    assert list(decode(output_of(result)).data) == expected
    assert len(result.stderr.splitlines()) == (given != expected)


@pytest.mark.parametrize("count", [2, 5])
def test_pictures_joined_before_their_first_axis_are_channels(count):
    data = noise((count, 9, 8), "uint8")
    for number, channel in enumerate(data):
        save_png(f"{number}.png", channel)
    joined = gput(f"join -a 0 -incr -i {' '.join(f'{number}.png' for number in range(count))}")
    assert apply("geometry --spacing 2 3", joined).fields["spacings"] == "nan 2 3"
    assert "channels" in refusal(FAILURE, "save -o a.gif", joined)
    gput("save -o a.tif", joined)
    with tifffile.TiffFile("a.tif") as tiff:
        assert tiff.series[0].axes == "CYX"
        assert_samples(tiff.asarray(), data.transpose(0, 2, 1))
