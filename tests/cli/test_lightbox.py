"""`view --slices`, by phantoms whose values say where they are."""

import numpy as np
import pytest
from scipy import ndimage

from support.arrays import Nrrd, decode
from support.phantoms import PLANES, STORAGES
from support.pictures import boxes_of, read_text, where
from support.programs import apply, run
from support.samples import in_space

SHAPE = (44, 36, 22)
ORIGIN = np.array([40.0, -30.0, 10.0])

# On a green page, red is 128 at the volume's centre, and rises by 3 for each millimetre.
LIGHTBOX = "view --channels red -min 0 -max 256 --background green"


def gradient(storage, plane):
    """A volume whose values rise along the plane's normal, and each voxel's coordinate on it."""
    steps, space = STORAGES[storage]
    steps = steps * ([-1, -1, 1] if space == "RAS" else 1)
    axis = 2 - list(PLANES).index(plane)
    offsets = ((np.indices(SHAPE).T - (np.array(SHAPE) - 1) / 2) @ steps).T[axis]
    origin = ORIGIN - (np.array(SHAPE) - 1) / 2 @ steps
    volume = in_space((128.5 + 3 * offsets).astype("float32"), steps, origin=origin, space=space)
    return volume, offsets + ORIGIN[axis], axis


def slices_in(picture, axis):
    """For each slice of one row, where its colour says that it is, and its area."""
    red, green, _ = picture
    inside = (green == 0) & (red > 0)
    boxes = sorted(boxes_of(ndimage.binary_opening(inside)), key=lambda box: box[0].start)
    levels = [np.median(red[box][inside[box]]) for box in boxes]
    return (np.array(levels) - 128) / 3 + ORIGIN[axis], boxes


@pytest.mark.parametrize("plane", PLANES)
@pytest.mark.parametrize("storage", ["LPS", "RAS", "sagittal", "oblique"])
def test_each_slice_lies_where_its_title_says(storage, plane):
    volume, coordinates, axis = gradient(storage, plane)
    picture = apply(f"{LIGHTBOX} --planes {plane} --slices 4 --columns 4 -s 1500 400", volume).data
    places, boxes = slices_in(picture, axis)
    assert len(places) == 4
    # Black on green.
    ink = np.where(picture[0] == 0, 255 - picture[1], 0).astype("uint8")
    rows = np.nonzero(ink[:, max(y.stop for _, y in boxes) :].any(axis=0))[0][0]
    top = max(y.stop for _, y in boxes) + rows
    titles = ink[:, top - 1 : top + 16]
    words = boxes_of(np.convolve(titles.any(axis=1), np.ones(25), "same")[:, None] > 0)
    for place, (x, _) in zip(places, words, strict=True):
        near = [round(place * 10 + n) / 10 for n in range(-20, 21)]
        texts = {
            f"{'xyz'[axis]} = {value:g} mm".replace("-", "\u2212"): value
            for value in [*near, -round(place, 1), -round(place)]
        }
        stated = texts[read_text(titles[x], texts)]
        assert stated == pytest.approx(place, abs=0.25)
        if storage != "oblique":
            assert abs(coordinates - stated).min() < 0.051
    steps = np.diff(places) * (-1 if STORAGES[storage][1] == "RAS" and axis < 2 else 1)
    assert steps.min() > 0.9 * steps.max() > 4


@pytest.mark.parametrize("storage", ["LAS", "gantry tilt"])
@pytest.mark.parametrize("through", ["labels", "values", "faded values", "body"])
def test_the_slices_span_the_overlay_or_else_the_body(through, storage):
    volume, z, _ = gradient(storage, "axial")
    wanted = (z > 13) & (z < 27)
    line = f"{LIGHTBOX} --slices 3 --columns 1"
    if through == "body":
        volume = volume.with_data(np.where(wanted, volume.data, np.float32(1)))
    else:
        dot = wanted.copy()
        dot[2:] = False
        marks = (
            dot.astype("uint8")
            if through == "labels"
            else dot * 5.5 + (np.indices(SHAPE)[0] == 5) * 0.1
        )
        volume.with_data(marks).save("overlay.nrrd")
        line += " --overlay overlay.nrrd" + " --threshold 3" * (through == "values")
    picture = apply(f"{line} --bare", volume).data
    rows = np.array_split(np.where(picture[1] == 0, picture[0], 0), 3, axis=1)
    places = [(np.median(row[row > 99]) - 128) / 3 + ORIGIN[2] for row in rows]
    assert places == pytest.approx([15.5, 20, 24.5], abs=2)


def test_columns_and_a_volume_with_too_few_slices():
    volume = in_space(np.ones((20, 20, 6), "uint8"), np.eye(3))
    line = "view --channels blue -min 0 -max 1"
    for options, across, down in (
        ("--slices 6", 3, 2),
        ("--slices 6 --columns 2", 2, 3),
        ("--slices 5 --planes axial coronal", 5, 2),
        ("--planes axial axial axial axial", 2, 2),
        ("--planes axial axial axial axial --columns 4", 4, 1),
    ):
        boxes = boxes_of(where(apply(f"{line} {options}", volume).data, (0, 0, 255)))
        assert len(boxes) == across * down
        assert len({x.start for x, _ in boxes}) == across
    result = run(f"{line} --slices 20", volume)
    assert "only 6" in result.stderr
    assert len(boxes_of(where(decode(result.stdout).data, (0, 0, 255)))) == 6


@pytest.mark.parametrize("plane", PLANES)
def test_the_first_slice_has_the_letters_for_left_and_right(plane):
    volume = in_space(np.ones((20, 20, 20), "uint8"), np.eye(3))
    picture = apply(f"view --channels blue -min 0 -max 1 --slices 2 --planes {plane}", volume).data
    x, y = boxes_of(where(picture, (0, 0, 255)))[0]
    above = picture[0, x, : y.start]
    assert (
        read_text(above[:40], "LRAPSI") + read_text(above[-40:], "LRAPSI") == PLANES[plane][1][:2]
    )


def test_a_position_on_an_axis_with_no_spacing_is_an_index():
    fields = {"spacings": "0.5 0.5 nan", "units": '"um" "um" ""'}
    stack = Nrrd(np.ones((20, 20, 9), "uint8"), fields)
    picture = apply("view --channels blue -min 0 -max 1 --slices 1", stack).data
    [(x, y)] = boxes_of(where(picture, (0, 0, 255)))
    texts = ["z index 4", "z index 5", "z = 2 \u00b5m", "z = 4 \u00b5m"]
    assert read_text(picture[0, x, y.stop : y.stop + 19], texts) == "z index 4"


def test_an_overlay_that_lies_elsewhere_is_named():
    in_space(np.ones((4, 4, 4), "uint8"), origin=[900] * 3).save("far.nrrd")
    result = run("view -s 64 --slices 2 --overlay far.nrrd", gradient("LPS", "axial")[0])
    assert result.returncode == 0
    assert "far.nrrd has nothing" in result.stderr
