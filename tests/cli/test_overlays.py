"""Overlays of values, the borders of labels, and overlays in 3-D, by phantoms."""

import numpy as np
import pytest
from scipy import ndimage

from support.arrays import Nrrd, decode, numbers
from support.compare import assert_close
from support.phantoms import PLANES, RED, marked, offset_in_world, red_ball
from support.pictures import boxes_of, centre_of, is_grey, read_text, segmentation, where
from support.programs import FAILURE, apply, gput, in_least_memory, refusal, run
from support.samples import in_space

# A picture of this size has nine pixels for each of 20 voxels, so one lies on each voxel's centre.
FLAT = "view -s 180 --bare -min 0 -max 1 -i black.nrrd --overlay -"
CENTRES = np.s_[:, 4::9, 4::9]
RAMP = np.linspace(-7.98, 11.97, 400, dtype="float32").reshape(20, 20)


@pytest.fixture(autouse=True)
def _black_scan(_empty_working_folder):
    Nrrd(np.zeros((20, 20), "uint8")).save("black.nrrd")


def values_at_mark(storage, sign=1):
    """A Gaussian of height 10 and width 3.5 mm."""
    spot = marked(storage, (47, 41, 25))
    return spot.with_data(spot.data * np.float32(sign / 100))


def colour_bar(picture):
    """The colours of the last bar from top to bottom, and the row and ink of each tick's label."""
    frames = boxes_of(where(picture, (153, 153, 153)))
    x, y = max(frames, key=lambda box: box[1].stop - box[1].start)
    ticks = [tick.start for _, tick in boxes_of(picture[0, x.stop + 1 : x.stop + 2] == 255)]
    labels = [(row - y.start - 1, picture[0, x.stop + 8 :, row - 10 : row + 10]) for row in ticks]
    return picture[:, x.start + 4, y.start + 1 : y.stop - 1].T.astype(int), labels


@pytest.mark.parametrize("plane", PLANES)
@pytest.mark.parametrize(
    ("scan", "overlay", "sign"),
    [("LPS", "oblique", 1), ("gantry tilt", "RAS", -1), ("LAS", "sagittal", 1)],
)
def test_values_lie_on_their_mark_and_end_at_the_threshold(scan, overlay, sign, plane):
    values_at_mark(overlay, sign).save("t.nrrd")
    line = f"view --planes {plane} --overlay t.nrrd --threshold 3 -s 160 --bare"
    picture = apply(line, marked(scan))
    red, _, blue = picture.data
    shown = red > blue if sign > 0 else blue > red
    assert not (red != blue)[~shown].any()
    assert_close(offset_in_world(shown, picture), PLANES[plane][0], absolute=0.3)
    area = shown.sum() * numbers(picture.fields["spacings"])[1] ** 2
    # The slice may miss the peak by half a voxel, and a smooth border cuts the voxels' corners.
    assert 0.75 < area / (np.pi * 3.5**2 * np.log(10 / 3)) < 1.03


@pytest.mark.parametrize("dtype", ["float32", "float64", "int16"])
def test_just_the_voxels_that_reach_the_threshold_are_drawn(dtype):
    values = np.random.default_rng(0).normal(0, 3, (20, 20))
    threshold = 3 if dtype == "int16" else 3.1
    values[3, :4] = threshold, -threshold, threshold - 1e-4, 0
    if dtype != "int16":
        values[9, :3] = np.nan, np.inf, 8
    values = values.astype(dtype)
    red, _, blue = apply(f"{FLAT} --threshold {threshold}", Nrrd(values)).data[CENTRES]
    least = np.dtype(dtype).type(threshold)
    assert np.array_equal(red == 255, values >= least)
    assert np.array_equal(blue == 255, values <= -least)
    assert not (red.astype(int) + blue)[~(abs(values) >= least)].any()


