"""What a NIfTI says besides its samples is kept for as long as it is true."""

from pathlib import Path

import nibabel
import numpy as np
import pytest
import SimpleITK
from nibabel.nifti1 import Nifti1Extension

from support.arrays import load
from support.compare import assert_close
from support.nifti_meaning import (
    FAULTS,
    REPORTS,
    TIMING,
    assert_same_nifti,
    corners_in_itk,
    extensions_of,
)
from support.programs import FAILURE, gput, refusal, run
from support.samples import in_space, noise

FMRI = FAULTS / "fmri.nii"
TWO_FORMS = [FAULTS / "two_forms.nii", REPORTS / "62-nearly-square.nii.gz"]


def header_after(line, path):
    gput(f"copy -i {path} then {line} -o out.nii")
    return nibabel.load("out.nii").header


def test_copy_and_round_trip_through_nrrd_lose_nothing():
    names = ["fmri", "tr0", "two_forms", "disp1006", "vec1007", "tensor1005"]
    paths = [FAULTS / f"{name}.nii" for name in names]
    paths += [TWO_FORMS[1], REPORTS / "56-tmap.nii.gz"]
    listed = " ".join(map(str, paths))
    gput(f"copy -i {listed} -o 'copy/{{index}}.nii'")
    gput(f"copy -i {listed} -o '{{index}}.nrrd'")
    gput(f"copy -i {' '.join(f'{n}.nrrd' for n in range(len(paths)))} -o 'back/{{stem}}.nii'")
    for number, path in enumerate(paths):
        print(path)
        assert_same_nifti(f"copy/{number}.nii", path)
        assert_same_nifti(f"back/{number}.nii", path)


@pytest.mark.parametrize("unit", ["unknown", "sec"])
def test_no_repetition_time_is_made_up(unit):
    image = nibabel.Nifti1Image(noise((3, 3, 3, 4), "uint8"), np.eye(4))
    image.header["pixdim"][4] = 0
    image.header.set_xyzt_units("mm", unit)
    image.to_filename("a.nii")
    assert header_after("flip -a 0", "a.nii")["pixdim"][4] == 0


@pytest.mark.parametrize("order", ["sequential increasing", "alternating decreasing 2"])
def test_each_slice_keeps_its_time(order):
    image = nibabel.Nifti1Image(noise((3, 4, 5, 2), "uint8"), np.eye(4))
    image.header.set_dim_info(0, 1, 2)
    image.header.set_slice_duration(0.25)
    image.header["slice_code"] = nibabel.nifti1.slice_order_codes.code[order]
    image.to_filename("a.nii")
    times = image.header.get_slice_times()
    for line, axes, expected in [
        ("flip -a 2", (0, 1, 2), times[::-1]),
        ("permute -p 2 0 1 3", (1, 2, 0), times),
        ("reorient --to IRA", (1, 2, 0), times[::-1]),
        ("pad -min 0 0 -1 0 -max M M M+2 M", (0, 1, 2), (None, *times, None, None)),
        ("resample -s x2 x2 = =", (0, 1, 2), times),
    ]:
        header = header_after(line, "a.nii")
        assert (header.get_dim_info(), header.get_slice_times()) == (axes, expected), line
    for line in ("crop -min 0 0 1 0 -max M M M M", "resample -s = = x2 =", "reslice --spacing 1.1"):
        header = header_after(line, "a.nii")
        assert (header["slice_code"], header["slice_duration"]) == (0, 0), line


def test_time_offset_follows_the_series():
    assert header_after("crop -min 0 0 0 2 -max M M M M", FMRI)["toffset"] == 10 + 2 * 2
    one = header_after("slice -a 3 -p 3", FMRI)
    assert (one["toffset"], one.get_xyzt_units()) == (10 + 3 * 2, ("mm", "sec"))
    assert header_after("flip -a 3", FMRI)["toffset"] == 0
    assert header_after("project -a 3 -m mean", FMRI)["toffset"] == 0
    smoothed, original = header_after("calc 'x * 2'", FMRI), nibabel.load(FMRI).header
    assert all(smoothed[field] == original[field] for field in TIMING)


def test_intent_and_display_range_go_when_the_values_change():
    image = nibabel.Nifti1Image(noise((6, 5, 4), "float32"), np.eye(4))
    image.header.set_intent("t test", (12,), name="faces")
    image.header["cal_max"] = 8
    image.to_filename("t.nii")
    for line in ("flip -a 0", "resample --spacing 0.5", "reslice --spacing 0.7"):
        header = header_after(line, "t.nii")
        assert (header.get_intent(), header["cal_max"]) == (("t test", (12,), "faces"), 8), line
    for line in ("calc 'x * x'", "quantize -b 8", "project -a 2 -m sum"):
        header = header_after(line, "t.nii")
        assert (header.get_intent(), header["cal_max"]) == (("none", (), ""), 0), line
    for line in ("filter -k gauss:1", "filter -k median:3"):
        assert header_after(line, "t.nii").get_intent() == ("none", (), ""), line


