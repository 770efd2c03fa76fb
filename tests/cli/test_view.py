"""`view`, by phantoms whose marks lie at known places in the patient."""

import numpy as np
import pytest
from scipy import ndimage

from support.arrays import Nrrd, decode, load, numbers
from support.compare import assert_close
from support.phantoms import AT_MARK, PLANES, RED, STORAGES, marked, offset_in_world, red_ball
from support.pictures import boxes_of, centre_of, is_grey, read_text, segmentation, where
from support.programs import FAILURE, ROOT, USAGE, apply, gput, in_least_memory, refusal, run
from support.samples import in_space, with_kinds


@pytest.mark.parametrize("storage", STORAGES)
@pytest.mark.parametrize("plane", PLANES)
def test_the_mark_is_where_a_radiologist_expects_it(storage, plane):
    at = "-at -9 6 12" if STORAGES[storage][1] == "RAS" else AT_MARK
    picture = apply(f"view --planes {plane} {at} -min 0 -max 1000 -s 128 --bare", marked(storage))
    assert picture.data.max() > 230
    spot = picture.data[0] > 100
    assert_close(offset_in_world(spot, picture), PLANES[plane][0], absolute=0.3)
    width, height = (np.ptp(places) for places in np.nonzero(spot))
    assert abs(width - height) <= 2


@pytest.mark.parametrize("storage", ["RAS", "oblique"])
@pytest.mark.parametrize("panel", ["mip", "render"])
def test_projections_are_at_the_scale_of_the_slices(storage, panel):
    picture = apply(f"view --planes {panel} -s 128 --bare", marked(storage))
    found = offset_in_world(picture.data[0] > 30, picture)
    assert_close(found, PLANES["coronal"][0], absolute=0.5)


def test_thick_slices_give_a_square_with_the_marker_at_the_top_right():
    path = ROOT / "tests/fixtures/reports/30-thick.nrrd"
    volume = load(path)
    index = np.argwhere(volume.data == volume.data.max()).mean(axis=0)
    at = numbers(volume.fields["space origin"]) + index * [1, 1, 3]
    picture = apply(f"view --planes coronal -at {' '.join(map(str, at))} --bare -i {path}").data
    assert picture.shape == (3, 512, 512)
    x, y = centre_of(picture[0] > 128)
    assert x > 300
    assert y < 212


