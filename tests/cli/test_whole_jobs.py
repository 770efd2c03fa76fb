"""Defaults give the right result where commands and formats meet."""

import re
from pathlib import Path

import nibabel as nib
import numpy as np
import pytest
import tifffile
from scipy import ndimage
from skimage.filters import threshold_otsu

from support import dicom
from support.arrays import Nrrd
from support.programs import FAILURE, USAGE, apply, gput, refusal, report, run, stats
from support.samples import in_space, noise

UPRIGHT = np.eye(3)
TURN = "lps:turn.txt"


@pytest.fixture(autouse=True)
def _turn(_empty_working_folder):
    np.savetxt("turn.txt", [[0.8, -0.6, 0, 4.3], [0.6, 0.8, 0, -3.6], [0, 0, 1, 0.4], [0, 0, 0, 1]])


def ball(shape, centre, radius):
    return np.linalg.norm(np.moveaxis(np.indices(shape), 0, -1) - centre, axis=-1) < radius


def small_ct():
    shape = (24, 24, 10)
    body, bone = (ball(shape, (12, 12, 5), radius) for radius in (8, 2.5))
    scan = np.where(bone, 700, np.where(body, 40, -1000))
    return (scan + np.random.default_rng(0).normal(0, 8, shape)).astype("int16")


def save_stack(path, data, axes, **metadata):
    """With pixels of 0.25 um."""
    metadata = {"axes": axes, "unit": "um", "spacing": 0.5} | metadata
    tifffile.imwrite(path, data, imagej=True, resolution=(4, 4), metadata=metadata)


def centroid(line):
    [row] = stats(line)
    return [row[f"centroid_{axis}"] for axis in "xyz"]


@pytest.mark.parametrize("option", ["--labels", "--mask"])
def test_each_frame_is_measured_under_its_own_labels(option):
    values = noise((3, 4, 2, 7, 8), "uint8")
    save_stack("tzc.tif", values, "TZCYX")
    gput("slice -a c -p 0 tzc.tif then calc 'x > 100' then label --each -o found.tif")
    rows = stats(f"tzc.tif {option} found.tif")
    assert [(row["frame"], row["mean"]) for row in rows] == [
        (t, pytest.approx(values[t, :, c][values[t, :, 0] > 100].mean()))
        for t in range(3)
        for c in range(2)
    ]
    gput("crop -min 0 0 0 0 -max M M M 1 found.tif -o short.tif")
    assert "different lengths" in refusal(FAILURE, f"stats tzc.tif {option} short.tif")


def test_otsu_gives_each_channel_its_own_threshold():
    values = noise((4, 2, 7, 8), "uint8") // np.array([1, 9], "uint8")[:, None, None]
    save_stack("zc.tif", values, "ZCYX")
    found = apply("calc 'x > otsu(x)' -i zc.tif").data.T
    for c in range(2):
        np.testing.assert_array_equal(found[:, c], values[:, c] > threshold_otsu(values[:, c]))


@pytest.mark.parametrize("dtype", ["int16", "float32"])
def test_otsu_leaves_out_the_padding_of_a_ct(dtype):
    scan = small_ct()
    padded = np.pad(scan, 4, constant_values=-3024).astype(dtype)
    np.testing.assert_array_equal(apply("calc 'x > otsu(x)'", Nrrd(padded)).data, padded > -500)


@pytest.mark.parametrize("name", ["ct.nii.gz", "ct.mha"])
def test_a_ct_is_known_by_its_values(name):
    gput(f"save -o {name}", in_space(small_ct(), UPRIGHT, origin=(0, 0, 0)))
    assert apply(f"reslice {name} --transform {TURN}").data[0, -1, 0] == -1024
    assert "CT" in refusal(FAILURE, f"denoise --rician {name}")
    assert "CT" in refusal(FAILURE, f"debias {name}")