@pytest.mark.parametrize(
    ("options", "values", "texts"),
    [
        ("--threshold 3.1", RAMP, ["10", "5", "3.1", "-3.1", "-5", "-10"]),
        ("--threshold 3.1", abs(RAMP), ["10", "8", "6", "4", "3.1"]),
        ("--threshold 2 --overlay-map viridis --overlay-max 20", RAMP, None),
        ("--threshold 1 --overlay-map hot", -abs(RAMP), None),
        ("--overlay-opacity 1 --overlay-map coolwarm", RAMP, None),
    ],
)
def test_a_voxel_has_the_colour_that_the_bar_gives_its_value(options, values, texts):
    """The bar's scale is read from its own labels."""
    colours, labels = colour_bar(
        apply(f"{FLAT.replace('-s 180 --bare', '-s 560')} {options}", Nrrd(values)).data
    )
    known = [f"{n:g}".replace("-", "\u2212") for n in [*range(-20, 21), 3.1, -3.1]]
    rows = [row for row, _ in labels]
    stated = [float(read_text(ink, known).replace("\u2212", "-")) for _, ink in labels]
    if texts:
        assert [f"{value:g}" for value in stated] == texts
    slope, shift = np.polyfit(stated, rows, 1)
    assert_close(np.array(rows, float), slope * np.array(stated) + shift, absolute=1)

    drawn = apply(f"{FLAT} {options}", Nrrd(values)).data[CENTRES]
    threshold = float(options.split()[1]) if "threshold" in options else 0
    clear_of_the_gap = abs(values) > threshold + 0.1
    places = np.clip(np.rint(slope * values + shift).astype(int), 0, len(colours) - 1)
    assert_close(drawn[:, clear_of_the_gap].T, colours[places[clear_of_the_gap]], absolute=5)
    assert len(np.unique(drawn[1])) > 60


def test_the_usual_colours_run_from_red_to_yellow_and_from_blue_to_cyan():
    drawn = apply(f"{FLAT} --threshold 3 --overlay-max 10", Nrrd(RAMP)).data[CENTRES]
    strength = np.clip((abs(RAMP) - 3) / 7, 0, 1)
    warm, cool = RAMP >= 3, RAMP <= -3
    assert_close(drawn[1][warm], 255 * strength[warm], absolute=2)
    assert_close(drawn[1][cool], 255 * (0.2 + 0.8 * strength[cool]), absolute=2)


def test_without_a_threshold_small_values_fade_and_an_opacity_blends():
    faded = apply(FLAT, Nrrd(RAMP)).data[CENTRES]
    assert_close(faded[0][RAMP > 0], 255 * np.minimum(RAMP / 4.788, 1)[RAMP > 0] ** 2, absolute=3)
    Nrrd(np.ones((20, 20), "uint8")).save("black.nrrd")
    half = apply(f"{FLAT} --threshold 3 --overlay-opacity 0.5", Nrrd(RAMP)).data[CENTRES]
    assert_close(half[2][RAMP > 0], np.where(RAMP >= 3, 127, 255)[RAMP > 0], absolute=1)


@pytest.mark.parametrize("outside", [0, np.nan])
def test_a_map_that_was_thresholded_keeps_its_size_and_its_colours(outside):
    values = np.full((20, 20), outside, "float32")
    values[4:10, 4:10], values[15, 15] = 4.5, 9
    picture = apply(FLAT, Nrrd(values)).data
    square, lone = boxes_of(picture.any(axis=0))
    assert square == np.s_[36:90, 36:90]
    assert where(picture, RED)[square].sum() == picture.any(axis=0)[square].sum()
    assert where(picture, (255, 255, 0))[lone].sum() > 30


def test_probabilities_are_values_if_an_option_says_so():
    chance = Nrrd(np.linspace(0, 1, 400, dtype="float32").reshape(20, 20))
    drawn = apply(f"{FLAT} --threshold 0.2", chance).data[CENTRES]
    assert np.array_equal(drawn[0] == 255, chance.data >= 0.2)


def test_a_threshold_that_nothing_reaches_or_a_negative_one_is_named():
    result = run(f"{FLAT} --threshold 50", Nrrd(RAMP))
    assert "reaches the threshold nowhere" in result.stderr
    assert not decode(result.stdout).data.any()
    assert "magnitude" in refusal(FAILURE, f"{FLAT} --threshold -3", Nrrd(RAMP))


@pytest.mark.parametrize(("options", "radius"), [("", 6), ("--threshold 800", 5.25)])
def test_an_outline_of_a_scan_follows_its_edge_or_its_contour(options, radius):
    away = np.hypot(*(np.indices((20, 20)) - 9.5))
    scan = 1000 / (1 + np.exp((away - 6) * np.log(4) / 0.75))
    picture = apply(f"{FLAT} --outline {options}", Nrrd(scan.astype("float32"))).data
    line = picture[0] > 128
    distances = np.hypot(*(np.argwhere(line).T - 89.5)) / 9
    assert_close(distances, np.full(len(distances), radius), absolute=0.35)
    assert ndimage.binary_fill_holes(line)[90, 90]


