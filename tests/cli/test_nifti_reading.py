"""NIfTI files, most of them written by nibabel, read as nibabel reads them."""

import gzip
import struct
from pathlib import Path

import nibabel
import numpy as np
import pytest

from support.arrays import TYPES, decode, load, numbers
from support.compare import assert_close, assert_samples, files_in
from support.dicom import ORIGIN, STEPS, write_series
from support.other_formats import affine_of, assert_as_nibabel, units_of
from support.programs import FAILURE, USAGE, apply, gput, output_of, refusal, report, run, tool
from support.samples import OBLIQUE, noise

SHEARED = nibabel.affines.from_matvec(OBLIQUE.T, [-120.5, 33.1, 7])
TURNED = nibabel.affines.from_matvec(
    nibabel.eulerangles.euler2mat(0.3, -1, 2) * [0.5, 2, -3], [9, -8, 70]
)


def image_of(data=None, affine=SHEARED, kind=nibabel.Nifti1Image, order="<"):
    data = noise((7, 6, 5), "int16") if data is None else data
    return kind(data, affine, kind.header_class(endianness=order), dtype=data.dtype)


def save_with(path, image=None, **fields):
    """Set fields that nibabel would put right as it saved."""
    content = (image or image_of()).to_bytes()
    header = nibabel.Nifti1Header(content[:348], check=False)
    for name, value in fields.items():
        header[name] = value
    Path(path).write_bytes(header.binaryblock + content[348:])


def read(path):
    result = run(f"save -i {path}")
    array = decode(output_of(result))
    assert_as_nibabel(array, path)
    return array, result.stderr


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("suffix", ["nii", "nii.gz", "hdr", "hdr.gz"])
@pytest.mark.parametrize("version", [1, 2])
def test_every_type_in_every_kind_of_file(version, suffix, order):
    kind = getattr(nibabel, f"Nifti{version}{'Pair' if 'hdr' in suffix else 'Image'}")
    for dtype in TYPES:
        image = image_of(noise((7, 6, 5), dtype), kind=kind, order=order)
        image.header.extensions.append(nibabel.nifti1.Nifti1Extension("comment", b"before samples"))
        image.to_filename(f"{dtype}.{suffix}")
    result = run(f"save -i {' '.join(f'{t}.{suffix}' for t in TYPES)} -o '{{stem}}.nrrd'")
    assert (result.returncode, result.stderr) == (0, "")
    for dtype in TYPES:
        assert_as_nibabel(load(f"{dtype}.nrrd"), f"{dtype}.{suffix}")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_pipe_gives_what_a_file_does(pack):
    image_of().to_filename("a.nii")
    assert_as_nibabel(apply("save", pack(Path("a.nii").read_bytes())), "a.nii")


def test_pair_is_found_by_either_name_and_guarded():
    image_of(kind=nibabel.Nifti1Pair).to_filename("a.hdr")
    expected = gput("save -i a.hdr")
    assert gput("save -i a.img") == expected
    assert "a.img" in refusal(USAGE, "save -i a.hdr -f nrrd -o a.img")
    Path("a.img.gz").write_bytes(gzip.compress(Path("a.img").read_bytes()))
    Path("a.img").unlink()
    assert gput("save -i a.hdr") == gput("save -i a.img.gz") == expected
    Path("a.img.gz").unlink()
    assert "a.img" in refusal(FAILURE, "save -i a.hdr")
    assert report("head a.hdr")["files"][0]["sizes"] == [7, 6, 5]
    assert ".hdr" in refusal(FAILURE, "save", Path("a.hdr").read_bytes())


@pytest.mark.parametrize(
    "shape", [(9,), (9, 4), (9, 4, 3, 1), (9, 4, 3, 1, 3), (5, 2, 3, 2, 2, 3, 2)]
)
def test_every_number_of_axes(shape):
    image_of(noise(shape, "uint8")).to_filename("a.nii")
    kinds = ["domain", "domain", "domain", "list", "vector", "list", "list"]
    has_filler = len(shape) == 5 and shape[3] == 1
    expected = [*kinds[:3], "vector"] if has_filler else kinds[: len(shape)]
    assert read("a.nii")[0].fields["kinds"].split() == expected


@pytest.mark.parametrize("shape", [(9, 8, 7, 1), (9, 8, 7, 1, 3)])
def test_series_of_one_does_not_stop_a_picture(shape):
    image_of(noise(shape, "uint8")).to_filename("a.nii")
    gput("mip -s 12 10 -i a.nii -o a.png")
    assert load("a.png").data.shape == (*shape[4:], 12, 10)