@pytest.mark.parametrize("background", ["black", "white"])
@pytest.mark.parametrize("plane", PLANES)
def test_letters_and_position_stand_off_the_anatomy(plane, background):
    """The volume is all blue, so text on it would show."""
    line = f"view --planes {plane} -at -9.5 6 12 -min -2 -max -1 --channels blue"
    picture = apply(f"{line} --background {background}", marked("RAS")).data
    [(x, y)] = boxes_of(where(picture, (0, 0, 255)))
    assert where(picture[:, x, y], (0, 0, 255)).all()
    ink = picture[0] if background == "black" else 255 - picture[0]
    across, down = (
        slice((s.start + s.stop) // 2 - 15, (s.start + s.stop) // 2 + 15) for s in (x, y)
    )
    edges = [
        ink[: x.start, down],
        ink[x.stop :, down],
        ink[across, : y.start],
        ink[across, y.stop : y.stop + 25],
    ]
    assert "".join(read_text(edge, "LRAPSI") for edge in edges) == PLANES[plane][1]
    assert len(np.unique(ink)) > 50
    wanted = {"axial": "z = 12 mm", "coronal": "y = 6 mm", "sagittal": "x = \u22129.5 mm"}[plane]
    values = ("12", "6", "9.5", "\u221212", "\u22126", "\u22129.5")
    texts = [f"{axis} = {number} mm" for axis in "xyz" for number in values]
    assert read_text(ink[x, y.stop + 25 : y.stop + 50], texts) == wanted


@pytest.mark.parametrize(
    ("spacing", "height", "length"), [(1, 400, 10), (0.013, 512, 0.1), (4.5, 300, 50), (2, 200, 20)]
)
def test_the_scale_bar_has_a_round_length(spacing, height, length):
    volume = Nrrd(np.zeros((40, 40, 8), "uint8"), {"spacings": f"{spacing} {spacing} 5"})
    picture = apply(f"view --planes axial -s {height} -min -2 -max -1 --channels blue", volume)
    [(x, y)] = boxes_of(where(picture.data, (0, 0, 255)))
    bar = max(
        boxes_of(where(picture.data, (255, 255, 255))), key=lambda box: box[0].stop - box[0].start
    )
    assert bar[0].stop - bar[0].start == round(length / (40 * spacing) * (x.stop - x.start))
    assert bar[1].start > y.stop


def test_the_scale_bar_is_the_same_in_any_unit():
    def figure(spacing, unit):
        fields = {"spacings": f"{spacing} {spacing}", "units": f'"{unit}" "{unit}"'}
        return apply("view", Nrrd(np.zeros((40, 40), "uint8"), fields)).data

    assert (figure(0.0002, "cm") == figure(2, "microns")).all()
    assert (figure(2, "mm") != figure(2, "um")).any()


def test_nothing_is_drawn_that_the_file_does_not_state():
    zeros = np.zeros((9, 9, 9), "uint8")
    assert not apply("view --planes axial", Nrrd(zeros)).data.any()
    guessed = in_space(zeros, np.eye(3))
    guessed.key_values["sform_code"] = "0"
    assert not apply("view --planes axial", guessed).data[:, :, :400].any()


@pytest.mark.parametrize("plane", PLANES)
@pytest.mark.parametrize(("scan", "overlay"), [("LPS", "oblique"), ("gantry tilt", "RAS")])
def test_an_overlay_on_another_grid_lies_on_the_mark(scan, overlay, plane):
    red_ball(overlay, (47, 41, 25)).save("ball.seg.nrrd")
    line = f"view --planes {plane} --overlay ball.seg.nrrd -min 0 -max 1000 -s 160 --bare"
    picture = apply(line, marked(scan))
    assert picture.data[1].max() > 140
    tinted = picture.data[0] > picture.data[1]
    assert_close(offset_in_world(tinted, picture), PLANES[plane][0], absolute=0.5)
    area = tinted.sum() * numbers(picture.fields["spacings"])[1] ** 2
    assert area == pytest.approx(np.pi * 25, rel=0.15)


def test_an_outline_leaves_the_inside_alone_and_the_legend_stands_beside():
    red_ball("LPS", (44, 36, 22)).save("ball.seg.nrrd")
    plain = apply(f"view {AT_MARK}", marked("LPS")).data
    outlined = apply(f"view {AT_MARK} --overlay ball.seg.nrrd --outline", marked("LPS")).data
    panels, legend = np.split(outlined, [plain.shape[1]], axis=1)
    rims = where(panels, RED)
    beside = ndimage.binary_dilation(rims, np.ones((3, 3)))
    assert (panels[:, ~beside] == plain[:, ~beside]).all()
    assert ndimage.label(ndimage.binary_fill_holes(rims) & ~rims)[1] == 3
    assert where(legend, RED).any()


def test_pipes_and_little_memory_change_no_byte(other_traversal):
    red_ball("oblique", (47, 41, 25)).save("ball.seg.nrrd", "gzip")
    line = "view --planes axial sagittal mip render --overlay ball.seg.nrrd -s 64"
    marked("gantry tilt").save("scan.nrrd")
    whole = gput(f"{line} -i scan.nrrd")
    assert not is_grey(decode(whole).data[:, :64])
    assert in_least_memory(line, marked("gantry tilt").encode("gzip"))[0] == whole
    assert gput(f"{line} -i scan.nrrd", env=other_traversal) == whole


def test_a_mask_with_no_geometry_lies_on_a_scan_of_its_size():
    ball = marked("RAS", radius=5).save("placed.nrrd")
    Nrrd(ball.data).save("bare.nrrd")
    line = "view -s 64 --overlay"
    assert gput(f"{line} bare.nrrd", marked("RAS")) == gput(f"{line} placed.nrrd", marked("RAS"))


def test_overlapping_layers_both_show():
    layers = np.zeros((2, 20, 20, 20), "uint8")
    layers[0, 2:18, 2:18, 2:18], layers[1, 8:, 8:12, 8:12] = 1, 1
    segments = (0, 1, "big", "1 0 0"), (1, 1, "small", "0 0 1")
    segmentation(in_space(layers, np.eye(3), kind="list"), *segments).save("both.seg.nrrd")
    line = "view --planes axial -s 100 --bare --overlay both.seg.nrrd"
    picture = apply(line, in_space(0 * layers[0], np.eye(3))).data
    assert where(picture, RED)[89, 50]
    assert where(picture, (0, 0, 255))[40, 50]


@pytest.mark.parametrize(("value", "origin", "note"), [(0, 0, "0 everywhere"), (1, 900, "outside")])
def test_an_overlay_that_cannot_show_says_why(value, origin, note):
    in_space(np.full((5, 5, 5), value, "uint8"), origin=[origin] * 3).save("seg.nrrd")
    result = run("view -s 64 --overlay seg.nrrd", marked("LPS"))
    assert note in result.stderr
    assert len(result.stderr.splitlines()) == 1
    assert result.stdout == gput("view -s 64", marked("LPS"))


@pytest.mark.parametrize("source", ["two.nrrd", "-"])
def test_planes_that_would_miss_scattered_lesions_go_through_the_largest(source):
    lesions = np.zeros((44, 36, 22), "uint8")
    lesions[4:8, 4:8, 2:5], lesions[34:39, 26:31, 16:19] = 1, 1
    overlay = segmentation(marked("LPS").with_data(lesions), (0, 1, "lesion", "1 0 0"))
    overlay.save("two.nrrd")
    marked("LPS").save("scan.nrrd")
    picture = apply(f"view -s 128 --bare --overlay {source} -i scan.nrrd", overlay).data
    assert ndimage.label(where(picture, RED))[1] == 3


def test_a_label_map_is_shown_in_its_colours():
    picture = apply(
        "view --planes axial mip render -s 128 --bare", red_ball("LPS", (44, 36, 22))
    ).data
    assert ndimage.label(where(picture, RED))[1] >= 2
    assert ndimage.label(picture[0] > 2 * picture[1].astype(int))[1] == 3


def test_probabilities_are_rounded():
    spot = marked("LPS")
    spot.with_data((spot.data >= 500).astype("uint8")).save("mask.nrrd")
    spot.with_data(np.where(spot.data > 0, spot.data / 1000, np.nan)).save("odds.nrrd")
    assert gput("view -s 64 --bare --overlay odds.nrrd", spot) == gput(
        "view -s 64 --bare --overlay mask.nrrd", spot
    )


def test_nan_takes_nothing_from_its_neighbours():
    values = np.full((8, 8), np.nan)
    values[2:6, 2:6] = 1e9 + 1
    grey = apply("view -s 64 -min 1e9 -max 1000000001", Nrrd(values)).data[0]
    assert (grey[16:48, 16:48] > 0).all()
    assert (grey > 0).sum() == 32 * 32


def test_one_slice_is_one_panel():
    picture = apply("slice -a 2 -p 6 then view -s 128 --bare -max 0%", marked("sagittal"))
    assert_close(offset_in_world(picture.data[0] > 100, picture), (-6, -12), absolute=0.3)


def test_fine_detail_is_averaged():
    stripes = np.zeros((256, 256), "uint8")
    stripes[::4] = 200
    assert_close(
        apply("view -s 64 -min 0 -max 256", Nrrd(stripes)).data[0],
        np.full((64, 64), 50),
        absolute=1,
    )


def test_channels_and_series():
    spot = marked("LPS").data
    stack = np.stack([np.stack([spot, 0 * spot]), np.stack([0 * spot, spot])], axis=-1)
    Nrrd((spot > 500).astype("uint8")).save("mask.nrrd")
    series = Nrrd(stack, {"kinds": "list domain domain domain time"})
    first, second = np.moveaxis(
        apply("view -s 64 --overlay mask.nrrd --outline", series).data, -1, 0
    )
    assert where(first, (0, 255, 0)).any()
    assert not where(first, (255, 0, 255)).any()
    assert where(second, (255, 0, 255)).any()


@pytest.mark.parametrize(
    ("status", "line", "cause"),
    [
        (USAGE, "view --planes frontal", "coronal"),
        (USAGE, "view --outline", "--overlay"),
        (USAGE, "view --planes mip --overlay ball.nrrd", "slices"),
        (USAGE, "view -s 5000", "4096"),
        (USAGE, "view --threshold 3", "--overlay"),
        (USAGE, "view --slices 4 -at 0 0 0", "-at"),
        (USAGE, "view --slices 4 --planes mip", "--planes"),
        (USAGE, "view --overlay ball.nrrd --threshold 3 --overlay-max 2", "above"),
        (USAGE, "view --overlay ball.nrrd ball.nrrd --threshold 3 5 --overlay-max 4", "above"),
        (FAILURE, "view --overlay ball.nrrd --threshold 3", "--show"),
        (FAILURE, "view --overlay ball.nrrd -s 64 64", "no room"),
        (FAILURE, "view --slices 22 --columns 1 -s 32", "no room"),
        (FAILURE, "view -at 0 0 500", "outside the volume"),
        (FAILURE, "view --overlay small.nrrd", "only the scan has an orientation"),
        (FAILURE, f"view --overlay {ROOT}/data/colors.png", "holds colours"),
        (FAILURE, "slice -a 2 -p 0 then view --planes coronal", "one slice"),
    ],
)
def test_refusals(status, line, cause):
    with_kinds(np.ones((5, 5, 5), "uint8")).save("small.nrrd")
    red_ball("LPS", (44, 36, 22)).save("ball.nrrd")
    assert cause in refusal(status, line, marked("LPS"))
