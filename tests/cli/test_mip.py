"""Views, framing and channels of mip. The golden cases cover its arithmetic."""

import numpy as np
import pytest

from support.arrays import Nrrd, load, numbers
from support.compare import assert_close, assert_samples, files_in
from support.programs import (
    FAILURE,
    ROOT,
    USAGE,
    Counted,
    apply,
    gput,
    in_least_memory,
    refusal,
    run,
    unu,
)
from support.reference_mip import mip
from support.reference_pointwise import quantize
from support.samples import blobs, in_space, noise

# Where a mark at the patient's left, back and head appears from the centre: (right, up).
VIEWS = {
    "anterior": [(1, 0), (0, 0), (0, 1)],
    "posterior": [(-1, 0), (0, 0), (0, 1)],
    "left": [(0, 0), (1, 0), (0, 1)],
    "right": [(0, 0), (-1, 0), (0, 1)],
    "superior": [(-1, 0), (0, -1), (0, 0)],
    "inferior": [(1, 0), (0, -1), (0, 0)],
}
MARK_VALUES = (1000, 2000, 3000)
CAMERA = "-s 27 22 -fr 31 -43 22 -at 0 0 0 -up 0 0 1 -ur -16 15 -vr -14 15"


def marked_phantom(space):
    """A cube with a mark towards each of left, posterior and superior."""
    data = np.zeros((15, 15, 15), "uint16")
    data[11:14, 6:9, 6:9], data[6:9, 11:14, 6:9], data[6:9, 6:9, 11:14] = MARK_VALUES
    if space == "none":
        return Nrrd(data)
    if space == "sagittal":
        return in_space(data.transpose(1, 2, 0)[:, ::-1], [[0, 1, 0], [0, 0, -1], [1, 0, 0]])
    if space == "RAS":
        data = data[::-1, ::-1]
    return in_space(data, np.eye(3), origin=(30, -70, 200), space=space)


def mark_offsets(picture):
    """The (right, up) side on which each mark lies; 0 is the middle."""
    centres = [np.argwhere(picture == value).mean(axis=0) for value in MARK_VALUES]
    offsets = (np.array(centres) + 0.5) / picture.shape - 0.5
    assert ((abs(offsets) < 0.03) | (abs(offsets) > 0.2)).all()
    return [tuple(row) for row in np.round(3 * offsets * (1, -1)).tolist()]


def extent(mask):
    return np.array([mask.any(axis=1).sum(), mask.any(axis=0).sum()])


@pytest.mark.parametrize("space", ["LPS", "RAS", "sagittal", "none"])
@pytest.mark.parametrize("view", VIEWS)
def test_named_view_has_its_sides_right(view, space):
    picture = apply(f"mip --view {view} -s 60 60 -k nearest", marked_phantom(space))
    assert mark_offsets(picture.data) == VIEWS[view]


def test_default_is_an_anterior_float_picture_of_512(volume):
    picture = apply("mip", volume).data
    assert picture.shape == (512, 512)
    assert picture.dtype == np.float32
    assert_samples(picture, apply("mip --view anterior -s 512 512 -k tent -m max", volume).data)


@pytest.mark.parametrize(
    ("turn", "views"),
    [
        ("--azimuth 180", ["posterior"]),
        ("--azimuth 90", ["left", "right"]),
        ("--view left --azimuth -180", ["right"]),
    ],
)
def test_azimuth_turns_about_the_up_axis(turn, views):
    picture = apply(f"mip {turn} -s 60 60 -k nearest", marked_phantom("LPS"))
    assert mark_offsets(picture.data) in [VIEWS[view] for view in views]


def test_elevation_of_90_looks_down_from_above():
    picture = apply("mip --elevation 90 -s 60 60 -k nearest", marked_phantom("LPS"))
    assert mark_offsets(picture.data) == [(1, 0), (0, 1), (0, 0)]


