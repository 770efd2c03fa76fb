"""Files from other writers, in the folder that GPUT_CORPUS names."""

import gzip
import os
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
import tifffile

from support.arrays import decode, load, numbers
from support.compare import GEOMETRY, assert_close, assert_fields, assert_samples, files_in
from support.other_formats import assert_as_nibabel, assert_as_tifffile, units_of
from support.programs import FAILURE, apply, gput, output_of, refusal, run, unu, unu_read
from support.segments import assert_extents_cover
from support.tiff_facts import assert_same_tiff, pillow_facts, simpleitk_facts, tifffile_facts

CORPUS = Path(os.environ.get("GPUT_CORPUS", "")).resolve()
INVALID = "pynrrd/BallBinary30x30x30_byteskip_minus_five.nhdr"
LONGER_THAN_ITS_ARRAY = "pynrrd/BallBinary30x30x30_nifti.nhdr"
REFUSED = {
    "nibabel/row_major.dconn.nii": "CIFTI",
    "nifti-rs/complex/complex32.nii": "complex",
    "exampletiffs/shapes_multi_size.tif": "2 images",
}
LABEL_MAPS = {
    "Platynereis_tp7_channel1_rescaled_256x256x103_gt.tif",
    "Segmentation.seg.nrrd",
    "SegmentationOverlapping.seg.nrrd",
    "example_seg.nii.gz",
    "mask3d.tif",
}

pytestmark = pytest.mark.skipif(not os.environ.get("GPUT_CORPUS"), reason="GPUT_CORPUS is not set")


def copy_all(paths):
    """Copy files in one batch; return the result and the arrays that it wrote, by input."""
    listing = "\n".join(map(str, paths)).encode()
    result = run("copy --files-from - -o 'out/{index}.nrrd'", listing)
    return result, {paths[int(Path(name).stem)]: load(f"out/{name}") for name in files_in("out")}


def test_every_file_that_unu_reads_gives_the_same_samples_and_geometry():
    special = {CORPUS / INVALID, CORPUS / LONGER_THAN_ITS_ARRAY}
    paths = sorted(p for p in CORPUS.rglob("*") if p.suffix in (".nrrd", ".nhdr", ".png"))
    paths = [path for path in paths if path not in special]
    result, arrays = copy_all(paths)
    compared = 0
    for path in paths:
        try:
            expected = unu_read(path)
        except AssertionError:
            continue
        print(path)
        assert path in arrays, result.stderr
        assert_samples(arrays[path].data, expected.data)
        assert_fields(arrays[path], expected, GEOMETRY)
        compared += 1
    assert compared > 150


def files_named(*patterns):
    paths = sorted(path for pattern in patterns for path in CORPUS.rglob(pattern))
    return [path for path in paths if str(path.relative_to(CORPUS)) not in REFUSED]


def test_every_nifti_gives_the_samples_and_geometry_of_nibabel():
    result, arrays = copy_all(files_named("*.nii", "*.nii.gz", "*.hdr"))
    assert (result.returncode, len(arrays) >= 19) == (0, True), result.stderr
    for path, array in arrays.items():
        print(path)
        # nibabel does not look for a compressed half beside a plain one.
        if path.name == "minimal2.hdr":
            Path("pair.hdr").write_bytes(path.read_bytes())
            Path("pair.img").write_bytes(gzip.decompress(path.with_suffix(".img.gz").read_bytes()))
        assert_as_nibabel(array, "pair.hdr" if path.name == "minimal2.hdr" else path)


def test_every_tiff_gives_the_samples_and_geometry_of_tifffile():
    result, arrays = copy_all(files_named("*.tif", "*.tiff"))
    assert (result.returncode, result.stderr, len(arrays) >= 27) == (0, "", True)
    for path, array in arrays.items():
        print(path)
        # tifffile finds the whole of a set only from the file that has its XML.
        if "multiples" in path.parts:
            slices = [tifffile.imread(each, key=0) for each in sorted(path.parent.glob("*.tiff"))]
            assert_samples(array.data, np.stack(slices).T)
            continue
        assert_as_tifffile(array, path)
        with tifffile.TiffFile(path) as tiff:
            if spacing := (tiff.imagej_metadata or {}).get("spacing"):
                expected = [*(1 / np.array(tiff.pages[0].resolution)), spacing]
                assert_close(numbers(array.fields["spacings"]), expected, relative=2e-7)
                assert units_of(array) == ["um"] * 3


def test_every_tiff_is_the_same_after_a_copy_and_after_a_round_trip_through_nrrd():
    paths = files_named("*.tif", "*.tiff")
    listing = "\n".join(map(str, paths)).encode()
    gput("copy --files-from - -o 'nrrd/{index}.nrrd'", listing)
    for suffix in ("tif", "ome.tif"):
        chosen = [n for n, path in enumerate(paths) if (".ome." in path.name) == ("ome" in suffix)]
        for folder, names in [
            ("direct", [str(paths[n]) for n in chosen]),
            ("back", [f"nrrd/{n}.nrrd" for n in chosen]),
        ]:
            gput(f"copy --files-from - -o '{folder}/{{index}}.{suffix}'", "\n".join(names).encode())
        for place, number in enumerate(chosen):
            print(path := paths[number])
            copy = Path(f"direct/{place}.{suffix}")
            assert Path(f"back/{place}.{suffix}").read_bytes() == copy.read_bytes()
            if "multiples" in path.parts:
                assert_has_the_pages_of_its_set(copy, path)
            else:
                assert_same_tiff(copy, path)