@pytest.mark.parametrize("colours", ["RGB", "RGBA"])
def test_colours_are_the_first_axis_and_are_not_scaled(colours):
    data = noise((7, 6, 5, len(colours)), "uint8").view([(name, "u1") for name in colours])[..., 0]
    image_of(data).to_filename("a.nii")
    save_with("scaled.nii", image_of(data), scl_slope=2)
    assert read("a.nii")[0].fields["kinds"].startswith(f"{colours}-color domain")
    assert gput("save -i scaled.nii") == gput("save -i a.nii")


def test_nan_and_infinity_are_kept():
    image_of(np.array([[[np.nan, np.inf], [-np.inf, 1]]], "float32")).to_filename("a.nii.gz")
    assert np.isnan(read("a.nii.gz")[0].data[0, 0, 0])


@pytest.mark.parametrize(
    ("stored", "slope", "intercept", "expected"),
    [
        ("uint8", 2.25, 0, "float32"),
        ("int16", 0.0754, 3100.76, "float32"),
        ("uint16", 1, -1024, "float32"),
        ("float32", -3, 1, "float32"),
        ("int16", 1e-5, 1e4, "float64"),
        ("int32", 0.5, 0, "float64"),
        ("float64", 2, 0, "float64"),
        ("int16", 0, 7, "int16"),
        ("int16", np.nan, np.nan, "int16"),
        ("int16", 1, 0, "int16"),
    ],
)
def test_scaled_samples(stored, slope, intercept, expected):
    image = image_of(noise((70, 60, 50), stored), order=">")
    save_with("a.nii", image, scl_slope=slope, scl_inter=intercept)
    assert read("a.nii")[0].data.dtype == expected


@pytest.mark.parametrize("seed", range(8))
def test_qform_alone(seed):
    rng = np.random.default_rng(seed)
    # Scans that are stored as LPS or LAS are close to a half turn.
    angles = rng.uniform(-3, 3, 3) if seed < 4 else rng.normal([np.pi, 0, 0], 10.0 ** (1 - seed))
    steps = nibabel.eulerangles.euler2mat(*angles) * [0.7, 1.1, 3 * (-1) ** seed]
    image = image_of(affine=None)
    image.set_qform(nibabel.affines.from_matvec(steps, [5, -60, 7]), 1)
    image.to_filename("a.nii")
    assert read("a.nii")[1] == ""


def test_sform_outranks_the_qform_with_a_warning():
    image = image_of(affine=TURNED)
    image.set_qform(TURNED * [-1, 1, 1, 1], 1, update_affine=False)
    save_with("a.nii", image, qform_code=1)
    array, messages = read("a.nii")
    assert_close(affine_of(array), TURNED[:3], absolute=1e-5)
    assert "disagree" in messages


def test_sform_of_zeros_gives_way_to_the_qform():
    save_with("a.nii", image_of(affine=TURNED), qform_code=1, srow_x=0, srow_y=0, srow_z=0)
    result = run("save -i a.nii")
    assert_close(affine_of(decode(result.stdout)), TURNED[:3], absolute=1e-5)
    assert "qform is used" in result.stderr


@pytest.mark.parametrize(
    ("pixdim", "spacings"), [([1, 2, 3, 4], "2 3 4"), ([0, -2, 0, 4], "2 nan 4")]
)
def test_no_form_gives_spacings_and_stays_unstated(pixdim, spacings):
    save_with("a.nii", sform_code=0, qform_code=0, pixdim=[*pixdim, 1, 1, 1, 1])
    array = apply("save -i a.nii")
    assert (array.fields["spacings"], "space" in array.fields) == (spacings, False)
    gput("save -i a.nii -o same.nii")
    assert_close(nibabel.load("same.nii").affine, nibabel.load("a.nii").affine)
    gput("crop -min 2 0 1 -max M M M -i a.nii -o part.nii")
    header = nibabel.load("part.nii").header
    assert (header["sform_code"], header["qform_code"]) == (0, 0)
    assert header.get_zooms() == nibabel.load("a.nii").header.get_zooms()


@pytest.mark.parametrize("order", "<>")
def test_analyze_with_the_scale_and_origin_of_spm(order):
    header = nibabel.Spm2AnalyzeImage.header_class(endianness=order)
    header.set_data_dtype("int16")
    header["origin"][:3] = 2, 3, 1
    nibabel.Spm2AnalyzeImage(noise((7, 6, 5), "float32"), None, header).to_filename("a.hdr")
    Path("a.mat").unlink(missing_ok=True)
    array, image = apply("save -i a.hdr"), nibabel.load("a.hdr")
    assert_samples(array.data, image.get_fdata().astype(array.data.dtype))
    assert "space" not in array.fields
    # nibabel guesses that the first axis runs to the left.
    assert_close(numbers(array.fields["axis mins"]) + 0.5, image.affine[:3, 3] * [-1, 1, 1])