@pytest.mark.parametrize("order", ["little", "big"])
def test_extensions_of_any_bytes_survive_a_copy_and_only_comments_a_change(order):
    image = nibabel.Nifti1Image(noise((3, 4, 5), "uint8"), np.eye(4))
    contents = {
        6: " 100% sure:= \\n\r\nµ ".encode(),
        4: b"<AFNI/>",
        40: bytes(range(256)) + b"\0\1",
    }
    image.header.extensions.extend(Nifti1Extension(*entry) for entry in contents.items())
    image.to_filename("a.nii")
    gput("copy -i a.nii -o a.nrrd")
    SimpleITK.ReadImage("a.nrrd")
    assert extensions_of(header_after(f"copy -en {order}", "a.nrrd")) == [*contents.items()]
    for line in ("flip -a 0", "calc 'x + 1'", "geometry --origin 9 9 9"):
        assert extensions_of(header_after(line, "a.nii")) == [(6, contents[6])], line
    assert b"sure" not in gput("mip -s 4 4 -i a.nii -f png")


def test_copy_that_would_lose_an_extension_is_refused():
    image = nibabel.Nifti1Image(noise((3, 4, 5), "uint8"), np.eye(4))
    image.header.extensions.append(Nifti1Extension(4, b"x" * (5 << 20)))
    image.to_filename("a.nii")
    assert "would lose extensions" in refusal(FAILURE, "copy -i a.nii -o a.nii")
    assert extensions_of(header_after("flip -a 0", "a.nii")) == []


@pytest.mark.parametrize("path", TWO_FORMS, ids=lambda path: path.name)
def test_itk_finds_a_result_where_it_finds_the_input(path):
    before, sform = SimpleITK.ReadImage(str(path)), nibabel.load(path).affine
    for line, first, step in [
        ("calc 'x > 120'", [0, 0, 0], [1, 1, 1]),
        ("crop -min 2 3 1 -max M M M then flip -a 2", [2, 3, before.GetDepth() - 1], [1, 1, -1]),
        ("resample -s x2 x2 = -c cell", [-0.25, -0.25, 0], [0.5, 0.5, 1]),
    ]:
        header = header_after(line, path)
        index = np.add(first, np.multiply(step, [4, 5, 3]))
        found = SimpleITK.ReadImage("out.nii").TransformIndexToPhysicalPoint((4, 5, 3))
        expected = before.TransformContinuousIndexToPhysicalPoint(index.astype(float))
        assert_close(np.array(found), expected, absolute=0.01)
        assert_close(header.get_sform() @ [4, 5, 3, 1], sform @ [*index, 1], absolute=1e-4)
    for line in (f"reslice --like {path}", f"copy then geometry --like {path}"):
        gput(f"{line} -o like.nii", in_space(noise(before.GetSize(), "uint8"), np.eye(3)))
        assert_close(
            corners_in_itk(SimpleITK.ReadImage("like.nii")), corners_in_itk(before), absolute=0.01
        )
    header_after("geometry --origin 1 2 3", path)
    assert_close(np.array(SimpleITK.ReadImage("out.nii").GetOrigin()), [-1, -2, 3])


def test_nrrd_that_itk_made_of_a_file_with_only_a_qform_keeps_its_orientation():
    affine = np.array([[0, 2, 0, 5], [1, 0, 0, 6], [0, 0, 3, 7], [0, 0, 0, 1.0]])
    image = nibabel.Nifti1Image(noise((3, 4, 5), "uint8"), None)
    image.set_qform(affine, 1)
    image.to_filename("a.nii")
    SimpleITK.WriteImage(SimpleITK.ReadImage("a.nii"), "a.nrrd")
    assert load("a.nrrd").key_values["sform_code"] == "0"
    assert_close(header_after("copy", "a.nrrd").get_best_affine(), affine, absolute=1e-6)


@pytest.mark.parametrize(
    ("text", "kept"),
    [("é" * 50, "é" * 39), ("é" * 40, "é" * 40), ("ab" + "語" * 40, "ab" + "語" * 25)],
)
def test_description_is_cut_between_characters(text, kept):
    array = in_space(noise((3, 4, 5), "uint8"), np.eye(3))
    array.key_values["descrip"] = text
    gput("copy -o a.nii", array)
    assert nibabel.load("a.nii").header["descrip"].item().decode() == kept


def test_diff_passes_over_fields_that_only_one_file_has():
    gput(f"copy -i {FMRI} -o a.nrrd")
    stated = Path("a.nrrd").read_bytes()
    Path("without.nrrd").write_bytes(stated.replace(b"toffset:=10\n", b""))
    Path("other.nrrd").write_bytes(stated.replace(b"toffset:=10\n", b"toffset:=11\n"))
    assert [run(f"diff a.nrrd {name}.nrrd").returncode for name in ("without", "other")] == [0, 1]