def test_tiff_that_simpleitk_opens_still_opens_after_a_command():
    paths = [path for path in files_named("*.tif", "*.tiff") if simpleitk_facts(path)]
    assert len(paths) >= 24
    listing = "\n".join(map(str, paths)).encode()
    for chain in ("flip -a x then filter -k median:3", "calc 'x / 2' -t float"):
        gput(f"copy --files-from - then {chain} -o 'out/{{index}}.tif'", listing)
        for number, path in enumerate(paths):
            assert simpleitk_facts(f"out/{number}.tif"), (chain, path)


def assert_has_the_pages_of_its_set(copy, path):
    """The libraries see one file of a set, or tifffile the whole from the one that has its XML."""
    members = sorted(path.parent.glob("*.tiff"))
    assert pillow_facts(copy) == [page for member in members for page in pillow_facts(member)]
    assert simpleitk_facts(copy)[1][:2] == simpleitk_facts(path)[1]
    if path.parent.name == "master":
        assert tifffile_facts(copy).items() >= tifffile_facts(members[0]).items()


def test_each_image_of_a_tiff_with_two_is_read():
    path = CORPUS / "exampletiffs/shapes_multi_size.tif"
    for number in range(2):
        array = apply(f"copy -i {shlex.quote(str(path))}#{number}")
        assert_samples(array.data, tifffile.imread(path, key=number).T)


@pytest.mark.parametrize(("name", "cause"), REFUSED.items())
def test_file_that_is_no_array_of_reals_is_refused_by_name(name, cause):
    assert cause in refusal(FAILURE, f"copy -i {name}", cwd=CORPUS)


def test_all_valid_pngsuite_files_are_read():
    result, arrays = copy_all(sorted(CORPUS.glob("pngsuite/*.png")))
    assert (result.returncode, len(arrays)) == (0, 161), result.stderr


def test_all_corrupt_pngsuite_files_are_refused():
    paths = sorted(CORPUS.glob("pngsuite/corrupt/*.png"))
    result, arrays = copy_all(paths)
    assert (result.returncode, len(paths), list(arrays)) == (FAILURE, 14, [])
    assert all(path.name in result.stderr for path in paths)


def test_label_maps_and_nothing_else_are_recognised_without_their_headers():
    patterns = ("*.nrrd", "*.nhdr", "*.nii", "*.nii.gz", "*.tif", "*.tiff")
    paths = [path for pattern in patterns for path in sorted(CORPUS.rglob(pattern))]
    run("copy --files-from - -o 'bare/{index}.npy'", "\n".join(map(str, paths)).encode())
    bare = [str(path) for path in Path("bare").iterdir()]
    assert len(bare) > 60
    result = run("resample --spacing = --files-from - then minmax", "\n".join(bare).encode())
    numbers_noted = re.findall(r"bare/(\d+).npy: .* taken for a label map", result.stderr)
    assert {paths[int(number)].name for number in numbers_noted} == LABEL_MAPS


def test_invalid_byte_skip_is_refused():
    assert "byte skip" in refusal(FAILURE, f"copy -i {INVALID}", cwd=CORPUS)


def test_surplus_gzip_data_is_read_with_a_warning():
    result = run(f"copy -i {LONGER_THAN_ITS_ARRAY}", cwd=CORPUS)
    assert_samples(decode(output_of(result)).data, unu_read(CORPUS / LONGER_THAN_ITS_ARRAY).data)
    assert f"warning: {LONGER_THAN_ITS_ARRAY}" in result.stderr


@pytest.mark.parametrize("name", ["Segmentation", "SegmentationOverlapping"])
def test_resampled_segmentation_keeps_its_labels_inside_their_extents(name):
    path = CORPUS / f"slicerio/{name}.seg.nrrd"
    result = apply("resample --spacing 2", path.read_bytes())
    assert np.array_equal(np.unique(result.data), np.unique(unu_read(path).data))
    assert_extents_cover(result, slack=max(result.data.shape))


@pytest.mark.parametrize(
    "name", ["imageio/stent.nrrd", "slicerio/CTChest4.nrrd", "slicer/CTHeadAxial.nhdr"]
)
def test_scan_gives_a_framed_picture_through_unu_quantize(name):
    picture = unu("quantize -b 8", gput(f"mip -s 160 160 -i {shlex.quote(str(CORPUS / name))}"))
    lit = picture.data > 0
    assert max(lit.any(axis=0).mean(), lit.any(axis=1).mean()) > 0.85
    assert len(np.unique(picture.data)) > 50
    assert np.allclose(*numbers(picture.fields["spacings"]))