def test_specks_that_scipy_numbered_are_labels_but_a_ramp_and_counts_are_not():
    specks, count = ndimage.label(noise((20, 30, 40), "uint8") > 200)
    grown = apply("resample -s x2 x2 x2", Nrrd(specks.T)).data
    assert (count > 100, np.array_equal(grown[::2, ::2, ::2], specks.T)) == (True, True)
    counts = np.random.default_rng(0).geometric(0.4, (20, 30, 40)) - 1
    for scan in (np.arange(24000).reshape(20, 30, 40), counts):
        assert "label" not in run("resample -s x2 x2 x2", Nrrd(scan.T.astype("int32"))).stderr


def test_a_forgotten_output_replaces_no_input(volume):
    before = Path("in.nrrd").read_bytes()
    volume.save("other.nrrd")
    for command in ("sheet", "filter"):
        assert "-o takes one file" in refusal(USAGE, f"{command} -o in.nrrd other.nrrd")
    assert Path("in.nrrd").read_bytes() == before


def test_other_signed_scans_are_surrounded_by_zero():
    phase = in_space(noise((24, 24, 10), "int16") // 8, UPRIGHT, origin=(0, 0, 0))
    assert apply(f"reslice --transform {TURN}", phase).data[0, -1, 0] == 0


@pytest.mark.parametrize("line", [f"reslice --transform {TURN}", "resample --spacing 0.7"])
@pytest.mark.parametrize(("dtype", "inside"), [("int16", 17), ("uint8", 255), ("float32", 1)])
def test_a_mask_gets_no_new_values(line, dtype, inside):
    mask = in_space(
        ball((20, 20, 12), (9, 9, 6), 5).astype(dtype) * inside, UPRIGHT, origin=(0, 0, 0)
    )
    assert list(np.unique(apply(line, mask).data)) == [0, inside]


@pytest.mark.parametrize("suffix", ["nrrd", "tif", "ome.tif"])
@pytest.mark.parametrize(
    "line", ["crop -min 12 6 2 -max M M M", "pad -min -5 -3 0 -max M M M", "resample -s x2 x2 x2"]
)
def test_a_stack_with_no_origin_keeps_its_place(line, suffix):
    cell = ball((10, 20, 24), (6, 12, 17), 3)
    save_stack("z.tif", cell.astype("uint8"), "ZYX")
    gput(f"calc 'x > 0' -i z.tif then {line} -o part.{suffix}")
    assert centroid(f"--labels - -i part.{suffix}") == pytest.approx([17 / 4, 12 / 4, 6 / 2])
    np.testing.assert_array_equal(apply(f"reslice part.{suffix} --like z.tif").data.T, cell)


@pytest.mark.parametrize("suffix", ["tif", "ome.tif", "ome.zarr"])
def test_an_unknown_spacing_stays_unknown(suffix):
    fields = {"spacings": "0.25 0.25 nan", "units": '"um" "um" ""'}
    gput(f"save -o out.{suffix}", Nrrd(noise((8, 7, 5), "uint8"), fields))
    assert stats(f"out.{suffix}")[0]["volume"] is None


def test_a_store_that_was_flipped_is_not_paired_with_a_bare_mask():
    scan = in_space(noise((8, 7, 5), "uint8"), np.diag([-1.0, 1, 1])).save("scan.nrrd")
    gput("save scan.nrrd -o scan.ome.zarr")
    gput("calc 'x > 200' -i scan.nrrd -o before.tif")
    for line in ("stats --labels", "view --overlay"):
        assert "geometry --like" in refusal(FAILURE, f"{line} before.tif -i scan.ome.zarr")
    gput("geometry before.tif --like scan.nrrd -o placed.nrrd")
    gput("calc 'x > 200' -i scan.ome.zarr -o after.tif")
    for mask in ("placed.nrrd", "after.tif"):
        [row] = stats(f"scan.ome.zarr --labels {mask}")
        assert row["mean"] == pytest.approx(scan.data[scan.data > 200].mean())


def test_a_store_with_no_named_space_is_not_taken_for_lps():
    scan = in_space(noise((8, 8, 8), "uint8"), UPRIGHT, origin=(0, 0, 0), space="RAS").save(
        "ras.nrrd"
    )
    gput("save -f ome-zarr-0.4 -o xyz.zarr", Nrrd(scan.data.T))
    metadata = Path("xyz.zarr/.zattrs")
    metadata.write_text(
        re.sub('"[xz]"', lambda name: '"x"' if "z" in name[0] else '"z"', metadata.read_text())
    )
    assert "RAS or LPS" in refusal(FAILURE, "reslice xyz.zarr --like ras.nrrd")
    found = apply("basinfo -spc RAS xyz.zarr then reslice --like ras.nrrd")
    np.testing.assert_array_equal(found.data, scan.data)


def test_a_field_means_the_same_in_every_format_and_needs_an_orientation():
    scan = in_space(noise((8, 7, 6), "uint8"), UPRIGHT, origin=(0, 0, 0), space="RAS").save(
        "scan.nrrd"
    )
    vectors = np.broadcast_to(np.float32([1, 0, 0])[:, None, None, None], (3, 8, 7, 6))
    in_space(vectors, UPRIGHT, origin=(0, 0, 0), space="RAS", kind="vector").save("field.nrrd")
    for name in ("field.nrrd", "field.mha", "field.nii"):
        gput(f"save field.nrrd -o {name}")
        # One step to the left, as ITK takes it.
        found = apply(f"reslice --transform {name} -i scan.nrrd")
        np.testing.assert_array_equal(found.data[1:], scan.data[:-1])
    Nrrd(vectors, {"kinds": "vector domain domain domain"}).save("bare.nrrd")
    assert "no orientation" in refusal(FAILURE, "reslice --transform bare.nrrd -i scan.nrrd")


def test_a_diffusion_scan_is_debiased_by_one_field():
    shading = np.linspace(0.7, 1.4, 24)[:, None, None]
    plain = 500 * shading * (1 + ball((24, 24, 12), (12, 12, 6), 5))
    scan = np.stack([plain / shading[::-1] / 3, plain], -1) + noise((24, 24, 12, 2), "uint8") / 50
    nib.save(nib.Nifti1Image(scan.astype("float32"), np.eye(4)), "dwi.nii")
    np.savetxt("dwi.bval", [[1000, 0]])
    np.savetxt("dwi.bvec", [[1, 0], [0, 0], [0, 0]])
    found = apply("debias dwi.nii").data
    np.testing.assert_allclose(
        found[..., 0] / found[..., 1], scan[..., 0] / scan[..., 1], rtol=1e-5
    )
    assert found[0, 0, 0, 1] / found[-1, 0, 0, 1] > 0.8


def test_a_segmentation_that_leaves_out_slices_hides_nothing():
    series = dicom.slices(noise((12, 10, 5), "int16"))
    dicom.save("ct", series)
    lesion = np.zeros((12, 10, 5), bool)
    lesion[4:8, 3:7, 2] = True
    dicom.segmentation(series, lesion[None], [("lesion", (255, 0, 0))]).save_as("seg.dcm")
    gput("reslice seg.dcm --like ct then filter -k max:1 max:1 max:3 -o guess.nrrd")
    for pair in ("guess.nrrd seg.dcm", "seg.dcm guess.nrrd"):
        assert report(f"diff --labels {pair}", status=1)["labels"][0]["dice"] == 0.5
    for line in ("morph dilate -r 1 -i", "dist", "stats --shape --labels - -i"):
        assert "reslice --like" in refusal(FAILURE, f"{line} seg.dcm")
    grown = apply("reslice seg.dcm --like ct then morph dilate -r 1")
    assert list(grown.data.any((0, 1))) == [False, True, True, True, False]


def test_a_mask_of_255_is_compared_with_one_of_1():
    mask = ball((9, 9, 9), (4, 4, 4), 3).astype("uint8")
    Nrrd(255 * mask).save("fiji.nrrd")
    [row] = report("diff - fiji.nrrd --surface 1", Nrrd(mask), status=1)["labels"]
    assert (row["label"], row["dice"], row["hausdorff"]) == (1, 1, 0)


def test_a_long_list_of_differences_is_cut_short_but_not_in_json():
    plain = Nrrd(noise((4, 3), "uint8")).save("plain.nrrd")
    named = Nrrd(plain.data, {}, {f"key{number}": "a" for number in range(50)})
    assert run("diff - plain.nrrd", named).stdout.splitlines()[21:] == [
        b"and 30 more fields or keys"
    ]
    assert len(report("diff - plain.nrrd", named, status=1)["header_differences"]) == 50


def test_a_kernel_in_world_units_is_refused_across_a_gantry_tilt():
    tilted = in_space(noise((16, 16, 16), "uint8"), [(1, 0, 0), (0, 0.9, 0.4), (0, 0, 1)])
    for line in ("filter -k gauss:1mm", "deconvolve --psf gauss:1mm"):
        assert "reslice --upright" in refusal(FAILURE, line, tilted)
    assert apply("filter -k gauss:1mm gauss:1mm =", tilted).data.shape == tilted.data.shape


def test_a_wide_label_on_one_thick_slice_has_no_whiskers():
    slab = np.zeros((60, 3, 5), "uint8")
    slab[8:52, :, 2] = 1
    in_space(slab, np.diag([0.7, 0.7, 5])).save("slab.nrrd")
    picture = apply("view slab.nrrd --overlay slab.nrrd --planes coronal --bare -s 250").data
    heights = (picture[0] != picture[2]).sum(1)
    heights = heights[heights > 0]
    # A slice is 50 pixels high, and a voxel 7 wide.
    assert heights[14:-14].min() > 18


def test_twin_spellings_give_one_result():
    in_space(noise((9, 8, 7), "uint16"), UPRIGHT).save("in.nrrd")
    for one, other in [
        ("filter -k gauss:1 in.nrrd", "filter -k gauss:1 -i in.nrrd"),
        ("resample in.nrrd -s x2 x2 x2 -k cubic", "resample -i in.nrrd -s x2 x2 x2 -k cubic:0,0.5"),
        ("dist --threshold 900 in.nrrd", "dist -th 900 -i in.nrrd"),
    ]:
        assert gput(one) == gput(other)
    gput("mesh --threshold 900 in.nrrd -o one.ply")
    gput("mesh --iso 900 -i in.nrrd -o other.ply")
    assert Path("one.ply").read_bytes() == Path("other.ply").read_bytes()
    for line in ("flip -a 0 1", "flip -a 0 -i in.nrrd -o out.nrrd in.nrrd"):
        assert "belongs to no option" in refusal(USAGE, line)
    assert "no channels" in refusal(FAILURE, "slice -a c -p 0 in.nrrd")


@pytest.mark.parametrize(
    ("measure", "unit"), [("mean", "HU"), ("variance", None), ("product", None)]
)
def test_a_projection_keeps_only_a_unit_that_is_still_true(measure, unit):
    scan = Nrrd(noise((5, 4, 3), "float32"), {"sample units": "HU"})
    assert apply(f"project -a 2 -m {measure}", scan).fields.get("sample units") == unit


@pytest.mark.parametrize(("top", "width"), [(30, 40), (7e6, 120)])
def test_a_plot_is_not_squeezed_but_thick_slices_are_stretched(top, width):
    ends = {"axis mins": "0 0", "axis maxs": f"20 {top}", "centerings": "cell cell"}
    picture = apply("sheet -s 60 --bare", Nrrd(np.ones((40, 20), "float32"), ends))
    assert picture.data.shape == (3, width, 60)