def test_several_overlays_have_their_own_colours_and_the_later_lies_on_top():
    left, right = np.zeros((2, 20, 20), "uint8")
    left[2:9, 2:18], right[11:18, 2:18] = 1, 1
    Nrrd(left).save("left.nrrd")
    Nrrd(right).save("right.nrrd")
    options = "left.nrrd right.nrrd --overlay-opacity 1 --threshold 3"
    picture = apply(f"{FLAT} {options}", Nrrd(np.full((20, 20), 5.5, "float32") + RAMP / 9)).data
    first, between, second = (tuple(picture[:, x, 90]) for x in (50, 90, 130))
    assert (between[0], between[2]) == (255, 0)
    assert len({first, between, second}) == 3
    assert len(np.unique(picture[1, 30:70, 40:140])) == 1


def test_a_ct_under_an_overlay_gets_the_window_of_the_tissue_that_is_marked():
    ct = np.full((40, 40, 20), -1000, "int16")
    ct[5:35, 5:35], ct[8:16, 8:30], ct[24:30, 20:26] = 40, -850, 700
    in_space(ct, np.eye(3)).save("ct.nrrd")
    for value, window in ((40, "soft"), (-850, "lung"), (700, "bone")):
        mask = in_space((ct == value).astype("uint8"), np.eye(3))
        result = run("view -s 48 -i ct.nrrd --overlay -", mask)
        assert window in result.stderr
        assert result.stdout == gput(f"view -s 48 -i ct.nrrd --overlay - --window {window}", mask)


def test_each_overlay_of_values_may_have_its_own_threshold():
    Nrrd((RAMP[::-1] + 8) / 20).save("chance.nrrd")
    red, green, _ = apply(f"{FLAT} chance.nrrd --threshold 9 0.9", Nrrd(RAMP)).data[CENTRES]
    assert np.array_equal(red == 255, RAMP >= 9)
    assert np.array_equal(green > red, (RAMP[::-1] + 8) / 20 >= 0.9)
    assert "3 values" in refusal(FAILURE, f"{FLAT} chance.nrrd --threshold 1 2 3", Nrrd(RAMP))


@pytest.mark.parametrize("kind", ["rounded dose", "sparse stain", "layers", "cells"])
def test_whole_numbers_are_told_from_labels(kind):
    x, y = np.indices((200, 200))
    data = {
        "rounded dose": 40 * np.exp(-((x - 100) ** 2 + (y - 90) ** 2) / 9000),
        "sparse stain": np.random.default_rng(0).geometric(0.6, x.shape) ** 2,
        "layers": y // 20,
        "cells": 1 + x // 20 + y // 20 * 10,
    }[kind].astype("uint8")
    Nrrd(0 * data).save("black.nrrd")
    blue = apply(FLAT, Nrrd(data)).data[2]
    assert blue.any() == (kind in ("layers", "cells"))


