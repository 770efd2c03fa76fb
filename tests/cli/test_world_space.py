"""`reorient`, `geometry`, `resample --spacing` and `pad --size`."""

import itertools

import nibabel
import numpy as np
import pytest
from nibabel.orientations import axcodes2ornt, io_orientation, ornt_transform
from scipy.spatial.transform import Rotation

from support.arrays import TYPES, Nrrd, decode, load, numbers
from support.compare import assert_close, assert_fields, assert_samples
from support.other_formats import affine_of
from support.programs import FAILURE, ROOT, USAGE, apply, gput, in_least_memory, refusal, run
from support.samples import OBLIQUE, in_space, noise
from support.segments import assert_extents_cover

REPORTS = ROOT / "tests/fixtures/reports"
CODES = [
    "".join(letters)
    for order in itertools.permutations(["LR", "PA", "SI"])
    for letters in itertools.product(*order)
]


def as_image(array):
    affine = np.r_[affine_of(array), [[0, 0, 0, 1]]]
    return nibabel.Nifti1Image(array.data, affine, dtype=array.data.dtype)


@pytest.mark.parametrize("seed", range(len(CODES)))
def test_reorient_matches_nibabel(seed):
    rng, code = np.random.default_rng(seed), CODES[seed]
    directions = (
        rng.choice([-1, 1]) * OBLIQUE @ Rotation.from_rotvec(rng.normal(size=3)).as_matrix()
    )
    data = noise((7, 6, 5), TYPES[seed % len(TYPES)], seed)
    source = in_space(data, directions, space=rng.choice(["LPS", "RAS"]))
    image = as_image(source)
    wanted = image.as_reoriented(ornt_transform(io_orientation(image.affine), axcodes2ornt(code)))
    result = apply(f"reorient --to {code}", source)
    assert_samples(result.data, np.asarray(wanted.dataobj))
    assert_close(affine_of(result), wanted.affine[:3], absolute=1e-9)
    assert result.fields["space"] == source.fields["space"]


def test_reorient_leaves_channels_in_place_in_any_memory(other_traversal):
    source = in_space(noise((3, 41, 30, 22), "uint16"), np.eye(3), kind="RGB-color")
    content = gput("reorient --to sra", source)
    assert_samples(decode(content).data, source.data.transpose(0, 3, 1, 2)[:, :, ::-1, ::-1])
    assert in_least_memory("reorient --to sra", source, "32K")[0] == content
    assert gput("reorient --to sra", source, env=other_traversal) == content


def test_reorient_takes_a_slice(volume):
    result = apply("slice -a 1 -p 4 -i in.nrrd then reorient --to IAL")
    assert_samples(result.data, volume.data[:, 4, ::-1].T)


def test_reorient_keeps_key_values_true():
    assert_extents_cover(apply(f"reorient --to SRA -i {REPORTS}/21-two.seg.nrrd"), slack=3)
    scan, result = (
        load(REPORTS / "23-dwi.nrrd"),
        apply(f"reorient --to SRA -i {REPORTS}/23-dwi.nrrd"),
    )
    assert result.key_values == scan.key_values
    assert_fields(result, scan, ["space", "measurement frame"])


def test_a_missing_orientation_must_be_stated_first():
    data = noise((5, 4, 3), "int16")
    nibabel.Nifti1Image(data, None).to_filename("a.nii")
    assert "geometry --axes" in refusal(FAILURE, "reorient --to RAS -i a.nii")
    assert apply("geometry --spacing 2 -i a.nii").fields["spacings"] == "2 2 2"
    gput("geometry --axes LPS -i a.nii then reorient --to RAS -o b.nii")
    image = nibabel.load("b.nii")
    assert (image.header["sform_code"], nibabel.aff2axcodes(image.affine)) == (1, ("R", "A", "S"))
    assert_samples(np.asarray(image.dataobj), data[::-1, ::-1])


def test_geometry_changes_only_what_is_given_and_needs_no_device(volume, tmp_path):
    result = apply("geometry --spacing 2 = 0.5 -i in.nrrd", env={"OCL_ICD_VENDORS": tmp_path})
    lengths = np.linalg.norm(OBLIQUE, axis=1, keepdims=True)
    wanted = OBLIQUE / lengths * [[2], lengths[1], [0.5]]
    assert_close(numbers(result.fields["space directions"]), wanted.ravel(), absolute=1e-12)
    assert_fields(result, volume, ["space", "space origin", "kinds", "centerings"])
    assert_samples(result.data, volume.data)
    result = apply("geometry --origin -1 2.5 3 --units microns -i in.nrrd")
    assert result.fields["space origin"] == "(-1,2.5,3)"
    assert result.fields["space units"] == '"um" "um" "um"'
    assert_fields(result, volume, ["space directions"])


@pytest.mark.parametrize("code", ["RAS", "LPS", "LAS", "PIR"])
@pytest.mark.parametrize("has_space", [True, False])
def test_geometry_states_the_axes(code, has_space):
    source = Nrrd(noise((3, 4, 5), "uint8"), {"spacings": "1 2 3", "units": '"mm" "mm" "mm"'})
    if has_space:
        source = in_space(source.data, np.diag([1, 2, 3]), space="RAS")
    image = as_image(apply(f"geometry --axes {code}", source))
    assert "".join(nibabel.aff2axcodes(image.affine)) == code
    assert_close(abs(image.affine[:3, :3]).sum(axis=0), [1, 2, 3])