@pytest.mark.parametrize("size", [(90, 90), (140, 70), (60, 110)])
@pytest.mark.parametrize("geometry", ["directions", "spacings"])
def test_framing_is_tight_centred_and_undistorted(geometry, size):
    data = np.full((40, 9, 10), 500, "uint16")
    box = in_space(data, np.diag([0.5, 1, 3]), origin=(100, 200, -300))
    if geometry == "spacings":
        box = Nrrd(data, {"spacings": "0.5 1 3"})
    picture = apply(f"mip -s {size[0]} {size[1]} --background 0", box)
    hit, spacing = picture.data > 0, numbers(picture.fields["spacings"])
    assert spacing[0] == pytest.approx(spacing[1])
    assert_close(extent(hit) * spacing, [20, 30], absolute=1.01 * spacing[0])
    assert max(extent(hit) / size) > 0.9
    assert_close(np.argwhere(hit).mean(axis=0) + 0.5, np.array(size) / 2, absolute=0.51)


@pytest.mark.parametrize("view", ["", "--azimuth 40 --elevation 25", "--azimuth 40 -fv 35"])
def test_automatic_framing_shows_every_corner(view):
    data = np.zeros((16, 12, 10), "uint16")
    data[::15, ::11, ::9] = np.arange(1, 9).reshape(2, 2, 2)
    picture = apply(f"mip {view} -s 120 100 -k nearest", in_space(data))
    assert set(np.unique(picture.data)) == set(range(9))


def test_pixel_spacing_follows_an_explicit_window(volume):
    picture = apply(f"mip {CAMERA}", volume)
    assert_close(numbers(picture.fields["spacings"]), [31 / 27, 29 / 22], relative=1e-9)


def test_default_step_is_half_the_smallest_voxel_and_default_target_the_centre():
    volume = in_space(blobs((21, 18, 14)).astype("uint16"), np.diag([0.7, 0.9, 1.6]))
    picture = apply(f"mip {CAMERA.replace('-at 0 0 0', '')}", volume)
    assert_samples(picture.data, mip(f"{CAMERA} -step 0.35", volume), absolute=0.05, outliers=1)


@pytest.mark.parametrize("options", ["", "-m min", "-k cubic", "-k nearest", "-fv 40"])
def test_skipping_empty_space_changes_no_byte(options):
    data = noise((70, 61, 50), "uint16") // 2000 + 1000
    # Lone voxels on both sides of likely block borders.
    for place in ((7, 8, 15), (16, 31, 32), (47, 48, 24), (63, 0, 49), (69, 60, 0)):
        data[place], data[place[0] - 5, 20, 17] = 60000, 0
    line = f"mip -s 96 80 --azimuth 33 --elevation -21 {options}"
    assert gput(line, in_space(data)) == gput(line, in_space(data), env={"GPUT_MIP_SKIP": "0"})


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(
    ("dtype", "spacings", "options"),
    [
        ("uint16", (1, 1, 1), "-s 300 70"),
        ("int16", (0.3, -0.3, 5), "-s 41 90 -m min"),
        ("uint8", (2, 0.7, -1), "-s 9 8 -step 3.3 -dn -9 -df 14"),
        ("float32", (1, 1, 4), "-s 75 40 -ur 20 -20 -vr -7 33"),
        ("float64", (1, 1, 1), "-s 37 35 -step 0.1 -m min --background 3"),
    ],
)
def test_named_view_has_the_bytes_of_any_other_ray(dtype, spacings, options, view, other_traversal):
    data = noise((37, 35, 9), dtype)
    if data.dtype.kind == "f":
        data[data > 950], data[data < -950], data[abs(data) < 400] = np.inf, -np.inf, np.nan
    scan, line = in_space(data, np.diag(spacings)), f"mip --view {view} {options}"
    result = run(f"{line} --timing", scan)
    assert "mipAligned" in result.stderr
    assert result.stdout == gput(line, scan, env={"GPUT_MIP_SKIP": "0"})
    assert result.stdout == in_least_memory(line, scan, ample=Counted.of(result))[0]
    assert result.stdout == gput(line, scan, env=other_traversal)


