"""What a file says of labels, axes and orientation, and what a picture must not say."""

from pathlib import Path
from xml.etree import ElementTree

import nibabel
import numpy as np
import pytest
import SimpleITK
import tifffile

from support.arrays import Nrrd, decode, load, numbers
from support.compare import assert_close, assert_samples, files_in
from support.programs import FAILURE, ROOT, apply, gput, refusal, run
from support.samples import in_space, noise, with_kinds

MARK = "gput_values"
LABELS = (noise((7, 6, 5), "uint8") // 100 * 26).astype("uint8")


def marked(data, mark="labels"):
    return Nrrd(data, {}, {MARK: mark})


def save_with_table(path, names, order="<"):
    rows = "".join(
        f'<Label Key="{key}" Red="1" Green="0.5" Blue="0" Alpha="1"><![CDATA[{name}]]></Label>'
        for key, name in names.items()
    )
    text = (
        '<?xml version="1.0"?><CaretExtension><VolumeInformation Index="0">'
        f"<LabelTable>{rows}</LabelTable></VolumeInformation></CaretExtension>"
    )
    image = nibabel.Nifti1Image(LABELS, np.eye(4), nibabel.Nifti1Header(endianness=order))
    image.set_data_dtype("uint8")
    image.header.extensions.append(nibabel.nifti1.Nifti1Extension(6, b"a comment"))
    image.header.extensions.append(nibabel.nifti1.Nifti1Extension(0, text.encode()))
    image.to_filename(path)


def table_of(path):
    root = ElementTree.fromstring(nibabel.load(path).header.extensions[0].get_content())
    return {int(label.get("Key")): label.text for label in root.iter("Label")}


@pytest.mark.parametrize("mark", ["mask", "labels"])
@pytest.mark.parametrize("name", ["a.nii.gz", "a.tif", "a.ome.tif"])
def test_mark_survives_the_file(name, mark):
    gput(f"save -o {name}", marked(LABELS, mark))
    assert apply(f"save -i {name}").key_values == {MARK: mark}
    assert_samples(SimpleITK.GetArrayFromImage(SimpleITK.ReadImage(name)).T, LABELS)
    if name.endswith(".gz"):
        assert nibabel.load(name).header.get_intent() == ("label", (), f"gput {mark}")


def test_text_that_resembles_a_mark_stays_text():
    image = nibabel.Nifti1Image(LABELS, np.eye(4))
    image.header.set_intent("z score", name="gput labels")
    image.to_filename("a.nii")
    keys = apply("save -i a.nii").key_values
    assert (keys["intent_name"], MARK in keys) == ("gput labels", False)
    tifffile.imwrite("a.ome.tif", LABELS.T, metadata={"Description": f"not {MARK}=labels"})
    assert apply("save -i a.ome.tif").key_values == {}


@pytest.mark.parametrize(("name", "order"), [("a.nii.gz", "<"), ("a.nii", ">")])
def test_label_table_names_the_labels_and_is_written_again(name, order):
    names = {26: "liver", 52: "a <cyst> & more"}
    save_with_table(name, {0: "???", **names}, order)
    assert b"liver" in gput(f"stats --labels {name} -i {name}")
    assert apply("save", Path(name).read_bytes()).key_values["Segment0_Color"] == "1 0.5 0"
    gput(f"resample -s x2 x2 x2 -i {name} -en {'big' if order == '>' else 'little'} -o b.nii")
    assert table_of("b.nii") == names
    assert set(np.unique(nibabel.load("b.nii").dataobj)) == {0, 26, 52}


def test_long_label_table_is_read_whole():
    names = {key: f"region {key}" for key in range(1, 5000)}
    save_with_table("a.nii", names)
    gput("save -i a.nii -o b.nii.gz")
    assert table_of("b.nii.gz") == names
    assert "label table" in run("save", Path("a.nii").read_bytes()).stderr


def test_segmentation_keeps_its_names_in_nifti_and_notes_their_loss_elsewhere():
    source = ROOT / "data/organs.seg.nrrd"
    assert run(f"save -i {source} -o a.nii").stderr == ""
    assert nibabel.load("a.nii").header.get_intent()[0] == "label"
    keys = load(source).key_values
    assert table_of("a.nii") == {n + 1: keys[f"Segment{n}_Name"] for n in range(6)}
    for line in ("save -o a.tif", "save -o a.npy", "slice -a 2 -p 60 -o a.png"):
        assert "names of the segments" in run(f"{line} -i {source}").stderr


@pytest.mark.parametrize("name", ["a.npy", "a.tif"])
def test_what_a_format_never_holds_gets_no_note(name, volume):
    assert run(f"save -o {name}", volume).stderr == ""


def test_each_segment_has_the_extent_of_its_layer():
    organs = load(ROOT / "data/organs.seg.nrrd")
    union = [end for axis in np.nonzero(organs.data) for end in (axis.min(), axis.max())]
    assert list(numbers(organs.key_values["Segment0_Extent"])) == union
    for n in range(6):
        own = np.nonzero(organs.data == n + 1)
        organs.key_values[f"Segment{n}_Extent"] = " ".join(f"{a.min()} {a.max()}" for a in own)
    keys = apply("save", organs).key_values
    assert [list(numbers(keys[f"Segment{n}_Extent"])) for n in range(6)] == [union] * 6
    assert apply("unu save -f nrrd", organs).key_values == organs.key_values


def test_space_with_no_name_is_lps_as_in_itk():
    array = in_space(LABELS, np.diag([1, 2, 3]), origin=[4, 5, 6])
    del array.fields["space"]
    array.fields = {"space dimension": "3", **array.fields}
    array.save("a.nrrd")
    gput("save -i a.nrrd -o a.nii")
    before, after = SimpleITK.ReadImage("a.nrrd"), SimpleITK.ReadImage("a.nii")
    assert (after.GetDirection(), after.GetOrigin()) == (before.GetDirection(), before.GetOrigin())
    assert_samples(apply("reslice -i a.nii --like a.nrrd").data, LABELS)


def test_mixed_units_become_one():
    array = Nrrd(LABELS, {"spacings": "200 200 1", "units": '"nm" "nm" "um"'})
    gput("save -o a.nii", array)
    assert_close(np.array(nibabel.load("a.nii").header.get_zooms()), [0.2, 0.2, 1], relative=1e-6)
    gput("save -o a.tif", array)
    with tifffile.TiffFile("a.tif") as tiff:
        assert (tiff.imagej_metadata["unit"], tiff.imagej_metadata["spacing"]) == ("nm", 1000)


def test_nifti_invents_no_spacing():
    gput("save -o a.nii", Nrrd(LABELS, {"spacings": "2 2 nan", "units": '"um" "um" ""'}))
    assert apply("save -i a.nii").fields["spacings"] == "2 2 nan"
    gput("save -o b.nii", Nrrd(LABELS))
    assert apply("save -i b.nii").fields.keys() == {"kinds"}


def test_fourth_axis_of_nifti_is_never_colours():
    nibabel.Nifti1Image(noise((7, 6, 5, 3), "uint8"), np.eye(4)).to_filename("a.nii")
    assert "{frame}" in refusal(FAILURE, "mip -s 8 8 -i a.nii then quantize -o a.png")
    gput("mip -s 8 8 -i a.nii -o a.png")
    assert load("a.png").data.shape == (8, 8)


def test_volumes_of_a_series_keep_their_place():
    affine = nibabel.affines.from_matvec(np.diag([1, 2, 3]), [4, 5, 6])
    nibabel.Nifti1Image(noise((7, 6, 5, 2), "uint8"), affine).to_filename("a.nii")
    gput("save -i a.nii -o 'v{frame}.nii'")
    assert_close(nibabel.load(max(Path().glob("v*"))).affine, affine)


@pytest.mark.parametrize(
    ("array", "advice"),
    [
        (with_kinds(noise((3, 6, 5), "uint8"), "time"), "{frame}"),
        (with_kinds(noise((2, 6, 5), "uint8"), "list"), "color"),
        (with_kinds(noise((4, 6, 5), "uint8"), "list"), "RGBA-color"),
        (in_space(noise((3, 6, 5), "uint8")), "slice"),
    ],
)
def test_png_takes_only_colours_for_colours(array, advice):
    assert advice in refusal(FAILURE, "save -o a.png", array)
    assert files_in() == {}
    assert_samples(apply("unu save -f png", array).data, array.data)


@pytest.mark.parametrize(("count", "dtype"), [(200, "uint8"), (400, "uint16")])
def test_labels_are_exact_in_a_png(count, dtype):
    data = np.arange(count, dtype="uint32").reshape(20, -1)
    result = run("save -f png", marked(data))
    assert result.stderr == ""
    assert_samples(decode(result.stdout).data, data.astype(dtype))


@pytest.mark.parametrize(("label", "name"), [(70000, "a.png"), (-1, "a.png"), (300, "a.gif")])
def test_labels_that_a_picture_would_merge_are_refused(label, name):
    assert "color" in refusal(FAILURE, f"save -o {name}", marked(np.int32([[0, 1], [2, label]])))
    assert files_in() == {}


@pytest.mark.parametrize("form", ["png", "pnm", "eps"])
def test_picture_holds_no_free_text(form):
    fields = {"content": "PRIVATE", "labels": '"PRIVATE" ""', "spacings": "0.5 2"}
    array = Nrrd(noise((7, 6), "uint8"), fields, {"name": "PRIVATE"}, ["PRIVATE"])
    picture = gput(f"save -f {form}", array)
    assert b"PRIVATE" not in picture
    if form != "eps":
        assert apply("save", picture).fields["spacings"] == "0.5 2"
        assert b"PRIVATE" in gput(f"unu save -f {form}", array)


@pytest.mark.parametrize(
    "data",
    [
        np.float64([[1e300, 0.1], [1 / 3, 100000]]),
        np.float64([[1e-300, 1]]),
        np.int64([[2**62 + 1, -1], [0, 5]]),
        np.uint32([[16777217, 123456790]]),
    ],
)
def test_text_keeps_every_digit(data):
    text = gput("save -f text", Nrrd(data))
    assert_samples(np.loadtxt(text.splitlines(), data.dtype, ndmin=2).T, data)
    assert apply("save", b"# a comment\n" + text).data.tolist() == data.tolist()
    assert apply("unu save -f nrrd", text).data.dtype == "float32"


def test_text_of_floats_stays_float():
    assert apply("save", b"0.1 1.2345679e+08 1e23 16777216 nan\n").data.dtype == "float32"


@pytest.mark.parametrize("ending", ["dice -a 2 -o sl/", "save -o 'sl/{frame}.png'"])
def test_series_whose_length_awaits_a_pass(ending):
    data = np.zeros((9, 8, 7), "uint8")
    data[1:7, 2:7, 3:6] = noise((6, 5, 3), "uint8") | 1
    Nrrd(data).save("a.nrrd")
    gput(f"crop --bounds-of - -i a.nrrd then {ending}")
    slices = [load(path).data for path in sorted(Path("sl").iterdir())]
    assert_samples(np.stack(slices, axis=2), data[1:7, 2:7, 3:6])


def test_picture_keeps_its_brightness_through_arithmetic():
    picture = Nrrd(noise((3, 7, 6), "uint8") // 4 * 4)
    assert_samples(apply("2op x - 0.25 -f png", picture).data, picture.data // 4)
    assert apply("2op / - 255 -f png", picture).data.max() == 255