def test_geometry_gives_pictures_a_spacing_or_a_place():
    pictures = " ".join(f"{REPORTS}/43-s{number}.png" for number in range(3))
    stack = apply(f"join -a 2 -i {pictures} then geometry --spacing 1 1 5")
    assert (stack.data.shape, stack.fields["spacings"]) == ((6, 4, 3), "1 1 5")
    result = apply("geometry --spacing 500nm = 2um", stack)
    assert result.fields["spacings"] == "500 1 2"
    assert result.fields["units"] == '"nm" "" "um"'
    result = apply("geometry --origin 7 8 9", stack)
    assert result.fields["space directions"] == "(1,0,0) (0,1,0) (0,0,5)"
    assert result.fields["space origin"] == "(7,8,9)"
    colour = Nrrd(noise((3, 6, 5), "uint8"), {"kinds": "RGB-color domain domain"})
    result = apply("geometry --axes LI --spacing 2", colour)
    assert result.fields["space directions"] == "none (2,0,0) (0,0,-2)"


def test_resample_meets_a_spacing_on_each_axis():
    result = apply(f"resample --spacing 1 1 2.5 -i {REPORTS}/19-spacing.nrrd")
    assert result.data.shape == (9, 9, 5)
    assert result.fields["space directions"] == "(1,0,0) (0,1,0) (0,0,2.5)"
    result = apply(f"resample --spacing 1 1 = -i {REPORTS}/36-one-slice.nrrd")
    assert result.data.shape == (3, 2, 1)
    assert result.fields["space directions"] == "(1,0,0) (0,1,0) (0,0,5)"


def test_resample_by_spacings_is_resample_by_sizes():
    source = in_space(noise((2, 12, 9, 8), "int16"), np.diag([1, 2, 3]), kind="list")
    result, wanted = (
        apply("resample --spacing 2 = 1.5", source),
        apply("resample -s = 6 = 16", source),
    )
    assert_samples(result.data, wanted.data)
    assert_fields(result, wanted)
    assert gput("resample --spacing 2 2 2", source) == gput("resample --spacing 2", source)


def test_valid_voxels_survive_among_nans():
    source = load(REPORTS / "37-nan.nrrd")
    is_valid = np.isfinite(source.data)
    assert is_valid.sum() == 125
    smooth = apply("filter -k gauss:1 -ne renormalize", source)
    assert_close(smooth.data[is_valid], np.full(125, 7), absolute=1e-5)
    assert_samples(apply("reslice --upright", source).data, source.data)


def test_pad_to_a_size_pads_and_crops_about_the_centre():
    source = in_space(noise((2, 9, 8, 5), "int16"), kind="list")
    content = gput("pad --size 14 3 = -v -1000", source)
    result = decode(content)
    wanted = np.pad(source.data[:, :, 2:5], [(0, 0), (2, 3), (0, 0), (0, 0)], constant_values=-1000)
    assert_samples(result.data, wanted)
    origin = numbers(source.fields["space origin"]) + [-2, 2, 0] @ OBLIQUE
    assert_close(numbers(result.fields["space origin"]), origin, absolute=1e-12)
    assert in_least_memory("pad --size 14 3 = -v -1000", source)[0] == content
    assert_samples(apply("pad --size 16 then pad --size 9 8 5", source).data, source.data)


@pytest.mark.parametrize(
    ("words", "mode"),
    [("", "constant"), ("-b bleed", "edge"), ("-b wrap", "wrap"), ("-b mirror", "symmetric")],
)
def test_pad_to_a_size_takes_any_boundary(words, mode):
    data = noise((9, 8), "uint8")
    result = apply(f"pad --size 5 11 {words}", Nrrd(data))
    by_corners = f"pad -min 0 -1 -max M M+2 {words or '-b pad'} then crop -min 2 0 -max 6 M"
    assert_samples(result.data, apply(by_corners, Nrrd(data)).data)
    assert_samples(result.data[:, 1:], np.pad(data[2:7], [(0, 0), (0, 2)], mode))


def test_pad_to_a_size_moves_the_segments():
    result = run(f"pad --size 6 12 = -i {REPORTS}/21-two.seg.nrrd")
    assert not result.stderr
    assert_extents_cover(decode(result.stdout), slack=3)


@pytest.mark.parametrize(
    ("status", "line", "cause"),
    [
        (USAGE, "reorient -i in.nrrd", "--to"),
        (USAGE, "reorient --to RLS -i in.nrrd", "one each"),
        (USAGE, "reorient --to RASL -i in.nrrd", "one each"),
        (FAILURE, "reorient --to RA -i in.nrrd", "no letter"),
        (FAILURE, "reorient --to RAS -i bare.nrrd", "geometry --axes"),
        (USAGE, "geometry -i in.nrrd", "--spacing"),
        (USAGE, "geometry --spacing -1 -i in.nrrd", "greater than 0"),
        (USAGE, "geometry --units furlong -i in.nrrd", "furlong"),
        (FAILURE, "geometry --origin 1 2 -i in.nrrd", "3 numbers"),
        (FAILURE, "geometry --axes RA -i in.nrrd", "3 spatial"),
        (FAILURE, "resample --spacing 1 1 1 1 -i in.nrrd", "3 spatial"),
        (FAILURE, "resample --spacing = 1 = -i bare.nrrd", "axis 1 has no spacing"),
        (USAGE, "pad -i in.nrrd", "--size"),
        (USAGE, "pad -min 0 0 0 -i in.nrrd", "-max"),
        (USAGE, "pad --size 4 -max M M M -i in.nrrd", "either"),
        (USAGE, "pad --size 0 -i in.nrrd", "0"),
        (FAILURE, "pad --size 4 4 -i in.nrrd", "3 spatial"),
        (FAILURE, "pad --size 1000000 -i in.nrrd", "limit"),
    ],
)
def test_refusals(volume, status, line, cause):
    Nrrd(volume.data).save("bare.nrrd")
    assert cause in refusal(status, line)
