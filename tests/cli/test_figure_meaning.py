"""Figures show what an array means: labels, intensities, sparse signal or a series."""

import nibabel
import numpy as np
import pytest
from scipy import ndimage

from support.arrays import Nrrd, decode
from support.pictures import is_grey
from support.programs import FAILURE, apply, gput, in_least_memory, refusal, run
from support.samples import in_space

NOTE = "taken for a label map"
STEPS = np.diag([1.5, 1.5, 3.0])
FIGURES = {
    "color": "--map gray",
    "view -s 64": "--window 10 20",
    "render -s 48 48": "--preset auto",
}


def organs(shape=(24, 20, 12)):
    labels = np.zeros(shape, "uint8")
    labels[2:9, 3:12, 2:9] = 3
    labels[9:15, 5:15, 3:10] = 17
    labels[17:22, 4:17, 4:8] = 8
    return labels


def scan(shape=(24, 20, 12), seed=0):
    random = np.random.default_rng(seed)
    smooth = ndimage.gaussian_filter(random.normal(size=shape), 2)
    return (500 + 100 * smooth / smooth.std() + random.normal(0, 8, shape)).astype("int16")


def placed(data, **keys):
    return Nrrd(data, in_space(data, STEPS).fields, keys)


@pytest.mark.parametrize("command", FIGURES)
def test_a_bare_label_map_is_drawn_as_a_declared_one(command):
    declared = run(command, placed(organs(), Segment0_ID="a"))
    bare = run(command, placed(organs().astype("float32")))
    assert NOTE not in declared.stderr
    assert bare.stderr.count(NOTE) == 1
    assert np.array_equal(decode(bare.stdout).data, decode(declared.stdout).data)
    overruled = run(f"{command} {FIGURES[command]}", placed(organs()))
    assert NOTE not in overruled.stderr
    assert not np.array_equal(decode(overruled.stdout).data, decode(bare.stdout).data)


def test_a_sheet_colours_labels_but_not_scans_or_masks():
    for data, has_labels in ((organs(), True), (scan(), False), (organs().clip(0, 1), False)):
        result = run("sheet --bare -s 20", placed(data))
        assert (NOTE in result.stderr) == has_labels
        assert is_grey(decode(result.stdout).data) != has_labels


@pytest.mark.parametrize("last_label", [1, 2])
def test_one_late_label_is_found_in_a_file_a_pipe_or_a_chain(last_label):
    data = np.zeros((128, 128, 80), "uint8")
    data[20:90, 30:100, 20:60] = 1
    data[100:104, 100:104, 78] = last_label
    array = Nrrd(data).save("in.nrrd")
    view = "view --planes axial -s 32"
    _, least = in_least_memory(view, array)
    for line, stdin in (
        (f"{view} -i in.nrrd", b""),
        (f"{view} --memory {least}", array),
        (f"flip -a 0 then {view}", array),
    ):
        result = run(line, stdin)
        assert result.returncode == 0, result.stderr
        assert (NOTE in result.stderr) == (last_label == 2)


def test_a_series_of_label_maps_is_viewed_as_each_is():
    frames = [organs(), np.choose(organs() % 4, [0, 5, 0, 9]).astype("uint8")]
    nibabel.Nifti1Image(np.stack(frames, -1), np.diag([1.5, 1.5, 3, 1])).to_filename("all.nii")
    view = "view --bare -s 48 -at 12 12 15"
    whole = apply(f"{view} -i all.nii").data
    assert not is_grey(whole)
    for number in range(2):
        alone = apply(f"slice -a 3 -p {number} -i all.nii then {view}").data
        assert np.array_equal(whole[..., number], alone)
    assert apply("view -s 48 -i all.nii").data.shape[-1] == 2


@pytest.mark.parametrize("kind", ["t map", "rounded t map", "scan"])
def test_an_overlay_of_intensities_is_drawn_as_values(kind):
    t = (scan(seed=1) - 500) / 40
    overlay = {"t map": t, "rounded t map": t.round().astype("int16"), "scan": scan(seed=1)}[kind]
    placed(overlay).save("overlay.nrrd")
    line = "view -s 64 --bare --overlay overlay.nrrd --overlay-opacity 1"
    red, green, blue = apply(line, placed(0 * scan())).data.astype(int)
    warm, cool = (red == 255) & (blue == 0), (red == 0) & (blue == 255)
    assert (warm | cool | (red + green + blue == 0)).all()
    assert len(np.unique(green[warm])) > 30
    assert cool.any() == (kind != "scan")


def test_probabilities_points_and_nan_are_overlays():
    points = np.zeros((24, 20, 12), "int16")
    points[2:22:4, 2:18:4, 6] = np.arange(1, 21).reshape(5, 4)
    chance = ndimage.gaussian_filter((organs() > 0).astype("float32"), 1)
    holed = np.where(organs() > 0, organs(), np.nan).astype("float32")
    scaled = (points * 1.000001).astype("float32")
    pairs = (points, None), (scaled, points), (chance, chance >= 0.5), (holed, organs())
    for overlay, same in pairs:
        placed(scan()).save("scan.nrrd")
        view = "view -s 48 --bare -i scan.nrrd --overlay -"
        picture = apply(view, placed(overlay)).data
        assert not is_grey(picture)
        if same is not None:
            assert np.array_equal(picture, apply(view, placed(same.astype("uint8"))).data)