def test_a_hot_spot_keeps_its_own_colour_and_a_clipped_bar_has_a_tip():
    uptake = np.random.default_rng(0).uniform(1, 4, (200, 200)).astype("float32")
    Nrrd(0 * uptake).save("black.nrrd")
    tips = []
    uptake[50:52, 50:52], uptake[150:152, 50:52] = 10, 6
    for options in ("", "--overlay-max 9"):
        line = f"{FLAT.replace('180 --bare', '600')} --overlay-opacity 1 {options}"
        picture = apply(line, Nrrd(uptake)).data
        assert picture[1, 153, 153] == 255 > picture[1, 453, 153] + 50
        frames = boxes_of(where(picture, (153, 153, 153)))
        x, y = max(frames, key=lambda box: box[1].stop - box[1].start)
        tips.append(picture[0, (x.start + x.stop) // 2, y.start - 2] == 255)
    assert tips == [False, True]


def test_the_masks_of_a_time_lapse_may_be_a_plain_stack():
    masks = np.zeros((20, 20, 6), "uint8")
    masks[2:8, 2:8, 0], masks[12:18, 12:18, 3] = 1, 1
    Nrrd(0 * masks, {"kinds": "domain domain time", "spacings": "2 2 30"}).save("black.nrrd")
    drawn = apply(f"{FLAT} --frame 3", Nrrd(masks)).data
    assert_close(centre_of(drawn.any(axis=0)), (135, 135), absolute=0.5)
    assert "frames" in refusal(FAILURE, FLAT, Nrrd(masks[..., :5], {"spacings": "2 2 1"}))


def test_an_overlay_of_another_size_with_no_spacing_is_refused():
    assert "10x10" in refusal(FAILURE, FLAT, Nrrd(np.eye(10, dtype="uint8")))


def as_labels(data, steps):
    colours = (0, 1, "a", "1 0 0"), (0, 2, "b", "0 1 0"), (0, 3, "c", "0 0 1")
    return segmentation(in_space(data[:, None].repeat(2, 1), np.diag(steps)), *colours)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32", "int64"])
@pytest.mark.parametrize("thickness", [1, 3])
def test_every_voxels_centre_keeps_its_label(thickness, dtype, other_traversal):
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 4, (30, 30 // thickness)) * (rng.random((30, 1)) < 0.6)
    line = "view --planes coronal -s 150 --bare"
    given = as_labels(labels.astype(dtype), [1, 1, thickness])
    picture = apply(line, given).data
    pitch = 5 * thickness
    drawn = np.tensordot([1, 2, 3], picture // 255, 1)[2::5, pitch // 2 :: pitch]
    assert np.array_equal(drawn[:, ::-1], labels)
    assert np.array_equal(apply(line, given, env=other_traversal).data, picture)


@pytest.mark.parametrize(("thickness", "most"), [(1, 0.65), (5, 0.45)])
def test_borders_follow_a_disc_more_closely_than_the_voxels_do(thickness, most):
    def disc(width, height):
        x, z = np.meshgrid(*((np.arange(n) + 0.5) * 60 / n for n in (width, height)), indexing="ij")
        return np.hypot(x - 30.3, z - 29.1) < 24.2

    voxels = disc(60, 60 // thickness)
    given = as_labels(voxels.astype("uint8"), [1, 1, thickness])
    drawn = where(apply("view --planes coronal -s 480 --bare", given).data, RED)[:, ::-1]
    blocks = voxels.repeat(8, 0).repeat(8 * thickness, 1)
    assert (drawn != disc(480, 480)).sum() < most * (blocks != disc(480, 480)).sum()


def body():
    """An ellipsoid that holds the mark."""
    points = (np.indices((44, 36, 22)).T - [21.5, 17.5, 10.5]) / [21.5, 17.5, 10.5]
    return marked("LPS").with_data((np.linalg.norm(points, axis=-1).T < 1) * np.int16(900))


@pytest.mark.parametrize("storage", ["RAS", "oblique"])
@pytest.mark.parametrize("kind", ["labels", "values", "both"])
def test_overlays_in_3d_lie_at_their_mark_within_the_faint_scan(kind, storage):
    red_ball(storage, (47, 41, 25)).save("labels")
    values_at_mark("sagittal" if kind == "both" else storage).save("values")
    overlay = {"labels": "labels", "values": "values --threshold 3"}.get(
        kind, "values labels --threshold 3"
    )
    for command, offset in (
        ("render -s 96 --view left", PLANES["sagittal"][0]),
        ("view --planes render -s 96 --bare", PLANES["coronal"][0]),
    ):
        picture = apply(f"{command} --overlay {overlay}", body())
        red, _, blue = picture.data.astype(int)
        assert_close(
            offset_in_world(red > blue + 20, picture),
            offset,
            absolute=1.1 if kind == "both" else 0.5,
        )
        assert red.max() > 200
        assert 15 < picture.data[:, 48, 60].min() <= picture.data[:, 48, 60].max() < 90
        assert not picture.data[:, 0, 0].any()


def test_a_speck_that_is_finer_than_the_scan_survives_beside_another_overlay():
    speck, block = np.zeros((2, 40, 40, 40), "uint8")
    speck[8, 8, 8], block[24:36, 24:36, 24:36] = 1, 1
    segmentation(in_space(speck, np.eye(3)), (0, 1, "speck", "0 0 1")).save("speck.nrrd")
    in_space(block, np.eye(3)).save("block.nrrd")
    scan = in_space(np.zeros((10, 10, 10), "uint8"), 4 * np.eye(3))
    picture = apply("render -s 160 --overlay speck.nrrd block.nrrd", scan)
    red, _, blue = picture.data.astype(int)
    assert_close(offset_in_world(blue > red + 60, picture), (-11.5, 11.5), absolute=0.3)


def test_a_projection_shows_the_value_of_the_greatest_magnitude():
    values_at_mark("RAS", -1).save("t.nrrd")
    picture = apply("view --planes mip --overlay t.nrrd --threshold 3 -s 96 --bare", body())
    found = offset_in_world(picture.data[2] > picture.data[0], picture)
    assert_close(found, PLANES["coronal"][0], absolute=0.5)


@pytest.mark.parametrize(
    "command", ["view -s 96 --bare", "render -s 64", "project -a 1 -m max then color"]
)
def test_names_colour_and_choose_the_labels(command):
    labels = np.zeros((30, 12, 12), "uint8")
    labels[2:9, 3:9, 3:9], labels[12:18, 3:9, 3:9], labels[21:28, 3:9, 3:9] = 4, 5, 6
    with open("names.csv", "w") as table:
        table.write("id,name,color\r\n4,left,#ff0000\r\n5,middle,#00ff00\r\n6,right,#0000ff\r\n")
    given = in_space(labels, np.eye(3))
    for choice, hues in (("", [0, 1, 2]), ("--hide left", [1, 2]), ("--show 5 'le*'", [0, 1])):
        picture = apply(f"{command} --names names.csv {choice}", given).data.astype(int)
        pure = picture > picture.sum(axis=0) - picture + 100
        assert list(np.nonzero(pure.any(axis=(1, 2)))[0]) == hues
    assert centre_of(pure[0])[0] < centre_of(pure[1])[0] or "view" in command


def test_the_legend_has_the_tables_names_as_text():
    red_ball("LPS", (44, 36, 22)).save("ball.nrrd")
    names = ["=1+1", "{0} %s", "ball", "\u00e9 007"]
    for name in names[:2] + names[3:]:
        with open("names.tsv", "w") as table:
            table.write(f"1\t{name}\n")
        line = "view --planes axial --overlay ball.nrrd --outline --names names.tsv"
        picture = apply(line, body()).data
        swatch = max(boxes_of(where(picture, RED)), key=lambda box: box[0].start)
        assert read_text(picture[1, swatch[0].stop :], names) == name


def test_colours_that_go_round_in_a_cycle_are_told_apart():
    colours = [f"{n % 2} {n // 2 % 2} {n // 4}" for n in range(1, 8)]
    segments = [(0, n + 1, f"n{n}", colours[n % 7]) for n in range(21)]
    row = segmentation(Nrrd(np.arange(1, 22, dtype="uint8").reshape(21, 1).repeat(2, 1)), *segments)
    drawn = apply("color", row).data[:, :, 0].T
    assert np.array_equal(drawn[:7], [255 * numbers(colour) for colour in colours])
    assert len(np.unique(drawn, axis=0)) == 21


def test_an_overlay_that_is_a_series_goes_with_its_frame():
    kinds = {"kinds": "domain domain time"}
    masks = np.zeros((20, 20, 2), "uint8")
    masks[2:8, 2:8, 0], masks[12:18, 12:18, 1] = 1, 1
    assert "--frame" in refusal(FAILURE, FLAT, Nrrd(masks, kinds))
    second = apply(f"{FLAT} --frame 1", Nrrd(masks, kinds)).data
    Nrrd(0 * masks, kinds).save("black.nrrd")
    both = apply(FLAT, Nrrd(masks, kinds)).data
    assert np.array_equal(both[..., 1], second)
    assert_close(centre_of(both[..., 0].any(axis=0)), (45, 45), absolute=0.5)
    assert_close(centre_of(second.any(axis=0)), (135, 135), absolute=0.5)


@pytest.mark.parametrize(
    "options",
    [
        "--planes axial mip render --threshold 3",
        "--slices 3 --planes sagittal",
        "--outline --planes coronal",
    ],
)
def test_pipes_little_memory_and_the_other_traversal_change_no_byte(options, other_traversal):
    values_at_mark("oblique").save("t.nrrd", "gzip")
    red_ball("sagittal", (47, 41, 25)).save("ball.nrrd")
    line = f"view --overlay t.nrrd ball.nrrd {options} -s 64"
    body().save("scan.nrrd")
    whole = gput(f"{line} -i scan.nrrd")
    assert not is_grey(decode(whole).data[:, :64])
    assert in_least_memory(line, body().encode("gzip"))[0] == whole
    assert gput(f"{line} -i scan.nrrd", env=other_traversal) == whole