def test_units_time_and_keys():
    image = image_of(noise((7, 6, 5, 4), "uint8"))
    image.set_sform(SHEARED, "mni")
    image.header.set_xyzt_units("micron", "msec")
    image.header.set_intent("t test", (12,), "contrast")
    save_with("a.nii", image, descrip=b"two\nlines", pixdim=[1, 1, 1, 1, 750, 0, 0, 0])
    array, _ = read("a.nii")
    assert array.fields["space units"] == '"um" "um" "um"'
    assert (numbers(array.fields["spacings"])[3], units_of(array)[3]) == (750, "ms")
    header = nibabel.Nifti1Image.from_bytes(gput("save -f nifti", array)).header
    assert (header.get_xyzt_units(), header["pixdim"][4]) == (("micron", "msec"), 750)
    assert (header["sform_code"], header.get_intent()) == (4, ("t test", (12,), "contrast"))


def test_label_intent_keeps_labels_through_resampling():
    image = image_of(noise((7, 6, 5), "uint8") // 100 * 7)
    image.header.set_intent("label")
    image.to_filename("a.nii")
    gput("resample -s x2 x2 x2 -i a.nii -o b.nii")
    assert set(np.unique(nibabel.load("b.nii").dataobj)) == {0, 7, 14}
    assert nibabel.load("b.nii").header.get_intent()[0] == "label"


def test_scan_from_dcm2niix_is_where_its_dicom_puts_it():
    data = np.zeros((21, 18, 14), "uint16")
    data[3, 5, 7] = 900
    write_series("dicom", data)
    tool("dcm2niix -z y -f scan -o . dicom")
    array = apply("save -i scan.nii.gz")
    place = affine_of(array) @ [*np.argwhere(array.data)[0], 1]
    assert_close(place * [-1, -1, 1], ORIGIN + np.array([3, 5, 7]) @ STEPS, absolute=1e-3)


def test_offset_within_the_header_means_its_end():
    image = image_of()
    save_with("a.nii", image, vox_offset=0)
    assert_samples(apply("save -i a.nii").data, np.asanyarray(image.dataobj))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"datatype": 32}, "complex"),
        ({"datatype": 1536}, "float128"),
        ({"datatype": 3}, "datatype 3"),
        ({"intent_code": 3001}, "CIFTI"),
        ({"dim": [3, -1, 1, 1, 1, 1, 1, 1]}, "FreeSurfer"),
        ({"dim": [3, 7, 0, 5, 1, 1, 1, 1]}, "dim[2]"),
        ({"dim": [9, 7, 6, 5, 1, 1, 1, 1]}, "dim[0]"),
        ({"dim": [3, 30000, 30000, 3000, 1, 1, 1, 1]}, "expected"),
        ({"dim": [7, *7 * [32767]]}, "limit"),
        ({"vox_offset": np.nan}, "vox_offset"),
        ({"vox_offset": 1e9}, "the data ends"),
    ],
)
def test_refusal_names_its_cause(fields, cause):
    save_with("a.nii", **fields)
    Path("a.nii.gz").write_bytes(gzip.compress(Path("a.nii").read_bytes()))
    for name in ("a.nii", "a.nii.gz"):
        assert cause in refusal(FAILURE, f"save -i {name} -o out.nrrd")
    assert "out.nrrd" not in files_in()


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_file_cut_anywhere_is_refused(pack):
    content = pack(image_of().to_bytes())
    names = [f"{length}.nii" for length in range(0, len(content), 3)]
    for name in names:
        Path(name).write_bytes(content[: int(Path(name).stem)])
    result = run(f"save -i {' '.join(names)} -o 'out/{{stem}}.nrrd'")
    assert (result.returncode, files_in("out")) == (FAILURE, {})


def test_wrong_checksum_and_changed_line_ends_are_refused():
    packed = gzip.compress(image_of(noise((70, 60, 50), "int16")).to_bytes())
    damaged = packed[:-8] + struct.pack("<I", 1) + packed[-4:]
    assert "checksum" in refusal(FAILURE, "slice -a 2 -p 0 -o out.nii", damaged)
    as_text = image_of(kind=nibabel.Nifti2Image).to_bytes().replace(b"\r\n", b"\n")
    assert "line ends" in refusal(FAILURE, "save", as_text)