def test_an_overlay_that_was_saved_without_its_affine_is_refused():
    affine = np.diag([1.5, 1.5, 3, 1])
    nibabel.Nifti1Image(scan(), affine).to_filename("scan.nii")
    nibabel.Nifti1Image(scan(), np.eye(4)).to_filename("bare_scan.nii")
    nibabel.Nifti1Image(organs(), np.eye(4)).to_filename("bare.nii")
    assert "geometry --like" in refusal(FAILURE, "view -i scan.nii --overlay bare.nii")
    gput("view -s 32 -i bare_scan.nii --overlay bare.nii")


def spotted(noise, side):
    """Four spots, each twice as bright as the last, in under a thousandth of a picture."""
    random = np.random.default_rng(3)
    shape = (300, 300)
    data = {
        "even": random.integers(100, 104, shape),
        "normal": random.normal(100, 3, shape),
        "counted": random.poisson(0.3, shape),
    }[noise].astype("uint16")
    for number in range(4):
        for y in (60, 150, 240):
            data[50 + 60 * number :, y:][:side, :side] = 400 << number
    return data


@pytest.mark.parametrize(
    ("noise", "side"), [("even", 2), ("normal", 2), ("counted", 2), ("normal", 1)]
)
def test_the_default_window_keeps_sparse_spots(noise, side):
    data = spotted(noise, side)
    grey = apply("color", Nrrd(data)).data[0]
    expected = 255 * (data - np.percentile(data, 0.5)) / (3200 - np.percentile(data, 0.5))
    assert np.abs(grey - expected).max() < 2


def test_hot_pixels_leave_the_window_of_a_scan_alone():
    data = scan((200, 200))
    hot = data.copy()
    hot[10:200:20, 50] = 30000
    hot[30:32, 90] = 20000
    before, after = (apply("color", Nrrd(each)).data[0].astype(int) for each in (data, hot))
    assert np.abs(after - before)[hot == data].max() <= 4


def test_a_rendering_shows_sparse_spots_and_not_their_ground():
    data = np.random.default_rng(4).integers(100, 104, (52, 52, 12)).astype("uint16")
    for number in range(4):
        data[6 + 12 * number :, 25:, 5:][:2, :2, :2] = 400 << number
    lit = apply("render -s 104 104", Nrrd(data)).data.max(axis=0) > 30
    assert ndimage.label(lit)[1] == 4
    assert lit.mean() < 0.05


@pytest.mark.parametrize(
    "command", ["mip -s 24 24 then color", "render -s 24 24 --iso 500", "color"]
)
@pytest.mark.parametrize("form", ["nii", "seq.nrrd"])
def test_three_frames_are_no_colours(command, form):
    frames = [scan(seed=seed) for seed in range(3)]
    if form == "nii":
        nibabel.Nifti1Image(np.stack(frames, -1), np.diag([1.5, 1.5, 3, 1])).to_filename("in.nii")
    else:
        series = in_space(np.stack(frames), STEPS, kind="list")
        Nrrd(series.data, series.fields, {"axis 0 index type": "numeric"}).save("in.seq.nrrd")
    window = " --window 500 600" if command.endswith("color") else ""
    whole = apply(f"copy -i in.{form} then {command}{window}").data
    axis = 3 if form == "nii" else 0
    alone = apply(f"slice -a {axis} -p 2 -i in.{form} then {command}{window}").data
    assert np.array_equal(whole[..., 2], alone)


@pytest.mark.parametrize(
    "command", ["mip -s 32 32", "view --bare -s 32", "slice -a 1 -p 9 then color"]
)
def test_mixed_units_are_drawn_as_one(command):
    mixed = Nrrd(scan(), {"spacings": "250 250 1", "units": '"nm" "nm" "um"'})
    plain = Nrrd(scan(), {"spacings": "250 250 1000", "units": '"nm" "nm" "nm"'})
    assert np.array_equal(apply(command, mixed).data, apply(command, plain).data)


@pytest.mark.parametrize(
    "command", ["mip --depth -s 16 16", "render -s 16 16", "view -s 32", "color", "sheet -s 16"]
)
def test_a_figure_does_not_name_its_patient(command):
    fields = in_space(scan(), STEPS).fields | {
        "content": "PRIVATE name",
        "labels": '"PRIVATE" "" ""',
        "sample units": "PRIVATE",
    }
    array = Nrrd(scan(), fields, {"PatientID": "PRIVATE"}).encode()
    assert b"PRIVATE" not in gput(command, array.replace(b"\n", b"\n# PRIVATE\n", 1))