@pytest.mark.parametrize(("kind", "axis"), [("list", 0), ("list", 3), ("time", 3), (None, 3)])
def test_fourth_axis_is_rendered_volume_by_volume(kind, axis):
    volumes = [blobs((12, 11, 8), seed).astype("uint16") for seed in (1, 2)]
    kinds = ["domain"] * 3
    kinds.insert(axis, kind)
    series = Nrrd(np.stack(volumes, axis), {"kinds": " ".join(kinds)} if kind else {})
    line = "mip -s 20 16 --azimuth 30 --background 0"
    pictures = [apply(line, Nrrd(volume)).data for volume in volumes]
    assert_samples(apply(line, series).data, np.stack(pictures, 0 if axis == 0 else 2))


def test_sample_volume_goes_through_unu_quantize():
    picture = unu("quantize -b 8", gput(f"mip -i {ROOT}/data/txs.nrrd -s 160 160")).data
    assert picture.shape == (160, 160)
    assert 0.02 < (picture > 100).mean() < 0.3


def test_picture_as_input_is_refused():
    Nrrd(noise((9, 8), "uint8")).save("flat.nrrd")
    message = refusal(FAILURE, "mip -i flat.nrrd")
    assert "flat.nrrd" in message
    assert "3" in message


@pytest.mark.parametrize(
    "options",
    [
        "-s 0 10",
        "-s 0",
        "-step 0",
        "-step -1",
        "-fv 180",
        "-k lanczos",
        "-m median",
        "-dn 2 -df 1",
        "-up 0 0 0",
        "-fr 0 0 9 -at 0 0 0 -up 0 0 1",
        "-fr 1 2 3 -at 1 2 3",
        "--turntable 0",
    ],
)
def test_impossible_camera_is_a_usage_error(options, volume):
    assert refusal(USAGE, f"mip {options}", volume)


def test_turntable_frames_are_azimuths_in_one_framing(volume):
    frames = apply("mip -s 40 30 --turntable 4 --background 0", volume)
    assert frames.data.shape == (40, 30, 4)
    half = (numbers(frames.fields["spacings"])[:2] * (20, 15)).tolist()
    window = f"-ur {-half[0]} {half[0]} -vr {-half[1]} {half[1]}"
    for frame in range(4):
        single = apply(f"mip -s 40 30 {window} --azimuth {90 * frame} --background 0", volume)
        assert_close(frames.data[..., frame], single.data, absolute=0.05, outliers=2)


def test_turntable_pictures_are_numbered_and_share_one_window(volume):
    frames = apply("mip -s 24 20 --turntable 12", volume).data
    gput("mip -s 24 20 --turntable 12 -o 'turn/f{frame}.png'", volume)
    names = sorted(files_in("turn"))
    assert [int(name[1:-4]) for name in names] == list(range(12))
    assert len({len(name) for name in names}) == 1
    pictures = np.stack([load(f"turn/{name}").data for name in names], axis=2)
    assert_samples(pictures, quantize(frames, float(frames.min()), float(frames.max())))


def test_turntable_in_slabs_equals_whole(volume):
    line = "mip -s 16 12 --turntable 3 --elevation 20"
    assert in_least_memory(line, volume)[0] == gput(line, volume)


def test_sum_of_negative_samples_has_its_least_value_for_background():
    scan = in_space((blobs((21, 18, 14)) - 1100).astype("int16"))
    line = f"mip {CAMERA} -step 0.5 -m sum"
    picture = apply(line, scan).data
    assert picture[0, 0] == picture.min() < 10 * scan.data.min()
    assert_close(picture, mip(line, scan), absolute=2, outliers=2)
    assert in_least_memory(line, scan)[0] == gput(line, scan)


def test_axis_whose_min_is_above_its_max_runs_backward():
    data = noise((8, 6, 5), "uint16")
    backward = Nrrd(data, {"axis mins": "16 0 0", "axis maxs": "0 6 5"})
    expected = apply("mip -s 24 20", Nrrd(data, {"spacings": "-2 1 1"}))
    assert_samples(apply("mip -s 24 20", backward).data, expected.data)


@pytest.mark.parametrize("line", ["mip -s 24 20", "resample -s 9 8 7"])
def test_cheap_and_nearest_are_one_kernel(line, volume):
    assert gput(f"{line} -k cheap", volume) == gput(f"{line} -k nearest", volume)
